"""What student code finds around it: no keyboard or screen, its own files, fixed randomness."""

import builtins
import errno
import io
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from .faults import NotWhileGrading

INSTALLATION = tuple(sys.path)  # before the scratch folder joins it
_SEED = 0
_LIBRARIES = ("numpy", "scipy", "matplotlib", "sympy", "pandas", "random", "fractions", "decimal")
_companions: set[str] = set()


class _Discard(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return len(data)


_OUT, _ERRORS = (io.TextIOWrapper(io.BufferedWriter(_Discard()), "utf-8", "replace") for _ in "12")
_real_print = print


def _print(*values: object, file: Any = None, **options: Any) -> None:
    """Formatting arrays is slow, and a leftover debugging line should not cause a timeout."""
    stream = sys.stdout if file is None else file
    if stream is not _OUT and stream is not _ERRORS:
        _real_print(*values, file=file, **options)


class _Anything:
    """Stands in for IPython, whose every method may as well do nothing."""

    def __getattr__(self, name: str) -> "_Anything":
        return self

    def __call__(self, *args: object, **kwargs: object) -> "_Anything":
        return self


def _nothing(*args: object, **kwargs: object) -> None:
    return None


def _input(prompt: object = "") -> NoReturn:
    raise NotWhileGrading("called input(), but nobody can type an answer during grading")


def _exit(code: object = 0) -> NoReturn:
    raise NotWhileGrading("called os._exit(), which would end the program")


def prepare() -> None:
    """The part that is the same for every submission."""
    sys.dont_write_bytecode = True
    sys.argv = ["submission.py"]
    sys.path.append(os.environ["HOME"])
    os._exit = _exit  # type: ignore[assignment]
    sys.breakpointhook = _nothing
    sys.stdin = io.StringIO()
    vars(sys).update(stdout=_OUT, __stdout__=_OUT, stderr=_ERRORS, __stderr__=_ERRORS)
    vars(builtins).update(
        print=_print,
        input=_input,
        exit=sys.exit,
        quit=sys.exit,
        help=_nothing,
        display=_nothing,
        get_ipython=_Anything(),
    )
    grader = sys.modules["grader"] = ModuleType("grader")
    vars(grader).update(check=_nothing, __path__=[])


def furnish(files: dict[str, bytes]) -> list[str]:
    """Copy the companion files into the scratch folder. Returns a sentence for each left out."""
    if not files:
        return []
    scratch, remarks = Path.cwd(), []
    for name, content in files.items():
        try:
            path = (scratch / name).resolve()
            top = path.relative_to(scratch).parts[0]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            _companions.add(top.removesuffix(".py"))
        except (OSError, ValueError, IndexError) as error:
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise  # no fault of the student's
            remarks.append(f"The file {name!r} was left out, because of its name or size.")
    # First, as for any script, unless that would shadow what libraries rely on.
    shadows = any(name in sys.modules or name in _LIBRARIES for name in _companions)
    sys.path.remove(os.environ["HOME"])
    sys.path.insert(len(sys.path) if shadows else 0, str(scratch))
    return remarks


def is_companion(package: str) -> bool:
    return package in _companions and package not in _LIBRARIES


def seed() -> None:
    for name in ("random", "numpy.random"):
        if name in sys.modules:
            seed_module(name)


def seed_module(name: str) -> None:
    """Called as each module is loaded, since loading these two just in case would be slow."""
    if name == "random":
        sys.modules[name].seed(_SEED)
    elif name == "numpy.random":
        module = sys.modules[name]
        module.seed(_SEED)
        # The entropy for default_rng() and for every other generator made without a seed.
        module.bit_generator.randbits = sys.modules["random"].Random(_SEED).getrandbits
