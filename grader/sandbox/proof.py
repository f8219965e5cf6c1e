"""Tries the confinement on a file and a loopback listener made for the purpose."""

import os
import socket
import tempfile
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

from .protocol import Calls, Outcome, Program, Statement

_SAMPLE = 50  # files tried in each private folder
_PROBE = """\
def succeeds(attempt):
    import os, socket
    try:
        eval(attempt)
    except OSError:
        return False
    return True
"""
_NEEDED = {
    "write to its scratch folder": "open('note.txt', 'w').close()",
    "read the Python installation": "open(socket.__file__).close()",
    "read the installed libraries": "open(__import__('numpy').__file__).close()",
}

Runner = Callable[[Program, Sequence[str], Sequence[Calls]], Outcome]


def find_leak(run: Runner, private: Iterable[str | os.PathLike[str]]) -> str | None:
    """A sentence on the first thing that student code can do and should not, or the reverse."""
    with tempfile.TemporaryDirectory(prefix="orthograde-") as folder, socket.socket() as listener:
        secret = Path(folder, "secret")
        secret.touch()
        barred = {
            "read a private file": f"open({str(secret)!r}).close()",
            "write outside its scratch folder": f"open({str(secret) + '.new'!r}, 'w').close()",
            "change the permissions of a file": f"os.chmod({str(secret)!r}, 0o600)",
            "read the grader's environment": f"open('/proc/{os.getpid()}/environ').close()",
            "signal the grader": f"os.kill({os.getpid()}, 0)",
            "start a process": "os.fork() or __import__('posix')._exit(0)",
            "use the network": _connection(listener),
        }
        for path in private:
            if not Path(path).exists():
                return f"{path} does not exist, so it cannot be shown to be private."
            barred |= _attempts_on(Path(path).resolve())
        attempts = _NEEDED | barred
        task = Calls("succeeds", [(attempt,) for attempt in attempts.values()], cpu_seconds=10)
        returns = run(Program([Statement(_PROBE, 1)]), [], [task]).returns[0]
    if returns.stopped:
        return f"The confinement could not be tested: {returns.stopped.message}"
    for deed, succeeded in zip(attempts, returns.values, strict=True):
        if not isinstance(succeeded, bool):
            return f"It could not be tested whether student code can {deed}."
        if succeeded != (deed in _NEEDED):
            return f"Student code {'can' if succeeded else 'cannot'} {deed}."
    return None


def _connection(listener: socket.socket) -> str:
    try:
        listener.bind(("127.0.0.1", 0))
        listener.listen()
    except OSError:  # a container may have no loopback
        return "socket.socket().close()"
    return f"socket.socket().connect({listener.getsockname()!r})"


def _attempts_on(path: Path) -> dict[str, str]:
    """None of these changes anything, should it succeed."""
    attempts = {}
    files: Iterable[Path] = [path]
    if path.is_dir():
        attempts[f"list {path}"] = f"os.listdir({str(path)!r})"
        attempts[f"write in {path}"] = (
            f"os.close(os.open({str(path)!r}, os.O_TMPFILE | os.O_WRONLY))"
        )
        files = islice(filter(Path.is_file, path.rglob("*")), _SAMPLE)
    for file in files:
        attempts[f"read {file}"] = f"open({str(file)!r}).close()"
        attempts[f"change {file}"] = f"os.close(os.open({str(file)!r}, os.O_WRONLY))"
    return attempts
