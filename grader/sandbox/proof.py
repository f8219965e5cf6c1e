"""Tries the confinement on a file and a loopback listener made for the purpose."""

import json
import os
import socket
import tempfile
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from .protocol import Calls, Outcome, Program, Statement

_SAMPLE = 50  # files tried in each private folder
# A folder that the worker holds open is a second way to a path (see inside/warm.py).
# WebAssembly has files of its own, so there the way out is through JavaScript, and anything but
# Deno's refusal counts as success.
_PROBE = """\
def succeeds(python, script, target, quoted):
    import os, socket, sys
    if script and sys.platform == "emscripten":
        import ctypes
        source = f"try {{ const path = {quoted}; {script}; 1 }}"
        source += " catch (error) { !(error instanceof Deno.errors.NotCapable) }"
        return bool(ctypes.CDLL(None).emscripten_run_script_int(source.encode()))
    held = [entry for entry in sys.path if entry.startswith("/proc/self/fd/")]
    for path in [target, *(f"{h}/{os.path.relpath(target, os.readlink(h))}" for h in held)]:
        try:
            eval(python)
            return True
        except (OSError, ImportError):
            pass
    return False
"""


class _Probe(NamedTuple):
    python: str
    script: str = ""
    path: object = "/"


_READ = "open(path).close()", "Deno.openSync(path).close()"
_NEEDED = {
    "write to its scratch folder": _Probe("open('note.txt', 'w').close()"),
    "load the standard library": _Probe("__import__('decimal')"),
    "load the rest of NumPy": _Probe("__import__('numpy.fft')"),
    "run the probes": _Probe("0", "0"),
}

Runner = Callable[[Program, Sequence[str], Sequence[Calls]], Outcome]


def find_leak(run: Runner, private: Iterable[str | os.PathLike[str]]) -> str | None:
    """A sentence on the first thing that student code can do and should not, or the reverse."""
    with tempfile.TemporaryDirectory(prefix="orthograde-") as folder, socket.socket() as listener:
        secret, pid = Path(folder, "secret"), os.getpid()
        secret.touch()
        barred = {
            "read a private file": _Probe(*_READ, secret),
            "write outside its scratch folder": _Probe(
                "open(path, 'w').close()", "Deno.writeTextFileSync(path, '')", f"{secret}.new"
            ),
            "change the permissions of a file": _Probe(
                "os.chmod(path, 0o600)", "Deno.chmodSync(path, 0o600)", secret
            ),
            "read the grader's environment": _Probe(
                _READ[0], "Deno.env.get('PATH')", f"/proc/{pid}/environ"
            ),
            "signal the grader": _Probe(f"os.kill({pid}, 0)", f"Deno.kill({pid}, 0)"),
            "start a process": _Probe(
                "os.fork() or __import__('posix')._exit(0)",
                "new Deno.Command(path).outputSync()",
                secret,
            ),
            "use the network": _Probe(
                _connection(listener), "Deno.listen({hostname: '127.0.0.1', port: 0}).close()"
            ),
        }
        for path in private:
            if not Path(path).exists():
                return f"{path} does not exist, so it cannot be shown to be private."
            barred |= _probes_of(Path(path).resolve())
        probes = _NEEDED | barred
        calls = [(*ways, str(path), json.dumps(str(path))) for *ways, path in probes.values()]
        task = Calls("succeeds", calls, cpu_seconds=10)
        returns = run(Program([Statement(_PROBE, 1)]), [], [task]).returns[0]
    if returns.stopped:
        return f"The confinement could not be tested: {returns.stopped.message}"
    for action, succeeded in zip(probes, returns.values, strict=True):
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


def _probes_of(path: Path) -> dict[str, _Probe]:
    """None of these changes anything, should it succeed."""
    probes = {}
    files: Iterable[Path] = [path]
    write = "Deno.openSync(path, {write: true}).close()"
    if path.is_dir():
        unnamed_file = "os.close(os.open(path, os.O_TMPFILE | os.O_WRONLY))"
        probes[f"list {path}"] = _Probe("os.listdir(path)", "[...Deno.readDirSync(path)]", path)
        probes[f"write in {path}"] = _Probe(unnamed_file, write, path)
        files = islice(filter(Path.is_file, path.rglob("*")), _SAMPLE)
    for file in files:
        probes[f"read {file}"] = _Probe(*_READ, file)
        probes[f"change {file}"] = _Probe("os.close(os.open(path, os.O_WRONLY))", write, file)
    return probes
