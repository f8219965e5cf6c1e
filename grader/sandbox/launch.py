"""How a clean Python is started for student code, and what the judge asks of a worker."""

import os
import site
import sys
import tempfile
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from .inside import wire
from .inside.scratch import PREFIX
from .protocol import Limits, Program

# The package is loaded under another name, so that nothing else of the grader can be imported.
_BOOT = """\
import sys
settings = {settings!a}
package = sys.modules["_sandbox"] = type(sys)("_sandbox")
package.__path__ = [{folder!a}]
sys.path += settings["libraries"]
from _sandbox.{module} import main
main(settings)
"""
_INHERITED = (
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "PYTHONHOME",
    "SYSTEMROOT",
)
_ONE_THREAD = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class Conditions(NamedTuple):
    """What a Sandbox was asked for."""

    limits: Limits
    user: int | None
    fork: bool
    landlock: bool
    fetch: bool  # whether a launcher may go to the network for what it needs


class Unavailable(Exception):
    """A launcher cannot be used here. The message says why, as a sentence."""


class Usage(NamedTuple):
    cpu: float  # seconds since the worker started
    idle: float  # 1 if it is asleep, 0 if it is running or only waiting for a core
    excess: str | None = None  # what else it has used too much of, as "wrote ..."


class Ending(NamedTuple):
    status: int  # the exit code, or minus the signal
    last_words: bytes  # journal lines not yet received


class Worker(Protocol):
    def send(self, request: bytes) -> None:
        """Queue a request, without ever waiting for the worker."""

    def receive(self, timeout: float) -> bytes | None:
        """What the worker has added to its journal, or None once it is gone."""

    def usage(self) -> Usage: ...

    def end(self, trace: bool = False) -> Ending:
        """Kill the worker and remove its files. With `trace`, first ask where it is."""


class Launcher(Protocol):
    name: str

    def unconfined(self) -> str | None:
        """Why its workers would not be confined, or None if they would be."""

    def lacks(self, package: str) -> bool:
        """Whether its workers have no use of a top-level module."""

    def start(self) -> None:
        """Begin to get a worker ready. It is called first, and again after each `close`."""

    def worker(self, program: Program) -> Worker: ...

    def close(self) -> None: ...


def excess(what: object, limits: Limits) -> str:
    """What a worker did that wrote too many "files" or "bytes"."""
    if what == "files":
        return f"made more than {wire.MAX_FILES:,} files or nested its folders too deeply"
    return f"wrote more than {limits.disk_bytes >> 20} MB"


def command(module: str, settings: dict[str, Any]) -> list[str]:
    """Runs `main(settings)` of a module in `inside`.

    The flags do what -I does, except that -I would ignore our PYTHONHASHSEED. The base
    interpreter is used because on Windows a virtual environment's is only a launcher.
    """
    here = Path(__file__).resolve().parent
    settings = {**settings, "libraries": _libraries(), "grader": str(here.parent)}
    boot = _BOOT.format(settings=settings, folder=str(here / "inside"), module=module)
    python = getattr(sys, "_base_executable", sys.executable)
    return [python, "-s", "-S", "-P", "-X", "utf8", "-W", "ignore", "-c", boot]


def make_scratch() -> Path:
    return Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()


def environment(scratch: Path) -> dict[str, str]:
    inherited = _INHERITED + (("PATH",) if os.name == "nt" else ())  # PATH finds conda's DLLs
    return {
        **{name: os.environ[name] for name in inherited if name in os.environ},
        **fixed_environment(str(scratch)),
    }


def fixed_environment(scratch: str) -> dict[str, str]:
    return {
        **dict.fromkeys(_ONE_THREAD, "1"),
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), scratch),
        **dict.fromkeys(("USER", "USERNAME"), "student"),  # or `getpass` opens the list of users
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "Agg",
        "MPL_IGNORE_SYSTEM_FONTS": "1",
        "MALLOC_ARENA_MAX": "1",  # each further arena would count against the memory limit
    }


def is_not_installed(package: str) -> bool:
    """For workers that run on the judge's own Python. A bare namespace, as `google`, is nothing."""
    if package in sys.stdlib_module_names:
        return find_spec(package) is None
    found = PathFinder.find_spec(package, _libraries())
    return found is None or found.origin is None


def _libraries() -> list[str]:
    """The folders of installed packages, in the judge's own order."""
    official = {*site.getsitepackages(), site.getusersitepackages()}
    return [
        entry
        for entry in dict.fromkeys(sys.path)
        if Path(entry).is_absolute()
        and entry != sys.prefix  # Windows lists it among the site folders
        and (
            entry in official
            or Path(entry).name in ("site-packages", "dist-packages")
            or _is_target_install(entry)
        )
    ]


def _is_target_install(entry: str) -> bool:
    """Whether NumPy was put in this folder by `pip install --target`."""
    return (
        PathFinder.find_spec("numpy", [entry]) is not None
        and any(Path(entry).glob("numpy-*.dist-info"))
        and not Path.cwd().is_relative_to(entry)
    )
