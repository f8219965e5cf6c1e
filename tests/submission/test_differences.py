"""Files on which a reader could easily part from Python."""

import pytest

from grader.catalog import Catalog
from grader.judge import Judge
from grader.model.problems import Problem, ProblemSet
from grader.sandbox import Sandbox
from grader.submission import read_submission
from tests.submission.helpers import cell, left_by_python, notebook_bytes
from tests.submission.programs import TASKS

LINE = {"A": [[0, 1], [1, 1], [2, 1]], "b": [6, 0, 0]}  # x = (-3, 5), with objective 6
PROBLEMS = ProblemSet(
    problems=(
        Problem(id="ls", type="least_squares", given=LINE, ask=("x", "objective")),
        Problem(id="q", type="definiteness", given={"Q": [[1, 2], [2, 1]]}, ask=("class",)),
        Problem(id="a", type="basis", given={"C": [[1, 1, 1]]}, ask=("basis",)),
        Problem(id="solver", type="code", given={"function": "least_squares"}),
    )
)
TASK = f"import numpy as np\n{TASKS[0]}"


@pytest.fixture(scope="module")
def box():
    with Sandbox() as sandbox:
        yield sandbox


def answered(sandbox, content):
    """The one part that a script, or a notebook's cells, answer."""
    is_script = isinstance(content, str)
    data = content.encode() if is_script else notebook_bytes(*content)
    submission = read_submission("a.py" if is_script else "a.ipynb", data)
    parts = Judge(Catalog(), sandbox).grade(submission, PROBLEMS).parts
    return next((part.status for part in parts if part.status != "missing"), "missing")


NOTEBOOKS = [
    (["2 * 3", "ls_objective = _"], "correct"),
    (["6", "7", "None", "8;  # quiet", "ls_objective = __"], "correct"),
    (["6", "7", "8", "ls_objective = ___"], "correct"),
    (["6", "7", "ls_objective = _"], "wrong"),
    (["6\n7", "ls_objective = _"], "wrong"),
    (["x = 1", "", cell("markdown", "Six:"), "6", "7", "ls_objective = Out[2]"], "correct"),
    (["6", "7", "ls_objective = _1 * _oh[2] / 7"], "correct"),
    (["_, x = 6, 0", "7", "ls_objective = _"], "correct"),
    (["6", "def last(): return _", "ls_objective = last()"], "correct"),
    (["%%time\nx = 3\n(x +\n x)  # six", "ls_objective = _"], "correct"),
    (["6", "%%capture\n7", "ls_objective = _"], "correct"),
    (["6", "7\n%config Completer.greedy = False", "ls_objective = _"], "correct"),
    (["6", "oops\n7", "ls_objective = _"], "correct"),
    (["ls_x = [-3, 0]\nls_x", "_[1] = 5"], "correct"),
    (["ls_x = [-3, 5]\nls_x", "Out[1][1] = 9"], "wrong"),
    (["%timeit -o -q -n1 -r1 1 + 1", "ls_objective = 6 * _.loops"], "correct"),
    (["import absent\nabsent.fit()", "7", "ls_objective = Out[1]"], "ungraded"),
    (["6", "ls_objective = Out[9]"], "error"),
    (["%%timeit\nls_objective = 6"], "missing"),
    (["%%python\nls_objective = 6"], "missing"),
    (["%timeit ls_objective = 6"], "missing"),
    (["import asyncio", "ls_objective = await asyncio.sleep(0.01, 6)"], "correct"),
]


