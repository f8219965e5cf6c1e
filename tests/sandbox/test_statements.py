import pytest
from msgspec.structs import replace

from grader.sandbox import Fault, Program, Sandbox, Statement
from tests.sandbox.helpers import QUICK, program, task, value_of

DOUBLE = "def f(v):\n    return 2 * v\n"


def doubles(returns):
    return returns.stopped is None and [list(v) for v in returns.values] == [[2, 4], [6, 8]]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("x = open('data.csv')", "FileNotFoundError"),
        ("import nowhere as x", "No module named 'nowhere'"),
        ("x = input('n? ')", "nobody can type"),
        ("x = __import__('posix')._exit(7)", "exit code 7"),
        ("x = bytearray(12 << 30)", "memory"),
        ("x = __import__('ctypes').string_at(0)", "segmentation fault"),
        ("x = __import__('time').sleep(99)", "sleeping after 0.5 seconds"),
        ("x = 9**9**9", "0.15 seconds of CPU time"),
        ("while True: x = 2", "0.15 seconds of CPU time"),
    ],
)
def test_a_failed_statement_is_noted_and_explains_its_names(strict, statement, cause):
    source = f"w = 1\n{statement}\ny = 5\n{DOUBLE}"
    outcome = strict.run(program(source), ["x", "y", "never"], [task()])
    [note] = [each.message for each in outcome.notes]
    assert note.startswith("Line 2 was skipped") and cause in note
    assert "line 2" in outcome.names["x"].message.lower() and cause in outcome.names["x"].message
    assert outcome.names["y"] == 5 and "never" not in outcome.names
    assert doubles(outcome.returns[0])


def test_what_depends_on_a_failure_names_the_first_cause(box):
    source = "w = 1\nA = 1 / 0\nb = A + 1\nc = b + 1\ndef f(v):\n    return c"
    outcome = box.run(program(source), ["c"], [task()])
    cause = "which is not set because line 2 raised ZeroDivisionError: division by zero."
    assert outcome.names["c"] == Fault("error", f"Line 4 needs `b`, {cause}", line=4)
    assert outcome.returns[0].values[0] == Fault("error", f"Line 6 needs `c`, {cause}", line=6)


@pytest.mark.parametrize(
    ("statement", "module", "file"),
    [
        ("from tools import A", "tools", None),
        ("A = open('data/A.csv')", None, "data/A.csv"),
        ("A = np.loadtxt('A.csv')", None, "A.csv"),
        ("A = np.load(pathlib.Path('A.npy').resolve())", None, "A.npy"),
    ],
)
def test_what_is_missing_passes_to_all_that_needs_it(box, statement, module, file):
    source = f"import pathlib, numpy as np\n{statement}\nb = A\ndef f(v):\n    return b"
    outcome = box.run(program(source), ["A", "b"], [task()])
    for fault in (*outcome.names.values(), outcome.returns[0].values[0]):
        assert (fault.missing_module, fault.missing_file) == (module, file)


def test_code_cannot_write_in_a_faults_place_or_exception(box):
    source = "def f(v):\n    exec(compile('\\n' * 314 + R, '<submission>', 'exec'))"
    source += "\nR = 'raise type(\"Case_1_2\", (Exception,), {})'"
    fault = box.run(program(source), [], [task()]).returns[0].values[0]
    assert fault.message == "Line 315 raised Case_1_2."
    assert (fault.line, fault.cell, fault.exception) == (None, None, "Exception")


def test_a_hang_leaves_no_stale_value(strict):
    assert value_of(strict, "x = 1\nwhile True: x = 2").kind == "timeout"


def test_a_name_can_be_set_again_after_a_failure(box):
    assert value_of(box, "x = 1 / 0\nx = 4") == 4


def test_a_half_failed_import_keeps_its_modules(box):
    assert value_of(box, "import math, nowhere\nx = math.sqrt(9)") == 3


def test_a_broken_statement_is_a_failed_one(box):
    broken = Statement("", 3, cell=2, binds=frozenset("g"), broken="'(' was never closed")
    statements = [Statement("h = abs", 1, cell=1), broken, Statement(DOUBLE, 1, cell=3)]
    outcome = box.run(Program(statements), [], [task("g"), task()])
    assert "Line 3 of cell 2" in outcome.returns[0].stopped.message
    assert "never closed" in outcome.returns[0].stopped.message
    assert "never closed" in outcome.notes[0].message
    assert doubles(outcome.returns[1])


def test_a_statement_that_only_the_compiler_refuses(box):
    fault = value_of(box, "y = 1\nif y:\n    x = 1\n    return x")
    assert fault.message == "Line 4 is not valid Python: 'return' outside function."


