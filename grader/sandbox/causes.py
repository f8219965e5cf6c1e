"""Decides whether a failure is the machine's fault. A worker's word is only a reason to look."""

import shutil
import tempfile

from .inside.faults import Failure
from .inside.imports import is_allowed
from .launch import Launcher
from .protocol import Limits, Program

_MAX_NAME = 60


def machine_cause(
    failure: Failure, program: Program, launcher: Launcher, limits: Limits
) -> str | None:
    match failure.lack, failure.missing_module:
        case "library", str(module):
            package = module.partition(".")[0]
            is_name = package.isidentifier() and len(package) <= _MAX_NAME and package != "grader"
            may_use = program.libraries is None or is_allowed(package, program.libraries)
            if is_name and may_use and launcher.lacks(package):
                return f"the library `{package}` is not installed"
        case "room", _ if _is_short_of_room(limits):
            return "the temporary folder is full"
        case "native", _ if launcher.lacks("threading"):
            return "WebAssembly has no threads or 64-bit indices"
    return None


def _is_short_of_room(limits: Limits) -> bool:
    """Whether the temporary folder cannot hold what a submission may write."""
    try:
        with tempfile.TemporaryFile(buffering=0) as file:  # the free space does not show a quota
            if file.write(bytes(1 << 20)) != 1 << 20:
                return True
        return shutil.disk_usage(tempfile.gettempdir()).free < limits.disk_bytes
    except OSError:
        return True
