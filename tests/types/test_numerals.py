"""An author's numbers are printed as they were written."""

import pytest

from grader.wording import word
from tests.types.helpers import spec_of


def wording(type, **keys):
    spec = spec_of(type, **keys)
    return word(spec.entries[0].problem, spec.conventions, spec.catalog)


@pytest.mark.parametrize(
    ("entry", "shown"),
    [(2.2, "2.2"), ("0.5", "0.5"), (1.25e-7, "0.000000125"), ("11/5", r"\frac{11}{5}")],
)
def test_decimals_stay_decimals_and_fractions_stay_fractions(entry, shown):
    words = wording("least_squares", given={"A": [[1], [1]], "b": [entry, 1]})
    assert rf"{{bmatrix}} {shown} \\" in words.statement


@pytest.mark.parametrize(
    ("type", "given"),
    [
        ("quadratic_form", {"polynomial": "2.2x1^2 - 0.5x1 x2 + x2^2"}),
        ("pd_parameter", {"Q": [["t", 2.2], [2.2, "30.5 - 0.1t"]]}),
        ("regression", {"t": [1, 2, 3], "y": [1, 2, 4], "model": [1, "2.2t"]}),
    ],
)
def test_decimals_in_a_polynomial_stay_decimals(type, given):
    statement = wording(type, given=given).statement
    assert ("2.2" in statement, "frac" in statement) == (True, False)


def test_a_long_matrix_of_long_decimals_is_previewed():
    given = {"A": [[k / 7] for k in range(1, 30)], "b": [1] * 29}
    assert r"0.1429 \\ 0.2857 \\" in wording("least_squares", given=given).statement


def test_an_authors_table_is_not_called_invented_nor_one_of_films():
    given = {"X": [[1, 2], [3, None]]}
    assert "invented" not in wording("low_rank", given=given).statement
    words = wording("low_rank", given=given, text="Sensors gave a table $X$.")
    texts = [words.title, words.solution, *(t for p in words.parts for t in (p.prompt, *p.hints))]
    assert not any(term in " ".join(texts) for term in ("rating", "viewer", "profile"))