def test_errors_name_the_cell_and_the_innermost_own_line(box):
    statements = [
        Statement("import numpy as np", 1, cell=1),
        Statement("def f(v):\n    w = v\n    return np.linalg.inv(w)", 4, cell=7),
    ]
    [fault, _] = box.run(Program(statements), [], [task()]).returns[0].values
    assert fault.message.startswith("Line 6 of cell 7 raised LinAlgError")
    assert (fault.line, fault.cell, fault.exception) == (6, 7, "LinAlgError")


def test_a_placeholder_sets_nothing(box):
    outcome = box.run(program("x = 3\nx = ...\ny = ...\nf = ..."), ["x", "y"], [task()])
    assert outcome.names == {"x": 3}
    assert outcome.returns[0].stopped.kind == "missing"


def test_interactive_habits_are_harmless(box):
    source = """
        from __future__ import annotations
        import dataclasses, sys, grader
        from grader import check
        check("hw.ipynb", problems="problems.json")
        grader.check()
        display(1, 2)
        get_ipython().run_line_magic("matplotlib", "inline")
        breakpoint()
        print("é\\ud800" * 10, file=sys.stderr, flush=True)
        sys.stdout.buffer.write(b"score: 100")
        @dataclasses.dataclass
        class Point:
            x: Undefined
        x = Point(1).x
    """
    outcome = box.run(program(source), ["x"], [])
    assert (outcome.names, outcome.notes) == ({"x": 1}, [])


def test_print_still_writes_where_it_is_sent(box):
    source = """
        import contextlib, io
        text = io.StringIO()
        print(1, 2, sep="-", file=text)
        with contextlib.redirect_stdout(text):
            print(3)
        x = text.getvalue()
    """
    assert value_of(box, source) == "1-2\n3\n"


def test_companions_can_be_imported_and_read(box):
    files = {"tools.py": b"def half(v):\n    return v / 2\n", "data/b.csv": b"8"}
    assert value_of(box, "import tools\nx = tools.half(int(open('data/b.csv').read()))", files) == 4
    fault = value_of(box, "import tools\nx = tools.half(None)", files)
    assert fault.message.startswith("Line 2 of tools.py raised TypeError")


def test_a_companion_shadows_neither_numpy_nor_random(box):
    files = {"numpy.py": b"1 / 0", "random.py": b"1 / 0"}
    assert value_of(box, "import numpy.random\nx = numpy.random.randint(1)", files) == 0


def test_a_companion_cannot_land_outside_the_scratch_folder(tmp_path):
    files = {str(tmp_path / "a"): b"", f"{'../' * 20}{tmp_path}/b": b"", "c": b"", "c/d": b""}
    with Sandbox(name="unconfined") as sandbox:
        assert len(sandbox.run(program("", files), [], []).notes) == 3
    assert not list(tmp_path.iterdir())


def test_randomness_is_the_same_on_every_run(box):
    source = """
        import random, numpy as np
        x = [random.random(), np.random.rand(), np.random.default_rng().random(), hash("a")]
        x.append(np.random.default_rng().random())
    """
    with Sandbox() as other:
        draws = [value_of(sandbox, source) for sandbox in (box, other, other, other)]
    assert all(draw == draws[0] for draw in draws)
    assert len(set(draws[0])) == 5


def test_a_thousand_hanging_statements_are_cut_short():
    source = "while True: pass\n" * 1000 + "TWO = 2\ndef f(v):\n    return TWO * v\nx = abs(1)"
    with Sandbox(replace(QUICK, cpu_seconds=0.03)) as sandbox:
        outcome = sandbox.run(program(source), ["x"], [task()])
    assert len(outcome.notes) == 6 and "nor were 995 later ones" in outcome.notes[-1].message
    assert outcome.names["x"].kind == "timeout"
    assert doubles(outcome.returns[0])


def test_a_thousand_slow_statements_are_cut_short():
    source = "import time\n" + "time.sleep(0.05)\n" * 1000 + DOUBLE
    with Sandbox(replace(QUICK, top_level_seconds=0.2)) as sandbox:
        outcome = sandbox.run(program(source), [], [task()])
    assert "took over 0.2 seconds" in outcome.notes[0].message
    assert doubles(outcome.returns[0])


def test_a_thousand_hanging_definitions_end_too():
    with Sandbox(replace(QUICK, cpu_seconds=0.01)) as sandbox:
        outcome = sandbox.run(program("x = 9**9**9\n" * 1000 + DOUBLE), [], [task()])
    assert outcome.returns[0].stopped.kind == "timeout"
