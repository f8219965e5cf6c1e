"""What tells one installation's verdicts from another's."""

import hashlib
import sys
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from grader.model.plugins import ENTRY_POINTS


@cache
def grader_version() -> str:
    """A digest of our code and installed plugins, so that no upgrade leaves a stale verdict."""
    import numpy

    installed = sorted({entry.module for entry in entry_points(group=ENTRY_POINTS)})
    digest = hashlib.sha256(f"{numpy.__version__} {sys.version_info[:2]}".encode())
    for name in ("grader", "grader.generators", *(name.partition(".")[0] for name in installed)):
        for path in _sources(name):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _sources(module: str) -> list[Path]:
    spec = find_spec(module)
    if spec and spec.submodule_search_locations:
        found = (
            path for top in spec.submodule_search_locations for path in Path(top).rglob("*.py")
        )
        return sorted(found, key=Path.as_posix)
    return [Path(spec.origin)] if spec and spec.origin else []
