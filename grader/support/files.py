"""Bounded reading of users' files, and writing that is never seen half done."""

import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from pathlib import Path

from grader.support.errors import UserError

MEGABYTE = 2**20


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > limit:
        raise UserError(f"{path} is larger than the limit of {limit / MEGABYTE:g} MB.")
    return data


def decode(data: bytes, name: str) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252, with `\\n` ending each line."""
    is_wide = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    for encoding in ("utf-16",) if is_wide else ("utf-8-sig", "cp1252"):
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := data.decode(encoding)):
                return text.replace("\r\n", "\n").replace("\r", "\n")
    raise UserError(f"{name} is not plain text, or holds NUL bytes. Save it as UTF-8.")


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), str(path))


def write_atomic(path: Path, data: bytes | str, *, private: bool = False) -> None:
    """Replace `path` in one step. A `private` file is readable by its owner alone."""
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data.encode() if isinstance(data, str) else data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
