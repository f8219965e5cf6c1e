"""What is particular to Deno. The tests of limits in ../sandbox run on it too.

Everything tried here is aimed at files, listeners and processes that the test has made.
"""

import socket
import subprocess
import sys

import pytest
from msgspec.structs import replace

from grader.sandbox import Limits, Sandbox, deno
from grader.wasm import image
from tests.sandbox.helpers import QUICK, program, task, value_of

JAVASCRIPT = """
import ctypes
def js(source):
    script = f"try {{ {source} }} catch (error) {{ -1 }}"
    return ctypes.CDLL(None).emscripten_run_script_int(script.encode())
"""


@pytest.fixture(scope="module")
def wasm():
    with Sandbox(name="wasm") as sandbox:
        yield sandbox


def test_it_is_chosen_where_the_kernel_cannot_confine(wasm, monkeypatch):
    assert Sandbox(fork=False).name == Sandbox(landlock=False).name == "wasm"
    monkeypatch.setenv("ORTHOGRADE_SANDBOX", "wasm")
    assert (Sandbox().name, Sandbox().unconfined()) == ("wasm", None)


def test_the_proof_holds(wasm, tmp_path):
    (tmp_path / "key.txt").write_text("42")
    assert wasm.prove([tmp_path]) is None


@pytest.mark.parametrize(
    ("flag", "leak"),
    [("--allow-write", "write outside its scratch folder"), ("--allow-net", "use the network")],
)
def test_the_proof_can_fail(monkeypatch, flag, leak):
    closed = image.deno_run
    with Sandbox(name="wasm") as sandbox:
        sandbox.run(program(""), [], [])  # the worker that was started ahead
        monkeypatch.setattr(image, "deno_run", lambda *flags: closed(*flags, flag))
        assert sandbox.prove() == f"Student code can {leak}."


def test_javascript_is_no_way_out(wasm, tmp_path):
    key = tmp_path / "key.txt"
    key.write_text("42")
    attempts = [
        f"Deno.readTextFileSync({str(key)!r})",
        f"Deno.removeSync({str(key)!r})",
        "Deno.statSync(Deno.args[0])",
        "Deno.env.toObject()",
        "Deno.makeTempFileSync()",
        "localStorage.setItem('kept', 'for the next student')",
    ]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = "{}:{}".format(*listener.getsockname())
        source = f"{JAVASCRIPT}x = [js(each) for each in {['6 * 7', *attempts]!r}]\n"
        source += f"js('fetch(`http://{address}`); new WebSocket(`ws://{address}`)')\n"
        source += f"import socket\nsocket.create_connection({listener.getsockname()!r}, 0.1)"
        assert value_of(wasm, source) == [42] + [-1] * len(attempts)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert key.read_text() == "42"


@pytest.mark.parametrize("meter", [deno.LinuxMeter, deno.PortableMeter])
def test_javascript_is_held_to_the_limits_from_outside(monkeypatch, meter):
    monkeypatch.setattr(deno, "METER", meter)
    hoard = (
        "globalThis.h = []; while (h.length < 150) h.push(new Uint8Array(1e7).fill(1)); h.length"
    )
    wait = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 99000)"
    source = f"{JAVASCRIPT}loop = js('for (;;);')\nidle = js({wait!r})\nhog = js({hoard!r})"
    limits = replace(QUICK, cpu_seconds=0.6, memory_bytes=100 << 20, disk_bytes=1 << 20)
    with Sandbox(limits, name="wasm") as sandbox:
        names = sandbox.run(program(source), ["loop", "idle", "hog"], []).names
    assert "CPU time" in names["loop"].message and "sleeping" in names["idle"].message
    # The kernel refuses the memory, which V8 may not survive; the other meter ends the worker.
    assert names["hog"] == -1 or names["hog"].kind == "error"


def test_it_needs_no_proc():
    script = (
        "from grader.sandbox import *\nwith Sandbox(Limits(0.1)) as s: print(s.name, s.prove(), "
    )
    script += "s.run(Program([Statement('while 1: pass', 1)]), [], []).notes[0].kind)"
    hidden = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    hidden += ['mount -t tmpfs none /proc && exec "$0" -c "$1"', sys.executable, script]
    done = subprocess.run(hidden, capture_output=True, text=True)
    if done.stderr.startswith(("unshare", "mount")):
        pytest.skip("this test needs a mount namespace")
    assert done.stdout == "wasm None timeout\n", done.stderr


def test_ordinary_code_works_as_it_does_natively(wasm):
    source = """
        from numpy import *
        import numpy as np, asyncio, doctest, fractions, time
        from concurrent.futures import ThreadPoolExecutor
        from multiprocessing.pool import ThreadPool
        years = np.array([2020, 2021])
        with ThreadPool(2) as pool, ThreadPoolExecutor() as executor:
            pooled = pool.map(round, [1.2]) + [pool.apply_async(pow, (2, 3)).get()]
            pooled += executor.map(round, [2.9])
        pooled += [asyncio.run(asyncio.sleep(0.01, 4)), asyncio.run(asyncio.to_thread(abs, -5))]
        time.sleep(0.01)
        data = loadtxt("/content/A.csv", delimiter=",")
        x = [(years**3).tolist(), np.arange(stop=3)[years - 2020].tolist(), pooled, data.sum()]
        x += [random.default_rng().integers(1), fft.fft([1, 1])[0].real]
    """
    outcome = wasm.run(program(source, {"A.csv": b"1,2"}), ["x"], [])
    assert outcome.notes == []
    assert outcome.names["x"] == [[2020**3, 2021**3], [0, 1], [1, 8, 3, 4, 5], 3, 0, 2]


def test_what_webassembly_lacks_is_not_the_students_fault(wasm):
    source = """
        import numpy as np, threading
        from scipy import linalg as library
        thread = threading.Thread().start()
        indices = np.add.reduceat(np.ones(2), np.array([0]))
    """
    names = wasm.run(program(source), ["library", "thread", "indices"], []).names
    assert names["library"].cause == "the library `scipy` is not installed"
    assert "WebAssembly" in names["thread"].cause == names["indices"].cause


def test_a_library_may_call_a_forbidden_function_that_is_widened(wasm):
    source = "import numpy as np\nown = lambda v: np.stack([v])"
    source += "\ninner = lambda v: np.polynomial.polynomial.polyder(v)"
    tasks = [task("own", forbid=("numpy.stack",)), task("inner", forbid=("numpy.array",))]
    own, inner = wasm.run(program(source), [], tasks).returns
    assert (own.stopped.kind, inner.stopped) == ("forbidden", None)


def test_memory_is_capped_inside_too():
    with Sandbox(Limits(memory_bytes=100 << 20), name="wasm") as sandbox:
        assert value_of(sandbox, "x = bytes(200 << 20)").message == "Line 1 ran out of memory."
