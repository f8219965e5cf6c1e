"""The files that an author supplies beside a spec. A release keeps a copy of them."""

import os
import re
from functools import cached_property
from pathlib import Path

import msgspec

from grader.support.errors import UserError
from grader.support.files import MEGABYTE, read_bytes

MOST_TEMPLATE_BYTES = 64 * MEGABYTE

_ISSUED = re.compile(
    r"(submission|sheet|solution)\.(py|ipynb|txt|pdf|html|tex|md)|problems\.json|\w+_given_\w+\.csv",
    re.IGNORECASE,
)


class Assets(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    templates: dict[str, bytes] = {}  # by path in their folder, with the fonts and logos they use
    figures: dict[str, bytes] = {}  # by the path that the wording gives
    files: dict[str, bytes] = {}  # data that every student gets, by name

    @cached_property
    def digest(self) -> str:
        import hashlib  # OpenSSL takes 3 ms to load, and a student's own run never needs it

        return hashlib.sha256(msgspec.msgpack.encode(self, order="sorted")).hexdigest()

    def __hash__(self) -> int:
        return hash(self.digest)


NO_ASSETS = Assets()


def is_reserved(name: str) -> bool:
    """Whether a student's folder may hold another file of this name."""
    return bool(_ISSUED.fullmatch(name))


def read_templates(folder: Path) -> dict[str, bytes]:
    """All that the folder holds, but for hidden files and any release made inside it."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder.")
    paths = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        is_release = "release.json" in names or ".pending" in folders
        folders[:] = [] if is_release else [name for name in folders if name[0] != "."]
        paths += [Path(parent, name) for name in names if name[0] != "." and not is_release]
    paths = sorted(path for path in paths if path.is_file())
    if sum(path.stat().st_size for path in paths) > MOST_TEMPLATE_BYTES:
        raise UserError(
            f"{folder} holds more than the limit of {MOST_TEMPLATE_BYTES // MEGABYTE} MB. "
            "Give the templates a folder of their own."
        )
    return {
        path.relative_to(folder).as_posix(): read_bytes(path, MOST_TEMPLATE_BYTES) for path in paths
    }
