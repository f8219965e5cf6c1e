from collections import Counter

import numpy as np
import pytest

from grader.generators import draws, exact
from grader.marking.marks import mark_answers
from grader.support.errors import UserError
from grader.wording import word
from tests.types.helpers import draw, mark, spec_of

T = np.array([[1, 0], [0, 1], [1, 1], [2, 1]])
W = np.array([[1, 2, 0, 3], [2, 1, 4, 1]])
TABLE = {"X": [[1, 2, 0, 3], [2, 1, 4, 1], [3, 3, 4, None], [None, 5, 4, 7]]}


def factors(left, right, given=TABLE, **others):
    answers = {"T": np.asarray(left, float).tolist(), "W": np.asarray(right, float).tolist()}
    return mark("low_rank", given, answers | others)


def test_a_worked_table():
    marks = factors(T, W, rank="2", missing="[4, 4]")
    assert {m.status for m in marks.values()} == {"correct"}


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (T[:, ::-1], W[::-1]),
        (-T * 1e6, -W / 1e6),
        ((T / 7).round(3), W * 7),
        (T * 3, (W / 3).round(3)),
        (T @ [[1, 1], [1, -1]], [[1.5, 1.5, 2, 2], [-0.5, 0.5, -2, 1]]),
    ],
)
def test_any_factors_of_the_smallest_rank_pass(left, right):
    assert {m.status for m in factors(left, right).values()} == {"correct"}


@pytest.mark.parametrize("difficulty", ["easy", "normal", "hard", "computer"])
def test_singular_vectors_rounded_to_three_decimals_pass(difficulty):
    for rubric in draw("low_rank", 10, difficulty=difficulty):
        U, sizes, V = np.linalg.svd(exact.floats(rubric.completion.X))
        U, sizes, V = U[:, : rubric.profiles], sizes[: rubric.profiles], V[: rubric.profiles]
        for left, right in ((U * sizes, V), (U, sizes[:, None] * V)):
            marks = mark_answers(
                rubric, {"T": left.round(3).tolist(), "W": right.round(3).tolist()}
            )
            # The sheet asks for three significant digits of a number under 0.01.
            if min(abs(M[M.round(12) != 0]).min() for M in (left, right)) >= 0.01:
                assert marks["T"].status == marks["W"].status == "correct"
            assert marks["T"].share >= 0.5


def test_a_rounded_echelon_form_passes_though_its_terms_cancel():
    given = {"X": [[3, 3, 4, 1, 5], [0, 1, 2, 4, 1], [4, 2, 2, 2, 3], [8, 5, None, 8, 7]]}
    left = np.array([[3, 3, 4], [0, 1, 2], [4, 2, 2], [8, 5, 6]]) / 7
    right = np.array([[1, 0, 0, 5, -1], [0, 1, 0, -22, 6], [0, 0, 1, 13, -2.5]]) * 7
    assert factors(left.round(3), right, given)["T"].status == "correct"


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (T * 0, W * 0),
        (T * 1e-9, W * 1e-9),
        (T * 1e300, W * 1e300),
        (T * 1.01, W),
        (T * 100, W * 1.2 / 100),
        (T * 1e9, W * 1.02e-9),
        (np.ones((4, 2)) * 1e9, [[1e9] * 4, [-1e9] * 4]),
        (T @ [[1, 1], [1, 1.0001]], np.linalg.inv([[1, 1], [1, 1.0001]]) @ (W + 0.1)),
        (np.eye(4), T @ W),
        (np.column_stack([T, [0] * 4]), np.vstack([W, [1] * 4])),
        (T[:, :1], W[:1]),
        (T[:3], W),
        (T, W[:1]),
    ],
)
def test_look_alikes_earn_nothing(left, right):
    assert {m.share for m in factors(left, right).values()} == {0}


def test_singular_factors_do_not_pass_for_a_table_of_nearly_lower_rank():
    given = {"X": [[1, 2, 3], [2, 4, 6.0005], [3, 6, 9]]}
    assert factors([[1, 0], [2, 0], [3, 0]], [[1, 2, 3], [0, 0, 1]], given)["T"].share == 0


def test_one_factor_alone_earns_nothing():
    assert mark("low_rank", TABLE, {"T": T.tolist(), "W": "oops"})["T"].share == 0


@pytest.mark.parametrize(
    ("left", "right", "mistake"),
    [
        (W, T, "factors_swapped"),
        (W.T, T.T, "factors_swapped"),
        (T, W.T, "transposed"),
        (np.eye(4), T @ W, "rank_too_large"),
        (T[:, :1], W[:1], "too_few_vectors"),
        ([*T[:3], [2, 2]], W, "one_entry"),
    ],
)
def test_mistakes_in_the_factors(left, right, mistake):
    assert factors(left, right)["W"].mistake == mistake


