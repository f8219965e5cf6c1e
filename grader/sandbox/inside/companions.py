"""The files beside a submission: they can be imported, and are found by name from any path."""

import builtins
import errno
import io
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from importlib import invalidate_caches
from pathlib import Path
from typing import Any

WhenLoaded = Callable[[str, Callable[[Any], None]], None]

INSTALLATION = tuple(sys.path)  # before the scratch folder joins it
_LIBRARIES = ("numpy", "scipy", "matplotlib", "sympy", "pandas", "random", "fractions", "decimal")
_chdir = os.chdir
_packages: set[str] = set()
_by_name: dict[str, str] = {}


def furnish(files: dict[str, bytes], when_loaded: WhenLoaded) -> list[str]:
    """Copy the files into the scratch folder. Returns a sentence for each left out."""
    if not files:
        return []
    scratch, remarks = Path.cwd(), []
    for name, content in sorted(files.items(), key=lambda file: file[0].count("/")):
        try:
            path = (scratch / name).resolve()
            top = path.relative_to(scratch).parts[0]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            _packages.add(top.removesuffix(".py"))
            _by_name.setdefault(_bare(name), str(path))
        except (OSError, ValueError, IndexError) as error:
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise  # no fault of the student's
            remarks.append(f"The file {name!r} was left out, because of its name or size.")
    _join_path()
    builtins.open = io.open = _finding_by_name(io.open)
    os.stat = _finding_by_name(os.stat)
    os.chdir = _change_folder
    when_loaded("numpy.lib._datasource", _adapt_numpy)
    return remarks


def add(path: Path) -> None:
    """Take in a file that the submission has written, so that it can be imported at once."""
    _packages.add(path.parts[0].removesuffix(".py"))
    _join_path()
    invalidate_caches()


def is_companion(package: str) -> bool:
    return package in _packages and package not in _LIBRARIES


def has_module(package: str) -> bool:
    """Anywhere in the scratch folder, as code may add a subfolder to its path."""
    found = Path(os.environ["HOME"]).rglob("*")
    return any(path.name.removesuffix(".py") == package for path in found)


def _join_path() -> None:
    """First, as for any script, unless that would shadow what libraries rely on."""
    home = os.environ["HOME"]
    shadows = any(name in sys.modules or name in _LIBRARIES for name in _packages)
    sys.path[:] = [entry for entry in sys.path if entry != home]
    sys.path.insert(len(sys.path) if shadows else 0, home)


def _bare(path: str) -> str:
    """The name as Windows, macOS and a browser's second download, `A (1).csv`, may have it."""
    return re.sub(r" ?\(\d+\)(?=\.\w+$)", "", re.split(r"[/\\]", path)[-1]).casefold()


def _change_folder(path: Any) -> None:
    """A folder on the student's own machine stands for the one that holds the companions."""
    with suppress(FileNotFoundError, PermissionError):
        _chdir(path)


def _adapt_numpy(datasource: Any) -> None:
    datasource.open = _finding_by_name(datasource.open)  # it looks for a file before opening it


def _finding_by_name(function: Callable[..., Any]) -> Any:
    @wraps(function)
    def find(*args: Any, **kwargs: Any) -> Any:
        mode = args[1] if len(args) > 1 else kwargs.get("mode", "r")
        if args and isinstance(args[0], str | Path) and str(mode).startswith("r"):
            args = (_found(str(args[0])) or args[0], *args[1:])
        return function(*args, **kwargs)

    return find


def _found(path: str) -> str | None:
    """The companion that a path on the student's own machine stands for."""
    companion = _by_name.get(_bare(path))
    if companion is None:
        return None
    absolute = os.path.abspath(path)  # noqa: PTH100 (resolve would call the os.stat above)
    is_ours = absolute.startswith((os.environ["HOME"], *INSTALLATION))
    return None if is_ours and os.access(absolute, os.F_OK) else companion
