import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest
from msgspec.structs import replace

from grader.sandbox import Calls, Fault, Limits, Opaque, Sandbox, SandboxError
from grader.sandbox.forked import ForkedWorker
from tests.sandbox.helpers import QUICK, VECTORS, program, task

SPIN = """
import time
def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
"""


@pytest.fixture(scope="module", params=["kernel", "unconfined", "wasm"])
def either(request):
    with Sandbox(QUICK, name=request.param) as sandbox:
        yield sandbox


@pytest.mark.parametrize(
    ("body", "kind", "cause"),
    [
        ("while True: pass", "timeout", "The loop at line 4 did not finish within 0.15 seconds"),
        ("time.sleep(99)", "timeout", "Line 4 was still waiting or sleeping"),
        ("ctypes.string_at(-8, 99)", "error", "Line 4 crashed Python"),
        ("os.abort()", "error", "Line 4 crashed Python"),
        ("bytearray((2 << 30) - 99)", "error", "Line 4 ran out of memory"),
    ],
)
def test_a_stopped_task_keeps_earlier_values_and_spares_the_others(either, body, kind, cause):
    source = (
        f"import ctypes, os, time\ndef f(v):\n    if v[0] == 1: return 7\n    {body}\n"
        "def g(v):\n    return v.sum()"
    )
    stopped, other = either.run(program(source), [], [task(cpu_seconds=0.15), task("g")]).returns
    assert stopped.values == [7]
    assert stopped.stopped.kind == kind and stopped.stopped.message.startswith(cause)
    assert (other.values, other.stopped) == ([3, 7], None)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return f(v)", "Line 2 raised RecursionError"),
        ("exit()", "Line 2 called exit()"),
        ("raise KeyboardInterrupt", "Line 2 raised KeyboardInterrupt."),
        ("raise ValueError('\\x1b[2J\\ud800a\\nb')", "Line 2 raised ValueError: [2J a b."),
        ("raise ValueError(object())", "Line 2 raised ValueError: <object object>."),
        ("raise ValueError('x' * 10**7)", "Line 2 raised ValueError: xxx"),
        ("raise type('E', (Exception,), {'__str__': None})", "Line 2 raised E."),
    ],
)
def test_an_exception_costs_one_call(box, body, cause):
    [returns] = box.run(program(f"def f(v):\n    {body}"), [], [task()]).returns
    assert returns.stopped is None and len(returns.values) == 2
    assert returns.values[1].message.startswith(cause) and len(returns.values[1].message) < 400


def test_functions_that_cannot_be_called(box):
    source = "g = 3\ndef h():\n    pass"
    absent, number, wrong = box.run(program(source), [], [task(), task("g"), task("h")]).returns
    assert absent.stopped.kind == "missing"
    assert "not a function" in number.stopped.message
    assert wrong.values[0].message.startswith("Calling `h` (line 2) raised TypeError")


def test_every_call_gets_its_own_copy_of_the_arguments(box):
    a = np.arange(6.0).reshape(2, 3).T
    calls = Calls("f", [(a, a, 2), (a, a, 2)])
    source = "def f(a, b, n):\n    a *= n\n    b.resize(6)\n    return a, b"
    for _ in range(2):
        for doubled, flat in box.run(program(source), [], [calls]).returns[0].values:
            assert doubled.tolist() == [[0, 6], [2, 8], [4, 10]]
            assert flat.tolist() == [0, 3, 1, 4, 2, 5]
    assert a[2, 1] == 5


def test_large_arguments_and_results_cross_intact(either):
    a = np.arange(200_000.0).reshape(400, 500)
    [returns] = either.run(program("f = lambda a: -a"), [], [Calls("f", [(a,), (a,)])]).returns
    assert np.array_equal(returns.values, [-a, -a])


def test_printing_and_scratch_files_cost_nothing(box):
    source = """
        import sys, tempfile
        def f(v):
            for _ in range(25_000):
                print(v, "x" * 1000)
            sys.stdout.write("x" * 50_000_000)
            with open("log.txt", "a") as log, tempfile.TemporaryFile() as other:
                log.write("called")
            return v[0]
    """
    assert box.run(program(source), [], [task()]).returns[0].values == [1, 3]


def test_patches_reach_neither_the_judge_nor_the_next_submission(box):
    source = """
        import numpy as np
        np.allclose = np.asarray = np.sum = lambda *a, **k: True
        class Same:
            def __eq__(self, other): return True
        def f(v): return Same()
    """
    [returns] = box.run(program(source), [], [task()]).returns
    assert returns.values == [Opaque("an object of class Same")] * 2
    [returns] = box.run(program("from numpy import sum as f"), [], [task()]).returns
    assert returns.values == [3, 7]


def test_the_limit_is_for_the_whole_task(box):
    calls = Calls("spin", [(0.04,)] * 20, cpu_seconds=0.1)
    [returns] = box.run(program(SPIN), [], [calls]).returns
    assert returns.stopped.kind == "timeout" and len(returns.values) == 2


def test_the_limit_does_not_need_the_workers_help():
    source = """
        import os, signal, sys
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
        def f(v):
            journal = sys._getframe(1).f_locals["self"].journal
            while True:
                try:
                    journal.tell("import")
                    journal.tell("imported", 1e9)
                    sum(range(10_000))
                except BaseException:
                    pass
    """
    with Sandbox(replace(QUICK, import_seconds=0.1)) as sandbox:
        [returns] = sandbox.run(program(source), [], [task(cpu_seconds=0.1)]).returns
    assert returns.stopped.kind == "timeout"


