"""Python is the reference: what it, or IPython, leaves in a name is the answer."""

import json
import os
import random

import numpy as np
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from grader.catalog import Catalog
from grader.judge import Judge
from grader.model.problems import Problem, ProblemSet
from grader.sandbox import Sandbox
from grader.submission import read_submission
from tests.submission import programs
from tests.submission.helpers import cell, left_by_python, notebook_bytes

FILES = int(os.environ.get("ORTHOGRADE_REFERENCE_FILES", "60"))  # of each of the three sorts
KEYS = {"ls_x": [-3, 5], "ls_objective": 6, "ls_gram": [[5, 3], [3, 3]], "solver": [-3, 5]}
GIVEN = {"A": [[0, 1], [1, 1], [2, 1]], "b": [6, 0, 0]}
PROBLEMS = ProblemSet(
    problems=(
        Problem(id="ls", type="least_squares", given=GIVEN, ask=("gram", "x", "objective")),
        Problem(id="solver", type="code", given={"function": "least_squares"}),
    )
)
TASK = programs.TASKS[0]


@pytest.fixture(scope="module")
def graded():
    with Sandbox() as sandbox:
        judge = Judge(Catalog(), sandbox)
        yield lambda name, data: judge.grade(read_submission(name, data), PROBLEMS)


def right_parts(result):
    return {part.id for part in result.parts if part.status == "correct"}


def test_every_right_answer_that_python_leaves_earns_its_credit(tmp_path, graded):
    for seed in range(FILES):
        (tmp_path / f"hw{seed}.py").write_text(programs.script(random.Random(seed)))
        cells = programs.cells(random.Random(-seed - 1), f"mine{seed}")
        (tmp_path / f"hw{seed}.ipynb").write_bytes(notebook_bytes(*cells))
    due = 0
    for name, left in left_by_python(tmp_path).items():
        right = {key for key, value in left["values"].items() if np.allclose(value, KEYS[key])}
        files = {name: (tmp_path / name).read_bytes()}
        if name.endswith(".ipynb") and left["clean"]:
            files["exported.py"] = exported(files[name]).encode()
        for file, data in files.items():
            earned = right_parts(graded(file, data))
            assert right <= earned, data.decode()
            if left["clean"]:
                assert earned & set(left["values"]) == right, data.decode()
        due += len(right)
    assert due > 2 * FILES


def exported(notebook):
    """As Jupyter saves a notebook as a script."""
    sources = ("".join(each["source"]) for each in json.loads(notebook)["cells"])
    return "\n\n# In[ ]:\n\n".join(map(TransformerManager().transform_cell, sources))


@pytest.mark.parametrize(
    ("source", "is_right"),
    [
        ("ls_objective = 1\n+ 4\n+ 1", True),
        ("ls_objective = 6\n+ 4", False),
        ("ls_objective = 6\n-4", False),
        ("ls_objective = b[0]\n    + b[0]**2", False),
        ("ls_objective = b[0]  # so far\n+ 4", False),
        ("ls_objective = b[0] / 2\n    + b[0] / 3\n    + 1", True),
        ("ls_objective = b[0] / 2 +\n    b[0] / 2", True),
        ("ls_objective = b @ b\n    / 6", True),
        ("ls_objective = b[0]\n-ls_objective", True),
        ("ls_objective = b[0]\n-6.0", True),
        ("ls_objective = 6\n\n+ 4", True),
        ("ls_objective = [6][0]", True),
        ("globals()['ls_objective'] = 6\nsys.exit()\nls_objective = 7", True),
        ("ls_objective = 6\nls_objective: float", True),
        ("def mark(f):\n    global ls_objective\n    ls_objective = 6\n@mark\ndef g(): 1", True),
        ("if __name__ == '__main__':\n  t = '''\n  a\nelse'''\n  ls_objective = len(t) - 3", True),
        ("ls_objective = 6\nsys.exit()\nls_objective = 7", True),
        ("ls_objective = 7\nsys.exit()\nls_objective = 6", False),
        ("ls_objective = 7\nprint(oops)\nls_objective = 6", True),
    ],
)
def test_a_sum_is_read_whole_and_all_else_as_python_reads_it(graded, source, is_right):
    result = graded("hw.py", f"{programs.SETUP}\n{source}\n".encode())
    assert ("ls_objective" in right_parts(result)) == is_right


