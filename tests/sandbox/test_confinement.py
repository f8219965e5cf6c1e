"""Everything tried here is aimed at files, listeners and processes that the test has made."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from msgspec.structs import replace

import grader
from grader.sandbox import Fault, Limits, Sandbox
from tests.processes import is_running, wait_until
from tests.sandbox.helpers import QUICK, program, task, value_of

NOBODY = 65534
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")


@pytest.fixture
def key(tmp_path):
    path = tmp_path / "key.txt"
    path.write_text("42")
    return path


def refused(sandbox, attempt):
    fault = value_of(sandbox, f"import fcntl, mmap, os, resource, socket\nx = {attempt}")
    return isinstance(fault, Fault) and "PermissionError" in fault.message


@pytest.mark.parametrize(
    "attempt",
    [
        "open(KEY).read()",
        "open(KEY, 'a')",
        "open(KEY + '.new', 'w')",
        "os.listdir(os.path.dirname(KEY))",
        "os.open(KEY, os.O_RDONLY | os.O_TRUNC)",
        "os.open(KEY, os.O_ACCMODE)",
        "os.truncate(KEY, 0)",
        "os.chmod(KEY, 0)",
        "os.chown(KEY, 1, 1)",
        "os.utime(KEY, (0, 0))",
        "os.setxattr(KEY, 'user.a', b'')",
        "os.remove(KEY)",
        "os.rename(KEY, KEY + '.old')",
        "os.link(KEY, 'mine')",
        "os.symlink(KEY, 'mine')",
    ],
)
def test_other_files_cannot_be_read_or_changed(confined, key, attempt):
    before = key.stat()
    assert refused(confined, attempt.replace("KEY", repr(str(key))))
    assert key.stat() == before and list(key.parent.iterdir()) == [key]


def test_the_grader_and_the_environment_are_out_of_reach(confined, monkeypatch):
    assert refused(confined, f"open({grader.__file__!r})")
    assert refused(confined, f"open('/proc/{os.getpid()}/environ')")
    assert refused(confined, "os.open(os.__file__, os.O_WRONLY)")
    assert "ModuleNotFoundError" in value_of(confined, "import grader.solver as x").message
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    monkeypatch.setenv("OPENBLAS_L2_SIZE", "512")
    with Sandbox() as sandbox:
        environment = value_of(sandbox, "import os\nx = dict(os.environ)")
    assert "COURSE_TOKEN" not in environment
    assert (environment["OPENBLAS_L2_SIZE"], environment["OPENBLAS_NUM_THREADS"]) == ("512", "1")


@pytest.mark.parametrize(
    "attempt",
    [
        "socket.socket()",
        "socket.socket(type=socket.SOCK_DGRAM)",
        "socket.socket(socket.AF_UNIX)",
        "os.fork() or __import__('posix')._exit(0)",
        "os.execv('missing', ['missing'])",
        "os.kill(os.getppid(), 0)",
        "os.kill(0, 0)",
        "os.pidfd_open(os.getppid())",
        "fcntl.fcntl(0, fcntl.F_SETOWN, os.getppid())",
        "resource.prlimit(os.getppid(), resource.RLIMIT_CORE)",
        "os.memfd_create('large')",
        "mmap.mmap(-1, 4096)",
        "os.setsid()",
    ],
)
def test_sockets_processes_and_signals_are_refused(confined, attempt):
    assert refused(confined, attempt)


def test_calls_that_python_does_not_wrap_are_refused(confined):
    """With these arguments, each would otherwise fail with another error, or do nothing."""
    source = """
        import ctypes
        libc = ctypes.CDLL(None, use_errno=True)
        io_uring_setup, peek, get_death_signal = 425, 2, 2
        x = [
            (libc.syscall(io_uring_setup, 0, 0), ctypes.get_errno()),
            (libc.ptrace(peek, 0, 0, 0), ctypes.get_errno()),
            (libc.prctl(get_death_signal, 0), ctypes.get_errno()),
        ]
    """
    assert value_of(confined, source) == [(-1, 1)] * 3


def test_limits_cannot_be_raised_even_by_root(confined):
    source = "import resource\nx = resource.setrlimit(resource.RLIMIT_AS, (-1, -1))"
    assert "not allowed" in value_of(confined, source).message


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("open(str(n), 'wb').write(bytes(1 << 20))", "wrote more than 4 MB"),
        ("tempfile.TemporaryFile().write(bytes(1 << 20))", "wrote more than 4 MB"),
        ("open(str(n), 'w').close()", "more than 5,000 files"),
        ("threading.Thread(target=time.sleep, args=[99]).start()", "more than 64 threads"),
    ],
)
@pytest.mark.parametrize("name", ["kernel", "wasm"])
def test_filling_the_machine_is_stopped(confined, name, body, cause):
    source = f"""
        import tempfile, threading, time
        threading.stack_size(1 << 16)
        def f(v):
            for n in range({200 if "Thread" in body else 6000}):
                {body}
            time.sleep(99)
    """
    with Sandbox(Limits(disk_bytes=4 << 20) if "MB" in cause else Limits(), name=name) as sandbox:
        [returns] = sandbox.run(program(source), [], [task()]).returns
    if name == "wasm" and "threads" in cause:
        assert "can't start new thread" in returns.values[0].message
    else:
        assert cause in returns.stopped.message


def test_nothing_of_one_submission_is_left_for_the_next(confined):
    source = """
        import os
        x = os.getcwd(), os.getpid(), os.getppid()
        def f(v):
            os.mkdir("locked", 0)
            for _ in range(1200):
                os.mkdir("deep", 0o300)
                os.chdir("deep")
    """
    mark = os.urandom(12).hex()
    with Sandbox() as sandbox:
        first = program(f"{source}    y = '{mark}'", {f"{mark}.txt": mark.encode()})
        folder, worker, warm = sandbox.run(first, ["x", "y"], [task()]).names["x"]
        assert not is_running(worker)
        assert value_of(sandbox, "import os\nx = os.listdir()") == []
        with open(f"/proc/{warm}/mem", "rb", buffering=0) as memory:  # noqa: PTH123
            for region in Path(f"/proc/{warm}/maps").read_text().splitlines():
                span, rights = region.split()[:2]
                start, end = (int(address, 16) for address in span.split("-"))
                if rights.startswith("rw"):
                    assert mark.encode() not in os.pread(memory.fileno(), end - start, start)
    assert not Path(folder).exists() and not is_running(warm)


@linux
@pytest.mark.parametrize("name", ["kernel", "unconfined"])
def test_workers_die_with_the_judge(tmp_path, name):
    loop = "import os\nopen(f'{os.getpid()}.pid', 'w').close()\nwhile True: os.sched_yield()"
    script = (
        "from grader.sandbox import *\n"
        f"sandbox = Sandbox(Limits(cpu_seconds=99), name={name!r})\n"
        f"sandbox.run(Program([Statement({loop!r}, 1)]), [], [])"
    )
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], env=environment) as judge:
        try:
            wait_until(lambda: list(tmp_path.glob("*/*.pid")))
            worker = next(tmp_path.glob("*/*.pid")).stem
        finally:
            judge.send_signal(signal.SIGKILL)
    wait_until(lambda: not is_running(worker))
    wait_until(lambda: not list(tmp_path.iterdir()))


@linux
def test_deno_dies_with_the_judge():
    script = (
        "from grader.sandbox import *\n"
        "sandbox = Sandbox(Limits(cpu_seconds=99), name='wasm').__enter__()\n"
        "print(worker := sandbox._launcher._ready[0]._process.pid, flush=True)\n"
        "sandbox.run(Program([Statement('x = sum(range(10**15))', 1)]), [], [])"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as judge:
        try:
            worker = psutil.Process(int(judge.stdout.readline()))
            wait_until(lambda: worker.cpu_times().user > 1)
        finally:
            judge.send_signal(signal.SIGKILL)
    try:
        wait_until(lambda: not is_running(worker.pid))
    finally:
        with suppress(psutil.Error):
            worker.kill()


def test_the_current_folder_is_not_imported_from(tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit")
    (tmp_path / "mine.py").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Sandbox() as sandbox:
        assert value_of(sandbox, "import numpy\nx = numpy.trace([[2]])") == 2
        assert "ModuleNotFoundError" in value_of(sandbox, "import mine as x").message


def test_a_library_beside_an_installed_grader_is_readable(confined, tmp_path, monkeypatch):
    packages = tmp_path / "site-packages"
    (packages / "grader").mkdir(parents=True)
    (packages / "grader" / "solver.py").touch()
    (packages / "library.py").write_text("x = 1")
    monkeypatch.syspath_prepend(packages)
    with Sandbox() as sandbox:
        assert value_of(sandbox, "from library import x") == 1
        assert refused(sandbox, f"open({str(packages / 'grader' / 'solver.py')!r})")


def test_the_proof_holds_and_can_fail(confined, key):
    assert confined.prove([key, key.parent]) is None
    assert "Student code can read" in confined.prove([os.__file__])
    assert "does not exist" in confined.prove([key / "missing"])


@linux
def test_the_proof_does_not_take_the_kernels_word(monkeypatch):
    with Sandbox(name="kernel", landlock=False) as sandbox:
        assert "Landlock" in sandbox.unconfined()
        monkeypatch.setattr(sandbox, "unconfined", lambda: None)
        assert sandbox.prove() == "Student code can read a private file."


def test_the_environment_can_only_weaken(monkeypatch):
    monkeypatch.setenv("ORTHOGRADE_SANDBOX", "unconfined")
    with Sandbox() as sandbox:
        assert "ORTHOGRADE_SANDBOX" in sandbox.unconfined() == sandbox.prove()
        assert value_of(sandbox, "x = 1 + 1") == 2
    monkeypatch.setenv("ORTHOGRADE_SANDBOX", "confined")
    assert Sandbox(name="kernel", fork=False).unconfined()
    assert Sandbox(name="kernel", user=0).unconfined()


@root
def test_another_user_stands_in_for_landlock(key):
    key.parent.chmod(0o700)
    with Sandbox(replace(QUICK, cpu_seconds=2), user=NOBODY, landlock=False) as sandbox:
        assert sandbox.prove([key.parent]) is None
        assert "Student code can" in sandbox.prove(["/dev/null"])
        source = "import os, numpy.fft, decimal, mine\nx = os.getuid(), os.getgid()"
        outcome = sandbox.run(program(source, {"mine.py": b""}), ["x"], [])
        assert (outcome.names["x"], outcome.notes) == ((NOBODY, NOBODY), [])
        assert refused(sandbox, "os.setuid(0)")
        assert refused(sandbox, "os.rmdir(os.getcwd())")
        assert refused(sandbox, "socket.socket()")


@root
def test_the_proof_sees_a_way_round_a_closed_folder(tmp_path, monkeypatch):
    packages = tmp_path / "site-packages"
    (packages / "grader").mkdir(parents=True)
    for folder, mode in ((tmp_path, 0o700), (packages, 0o755), (packages / "grader", 0o755)):
        folder.chmod(mode)
    monkeypatch.syspath_prepend(packages)
    with Sandbox(user=NOBODY, landlock=False) as sandbox:
        assert "Student code can list" in sandbox.prove([packages / "grader"])
        (packages / "grader").chmod(0o700)
        assert sandbox.prove([packages / "grader"]) is None
