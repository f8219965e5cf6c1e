"""Data that problems share, and built-in types in an author's words."""

import pytest
import sympy

from grader.spec.issuer import Issuer
from grader.support.errors import UserError
from tests.questions.helpers import BOOK, marks, spec_of, variants

LS = {"id": "ls", "type": "least_squares"}
KERNEL = {"id": "left", "type": "basis", "given": {"C": {"from": "ls.A.T"}}, "ask": ["basis"]}


def sets(spec, count):
    issuer = Issuer(spec.catalog, spec.conventions, "seed")
    return [[issuer.variant(entry, str(n)).given for entry in spec.entries] for n in range(count)]


def test_later_problems_get_the_students_own_data_and_keys():
    own = {
        "let": {"x": "ls.x", "C": "left.C"},
        "text": "{{ x }} {{ C }}",
        "parts": {"a": {"key": 1}},
    }
    for first, second, third in sets(spec_of(LS, KERNEL, own), 5):
        A, b = sympy.Matrix(first["A"]), sympy.Matrix(first["b"])
        assert sympy.Matrix(second["C"]) == sympy.Matrix(third["C"]) == A.T
        assert sympy.Matrix(third["x"]) == A.pinv() * b


def test_issued_data_is_borrowed_as_it_was_issued():
    spec = spec_of(LS, KERNEL)
    issuer = Issuer(spec.catalog, spec.conventions, "seed")
    assert issuer.variant(spec.entries[1], "ada", {"ls": BOOK}).given["C"] == [[0, 1, 2], [1, 1, 1]]


def test_data_borrowed_from_fixed_data_is_fixed():
    entry = spec_of(LS | {"given": BOOK}, KERNEL).entries[1]
    assert (entry.options, entry.problem.given["C"]) == (None, [[0, 1, 2], [1, 1, 1]])


def test_a_source_is_drawn_to_suit_its_borrowers_conditions():
    picky = {"require": "ls.b[0] > 2", "text": "As above.", "parts": {"a": {"key": "ls.b[0]"}}}
    assert all(first["b"][0] > 2 for first, _ in sets(spec_of(LS, picky), 8))


def test_each_student_gets_their_own_rows_of_a_table(tmp_path):
    (tmp_path / "d.csv").write_text("t,y\n" + "".join(f"{t},{t * t}\n" for t in range(30)))
    let = {"table": {"file": "d.csv"}, "mine": "sample_rows(table, 5)"}
    given = {"t": {"from": "mine[:, 0]"}, "y": {"from": "mine[:, 1]"}, "intercept": "no"}
    spec = spec_of({"type": "regression", "let": let, "given": given}, folder=tmp_path)
    drawn = [each for (each,) in sets(spec, 6)]
    assert len({str(each["t"]) for each in drawn}) == 6
    assert all(each["y"] == [t * t for t in each["t"]] and not each["intercept"] for each in drawn)


@pytest.mark.parametrize(
    ("problems", "message"),
    [
        ([LS, KERNEL | {"given": {"C": {"from": "ls.AA"}}}], "Did you mean `A`?"),
        ([LS, KERNEL | {"given": {"C": {"from": "lss.A"}}}], "Did you mean `ls`?"),
        ([LS, KERNEL | {"given": {"C": {"from": "ls.b"}}}], "expected a list of rows"),
        ([LS, KERNEL | {"require": "ls.b[0] > 999"}], "does not hold"),
        ([LS | {"let": {"k": 1}}], "no effect"),
        ([LS | {"parts": {"xx": {"ask": "?"}}}], "Did you mean `x`?"),
        ([LS | {"parts": {"pinv": {"ask": "?"}}}], "is not asked"),
    ],
)
def test_what_cannot_be_shared_or_reworded_is_explained(problems, message):
    with pytest.raises(UserError, match=r"^spec, line \d+: ") as error:
        spec_of(*problems)
    assert message in str(error.value)


def test_a_built_in_part_takes_the_authors_words_and_points():
    parts = {"x": {"ask": "Fit {{ b | length }} points.", "hints": "Draw them.", "points": 3}}
    own = {"given": BOOK, "ask": ["gram", "x"], "parts": parts, "solution": "It is ${{ x[1] }}$."}
    (wording,) = variants(spec_of(LS | own), 1)
    gram, x = wording.parts
    assert (x.prompt, x.hints, x.points, gram.points) == ("Fit 3 points.", ["Draw them."], 3, 1)
    assert "Gram" in gram.prompt and wording.solution == "It is $5$."


def test_built_in_words_take_the_letters_of_the_authors_text():
    own = {"given": BOOK, "ask": ["residual"], "text": "Let $M = {{ A }}$ and $c = {{ b }}$."}
    (wording,) = variants(spec_of(LS | own), 1)
    assert r"M\hat{x} - c" in wording.parts[0].prompt and r"M^\top M" in wording.solution
    assert "c − Mx̂" in marks(wording, residual="1 -2 1")["residual"].feedback


@pytest.mark.parametrize(
    ("borrower", "stands_alone"),
    [
        (KERNEL, True),
        (KERNEL | {"text": "Solve ${{ C }} x = 0$."}, True),
        (KERNEL | {"text": "Transpose the matrix above."}, False),
        ({"let": {"v": "ls.b"}, "text": "{{ v }}", "parts": {"a": {"key": "sum(v)"}}}, True),
        ({"let": {"v": "ls.b"}, "text": "As above.", "parts": {"a": {"key": "sum(v)"}}}, False),
    ],
)
def test_a_problem_stands_alone_when_it_shows_what_it_borrows(borrower, stands_alone):
    for source in (LS, LS | {"given": BOOK}):
        assert spec_of(source, borrower).entries[1].stands_alone == stands_alone
