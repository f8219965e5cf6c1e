"""Splitting scripts and notebooks into statements, whatever is wrong with them."""

import ast
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.submission import read_submission
from grader.support.errors import UserError
from tests.submission.helpers import broken, notebook, notebook_bytes, run, script, texts

VALID = '''\
"""A docstring.
def not_code(:
"""
import functools
@functools.cache
@(functools.cache)
def f(n):
    text = """
x = (
"""
# a comment at the margin
    return n + \\
1
options = dict(
a=1,
b=")",
)
try:
    y = 1 / 0
except ZeroDivisionError:
    y = f(1)
else:
    pass
é = 1; z = (7
% 4 != 0)
'''


@pytest.mark.parametrize(
    "fault",
    [
        "def g(A, b)\n    return A",
        "def g(A):\n    x = (A\n    return x",
        "def g(A):\n    x = 1\n  return x",
        "def g(A):\n\tx = 1\n        return x",
        "def g(A):",
        "def g(A):\n    '''never closed\n    return A",
        "@staticmethod\ndef g(:\n    pass",
        "class g(:\n    def method(self): pass",
        "g = solve(A,",
        "g = solve(A, b))",
        "g = A +* b(",
        "g = print 'one",
        "g = f(" + "(" * 5000,
        "g = " + "not " * 20_000 + "f()",
        "g = f()" + ".a" * 20_000,
    ],
    ids=lambda fault: fault[:25],
)
def test_a_syntax_error_costs_only_its_own_statement(fault):
    submission = script(f"first = 1\n{fault}\nsecond = [2]\n{VALID}")
    assert broken(submission) == {2: {"g"}}
    assert "g" in submission.computed
    names = run(submission)
    assert [names[name] for name in ("first", "second", "y", "z")] == [1, [2], 2, True]
    assert names["options"] == {"a": 1, "b": ")"}


def test_recovery_splits_valid_code_as_python_does():
    def statements(source):
        return [(one.line, one.source) for one in script(source).program.statements]

    assert statements(VALID + "$")[:-1] == statements(VALID)
    assert [line for line, _ in statements(VALID)] == [1, 4, 5, 14, 18, 24, 24]


def test_the_reason_names_the_line_in_the_file():
    statement = script("a = 1\n\ndef g(A):\n    x = 1\n    y = (A\n").program.statements[1]
    assert (statement.line, statement.broken) == (3, "'(' was never closed, at line 5")


def test_a_slip_of_the_space_bar_loses_no_answer():
    submission = script("a = 1\n b = 2\ndef f():\n    return 3\n c = 4\nd = f()")
    assert texts(submission) == {"a": "1", "b": "2", "c": "4"}
    assert run(submission)["d"] == 3


def test_code_pasted_from_a_web_page_runs():
    submission = script("def f(a):\n\u00a0\u00a0return −a, “yes”\ny = f(2)")
    assert run(submission)["y"] == (-2, "yes")


def test_magics_are_skipped_with_a_note_but_timed_code_runs():
    submission = notebook(
        "%matplotlib inline\n!pip install numpy (\n%time a = abs(-1)",
        "# timed\n%%time\nb = a + 1",
        "%%bash\nb=0",
        "if b:\n    !ls\n    c = %time abs(-3)",
        "len?",
    )
    names = run(submission)
    assert ([names[name] for name in "abc"], broken(submission)) == ([1, 2, 3], {})
    assert [note.partition(" was")[0] for note in submission.notes] == [
        *("Cell 1, line 1", "Cell 1, line 2", "Cell 3", "Cell 4, line 2", "Cell 5, line 1")
    ]


def test_a_main_block_runs_one_statement_at_a_time():
    submission = script("""
        if __name__ == "__main__":
            # my answers
            a = [1 2]
            c = len(a
            d = abs(-3)
        else:
            b = 2
        if '__main__' == __name__: e = 5
    """)
    assert (texts(submission), broken(submission)) == ({"a": "[1 2]", "e": "5"}, {4: {"c"}})
    assert (submission.computed, run(submission)["d"]) == ({"c", "d"}, 3)


def test_a_cell_never_stops_another_and_the_last_definition_wins():
    submission = notebook("def f(): return 1", "x = g('''", "def f(): return 2\ny = 3", "  z = f()")
    assert run(submission)["z"] == 2
    assert [statement.cell for statement in submission.program.statements] == [1, 2, 3, 3, 4]


def test_only_the_code_of_a_notebook_is_read():
    picture = {"data": {"image/png": "iVBORw0K" * 2_500_000}, "metadata": {"x": float("nan")}}
    book = json.loads(notebook_bytes("x = 1", outputs=[picture]))
    book["cells"].insert(0, {"cell_type": "markdown", "source": "y = 2"})
    book["cells"].append({"cell_type": "code", "source": "z = 3\r\n# \ud83d"})
    submission = read_submission("HW.IPYNB", json.dumps(book).encode())
    assert texts(submission) == {"x": "1", "z": "3"}


def test_a_literal_under_an_impossible_name_is_a_syntax_error():
    assert list(broken(script("class = 3\nx² = 4"))) == [1, 2]


def test_a_failed_write_unbinds_its_list():
    statement = script("x = [1]\nx[0] = missing").program.statements[1]
    assert statement.binds == {"x"}


@pytest.mark.filterwarnings("error")
def test_dubious_python_raises_no_warning(capfd):
    submission = script('pattern = "\\d"\ny = 1if pattern else 2\nz = y is 1')
    assert (broken(submission), capfd.readouterr().err) == ({}, "")


FRAGMENTS = [
    *("x = ", "y", "def f(a):", "if x:", "else:", "class C:", "@f", "return ", "import ", "lambda"),
    *("\n", "\n", "\n    ", "\n ", "%time ", "!", "%%time", "...", "'''", "1", "2^2", "np.array("),
    *("- ", "x: ", "\f", "\u2028", *"()[]{},;:#'\"\\=−é² \t"),
]


@settings(derandomize=True, deadline=None, database=None, max_examples=600)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=16).map("".join))
@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
def test_any_text_gives_statements_that_parse_or_are_marked_broken(text):
    files = {"a.py": text.encode(), "a.txt": text.encode(), "a.ipynb": notebook_bytes(text)}
    for name, data in files.items():
        with suppress(UserError):
            submission = read_submission(name, data)
            assert submission.computed.isdisjoint(submission.typed)
            for statement in submission.program.statements:
                assert statement.broken or len(ast.parse(statement.source).body) == 1
