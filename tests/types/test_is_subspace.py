from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from grader.generators.is_subspace import LOOKS, described_set

from grader.marking.marks import mark_answers
from grader.support.errors import UserError
from grader.typeset import to_text
from grader.wording import word
from tests.types.helpers import draw, mark, spec_of

ZERO, ADDITION, SCALING = {"zero"}, {"addition"}, {"scaling"}
EVERY = ZERO | ADDITION | SCALING
AXES, QUADRANT, OFF_ORIGIN = "x1 x2 = 0", "x1 >= 0, x2 >= 0", "x1 + x2 = 1"


def in_plane(description, **answers):
    return mark("is_subspace", {"space": 2, "set": description}, answers)


@pytest.mark.parametrize(
    ("space", "description", "failing", "dimension"),
    [
        (3, "x1 = x2 = x3", set(), 1),
        (3, "x₁ = x₂", set(), 2),
        (3, "x_3 == 0", set(), 2),
        (3, "2(x1 − 1) + (x2 + 2) = 0", set(), 2),
        (2, "(x1 - x2)² ≤ 0", set(), 1),
        (2, "x1^2 + x2^2 = 0", set(), 0),
        (2, "x1^2 + 1 > 0", set(), 2),
        (2, "x1 >= 0 or x1 < 0", set(), 2),
        (3, "x3 = 0 or x2 = x3 = 0", set(), 2),
        (3, "x1 >= 0, x2 >= 0, and x1 + x2 <= 0", set(), 1),
        (2, "x1/3 = 0.1x2", set(), 1),
        (2, OFF_ORIGIN, EVERY, 2),
        (2, "x1 = 1000 and x2 = 1/7", EVERY, 1),
        (2, QUADRANT, SCALING, 2),
        (2, "x1 > 0", ZERO | SCALING, 2),
        (2, "x1 >= 1", ZERO | SCALING, 2),
        (2, "x1 >= -1000", SCALING | ADDITION, 2),
        (2, "x1 != 0", EVERY, 2),
        (2, "x1 != 1000", SCALING | ADDITION, 2),
        (2, "x1 > 0 or x1 = x2 = 0", SCALING, 2),
        (2, "x1 = 0 or x1 >= 100", SCALING, 2),
        (2, "x1 = 0 or 97x1 = 89x2", ADDITION, 2),
        (2, "(x1 >= 0, x2 >= 0) or (x1 <= 0, x2 <= 0)", ADDITION, 2),
        (2, AXES, ADDITION, 2),
        (2, "x1 x2 >= 0", ADDITION, 2),
        (2, "x1 x2 >= 0 and x1 >= 0", SCALING | ADDITION, 2),
        (2, "x2 = x1^2", SCALING | ADDITION, 2),
        (3, "x1^2 + x2^2 = x3^2", ADDITION, 3),
        (3, "x1^2 + x2^2 <= x3^2 and x3 >= 0", SCALING, 3),
        (2, "x1^2 + x2^2 < 1", SCALING | ADDITION, 2),
        (2, "x1^2 + x2^2 <= 100^2", SCALING | ADDITION, 2),
        (2, "x1^2 + x2^2 = 1", EVERY, 2),
        (3, "x1^2 + x2^2 <= 1 and x3 = 0", SCALING | ADDITION, 2),
        (2, "x1 = x2 = 1 and x1 x2 = 1", EVERY, 1),
    ],
)
def test_the_axioms_of_known_sets(space, description, failing, dimension):
    described = described_set(description, space)
    assert set(described.breaches) == failing
    assert len(described.spanning) == dimension


