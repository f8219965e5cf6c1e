import pytest
from grader.generators._claims import CLAIMS

from grader.generators import draws
from grader.marking.marks import mark_answers
from grader.marking.rubric import as_answer
from grader.spec.issuer import Issuer
from grader.support.errors import UserError
from grader.typeset import to_text
from grader.wording import word
from tests.types.helpers import draw, mark, spec_of

A = [[2, 1], [1, 3]]
ORDER = {"A": [[3, 2], [2, 3]], "B": [[2, 0], [0, 2]]}  # A − B has rows (1, 2) and (2, 1)
COLUMNS = {"claim": "gram_of_nonzero_columns"}
MULTIPLE = {"claim": "multiple_of_semidefinite", "c": 2}
DIFFERENCE = {"claim": "difference_with_definite", "A": A}
ENTRIES = {"claim": "positive_entries"}


def counterexample(given, answer):
    return mark("pd_properties", given, {"counterexample": answer})["counterexample"]


def test_two_matrices_are_compared():
    answers = {"matrix": "[1 2; 2 1]", "minors": "1, -3", "holds": "no", "counterexample": "2, -1"}
    assert {each.status for each in mark("pd_properties", ORDER, answers).values()} == {"correct"}


@pytest.mark.parametrize(
    ("given", "holds"),
    [
        ({"claim": "gram", "A": [[1, 0], [1, 1], [0, 1]]}, True),
        ({"claim": "outer_gram", "A": [[1, 0], [1, 1], [0, 1]]}, False),
        ({"A": A, "B": A}, False),
        ({"claim": "multiple_of_definite", "c": "1/2"}, True),
        ({"claim": "multiple_of_definite", "c": 0}, False),
        ({"claim": "shifted_gram", "c": 0}, False),
        ({"claim": "order_of_multiple", "A": A, "c": 1}, True),
        ({"claim": "order_of_multiple", "A": A, "c": "1/2"}, False),
        ({"claim": "order_of_squares", "A": A}, False),
        ({"claim": "order_of_squares", "A": [[2, 0], [0, 2]]}, True),
        ({"claim": "product_with_definite", "A": [[2, 0], [0, 2]]}, True),
        ({"claim": "product_with_definite", "A": [[2, 0], [0, 3]]}, False),
    ],
)
def test_truth_follows_from_the_givens(given, holds):
    spec = spec_of("pd_properties", given=given)
    rubric = spec.catalog.rubric(spec.entries[0].problem, spec.conventions)
    answers = {"holds": holds, "counterexample": as_answer(rubric.part("counterexample").key)}
    marks = mark_answers(rubric, answers)
    assert marks["holds"].status == marks["counterexample"].status == "correct"


@pytest.mark.parametrize(
    ("given", "answer"),
    [
        (COLUMNS, "[1 -1; 2 -2; 3 -3]"),
        (COLUMNS, "[1/3 1; 1/7 3/7; 0 0]"),
        (COLUMNS, "[0.333 1; 0.143 0.429; 0 0]"),
        (COLUMNS, "[1e-9 1e-9; 0 0; 0 0]"),
        (MULTIPLE, "[0 0; 0 0]"),
        (MULTIPLE, "[[1, sqrt(2)], [sqrt(2), 2]]"),
        (MULTIPLE, "[1 1.414; 1.414 2]"),
        (MULTIPLE, "[3 1; 1 0.333]"),
        (DIFFERENCE, "[2 1; 1 3]"),
        (DIFFERENCE, "[1e300 0; 0 1]"),
        (ENTRIES, "[1 1; 1 1]"),
        ({"claim": "sum_with_semidefinite", "A": A}, "None"),
    ],
)
def test_valid_counterexamples_pass(given, answer):
    assert counterexample(given, answer).status == "correct"


@pytest.mark.parametrize(
    ("given", "answer", "mistake"),
    [
        (COLUMNS, "None", None),
        (COLUMNS, "[1 1; 1 1]", None),
        (COLUMNS, "[1 0; 2 0; 3 0]", "hypothesis_not_met"),
        (COLUMNS, "[1 1; 1 1.01; 0 0]", "example_for_counterexample"),
        (COLUMNS, "[1000 1001; 999 1000; 0 0]", "example_for_counterexample"),
        (COLUMNS, "[1e-9 0; 0 1e-9; 0 0]", "example_for_counterexample"),
        (MULTIPLE, "[1 2; 2 3.99]", "hypothesis_not_met"),
        (MULTIPLE, "[1 2; 2 4.01]", "example_for_counterexample"),
        (DIFFERENCE, "[[90, 30], [30, 10]]", "hypothesis_not_met"),
        (DIFFERENCE, "[[7, 7/3], [7/3, 7/9]]", "hypothesis_not_met"),
        (ENTRIES, "[1 5; 6 1]", "not_symmetric"),
        (ENTRIES, "[1 0; 0 0]", "hypothesis_not_met"),
        (ENTRIES, "[1000001.5 1000000.5; 1000000.5 1000001.5]", "example_for_counterexample"),
        ({"claim": "inverse_of_definite"}, "[1 1; 1 1]", "hypothesis_not_met"),
        ({"claim": "square_of_invertible"}, "[3 1; 1 0.3334]", "example_for_counterexample"),
        (ORDER, "[0, 0]", "zero_vector"),
    ],
)
def test_look_alikes_earn_nothing(given, answer, mistake):
    result = counterexample(given, answer)
    assert (result.mistake, result.share) == (mistake, 0)


