import pytest

from grader.answers import Typed
from grader.generators import draws
from grader.marking.marks import mark_answers
from grader.support.errors import UserError
from tests.types.helpers import draw, mark, spec_of

# The lecture's system, whose minimiser (−3, 5) has the objective 6.
SYSTEM = {"A": [[0, 1], [1, 1], [2, 1]], "b": [6, 0, 0]}
BEST, NEAR = SYSTEM | {"x": [-3, 5]}, SYSTEM | {"x": [-2, 5]}
THIRDS = {"A": [[2, 0], [-1, 1], [0, 2]], "b": [1, 0, -1]}
PARTS = ["residual", "objective", "normal_residual", "optimal", "excess", "better"]


def one(given, part, answer, **conventions):
    return mark("optimality", given, {part: answer}, **conventions)[part]


@pytest.mark.parametrize(
    ("given", "answers"),
    [
        (BEST, ["[-1, 2, -1]", "6", "[0, 0]", "True", "0", "None"]),
        (NEAR, ["[-1, 3, 1]", "11", "[5, 3]", "False", "5", "[-3, 5]"]),
        ({"A": [[0], [0]], "b": [1, 2], "x": [7]}, ["[-1, -2]", "5", "0", "yes", "0", "None"]),
    ],
)
def test_worked_examples(given, answers):
    marks = mark("optimality", given, dict(zip(PARTS, answers, strict=True)))
    assert {m.status for m in marks.values()} == {"correct"}


def test_only_the_residual_follows_the_sets_sign():
    assert one(NEAR, "residual", "[1, -3, -1]", residual="b-Ax").status == "correct"
    assert one(NEAR, "normal_residual", "[5, 3]", residual="b-Ax").status == "correct"


@pytest.mark.parametrize("answer", ["[-2.5, 4.7]", "[-2.000000001, 5]", "[-3.999, 5]"])
def test_any_lower_point_passes(answer):
    assert one(NEAR, "better", answer).status == "correct"


@pytest.mark.parametrize(
    ("given", "answer"),
    [
        *((NEAR, answer) for answer in ("None", "[-2, 5]", "[-4, 5]", "[-1.999999, 5]")),
        (NEAR, "[1e300, -1e300]"),
        (BEST, "[-3, 5]"),
        (BEST, "[-3.0001, 5]"),
        # In floats, each of these would fall a hair below the candidate.
        (THIRDS | {"x": ["2/3", "-1/3"]}, "[2/3, -1/3]"),
        (THIRDS | {"x": ["-1/3", "-1/3"]}, "[-1/3, -1/3]"),
        (THIRDS | {"x": [1, "-1/3"]}, "[-1/3, -1/3]"),
        ({"A": [[1, 1], [1, 1]], "b": [1, 3], "x": [1, 0]}, "[1e17, -1e17]"),
    ],
)
def test_a_point_that_is_not_strictly_lower_fails(given, answer):
    assert one(given, "better", answer).share == 0


def test_a_rounded_minimiser_is_not_optimal():
    assert one(THIRDS | {"x": [0.3333, -0.3333]}, "optimal", "False").status == "correct"


@pytest.mark.parametrize(
    ("part", "answer", "mistake"),
    [
        ("residual", "[1, -3, -1]", "residual_sign"),
        ("residual", "[5, 3, 1]", "fit_for_residual"),
        ("objective", "sqrt(11)", "norm_for_square"),
        ("normal_residual", "[-5, -3]", "residual_sign"),
        ("normal_residual", "[10, 6]", "factor_two_kept"),
        ("normal_residual", "[-1, 3, 1]", "transpose_left_out"),
        ("excess", "11", "objective_for_excess"),
        ("excess", "1", "matrix_left_out"),
        ("excess", "sqrt(5)", "norm_for_square"),
        ("better", "[-2, 5]", "candidate_repeated"),
        ("better", "[3, 8]", "uphill_step"),
        ("better", "[-7, 2]", "step_too_long"),
    ],
)
def test_mistakes(part, answer, mistake):
    assert one(NEAR, part, answer).mistake == mistake


def test_a_wrong_residual_is_charged_once():
    answers = {"residual": "[-1, 3, 2]", "objective": "14", "normal_residual": "[7, 4]"}
    marks = mark("optimality", NEAR, answers)
    assert marks["objective"].mistake == marks["normal_residual"].mistake == "follow_through"


def test_a_candidate_of_the_wrong_length_is_refused():
    with pytest.raises(UserError, match="`x` has 1"):
        spec_of("optimality", given=SYSTEM | {"x": [1]})


def test_verdicts_are_balanced_and_saying_yes_earns_little():
    rubrics = draw("optimality", 120)
    assert 45 <= sum(rubric.is_optimal for rubric in rubrics) <= 75
    yes = dict(zip(PARTS, map(Typed, ["0 0 0 0", "0", "0 0", "True", "0", "None"]), strict=True))
    for rubric in rubrics:
        marks = mark_answers(rubric, yes)
        weights = {name: rubric.declared[name].weight for name in marks}
        earned = sum(marks[name].share * weights[name] for name in marks)
        assert earned <= sum(weights.values()) / 3 * rubric.is_optimal
        assert draws.small(rubric.given.A, rubric.given.b, rubric.given.x)
        for guess in ("[0, 0]", "[1, 1]"):
            assert mark_answers(rubric, {"better": Typed(guess)})["better"].share == 0


def test_measured_data_can_have_an_exact_minimiser():
    rubrics = draw("optimality", 8, difficulty="computer", rows=40)
    assert {rubric.is_optimal for rubric in rubrics} == {True, False}
    assert rubrics[0].ask[0] == "objective"


def test_the_verdict_and_the_excess_follow_from_a_slip():
    answers = {"residual": "[-1, 2, 1]", "normal_residual": "[4, 2]", "optimal": "False"}
    assert mark("optimality", BEST, answers)["optimal"].mistake == "follow_through"
    marks = mark("optimality", NEAR, {"objective": "14", "excess": "8"})
    assert marks["excess"].mistake == "follow_through"


def test_zeros_earn_nothing_though_a_named_mistake_gives_them():
    assert one(SYSTEM | {"x": [0, 0]}, "residual", "[0, 0, 0]").share == 0
