"""Clipboard text, as programs write it, and the boxes that it fills."""

import numpy as np
import pytest

from grader.answers import Layout
from grader.web.forms.pasting import Paste, place

VECTOR, SQUARE, ANY = Layout("vector", 3, 1), Layout("matrix", 3, 3), Layout("matrix")
PAIR, BASIS = Layout("vector", 2, 1), Layout("vectors", 3)
M = np.array([[1, -2.5, 3], [4, 5, 6], [7, 8, 0.125]])
ENTRIES = "1 -2.5 3; 4 5 6; 7 8 0.125"
MATLAB = """ans =

    1.0000   -2.5000    3.0000
    4.0000    5.0000    6.0000
    7.0000    8.0000    0.1250

"""


def pasted(text, layout, row=0, col=0, decimal=None):
    return place(Paste("p", text, row, col), layout, decimal)


def written(block):
    return "; ".join(" ".join(line) for line in block.cells)


@pytest.mark.parametrize(
    "text",
    [
        repr(M),
        str(M),
        str(M.tolist()),
        MATLAB,
        "[1 -2.5 3; 4 5 6; 7 8 .125]",
        "1\t-2.5\t3\r\n4\t5\t6\r\n7\t8\t0.125\r\n",
        "1\t-2,5\t3\r\n4\t5\t6\r\n7\t8\t1,25E-01\r\n",
        r"\begin{bmatrix} 1 & -2.5 & 3 \\ 4 & 5 & 6 \\ 7 & 8 & \frac{1}{8} \end{bmatrix}",
    ],
)
def test_a_whole_matrix_fills_the_grid_from_any_box(text):
    for layout, row, col in ((SQUARE, 0, 0), (SQUARE, 2, 1), (ANY, 0, 0)):
        block = pasted(text, layout, row, col)
        assert (written(block), block.row, block.col) == (ENTRIES, 0, 0)


@pytest.mark.parametrize(
    ("text", "layout", "box", "entries", "corner"),
    [
        ("1,2,3", VECTOR, (0, 0), "1; 2; 3", (0, 0)),
        ("1 -2", VECTOR, (1, 0), "1; -2", (1, 0)),
        ("array([ 1., -2.,  3.])", BASIS, (0, 1), "1; -2; 3", (0, 1)),
        ("x =\n\n     1\n    -2\n     3\n", BASIS, (2, 1), "1; -2; 3", (0, 1)),
        ("5\t6\r\n", BASIS, (2, 0), "5 6", (2, 0)),
        ("[7, 8, 9]", SQUARE, (2, 0), "7 8 9", (2, 0)),
        ("[7, 8]", ANY, (2, 0), "7 8", (2, 0)),
        ("0,5\r\n1,5\r\n", PAIR, (0, 0), "0.5; 1.5", (0, 0)),
        ("0,5\t1,5", ANY, (0, 0), "0.5 1.5", (0, 0)),
        ("(-123/457, 0.33333333)", PAIR, (0, 0), "-123/457; 0.33333333", (0, 0)),
        ("   1.0e+03 *\n\n    1.2000\n   -0.0040\n", PAIR, (0, 0), "1200; -4", (0, 0)),
        ("[[1, 2, 3], [4, 5, 6]]", BASIS, (0, 0), "1 4; 2 5; 3 6", (0, 0)),
        ("[[1, 4], [2, 5], [3, 6]]", BASIS, (0, 0), "1 4; 2 5; 3 6", (0, 0)),
    ],
)
def test_a_part_of_an_answer_fills_from_its_box(text, layout, box, entries, corner):
    block = pasted(text, layout, *box)
    assert (written(block), (block.row, block.col), block.vectors_were) == (entries, corner, "")


@pytest.mark.parametrize("text", [r"\frac{1}{3}", "sqrt(1 + 2)", "1,5", "7\r\n", "1/", "-", ""])
def test_one_number_stays_in_its_box_as_it_was_written(text):
    block = pasted(text, VECTOR, 1)
    assert not block.cells and not block.refusal


@pytest.mark.parametrize(
    ("text", "were", "first"),
    [(repr(M), "rows", "1 4 7"), (str(M), "columns", "1 -2.5 3"), (MATLAB, "columns", "1 -2.5 3")],
)
def test_a_square_table_says_which_way_it_was_taken(text, were, first):
    block = pasted(text, BASIS)
    assert (block.vectors_were, " ".join(block.cells[0])) == (were, first)


@pytest.mark.parametrize(
    ("text", "layout", "cause"),
    [
        ("[1, 2, 3, 4]", VECTOR, "4 numbers do not fit"),
        ("1\t\t3\n4\t5\t6", SQUARE, "same length"),
        ("0,5\n1,5", ANY, "two readings"),
        ("1,234\t2,500", ANY, "two readings"),
    ],
)
def test_what_is_in_doubt_or_too_large_is_refused(text, layout, cause):
    assert cause in pasted(text, layout).refusal


def test_the_sets_decimal_mark_settles_a_doubt():
    assert written(pasted("0,5\n1,5", ANY, decimal="comma")) == "0.5; 1.5"
    assert written(pasted("0,5\n1,5", ANY, decimal="point")) == "0 5; 1 5"
