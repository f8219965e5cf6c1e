import json
import subprocess
import sys
from pathlib import Path

import pytest

from grader.sandbox import Sandbox, SandboxError

BOOK = {"A": [[0, 1], [1, 1], [2, 1]], "b": [6, 0, 0]}
SOLVER = (
    "import numpy as np\ndef least_squares(A, b):\n    return np.linalg.solve(A.T @ A, A.T @ b)\n"
)
LS = {"id": "ls", "type": "least_squares", "given": BOOK, "ask": ["x", "residual"]}


@pytest.fixture
def graded(grade):
    def run(text, *options, name="hw.py", problems=(LS,), **conventions):
        if problems:
            issued = {"format": 1, "student": "ada", "problems": problems, **conventions}
            Path("problems.json").write_text(json.dumps(issued))
        Path(name).write_text(text, encoding="utf-8")
        result = json.loads(grade(name, "--json", *options).stdout)
        return result | {"parts": {part["id"]: part for part in result["parts"]}}

    return run


def statuses(result):
    return [part["status"] for part in result["parts"].values()]


def notebook(*cells):
    code = [{"cell_type": "code", "source": source, "metadata": {}} for source in cells]
    return json.dumps({"cells": code, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hw.py", "ls_x = [-3, 5]\nls_residual = [1, -2, 1]"),
        ("hw.py", "LS_X = [−3 5]\nls_residual = [-v for v in (-1, 2, -1)]"),
        ("hw.txt", "ls_x = -3 5\nls_residual: (1, -2, 1)"),
        ("hw.txt", "ls_x =\nnp.array([-3, 5])\nls_residual: (1, -2, 1)"),
        ("hw.yaml", "ls_x:\n  - -3\n  - 5\nls_residual: [1, -2, 1]"),
        ("hw.ipynb", notebook("ls_x = [-3, 5]", "1/0", "ls_residual = [1, -2, 1]", "ls_x = ...")),
    ],
)
def test_every_kind_of_file_gives_the_same_result(graded, name, text):
    result = graded(text, name=name)
    assert (result["format"], result["student"]) == (1, "ada")
    assert (result["score"], result["max_score"]) == (1.5, 2)
    assert result["parts"]["ls_residual"]["mistake"] == "residual_sign"


def test_a_bare_function_needs_no_set_up(graded):
    result = graded(SOLVER + "rank = np.linalg.matrix_rank(np.eye(2))\n", problems=None)
    assert list(result["parts"]) == ["least_squares"]
    assert result["score"] == result["max_score"]


def test_a_file_with_nothing_to_grade_is_told_what_was_looked_for(grade):
    Path("hw.py").write_text("def leastsquares(A, b):\n    return b\n")
    message = grade("hw.py", status=2).stderr
    assert "is_positive_definite" in message
    assert "`leastsquares`. Did you mean `least_squares`?" in message


def test_each_cause_has_its_own_status(graded):
    asked = LS | {"ask": ["gram", "rhs", "x", "fit", "residual"]}
    text = "ls_gram = [[1, 1], [1, 2]]\nls_rhs = 1/0\nls_x = undefined(1)\nls_resid = [1]\n"
    result = graded(text, problems=[asked])
    assert statuses(result) == ["wrong", "unreadable", "error", "missing", "missing"]
    assert "`ls_resid`" in result["parts"]["ls_residual"]["feedback"]
    assert "`ls_resid`" not in result["parts"]["ls_fit"]["feedback"]


def test_a_self_check_hints_and_prints_no_key(graded):
    part = graded("ls_x = [7, 8]")["parts"]["ls_x"]
    assert "orthogonal" in part["hint"]
    assert "3" not in part["hint"] + part["feedback"]


def test_a_format_check_gives_no_verdict(graded):
    for x in ("[-3, 5]", "[7, 8]"):
        result = graded(f"ls_x = {x}\nls_residual = [1, 2]", self_check="format")
        assert statuses(result) == ["ungraded", "unreadable"]
        assert result["parts"]["ls_x"]["score"] is None


def test_a_fault_that_is_not_the_students_is_never_a_zero(graded, monkeypatch):
    def fail(*_):
        raise SandboxError("It broke.")

    monkeypatch.setattr(Sandbox, "run", fail)
    unknown = {"id": "own", "type": "os.system", "given": {}}
    result = graded("ls_x = [-3, 5]\nls_residual = list(ls_x)", problems=[LS, unknown])
    assert statuses(result) == ["correct", "ungraded", "ungraded"]
    assert [part["score"] for part in result["parts"].values()] == [1, None, None]