@pytest.fixture(scope="module")
def under_ipython(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks")
    for index, (cells, _) in enumerate(NOTEBOOKS):
        (folder / f"hw{index}.ipynb").write_bytes(notebook_bytes(*cells))
    return left_by_python(folder)


@pytest.mark.parametrize("index", range(len(NOTEBOOKS)))
def test_a_notebook_is_run_as_ipython_runs_it(box, under_ipython, index):
    cells, status = NOTEBOOKS[index]
    left = under_ipython[f"hw{index}.ipynb"]["values"]
    assert (left in ({"ls_objective": 6}, {"ls_x": [-3, 5]})) == (status == "correct")
    assert answered(box, cells) == status


def test_an_output_goes_by_the_number_that_the_student_saw(box):
    cells = [cell("code", "3", execution_count=41), cell("code", "2", execution_count=1)]
    assert answered(box, [*cells, "ls_objective = Out[41] * _1"]) == "correct"


ASYNC = """import asyncio
async def main():
    return sum(await asyncio.gather(asyncio.sleep(0.01, 2), asyncio.to_thread(abs, -4)))
ls_objective = asyncio.run(main())"""
COPY = """import shutil
open("a", "w").close()
ls_objective = len(shutil.copy(shutil.copy2("a", "b"), "sixsix"))"""
WORD = "q_class = 'in' + 'definite'.lower()"


@pytest.mark.parametrize(
    ("source", "status"),
    [
        (ASYNC, "correct"),
        (f"import scipy.linalg\n{ASYNC}", "correct"),
        (COPY, "correct"),
        ("a_basis = [[1, -1, 0]] + [[1, 0, -1]]", "correct"),
        ("a_basis = [[1, -1, 0]] + [[1, 0, -1]] + []", "correct"),
        ("a_basis = [[1, -1, 0], [1, 0, -1]] * 2", "wrong"),
        ("ls_x = [-1, 2] + [-2, 3]", "correct"),
        (f"{WORD}\nq_class = undefined_name", "correct"),
        (f"{WORD}\nq_class = positive_definite", "correct"),
        (f"from math import *\n{WORD}\nq_class = undefined_name", "correct"),
        (f"{WORD}\nq_class = 'positive_definite'", "wrong"),
        ("q_class = str('positive_definite')\nprint(oops)\nq_class = 'indefinite'", "wrong"),
        ("q_class = str('positive_definite')\nq_class = indefinite", "ungraded"),
        ("q_class = None\nq_class = indefinite", "correct"),
        ("q_class = None\nprint(oops)\nq_class = 'indefinite'", "correct"),
        ("ls_objective = abs(-6)\nls_objective = oops", "correct"),
        ("ls_objective = abs(-6)\nls_objective = 7 apples, roughly!", "correct"),
        ("ls_objective = 6\nother = oops\nls_objective = 7", "correct"),
        ("globals().update(six=6)\nls_objective = six", "correct"),
        (f"{TASK}\ndef least_squares(A, b):\n    ...", "correct"),
        (f"{TASK}\ndef least_squares(A, b):\n    pass", "ungraded"),
        (f"{TASK}\ndef least_squares(A, b):\n    raise NotImplementedError", "ungraded"),
        (f"{TASK}\noops\ndef least_squares(A, b):\n    pass", "correct"),
        (f"{TASK}\ndef least_squares(A, b): pass\n{TASKS[3]}", "wrong"),
        ("def least_squares(A, b):\n    pass", "missing"),
        ("def log(x): 1 / 0\ndef log(x): pass\nls_objective = log(1) or 6", "correct"),
    ],
)
def test_a_script_is_run_as_python_runs_it(box, source, status):
    assert answered(box, source) == status


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("ls_objective = 6\nprint(oops)\nls_objective = 7", "ungraded"),
        ("ls_objective = abs(-6)\nls_objective = oops", "ungraded"),
        ("q_class = 'positive_definite'\nprint(oops)\nq_class = 'indefinite'", "ungraded"),
        ("ls_objective = 7\nprint(oops)\nls_objective = 6", "correct"),
        ("ls_objective = 7\nprint(oops)\nls_objective = 7", "wrong"),
    ],
)
def test_what_only_running_would_settle_waits_for_a_sandbox(source, status):
    assert answered(None, source) == status
