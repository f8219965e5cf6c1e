"""What student code finds around it: no keyboard, screen or processes, fixed randomness."""

import builtins
import io
import os
import sys
from types import ModuleType
from typing import Any, NoReturn

from .companions import WhenLoaded
from .faults import NO_PROCESSES, NotWhileGrading
from .loops import without_sockets
from .magics import Shell

_SEED = 0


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


def _nothing(*args: object, **kwargs: object) -> None:
    return None


def _input(prompt: object = "") -> NoReturn:
    raise NotWhileGrading("called input(), but nobody can type an answer during grading")


def _no_process(*args: object, **kwargs: object) -> NoReturn:
    raise NotWhileGrading(NO_PROCESSES)


def prepare() -> None:
    """The part that is the same for every submission."""
    sys.dont_write_bytecode = True
    sys.argv = ["submission.py"]
    sys.path.append(os.environ["HOME"])
    os._exit = sys.exit  # type: ignore[assignment]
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
        get_ipython=Shell(),
    )
    grader = sys.modules["grader"] = ModuleType("grader")
    vars(grader).update(check=_nothing, __path__=[])


def adapt_libraries(when_loaded: WhenLoaded) -> None:
    when_loaded("random", _seed_random)
    when_loaded("numpy.random", _seed_numpy)
    when_loaded("multiprocessing.context", _keep_to_threads)
    if sys.platform == "linux":
        when_loaded("asyncio.selector_events", without_sockets)
        when_loaded("shutil", _copy_contents_only)
    if sys.platform == "emscripten":
        from .pools import run_in_turn

        run_in_turn(when_loaded)


def seed() -> None:
    if "random" in sys.modules:
        _seed_random(sys.modules["random"])
    if "numpy.random" in sys.modules:
        _seed_numpy(sys.modules["numpy.random"])


def _seed_random(module: Any) -> None:
    module.seed(_SEED)


def _seed_numpy(module: Any) -> None:
    module.seed(_SEED)
    # The entropy for default_rng() and for every other generator made without a seed.
    module.bit_generator.randbits = sys.modules["random"].Random(_SEED).getrandbits


def _copy_contents_only(shutil: Any) -> None:
    """A worker may not set a file's mode or times."""
    shutil.copymode = shutil.copystat = _nothing


def _keep_to_threads(context: Any) -> None:
    """Even a ThreadPool asks for a lock that processes can share, which a worker cannot make."""
    import threading

    for name in ("Lock", "RLock", "Semaphore", "BoundedSemaphore", "Condition", "Event"):
        setattr(context.BaseContext, name, staticmethod(getattr(threading, name)))
    context.process.BaseProcess.start = _no_process
