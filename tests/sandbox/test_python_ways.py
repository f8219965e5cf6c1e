"""What plain Python or IPython would leave in a name is what comes out."""

import pytest

from grader.sandbox import Calls, Program, Statement
from tests.sandbox.helpers import program, task, value_of

DATA = {"hw_data.csv": b"1,2\n3,4\n"}


def notebook(*cells):
    return Program(
        [
            Statement(each.source, each.line, number, each.binds)
            for number, cell in enumerate(cells, 1)
            for each in program(cell).statements
        ]
    )


@pytest.mark.parametrize(
    "source",
    [
        "if __name__ == '__main__':\n    x = 6\nelse:\n    x = 0",
        "def main():\n    global x\n    x = 6\nif __name__ == '__main__':\n    main()",
        "import sys\nx = 6\nsys.exit()\nx = 0",
        "x = 6\nif x:\n    raise SystemExit('done')\nx = 0",
        "import os\nx = 6\nos._exit(0)\nx = 0",
        "def main():\n    global x\n    x = 6\n    exit()\n    x = 0\nmain()",
        "import pickle\nclass Six(int): pass\nx = int(pickle.loads(pickle.dumps(Six(6))))",
        "import unittest\nx = 6\nunittest.main()\nx = 0",
    ],
)
def test_a_script_runs_as_the_main_program(box, source):
    outcome = box.run(program(source), ["x"], [])
    assert (outcome.names, outcome.notes, outcome.left) == ({"x": 6}, [], {})


def test_what_follows_an_exit_can_only_add(box):
    source = """
        x, scale = [6], 2
        def f(v): return scale * v[0]
        exit()
        x[0] = scale = 0
        def f(v): return 0
        1 / 0
        y = 7
    """
    outcome = box.run(program(source), ["x", "y"], [task()])
    assert (outcome.names, outcome.notes) == ({"x": [6], "y": 7}, [])
    assert outcome.returns[0].values == [2, 6]


def test_an_exit_in_a_notebook_ends_only_its_cell(box):
    cells = notebook("x = 6\ny = 1\nexit()\nx = 0", "y = 7")
    assert box.run(cells, ["x", "y"], []).names == {"x": 6, "y": 7}


@pytest.mark.parametrize(
    "source",
    [
        "x = 6\nx = 1 / 0",
        "if True:\n    x = 6\n    y = undefined",
        "import contextlib\nwith contextlib.nullcontext():\n    x = 6\n    input()",
        "for x in range(9):\n    assert x < 6",
    ],
)
def test_an_exception_undoes_nothing(box, source):
    outcome = box.run(program(source), ["x"], [])
    assert outcome.names == {"x": 6} and len(outcome.notes) == 1


def test_the_values_where_python_stops_come_out_too(box):
    source = "x = [6]\nsame = 1\n1 / 0\nx[0] = 0\n1 / 0\nx = [1]\nlater = 2"
    outcome = box.run(program(source), ["x", "same", "later"], [])
    assert (outcome.names, outcome.left) == ({"x": [1], "same": 1, "later": 2}, {"x": [6]})


def test_a_later_cell_replaces_what_a_stopped_one_left(box):
    cells = notebook("x = y = 6\n1 / 0\nx = y = 0", "globals()['y'] = 7")
    outcome = box.run(cells, ["x", "y"], [])
    assert (outcome.names, outcome.left) == ({"x": 0, "y": 7}, {"x": 6})


def test_a_later_cell_that_changes_nothing_replaces_nothing(box):
    cells = notebook("x = [6]\n1 / 0\nx = [0]", "if False:\n    x = 1")
    assert box.run(cells, ["x"], []).left == {"x": [6]}


def test_the_function_that_python_leaves_can_be_called_too(box):
    source = "f = g = len\nassert False\nf = sum"
    tasks = [task(), task(as_left=True), task("g", as_left=True)]
    final, left, same = box.run(program(source), [], tasks).returns
    assert (final.values, left.values, same.stopped.kind) == ([3, 7], [2, 2], "missing")


def test_ipython_runs_no_part_of_a_cell_with_bad_syntax(box):
    statements = [*notebook("x = 6", "x = 0").statements, Statement("(", 2, 2, broken="unclosed")]
    assert box.run(Program(statements), ["x"], []).left == {"x": 6}