def test_linear_sets_agree_with_trying_every_small_point():
    rng = Random(0)
    points = list(product([Fraction(k, 2) for k in range(-4, 5)], repeat=2))

    def comparison():
        a, b, c = rng.randint(-2, 2), rng.randint(-2, 2), rng.choice((0, 0, 0, 1, -9))
        return f"{a}x1 + {b}x2 {rng.choice(('=', '<=', '>', '!='))} {c}"

    for _ in range(40):
        joints = rng.choices(("and", "or"), k=2)
        S = described_set(
            f"{comparison()} {joints[0]} {comparison()} {joints[1]} {comparison()}", 2
        )
        if not (members := [point for point in points if point in S]):
            continue
        for breach in S.breaches.values():
            assert all(list(member) in S for member in breach.members)
            assert list(breach.result) not in S
        if "scaling" not in S.breaches:
            assert all((c * x, c * y) in S for x, y in members for c in (-3, 0, Fraction(1, 9), 50))
        if "addition" not in S.breaches:
            assert all((x + s, y + t) in S for x, y in members for s, t in members[::7])


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ("x1 + x2", "needs a comparison"),
        ("x1 = ", "cannot be read"),
        ("x3 = 0", "`space` is 2"),
        ("sin(x1) = 0", "cannot hold `sin`"),
        ("x1^3 = 0", "only power"),
        ("x1 x1 x2 = 0", "at most two"),
        ("1/x1 = 1", "nonzero number"),
        ("x1/0 = 1", "nonzero number"),
        ("(x1 = 0) = 1", "no number"),
        ("x1 = ()", "no number"),
        ("x1 = ((9^2)^2)^2", "as a number"),
        ("x1 > 0 and x1 < 0", "no point"),
        ("x1 x2 >= 1 and x1 > 0", "too intricate"),
        ("x1 = " * 11 + "0", "10 comparisons"),
        ("(" * 301, "300 characters"),
    ],
)
def test_bad_descriptions_are_refused(description, message):
    with pytest.raises(UserError, match=message):
        spec_of("is_subspace", given={"space": 2, "set": description})


@pytest.mark.parametrize(
    ("description", "tex"),
    [
        ("-(x1 - 2x2)^2 >= 0", r"{-(x_{1} - 2x_{2})^2 \ge 0}"),
        ("x1 - (x2 - 1) = 2*3", r"x_{1} - (x_{2} - 1) = 2 \cdot 3"),
        ("(-x1)^2 < (x2/2)^2", r"(-x_{1})^2 < (\frac{x_{2}}{2})^2"),
        ("-2(x1 + 1) = x1*-x2 + x1*-x2*-1", r"-2(x_{1} + 1) = x_{1}(-x_{2}) + x_{1}(-x_{2})(-1)"),
    ],
)
def test_a_description_is_printed_as_it_is_meant(description, tex):
    (rubric,) = draw("is_subspace", 1, given={"space": 2, "set": description})
    assert rubric.lines[0].strip("{}") == tex.strip("{}")


@pytest.mark.parametrize(
    ("description", "answer"),
    [
        (AXES, "[[1, 0], [0, 1], [1, 1]]"),
        (AXES, "[[sqrt(2), 0], [0, 1e-6], [-1, 5]]"),
        (QUADRANT, "[[1, 1], [-1, -1]]"),
        (QUADRANT, "[[1, 0], [-0.0001, 0]]"),
        (OFF_ORIGIN, "[[1, 0], [0, 0]]"),
        (OFF_ORIGIN, "[[1/3, 2/3], [2/3, 4/3]]"),
        (OFF_ORIGIN, "[[0.333, 0.666], [0.667, 1.333]]"),
        (OFF_ORIGIN, "[[0.1, 0.9], [0.2, 0.8], [0.30000000000000004, 1.7]]"),
        ("x1^2 + x2^2 = 1", "[[0.707, 0.707], [1.414, 1.414]]"),
        ("x1^2 + x2^2 = 1", "[[sqrt(1/2), sqrt(1/2)], [0, 0]]"),
        ("x1^2 + x2^2 <= 1", "[[1, 0], [1.0001, 0]]"),
        ("x1 > 0", "[[0.333, 1], [0, 0]]"),
    ],
)
def test_valid_counterexamples(description, answer):
    assert in_plane(description, counterexample=answer)["counterexample"].status == "correct"


