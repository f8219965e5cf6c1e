"""Typed files, encodings, and files that cannot be read at all."""

import pytest

from grader.answers import Matrix, Number, Unreadable, Vector
from grader.submission import MAX_BYTES, read_submission
from grader.support.errors import UserError
from grader.support.files import decode
from tests.submission.helpers import notebook_bytes, texts


def listing(text, name="answers.txt"):
    return read_submission(name, text.encode())


@pytest.mark.parametrize(
    "entry",
    [
        "G = [[1, -2], [3, 4]]",
        "G: [[1, -2], [3, 4]]  # checked",
        "G = ... [1 -2; 3 4]",
        "    ⎡1 −2⎤\nG = ⎣3  4⎦",
        "G := [1 -2; 3 4];",
        '"G": [[1, -2], [3, 4]],',
        "- **G**: [1 -2; 3 4]",
        "2b) G = [1 -2; 3 4]",
        "G = [[1, -2],\n[3, 4]]",
        "G = [\n  [1, -2],\n\n  [3, 4]\n]",
        "G = np.array([[1, -2], [3, 4]],\n    dtype=float)",
        "G = 1 -2\n    3 4",
        "G =\n1 -2\n3 4",
        "G =\n\n   1  -2\n   3   4",
        "G = ⎡1 −2⎤\n    ⎣3  4⎦",
        "G =\n⎡1 −2⎤\n⎣3  4⎦",
        "G:\n- [1, -2]\n- [3, 4]",
        "G:\n  - - 1\n    - -2\n  # second row\n\n  - - 3\n    - 4",
        "G: |\n  1 -2\n  3 4",
        "G = \\begin{bmatrix}\n1 & -2 \\\\\n3 & 4\n\\end{bmatrix}",
        "G = ...\nG = [1 -2; 3 4]\nG: ...",
        "G = [1 -2; 3 4]\nG = [[1.0, -2], [3, 4]]",
    ],
)
@pytest.mark.parametrize("after", ["", "Problem 2\n", "2.\n", "------\n", "2026-03-01\n", "\n17\n"])
def test_a_value_ends_where_it_seems_to(entry, after):
    typed = listing(f"Homework 3 (linear algebra\n==========\n{entry}\n{after}y = 5\n").typed
    assert Matrix(2, 2).read(typed["G"]).tolist() == [[1, -2], [3, 4]]
    assert Number().read(typed["y"]) == 5


@pytest.mark.parametrize(
    "text",
    [
        "---\nls_x: [1, 2]\nls_ok: no\n...\n",
        "ls_x = [1, 2]; ls_ok = no",
        "ls_x\t[1, 2]\nls_ok\tno",
        "ls:\n  x: [1, 2]\n  ok: no",
        "answers:\n  ls_x:\n    - 1\n    - 2\n  ls_ok:\n    no",
        '{"ls_x": [1, 2], "ls_ok": no}',
        '{\n  "ls_x": [\n    1,\n    2\n  ],\n  "ls_ok": no\n}\n',
    ],
)
def test_layouts_of_a_typed_file(text):
    submission = listing(text, "ANSWERS.YML")
    assert Vector(2).read(submission.typed["ls_x"]).tolist() == [1, 2]
    assert submission.typed["ls_ok"].text == "no"


def test_a_block_list_of_one_item_is_not_negative():
    assert Vector(1).read(listing("x:\n  - 3\n").typed["x"]).tolist() == [3]


def test_an_open_bracket_costs_only_its_own_answer():
    assert texts(listing("x = [1, 2\ny = 3")) == {"x": "[1, 2", "y": "3"}


def test_a_name_given_two_values_is_unreadable():
    with pytest.raises(Unreadable, match="as `1` on line 1 and as `2` on line 3"):
        Number().read(listing("x = 1\ny = 5\nX = 2\nx = 1").typed["x"])