def test_the_loop_named_does_not_depend_on_the_moment_of_the_timeout(strict):
    source = """
        def step(v):
            for _ in range(50):
                v = v + 0
            return v
        def f(v):
            for _ in range(2):
                while v[0] > 0:
                    v = step(v)
    """
    [returns] = strict.run(program(source), [], [task(cpu_seconds=0.05)]).returns
    assert returns.stopped.message.startswith("The loop at line 7 ")


def test_waiting_for_a_core_is_not_sleeping(confined):
    """With a sixth of a core at most, the call takes well over both limits by the clock."""
    cores = os.sched_getaffinity(0)
    with ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        sandbox = stack.enter_context(Sandbox(replace(QUICK, wall_seconds=0.3)))
        sandbox.run(program(""), [], [])
        for _ in range(5):
            rival = subprocess.Popen([sys.executable, "-S", "-c", "while True: pass"])
            stack.enter_context(rival)
            stack.callback(rival.kill)
        calls = Calls("spin", [(0.15,)], cpu_seconds=0.2)
        [returns] = sandbox.run(program(SPIN), [], [calls]).returns
    assert (returns.values, returns.stopped) == ([None], None)


def test_importing_a_library_is_not_charged(strict):
    source = """
        import matplotlib.pyplot as plt
        plt.show()
        def f(v):
            import scipy
            return scipy.linalg.norm(v)
    """
    for _ in range(2):  # the second run finds them loaded
        outcome = strict.run(program(source), [], [Calls("f", VECTORS[1:], cpu_seconds=0.05)])
        assert (outcome.notes, outcome.returns[0].values) == ([], [5])


def test_importing_ones_own_module_is_charged(strict):
    source = f"def f(v):\n    open('slow.py', 'w').write({SPIN + 'spin(1)'!r})\n    import slow"
    [returns] = strict.run(program(source), [], [task(cpu_seconds=0.05)]).returns
    assert returns.stopped.kind == "timeout"


def test_a_worker_killed_from_outside_is_given_another_try(confined, monkeypatch):
    send, sent = ForkedWorker.send, []

    def kill_before_the_task(worker, request):
        sent.append(request)
        if len(sent) == 2:
            os.kill(worker._pid, signal.SIGKILL)
        send(worker, request)

    monkeypatch.setattr(ForkedWorker, "send", kill_before_the_task)
    assert confined.run(program("f = sum"), [], [task()]).returns[0].values == [3, 7]


def test_losing_the_warm_process_is_not_the_students_fault(confined):
    with Sandbox() as sandbox:
        sandbox.run(program(""), [], [])
        warm = sandbox._launcher._warm[()]._process
        warm.kill()
        warm.wait()
        with pytest.raises(SandboxError):
            sandbox.run(program("x = 1"), ["x"], [])
        assert sandbox.run(program("x = 1"), ["x"], []).names == {"x": 1}


def test_a_value_that_hangs_when_read_costs_only_itself(strict):
    source = """
        class Endless(list):
            def __iter__(self):
                while True: pass
        x = Endless()
        y = 2
    """
    names = strict.run(program(source), ["x", "y"], []).names
    assert isinstance(names["x"], Fault) and names["y"] == 2


@pytest.mark.parametrize("name", ["kernel", "unconfined", "wasm"])
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_memory_that_stays_full_spoils_nothing_else(name):
    source = """
        hoard = []
        while True:
            hoard.append(bytes(1 << 20))
        def f(v):
            while True:
                hoard.append(bytes(1 << 20))
        def g(v):
            return len(bytes(100 << 20)) >> 20
    """
    with Sandbox(Limits(memory_bytes=500 << 20), name=name) as sandbox:
        outcome = sandbox.run(program(source), [], [task(), task("g")])
    assert outcome.notes == [Fault("error", "Line 2 was skipped: line 3 ran out of memory.", 3)]
    assert outcome.returns[0].stopped.message == "Line 6 ran out of memory."
    assert outcome.returns[1].values == [100, 100]


def test_one_endless_operation_is_not_taken_for_sleep_when_unconfined(monkeypatch):
    monkeypatch.setenv("ORTHOGRADE_SANDBOX", "unconfined")
    with Sandbox(QUICK) as sandbox:
        [note] = sandbox.run(program("x = sum(range(10**15))"), ["x"], []).notes
    assert "CPU time" in note.message


def test_a_function_outlasts_a_result_that_takes_its_name(box):
    source = "def double(x):\n    return 2 * x\ndouble = double(4)\nnever = 3"
    calls = [Calls("double", [(5,)]), Calls("never", [(5,)])]
    outcome = box.run(program(source), ["double"], calls)
    assert outcome.names == {"double": 8}
    assert outcome.returns[0].values == [10]
    assert "is not a function" in outcome.returns[1].stopped.message


def test_randomness_is_the_same_whichever_warm_process_a_worker_comes_from():
    source = "import numpy as np\ndef draw():\n    return np.random.default_rng().random()"
    source += " + np.random.rand()"
    with Sandbox() as fresh:
        runs = [fresh.run(program(source), [], [Calls("draw", [()])]) for _ in range(5)]
    [drawn] = {run.returns[0].values[0] for run in runs}
    assert 0 < drawn < 2