def test_only_named_companions_reach_the_code(graded):
    Path("mine.py").write_text(SOLVER)
    text = "from mine import least_squares\n"
    assert statuses(graded(text, problems=None)) == ["ungraded"]
    assert statuses(graded(text, "--with", "mine.py", problems=None)) == ["correct"]


def test_the_function_that_python_leaves_counts(graded):
    scratch = "def least_squares(A, b):\n    return b\n"
    for text in (f"{SOLVER}\nassert False\n{scratch}", f"{scratch}assert False\n{SOLVER}"):
        assert statuses(graded(text, problems=None)) == ["correct"]
    assert statuses(graded(f"{SOLVER}\n{scratch}", problems=None)) == ["wrong"]


def test_a_plot_that_the_machine_cannot_draw_is_not_passed_over(grade):
    Path("spec.yaml").write_text("problems: [{id: fit, type: written, text: Plot it.}]")
    grade("generate", "spec.yaml", "--count=1", "--format=none", "--out=set")
    code = "import absent_library\nimport matplotlib.pyplot as plt\nplt.plot(absent_library.x)\n"
    Path("hw.py").write_text(f'{code}fit = "See the plot."')
    output = grade("hw.py", "--problems=set/students/s001", "--json").stdout
    (part,) = json.loads(output)["parts"]
    assert (part["status"], part["answer"]) == ("ungraded", "See the plot.")
    assert "absent_library" in part["cause"]


def test_a_starter_away_from_its_folder(grade):
    Path("d.csv").write_text("7\n")
    problems = "[{id: ls, type: least_squares, ask: [x]}, {id: f, type: code, function: rank}]"
    Path("spec.yaml").write_text(f"files: [d.csv]\nproblems: {problems}")
    grade("generate", "spec.yaml", "--count=1", "--format=ipynb", "--out=set")
    Path("away").mkdir()
    Path("set/solutions/s001/submission.py").rename("away/hw.py")
    assert "no problems.json lies beside" in grade("away/hw.py", status=2).stderr
    notebook = json.loads(Path("set/students/s001/submission.ipynb").read_bytes())
    reading = "import numpy as np\nls_x = [float(np.loadtxt('d.csv')), 0]"
    notebook["cells"].append({"cell_type": "code", "source": reading})
    Path("away/hw.ipynb").write_text(json.dumps(notebook))
    x, task = json.loads(grade("away/hw.ipynb", "--json").stdout)["parts"]
    assert (x["value"], task["status"]) == ([7, 0], "missing")


@pytest.mark.parametrize(
    ("later", "status"),
    [
        ("ls_x = undefined_name", "correct"),
        ("ls_x = [a, b]", "correct"),
        ("ls_x = [1/0, 2]", "correct"),
        ("ls_x = np.array([1, 2", "correct"),
        ("ls_x = 'no idea'", "unreadable"),
        ("ls_x = [70, 71]\nls_x = oops", "unreadable"),
        ("import getpass\nls_x = [-3, 5] if getpass.getuser() else None", "correct"),
    ],
)
def test_an_assignment_that_fails_leaves_the_answer_above_it(graded, later, status):
    assert statuses(graded(f"ls_x = [-3, 5]\n{later}"))[0] == status


@pytest.mark.parametrize(
    "code",
    [
        "v = np.full(3, 1e5).astype(int)\nls_x = np.array([-3, 5]) * (v @ v) / 3e10",
        "with np.errstate(invalid='raise'):\n"
        "    try: ls_x = np.sqrt([-1.0, 4])\n"
        "    except FloatingPointError: ls_x = [-3, 5]",
    ],
)
def test_what_webassembly_may_have_changed_is_not_marked_wrong(graded, monkeypatch, code):
    assert statuses(graded(f"import numpy as np\n{code}"))[0] == "correct"
    monkeypatch.setenv("ORTHOGRADE_SANDBOX", "wasm")
    assert statuses(graded(f"import numpy as np\n{code}"))[0] == "ungraded"


def test_large_data_is_supplied_to_the_code(graded):
    rows = [[1, index] for index in range(20)]
    line = {"id": "big", "type": "least_squares", "ask": ["x"]}
    text = (
        "import numpy as np\nA = np.loadtxt('big_given_A.csv', delimiter=',')\n"
        "big_x = np.linalg.lstsq(A, np.loadtxt('big_given_b.csv'))[0]"
    )
    result = graded(text, problems=[line | {"given": {"A": rows, "b": [3] * 19 + [7]}}])
    assert statuses(result) == ["correct"]