@pytest.mark.parametrize(
    "cells",
    [
        ["%%time\ny = 2\nx = 3 * y"],
        ["%time x = 6"],
        ["x = %time 2 * 3"],
        ["x = 6", "%timeit -n 1 -r1 x = 0"],
        [
            "def f(n):\n    t = %timeit -o -n1 -r 1 -q n + 1\n    return n * (t.best > 0)",
            "x = f(6)",
        ],
        ["%%capture --no-stderr said\nprint('12345')", "x = len(said.stdout)"],
        ["%%prun -q -s time\nx = 6"],
        ["%%writefile ls.py\nx = 5", "%%writefile -a ls.py\nx += 1", "from ls import x"],
        ["%%writefile ls.py\nif __name__ == '__main__': x = 6", "%run ls.py"],
        ["%pylab inline", "x = int(dot(array([2]), np.array([3])))"],
        ["%matplotlib inline\n!pip install numpy\nfiles = !ls\nx = 6"],
    ],
)
def test_magics_work_as_ipython_rewrites_them(box, cells):
    from IPython.core.inputtransformer2 import TransformerManager

    outcome = box.run(notebook(*map(TransformerManager().transform_cell, cells)), ["x"], [])
    assert (outcome.names, outcome.notes) == ({"x": 6}, [])


def test_a_pool_of_threads_works(box):
    source = """
        from multiprocessing.pool import ThreadPool
        def f(n):
            with ThreadPool(3) as pool:
                return pool.map(abs, [-n, n])
    """
    assert box.run(program(source), [], [Calls("f", [(6,)])]).returns[0].values == [[6, 6]]


@pytest.mark.parametrize(
    "attempt",
    [
        "multiprocessing.Pool(2).map(abs, [1])",
        "multiprocessing.get_context('spawn').Pool(2)",
        "multiprocessing.Process(target=abs).start()",
        "list(concurrent.futures.ProcessPoolExecutor(2).map(abs, [1]))",
        "subprocess.run(['true'])",
    ],
)
def test_a_process_is_refused_in_words(confined, attempt):
    fault = value_of(
        confined, f"import concurrent.futures, multiprocessing, subprocess\nx = {attempt}"
    )
    assert fault.message == "Line 2 starts a process, and processes are not allowed during grading."


@pytest.mark.parametrize(
    "load",
    [
        "np.loadtxt('/content/drive/MyDrive/hw2/hw_data.csv', delimiter=',')",
        "np.genfromtxt(pathlib.Path.home() / 'Downloads' / 'hw_data (1).csv', delimiter=',')",
        "np.loadtxt(open(r'C:\\Users\\Ann\\HW_data.csv'), delimiter=',')",
        "np.loadtxt(pathlib.Path('../data/hw_data.csv').read_text().split(), delimiter=',')",
        "__import__('pandas').read_csv('data/hw_data.csv', header=None)",
        "os.chdir('/content/drive') or np.loadtxt('hw_data.csv', delimiter=',')",
        "os.path.isfile('/content/hw_data.csv') and np.array([[1, 2], [3, 4]])",
    ],
)
def test_a_data_file_is_found_by_its_name(box, load):
    value = value_of(box, f"import os, pathlib, numpy as np\nx = {load}", DATA)
    assert value.tolist() == [[1, 2], [3, 4]]


def test_a_file_of_the_same_name_that_is_really_there_is_left_alone(box):
    source = """
        import os
        os.mkdir("out")
        with open("out/hw_data.csv", "w") as file: file.write("mine")
        x = open("out/hw_data.csv").read(), open("hw_data.csv").read()
    """
    assert value_of(box, source, DATA) == ("mine", "1,2\n3,4\n")


@pytest.mark.parametrize("later", ["b{n} = A[{n}]", "b{n} = open('A.csv')", "b{n} = b{before}"])
def test_one_missing_file_gets_one_note(box, later):
    lines = ["A = b0 = open('A.csv')", *(later.format(n=n, before=n - 1) for n in range(1, 31))]
    [note] = box.run(program("\n".join(lines)), [], []).notes
    assert note.message.startswith("Line 1 and 30 later statements were skipped: line 1 raised")
    assert note.missing_file == "A.csv"