@pytest.mark.parametrize(
    ("description", "answer", "mistake"),
    [
        (AXES, "None", None),
        (OFF_ORIGIN, "[0, 0]", None),
        (AXES, "[[1, 0], [1, 1]]", "not_a_combination"),
        (AXES, "[[0, 0], [1, 1]]", "not_a_combination"),
        (AXES, "[[1, 0], [-2, 0]]", "still_a_member"),
        (AXES, "[[1, 0], [1, 0.0009]]", "still_a_member"),
        (AXES, "[[1, 1], [2, 2]]", "not_a_member"),
        (AXES, "[[1e-9, 1e-9], [1, 1]]", "not_a_member"),
        (QUADRANT, "[[-0.002, 1], [0.002, -1]]", "not_a_member"),
        ("x1 > 0", "[[0, 1], [0, 0]]", "not_a_member"),
        ("x1 - x2 = 1", "[[1e6, 1e6], [0, 0]]", "not_a_member"),
        ("2x1 = x2 or x1 = 0", "[[0.333, 0.667], [333, 667]]", "still_a_member"),
        ("2x1 = x2", "[[0.333, 0.667], [333, 667]]", "still_a_member"),
    ],
)
def test_look_alike_counterexamples(description, answer, mistake):
    result = in_plane(description, counterexample=answer)["counterexample"]
    assert (result.status, result.mistake) == ("wrong", mistake)


@pytest.mark.parametrize(
    ("description", "answer", "status"),
    [
        ("2x1 = x2", "[[0.333, 0.667], [-1, -2]]", "correct"),
        ("2x1 = x2", "[2, -1]", "wrong"),
        ("2x1 = x2", "[0, 0]", "wrong"),
        ("x1 = x2 = 0", "[]", "correct"),
        (OFF_ORIGIN, "[[1, 0], [2, -1]]", "correct"),
        (OFF_ORIGIN, "[[1/3, 2/3], [0.333, 0.667]]", "wrong"),
        (QUADRANT, "[[1, 0], [0, -1]]", "wrong"),
    ],
)
def test_spanning_vectors(description, answer, status):
    assert in_plane(description, spanning=answer)["spanning"].status == status


def test_any_failing_axiom_passes():
    answers = ("zero", "Addition", "closed under scalar multiplication", "None")
    assert [in_plane("x1 > 0", axiom=a)["axiom"].share for a in answers] == [1, 0, 1, 0]


def test_verdicts_that_go_by_the_look_are_named():
    assert in_plane(AXES, subspace="True")["subspace"].mistake == "zero_alone"
    assert in_plane("x1^2 <= 0", subspace="False")["subspace"].mistake == "judged_by_look"


def test_none_needs_evidence_only_where_evidence_is_asked_first():
    def shares(**answers):
        return [result.share for result in in_plane("x1 = x2", **answers).values()]

    nothing = {"axiom": "None", "counterexample": "None"}
    assert shares(**nothing) == [1, 1]
    assert shares(**nothing, spanning="[[1, 0]]") == [1, 1, 0]
    assert shares(spanning="[[1, 1], [1, 0]]", **nothing) == [0, 1, 1]
    assert shares(spanning="[[1, 0]]", **nothing) == [0, 0.5, 0.5]


def test_none_without_evidence_earns_half_at_most():
    guess = {"subspace": True, "axiom": None, "counterexample": None}
    for rubric in draw("is_subspace", 20):
        marks = mark_answers(rubric, guess)
        assert marks["axiom"].share == marks["counterexample"].share == marks["subspace"].share / 2


@pytest.mark.parametrize("look", LOOKS)
def test_each_look_is_drawn_with_both_verdicts(look):
    rubrics = draw("is_subspace", 40, looks=[look])
    verdicts = Counter(rubric.part("subspace").key for rubric in rubrics)
    assert 12 <= verdicts[True] <= 28
    assert len({tuple(part.kind.form for part in r.parts.values()) for r in rubrics}) == 1


@pytest.mark.parametrize(
    ("description", "step"),
    [
        ("2(x1 + 2) - x2 = 1", "At 0 the description reads 4 = 1"),
        ("x1^2 + x2^2 <= 1", "there it reads 4 ≤ 1"),
        ("(x1 - 2x2)(-3x1 + 6x2) >= 0", "less the right is −3(x₁ − 2x₂)²"),
        ("x1^2 + 2x2 = x1^2 + x1", "comes down to x₁ − 2x₂ = 0"),
    ],
)
def test_the_solution_works_with_the_set_at_hand(description, step):
    spec = spec_of("is_subspace", given={"space": 2, "set": description})
    solution = word(spec.entries[0].problem, spec.conventions, spec.catalog).solution
    assert step in to_text(solution, width=1000)
