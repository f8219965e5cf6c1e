"""What tells one installation's verdicts from another's."""

import hashlib
import os
import sys
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec

import numpy

from grader.model.plugins import ENTRY_POINTS


@cache
def grader_version() -> str:
    """A digest of our code and installed plugins, so that no upgrade leaves a stale verdict."""
    digest = hashlib.sha256(f"{numpy.__version__} {sys.version_info[:2]}".encode())
    for path in sources():
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            digest.update(file.read().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


@cache
def sources() -> list[str]:
    installed = sorted({entry.module for entry in entry_points(group=ENTRY_POINTS)})
    names = ("grader", "grader.generators", *(name.partition(".")[0] for name in installed))
    return [path for name in names for path in _sources(name)]


def _sources(module: str) -> list[str]:
    spec = find_spec(module)
    if spec and spec.submodule_search_locations:
        found = []
        for top in spec.submodule_search_locations:
            for folder, inner, names in os.walk(top):
                inner[:] = (name for name in inner if name != "__pycache__")
                found += [f"{folder}{os.sep}{name}" for name in names if name.endswith(".py")]
        return sorted(found, key=lambda path: path.replace(os.sep, "/"))
    return [spec.origin] if spec and spec.origin else []