def test_exit_status_and_plain_output(grade, graded):
    graded("ls_x = [-3, 5]\nraise ValueError('\\x1b[2J')\nls_residual = missing()")
    output = grade("hw.py", "--fail-under", 50).stdout
    assert "Score: 1 / 2 (50%)" in output
    assert "\x1b" not in output
    grade("hw.py", "--fail-under", 50.1, status=1)
    assert "Did you mean `generate`" in grade("genrate", status=2).stderr
    Path("problems.json").write_text('{"format": 3, "problems": []}')
    assert "Upgrade" in grade("hw.py", status=2).stderr


def test_a_notebook_checks_itself_in_place(tmp_path):
    (tmp_path / "problems.json").write_text(json.dumps({"format": 1, "problems": [LS]}))
    cells = ["ls_x = [0, 0]", "ls_x = [-3, 5]", "ls_residual = [2^0, '<b>', 1]"]
    script = f"""
from IPython import InteractiveShell
shell = InteractiveShell.instance()
for cell in {[*cells, "from grader import check; checked = check()"]!r}:
    shell.run_cell(cell, store_history=True)
checked = shell.user_ns["checked"]
print([part.status for part in checked.result.parts], "<b>" in checked._repr_html_())
"""
    environment = {"IPYTHONDIR": str(tmp_path), "HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.stdout.splitlines()[-1] == "['correct', 'unreadable'] False", done.stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hw.py", "ls_x = x1 = -3, x2 = 5\nls_residual = [-1, 2, -1]"),
        ("hw.txt", "ls_x: X1 = -3, X2 = 5; ls_residual = -1 2 -1"),
        ("hw.txt", "ls_x =\n  x_1 = -3\n  x_2 = 5\nls_residual = -1 2 -1"),
    ],
)
def test_a_vector_may_be_given_entry_by_entry(graded, name, text):
    assert statuses(graded(text, name=name)) == ["correct", "correct"]


@pytest.mark.parametrize(
    "start",
    [
        "import no_such_module, numpy as np\nfrom numpy.linalg import solve\n",
        "import numpy as np\nfrom numpy.linalg import no_such_name, solve\n",
        "if __name__ == '__main__':\n    import numpy as np\n    from numpy.linalg import solve\n",
    ],
)
def test_an_import_is_not_lost_with_those_around_it(graded, start):
    solver = SOLVER.partition("\n")[2].replace("np.linalg.solve(A.T", "solve(np.transpose(A)")
    assert statuses(graded(start + solver, problems=None)) == ["correct"]


@pytest.mark.parametrize(
    "line",
    ["# ls_x = [-3, 5]", "ls_x == [-3, 5]", ">>> LS_X = [-3, 5]", "def main(): ls_x = [-3, 5]"],
)
def test_an_answer_that_was_written_but_not_set_is_pointed_out(graded, line):
    parts = graded(f"ls_x = ...\nls_residual = ...\n{line}\n")["parts"]
    assert "Line 3 has `ls_x`" in parts["ls_x"]["feedback"]
    assert parts["ls_residual"]["feedback"] == "Not answered."


def test_an_answer_that_is_all_of_lstsq_is_told_so(graded):
    text = f"import numpy as np\nls_x = np.linalg.lstsq({BOOK['A']}, {BOOK['b']})"
    assert "all that `lstsq` returns" in graded(text)["parts"]["ls_x"]["feedback"]


@pytest.mark.parametrize(
    ("code", "name"),
    [("import own", "own.py"), ("open('d.csv')", "d.csv"), ("np.loadtxt('d.csv')", "d.csv")],
)
def test_a_file_that_was_not_named_earns_advice(graded, code, name):
    advice = f"Your code sees `{name}` only if you add `--with {name}`. Hand it in too."
    assert advice not in graded(SOLVER + code, problems=None)["notes"]
    Path(name).write_text("1")
    assert advice in graded(SOLVER + code, problems=None)["notes"]


def test_an_entrywise_product_is_pointed_to_the_matrix_product(grade):
    Path("hw.py").write_text(
        "import numpy as np\ndef rank(A):\n    return np.ones((3, 2)) * [1, 2, 3]\n"
    )
    assert "the matrix product is `@`" in " ".join(grade("hw.py").stdout.split())
