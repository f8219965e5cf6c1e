import pytest

from grader.answers import Matrix, Number, Truth, Typed, Vector, VectorSet
from grader.cli.terminal.entry import LineEntry

SQUARE = [[1, 2], [3, 4]]
PLANE = [[1, 0, 2], [0, 1, 3]]


@pytest.mark.parametrize(
    ("kind", "typed", "value"),
    [
        (Matrix(2, 2), "[1 2; 3 4]", SQUARE),
        (Matrix(2, 2), "1 2; 3 4", SQUARE),
        (Matrix(2, 2), "[1 2; 3 4];", SQUARE),
        (Matrix(2, 2), "1 2\n3 4", SQUARE),
        (Matrix(2, 2), "1\t2\n3\t4", SQUARE),
        (Matrix(2, 2), "1, 2;\n3, 4", SQUARE),
        (Matrix(2, 2), "[1, 2]\n[3, 4]", SQUARE),
        (Matrix(2, 2), "[1, 2],\n[3, 4]", SQUARE),
        (Matrix(2, 2), "[[1. 2.]\n [3. 4.]]", SQUARE),
        (Matrix(2, 2), "np.array([  # (rows\n[1, 2],\n[3, 4],\n])", SQUARE),
        (Matrix(2, 2), "⎡ 1  2 ⎤\n⎣ 3  4 ⎦", SQUARE),
        (Matrix(2, 2), "G =\n1 2\n3 4", SQUARE),
        (Matrix(2, 2), "\\begin{bmatrix}\n1 & 2 \\\\\n3 & 4\n\\end{bmatrix}", SQUARE),
        (Matrix(2, 2), "1 0 2\n0 1 3\n", PLANE),
        (Matrix(2, 2, hidden=True), "1 2\n3 4\n", SQUARE),
        (Matrix(2, 2, hidden=True), "[[1, 2], [3, 4]]", SQUARE),
        (Matrix(1, 2, hidden=True), "1 2\n3 4\n", SQUARE),
        (Matrix(2, 2, optional=True), "None", None),
        (Matrix(2, 1), "1\n2", [[1], [2]]),
        (Vector(2), "1 2", [1, 2]),
        (Vector(2), "1\n2", [1, 2]),
        (Vector(2), "x =\n1\n2", [1, 2]),
        (Vector(2), "1,\n2", [1, 2]),
        (Vector(2), "x1 = 1\nx2 = 2", [1, 2]),
        (Vector(2), "1 2 3", [1, 2, 3]),
        (Vector(2, 3), "1\n2\n", [1, 2]),
        (VectorSet(3), "(1, 0, 2)\n(0, 1, 3)\n", PLANE),
        (VectorSet(3), "(1, 0, 2), (0, 1, 3)", PLANE),
        (VectorSet(3), "1 0\n0 1\n2 3\n", PLANE),
        (VectorSet(3), "[[1, 0, 2]]", PLANE[:1]),
        (VectorSet(3), "{}", []),
        (Number(), "1/2", 0.5),
        (Truth(), "no", False),
    ],
)
def test_an_answer_ends_at_its_last_line_and_no_sooner(kind, typed, value):
    entry, lines = LineEntry(kind, None), typed.split("\n")
    assert [entry.add(line) for line in lines] == [False] * (len(lines) - 1) + [True]
    read = kind.read(Typed(entry.text))
    assert (read.tolist() if hasattr(read, "tolist") else read) == value


def test_a_line_that_cannot_be_read_is_refused_at_once():
    assert LineEntry(Matrix(2, 2), None).add("banana")
