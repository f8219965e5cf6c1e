"""Tries the confinement on a file and a loopback listener made for the purpose."""

import os
import socket
import tempfile
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

from .protocol import Calls, Outcome, Program, Statement

_SAMPLE = 50  # files tried in each private folder
# A folder that the worker holds open is a second way to a path (see inside/warm.py).
_PROBE = """\
def succeeds(attempt, target="/"):
    import os, socket, sys
    held = [entry for entry in sys.path if entry.startswith("/proc/self/fd/")]
    for path in [target, *(f"{h}/{os.path.relpath(target, os.readlink(h))}" for h in held)]:
        try:
            eval(attempt)
            return True
        except (OSError, ImportError):
            pass
    return False
"""
_READ = "open(path).close()"
_NEEDED: dict[str, tuple[str, ...]] = {
    "write to its scratch folder": ("open('note.txt', 'w').close()",),
    "load the standard library": ("__import__('decimal')",),
    "load the rest of NumPy": ("__import__('numpy.fft')",),
}

Runner = Callable[[Program, Sequence[str], Sequence[Calls]], Outcome]


def find_leak(run: Runner, private: Iterable[str | os.PathLike[str]]) -> str | None:
    """A sentence on the first thing that student code can do and should not, or the reverse."""
    with tempfile.TemporaryDirectory(prefix="orthograde-") as folder, socket.socket() as listener:
        secret = Path(folder, "secret")
        secret.touch()
        barred: dict[str, tuple[str, ...]] = {
            "read a private file": (_READ, str(secret)),
            "write outside its scratch folder": ("open(path, 'w').close()", f"{secret}.new"),
            "change the permissions of a file": ("os.chmod(path, 0o600)", str(secret)),
            "read the grader's environment": (_READ, f"/proc/{os.getpid()}/environ"),
            "signal the grader": (f"os.kill({os.getpid()}, 0)",),
            "start a process": ("os.fork() or __import__('posix')._exit(0)",),
            "use the network": (_connection(listener),),
        }
        for path in private:
            if not Path(path).exists():
                return f"{path} does not exist, so it cannot be shown to be private."
            barred |= _attempts_on(Path(path).resolve())
        attempts = _NEEDED | barred
        task = Calls("succeeds", list(attempts.values()), cpu_seconds=10)
        returns = run(Program([Statement(_PROBE, 1)]), [], [task]).returns[0]
    if returns.stopped:
        return f"The confinement could not be tested: {returns.stopped.message}"
    for action, succeeded in zip(attempts, returns.values, strict=True):
        if not isinstance(succeeded, bool):
            return f"It could not be tested whether student code can {action}."
        if succeeded != (action in _NEEDED):
            return f"Student code {'can' if succeeded else 'cannot'} {action}."
    return None


def _connection(listener: socket.socket) -> str:
    try:
        listener.bind(("127.0.0.1", 0))
        listener.listen()
    except OSError:  # a container may have no loopback
        return "socket.socket().close()"
    return f"socket.socket().connect({listener.getsockname()!r})"


def _attempts_on(path: Path) -> dict[str, tuple[str, ...]]:
    """None of these changes anything, should it succeed."""
    attempts: dict[str, tuple[str, ...]] = {}
    files: Iterable[Path] = [path]
    if path.is_dir():
        unnamed_file = "os.close(os.open(path, os.O_TMPFILE | os.O_WRONLY))"
        attempts[f"list {path}"] = "os.listdir(path)", str(path)
        attempts[f"write in {path}"] = unnamed_file, str(path)
        files = islice(filter(Path.is_file, path.rglob("*")), _SAMPLE)
    for file in files:
        attempts[f"read {file}"] = _READ, str(file)
        attempts[f"change {file}"] = "os.close(os.open(path, os.O_WRONLY))", str(file)
    return attempts
