"""Everything that a forked worker gives up before it hears of a submission."""

import os
import signal
import struct
import sys
from pathlib import Path
from typing import Any

from . import landlock, seccomp
from .kernel import call, prctl
from .rlimits import limit_resources

_SET_PARENT_DEATH_SIGNAL, _SET_NO_NEW_PRIVILEGES = 1, 38
_CAPABILITY_HEADER = struct.pack("Ii", 0x20080522, 0)
_SYSTEM = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/fonts",
    "/usr/share/matplotlib",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/matplotlibrc",
    "/dev/urandom",
)


class Confinement:
    """Prepared in the warm process, so that applying it is a handful of system calls."""

    def __init__(self, settings: dict[str, Any], scratch: Path) -> None:
        self._settings, self._warm = settings, os.getpid()
        self._filter = seccomp.Filter() if seccomp.available() else None
        self._ruleset = None
        if settings["landlock"] and landlock.version():
            self._ruleset = landlock.Ruleset(*_installation(settings), scratch)
        if settings["user"] is not None:
            os.chown(scratch, -1, settings["user"])  # its owner could rename or remove it
            scratch.chmod(0o770)
        prctl(_SET_NO_NEW_PRIVILEGES, 1)

    def apply(self) -> None:
        limit_resources(self._settings)
        if (user := self._settings["user"]) is not None:
            os.setgroups([])
            os.setresgid(user, user, user)
            os.setresuid(user, user, user)
        call("capset", _CAPABILITY_HEADER, bytes(24))
        prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)  # a change of user would clear it
        if os.getppid() != self._warm:
            raise ProcessLookupError("the warm process is gone")
        if self._ruleset:
            self._ruleset.apply()
        if self._filter:
            self._filter.apply()


def _installation(settings: dict[str, Any]) -> tuple[list[Path], list[Path]]:
    """What a worker may read, and the copies of the grader within it that it may not."""
    imports = [Path(entry) for entry in sys.path]
    readable = [*imports, Path(sys.base_prefix, "lib"), *map(Path, _SYSTEM)]
    linked = map(Path, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep))
    readable += [path for path in linked if path.is_absolute() and path.name in ("lib", "lib64")]
    copies = [folder / name for folder in imports for name in ("grader", "site-packages/grader")]
    return readable, [Path(settings["grader"]), *filter(os.path.exists, copies)]