def test_mistakes_in_the_rest():
    marks = mark("low_rank", TABLE, {"rank": "4", "missing": "[10/3, 16/3]"})
    assert (marks["rank"].mistake, marks["missing"].mistake) == (
        "hidden_as_zero",
        "mean_for_missing",
    )


def test_hidden_entries_follow_from_a_slip_but_not_from_a_guess():
    assert factors([*T[:3], [2, 2]], W, missing="[4, 6]")["missing"].mistake == "follow_through"
    assert factors(np.ones((4, 2)), np.ones((2, 4)), missing="[2, 2]")["missing"].share == 0
    guessed = [[9 if entry is None else entry for entry in row] for row in TABLE["X"]]
    assert factors(np.eye(4), guessed, missing="[9, 9]")["missing"].share == 0


def test_a_table_with_no_full_row_can_be_determined():
    given = {"X": [[1, 2, None], [None, 4, 6], [3, None, 9]]}
    marks = mark("low_rank", given, {"rank": "1", "missing": "[3, 2, 6]"})
    assert {m.status for m in marks.values()} == {"correct"}


@pytest.mark.parametrize(
    "table",
    [
        [[1, None], [None, 1]],
        [[1, 2], [None, None]],
        [[1, 2, 0], [2, 1, 4], [3, None, None]],
        [[1, 2, 0], [2, 4, 1], [3, 6, None]],  # the last row's shown entries repeat one equation
        [[0, 1], [1, None]],  # rank 2, whatever is hidden
        [[1, 2, None], [None, 4, 6], [3, None, 10]],  # every block has rank 1, but no table does
    ],
)
def test_an_undetermined_table_is_refused(table):
    with pytest.raises(UserError, match="do not provably determine"):
        spec_of("low_rank", given={"X": table})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"given": {"X": [[1, 2], [3]]}}, "row 2"),
        ({"given": {"X": [[0, None]]}}, "nonzero"),
        ({"given": {"X": [[1, 2], [2, 4]]}, "ask": ["missing"]}, "hides no entry"),
        ({"rank": 3, "cols": 3}, "below both"),
        ({"hidden": 9}, "at most 4"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(UserError, match=message):
        spec_of("low_rank", **keys)


def test_ranks_are_balanced_and_nothing_shown_gives_them_away():
    rubrics = draw("low_rank", 80)
    ranks = Counter(rubric.profiles for rubric in rubrics)
    assert set(ranks) == {2, 3}
    assert min(ranks.values()) >= 28
    assert len({tuple(part.kind.form for part in r.parts.values()) for r in rubrics}) == 1
    assert len({tuple(sorted(r.hidden.sum(axis=1))) for r in rubrics}) == 1
    assert all(draws.small(r.completion.X) and r.completion.X.min() >= 0 for r in rubrics)


def test_factors_are_held_to_the_tolerance_and_not_to_what_their_product_hides():
    # Each row of T is off by 0.004, though cancelling terms would let rounding explain the product.
    left = (T @ [[1, 1], [1, 1.1]]) + 0.004 * np.array([[1, -1], [1, -1], [-1, 1], [1, -1]])
    assert factors(left, np.linalg.solve([[1, 1], [1, 1.1]], W))["T"].status == "wrong"


@pytest.mark.parametrize("decimals", [3, 5, 7])
def test_a_factor_that_is_dependent_to_within_its_rounding_passes(decimals):
    mix = np.array([[1, 1], [1, 1.001]]) / 3
    marks = factors((T @ mix).round(decimals), np.linalg.solve(mix, W).round(decimals))
    assert marks["T"].status == "correct"


def test_profiles_that_differ_only_past_their_rounding_pass():
    given = {"X": [["1/3", "2/3", 1], ["1/3", "2/3", "1.0002"], ["2/3", "4/3", "2.0002"]]}
    marks = factors([[1, 0], [0, 1], [1, 1]], [[0.333, 0.667, 1], [0.333, 0.667, 1]], given)
    assert marks["T"].status == "correct"


def test_one_column_and_one_row_written_twice_are_no_factors():
    assert factors(T[:, [0, 0]], [W[1] * -1e5, W[1] * 1e5])["T"].share == 0


def test_factors_rounded_to_two_decimals_earn_half_and_are_followed_through():
    marks = factors((T / 7).round(2), W * 7, missing="[3.92, 3.99]")
    assert (marks["T"].mistake, marks["T"].share) == ("rounded_too_far", 0.5)
    assert marks["missing"].share == 0.5


def test_a_starter_gets_the_table_and_no_hidden_entry():
    spec = spec_of("low_rank", given={"X": [[1, 2], [3, None]]})
    arrays = word(spec.entries[0].problem, spec.conventions, spec.catalog).givens
    assert {name: array.tolist() for name, array in arrays.items()} == {
        "p_given_X_zero_filled": [[1, 2], [3, 0]],
        "p_given_X_is_shown": [[1, 1], [1, 0]],
    }