def test_a_typed_file_is_never_run():
    submission = listing("def rank(A):\n    return 1\nx = print(1)")
    assert (submission.program.statements, submission.computed) == ([], frozenset())
    assert "was not run" in submission.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(encoding, newline):
    source = "# José\nx = [–1, ½]\n"
    notebook = '{"cells": [\n{"cell_type": "code", "source": "x = [–1, ½] # José"}]}'
    for name, text in (("a.py", source), ("a.txt", source), ("a.ipynb", notebook)):
        submission = read_submission(name, text.replace("\n", newline).encode(encoding))
        assert Vector(2).read(submission.typed["x"]).tolist() == [-1, 0.5]


@pytest.mark.parametrize("symbol", "−√½²πé“‖ᵀ⎡═×\u00a0\u0302\u200b\x1b李😀")
def test_short_utf8_is_never_taken_for_another_encoding(symbol):
    for text in (symbol, symbol * 40, f"{symbol}1", f"x = [{symbol}1, 2]\n", "[]" * 9 + symbol):
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            assert decode(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.py", b"", "is empty"),
        ("a.txt", b"\xef\xbb\xbf \r\n", "is empty"),
        ("a.ipynb", b"", "is empty"),
        ("a.py", b"%PDF-1.7\n", "a PDF file"),
        ("a.txt", b"{\\rtf1\\ansi x = 1}", "Make Plain Text"),
        ("a.txt", b"PK\x03\x04", "Word document"),
        ("a.py", bytes(range(256)), "not plain text"),
        ("a.py", "x = 1".encode("utf-16-le"), "Save it as UTF-8"),
        ("a.m", b"x = 1", "Hand in a .py, .ipynb, .txt or .yaml file"),
        ("a.ipynb", notebook_bytes("x = 1")[:-20], "cut off"),
        ("a.ipynb", b'{"cells": ' + b"[" * 100_000, "damaged"),
        ("a.ipynb", b'{"cells": [{"cell_type": "code", "source": [1]}]}', "damaged"),
        ("a.ipynb", b'{"cells": [], "nbformat": 5}', "format 5"),
        ("a.ipynb", b"[1]", "no cells"),
        ("a.ipynb", b"x = 1", "end it in .py"),
        ("a.py", b"x = 1;" * 20_001, "20,000 lines"),
        ("a.txt", b"#" * 500_001, "500,000 characters"),
        ("a.py", b"x = 1\n" * 20_001, "20,000 lines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(name, data, cause):
    with pytest.raises(UserError, match=cause):
        read_submission(name, data)


def test_a_file_past_the_size_limit_is_refused():
    with pytest.raises(UserError, match="64 MB"):
        read_submission("a.ipynb", bytes(MAX_BYTES + 1))


@pytest.mark.parametrize("name", ["a.py", "a.txt", "a.ipynb.json", "A.IPYNB.TXT"])
def test_a_notebook_under_another_name_is_still_read(name):
    assert texts(read_submission(name, notebook_bytes("x = 1"))) == {"x": "1"}


def test_a_script_that_an_editor_saved_as_text_is_still_run():
    assert read_submission("hw.py.txt", b"x = abs(-1)").computed == {"x"}


@pytest.mark.parametrize("name", ["ls x", "ls.x", "LS-x"])
def test_a_name_may_lack_its_underscore_but_never_displaces_one_that_has_it(name):
    alone = listing(f"{name} = 1 2\n  3 4\nother = 5")
    assert Matrix(2, 2).read(alone.typed[alone.find("ls_x")]).tolist() == [[1, 2], [3, 4]]
    assert Number().read(listing(f"ls_x = 1\n{name}: see above").typed["ls_x"]) == 1


def test_the_data_that_a_starter_carries_counts_towards_no_limit():
    data = notebook_bytes(f'orthograde_files = "{"QUJD" * 200_000}"', "x = 1")
    assert texts(read_submission("a.ipynb", data))["x"] == "1"