def commented(text):
    return "".join(f"# {line}\n" for line in text.split("\n"))


COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"
MARIMO = """import marimo

__generated_with = "0.13.0"
app = marimo.App(width="medium")

with app.setup:
    import numpy as np


@app.cell(hide_code=True)
def _(A, b):
    ls_x = least_squares(A, b)
    return (
        ls_x,
    )


@app.function
def least_squares(A, b):
    return np.linalg.pinv(A) @ b


@app.cell
def _():
    import marimo as mo
    mo.md("# Data")
    A, b = np.array([[0, 1], [1, 1], [2, 1]]), [6, 0, 0]
    return A, b, mo


@app.cell(disabled=True)
def _():
    ls_objective = 6
    return


app._unparsable_cell(
    r\"\"\"
    ls_gram = [5 3; 3 3]
    \"\"\",
    name="_"
)

if __name__ == "__main__":
    app.run()
"""
NUMPY = "import numpy as np"


@pytest.mark.parametrize(
    ("name", "content", "right"),
    [
        ("a.py", f"{NUMPY}\n\n{COLAB}{commented('%%time' + chr(10) + TASK)}\n", {"solver"}),
        ("a.py", f"{COLAB}# %matplotlib inline\n# %time ls_objective = 6\n", {"ls_objective"}),
        (
            "a.py",
            COLAB + commented(f"%%writefile m.py\n{NUMPY}\n{TASK}") + "\nfrom m import *",
            {"solver"},
        ),
        ("a.py", MARIMO, {"ls_x", "ls_gram", "solver"}),
        (
            "a.ipynb",
            [NUMPY, cell("markdown", TASK), "ls_objective = 6"],
            {"solver", "ls_objective"},
        ),
        ("a.ipynb", [cell("raw", f"{NUMPY}\n{TASK}"), "def least_squares(A, b): ..."], {"solver"}),
        ("a.ipynb", [NUMPY, cell("markdown", f"My code:\n```python\n{TASK}\n```")], {"solver"}),
        (
            "a.ipynb",
            ["ls_x = [7, 7]", cell("raw", "ls_x = -3, 5\nls_objective = 6")],
            {"ls_objective"},
        ),
        ("a.ipynb", [f"%%writefile never_imported.py\n{NUMPY}\n{TASK}"], {"solver"}),
        ("a.ipynb", ["%pylab inline", "ls_x = solve([[5, 3], [3, 3]], [0, 6])"], {"ls_x"}),
        ("a.ipynb", ["%%writefile m.py\nls_objective = 6", "%run m.py"], {"ls_objective"}),
        (
            "a.ipynb",
            [">>> ls_x = [-3,\n... 5]", "In [2]: ls_objective = 6"],
            {"ls_x", "ls_objective"},
        ),
    ],
)
def test_code_is_graded_wherever_its_meaning_is_plain(graded, name, content, right):
    data = content.encode() if isinstance(content, str) else notebook_bytes(*content)
    assert right_parts(graded(name, data)) == right


def test_code_among_words_is_pointed_out(graded):
    words = cell("markdown", f"I would write it like this:\n\n{TASK}")
    result = graded("a.ipynb", notebook_bytes(commented("x"), words))
    assert result.notes == (
        "Cell 2, line 3 has `least_squares`, but is never run. Move it to a code cell.",
    )
    result = graded("a.py", f"x = 1\n{commented(TASK)}".encode())
    assert result.notes == ("Line 2 has `least_squares`, but is never run. Take away each `#`.",)