@pytest.mark.parametrize(
    ("given", "answers", "mistake", "share"),
    [
        (ORDER, {"holds": "True"}, "judged_by_entries", 0),
        (ORDER, {"matrix": "[-1 -2; -2 -1]"}, "difference_reversed", 0.5),
        (ORDER, {"matrix": "[-1 -2; -2 -1]", "minors": "-1, -3"}, "follow_through", 0.5),
        (ORDER, {"matrix": "[5 3; 3 4]", "minors": "5, 11"}, None, 0),
        ({"claim": "gram", "A": [[1], [2]]}, {"matrix": "[1 2; 2 4]"}, "gram_reversed", 0),
        ({"claim": "inverse", "A": A}, {"matrix": "[1/2 1; 1 1/3]"}, "inverse_entrywise", 0),
        (
            {"claim": "square_of_invertible", "B": A},
            {"matrix": "[4 1; 1 9]"},
            "square_entrywise",
            0,
        ),
    ],
)
def test_mistakes_are_named(given, answers, mistake, share):
    *_, result = mark("pd_properties", given, answers).values()
    assert (result.mistake, result.share) == (mistake, share)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"given": {"claim": "gramm", "A": A}}, "Did you mean `gram`"),
        ({"given": {"A": A}}, "needs `B`"),
        ({"given": {"A": A, "B": [[1]]}}, "differ in size"),
        ({"given": ENTRIES | {"A": A}}, "no use for `A`"),
        ({"given": ENTRIES | {"B": [[1, 0], [0, 1]]}}, "only positive entries"),
        ({"given": DIFFERENCE | {"A": [[1, 2], [2, 1]]}}, "positive definite `A`"),
        ({"given": {"claim": "inverse", "A": [[0]]}}, "singular"),
        ({"given": ENTRIES, "ask": ["minors"]}, "needs a `B`"),
    ],
)
def test_bad_claims_are_refused(keys, message):
    with pytest.raises(UserError, match=message):
        spec_of("pd_properties", **keys)


@pytest.mark.parametrize("claim", CLAIMS)
def test_every_claim_can_be_drawn_and_is_argued(claim):
    spec = spec_of("pd_properties", claims=[claim])
    problem = Issuer(spec.catalog, spec.conventions, "tests").variant(spec.entries[0], "ada")
    wording = word(problem, spec.conventions, spec.catalog)
    rubric = wording.rubric
    keys = {name: as_answer(part.key) for name, part in rubric.parts.items()}
    assert {each.status for each in mark_answers(rubric, keys).values()} == {"correct"}
    assert f"claim is {'true' if keys['holds'] else 'false'}" in to_text(wording.solution, 1000)
    assert "every $B$.\n\nSo the claim" not in wording.solution, "the proof is missing"


def test_draws_are_balanced_and_a_guess_earns_little():
    rubrics = draw("pd_properties", 200)
    assert all(draws.small(m) for r in rubrics for m in (r.given.A, r.given.B) if m is not None)
    assert 80 <= sum(r.is_true for r in rubrics) <= 120
    guess = {"matrix": [[2, 1], [1, 2]], "minors": [2, 3], "holds": True, "counterexample": None}
    earned = sum(
        result.share * r.declared[name].weight
        for r in rubrics
        for name, result in mark_answers(r, guess).items()
    )
    # With half the claims true, 1.5 of 3.5 points on those alone come to 21%.
    assert sum(rubrics[0].declared[name].weight for name in rubrics[0].ask) == 3.5
    assert earned - 1.5 * sum(r.is_true for r in rubrics) < 0.02 * 200 * 3.5


@pytest.mark.parametrize(
    ("claim", "B"),
    [
        ("positive_diagonal", "[[1, 0], [0, 0.0005]]"),
        ("positive_entries", "[[1, 0.0001], [0.0001, 0.0001]]"),
        ("positive_determinant", "[[1, 0.333], [0.333, 0.111]]"),
        ("square_of_nonzero_entries", "[[1, 0.001], [0.001, 0.001]]"),
    ],
)
def test_a_definite_matrix_with_unequal_entries_is_no_counterexample(claim, B):
    result = mark("pd_properties", {"claim": claim}, {"counterexample": B})["counterexample"]
    assert (result.share, result.mistake) == (0, "example_for_counterexample")


def test_a_reversed_difference_is_charged_once():
    given = {"A": [[3, 1], [1, 3]], "B": [[1, 2], [2, 1]]}
    rest = {"holds": "False", "counterexample": "[1, 0]"}
    reversed_, made_up = (
        ("[[-2, 1], [1, -2]]", "[-2, 3]", 0.5),
        ("[[-1, 0], [0, 5]]", "[-1, -5]", 0),
    )
    for matrix, minors, share in (reversed_, made_up):
        marks = mark("pd_properties", given, {"matrix": matrix, "minors": minors, **rest})
        assert marks["holds"].share == marks["counterexample"].share == share


def test_a_matrix_that_would_only_be_copied_is_not_asked():
    (rubric,) = draw("pd_properties", 1, claims=["positive_entries"])
    assert "matrix" not in rubric.ask
