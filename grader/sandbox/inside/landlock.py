"""Which files a worker may open. See landlock(7)."""

import os
import stat
import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .kernel import call

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # alike on every processor
_WRITE, _READ, _LIST, _REMOVE_FOLDER, _REMOVE_FILE = (1 << bit for bit in range(1, 6))
_MAKE_FOLDER, _MAKE_FILE, _MOVE, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_FILE_RIGHTS = _READ | _WRITE | _TRUNCATE
_SCRATCH_RIGHTS = (
    _FILE_RIGHTS | _LIST | _REMOVE_FOLDER | _REMOVE_FILE | _MAKE_FOLDER | _MAKE_FILE | _MOVE
)


def version() -> int:
    """Of the kernel's Landlock interface; 0 if it has none."""
    try:
        return call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


class Ruleset:
    """Built once, and then applied by each worker to itself."""

    def __init__(self, readable: Iterable[Path], hidden: Iterable[Path], scratch: Path) -> None:
        self._known = (1 << {1: 13, 2: 14}.get(version(), 15)) - 1
        self._descriptor = call("syscall", _CREATE_RULESET, struct.pack("Q", self._known), 8, 0)
        self._hidden = {str(path.resolve()) for path in hidden}
        self._around = {str(parent) for path in self._hidden for parent in Path(path).parents}
        for path in {str(path.resolve()) for path in readable}:
            self._allow_reading(path)
        self._allow(os.devnull, _FILE_RIGHTS)
        self._allow(str(scratch), _SCRATCH_RIGHTS)

    def _allow_reading(self, path: str) -> None:
        """Landlock has no exceptions, so a folder around a hidden one is granted piecemeal."""
        with suppress(FileNotFoundError, PermissionError, NotADirectoryError):
            if path in self._around:
                self._allow(path, _LIST)
                with os.scandir(path) as entries:
                    for entry in entries:
                        if not entry.is_symlink():
                            self._allow_reading(entry.path)
            elif path not in self._hidden:
                self._allow(path, _READ | _LIST)

    def _allow(self, path: str, rights: int) -> None:
        target = os.open(path, os.O_PATH)
        try:
            if not stat.S_ISDIR(os.fstat(target).st_mode):
                rights &= _FILE_RIGHTS
            rule = struct.pack("=Qi", rights & self._known, target)
            call("syscall", _ADD_RULE, self._descriptor, 1, rule, 0)
        finally:
            os.close(target)

    def apply(self) -> None:
        call("syscall", _RESTRICT_SELF, self._descriptor, 0)
        os.close(self._descriptor)
