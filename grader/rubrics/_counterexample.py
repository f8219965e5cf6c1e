"""Whether a typed matrix breaks a claim about every B."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from grader.generators import exact
from grader.generators import pd_properties as generator
from grader.marking.ranges import Ranges
from grader.marking.rubric import Flaw
from grader.marking.tolerance import Floats, allowance
from grader.model.problems import Tolerance
from grader.rubrics._rounding import as_meant
from grader.rubrics._witness import value_at

_ORDINARY_SIZE, _FLOAT_NOISE = 10.0, 1e-12


def flaw_of(given: generator.Given, typed: Floats, tolerance: Tolerance | None) -> Flaw | None:
    condition = given.rule.condition
    assert condition is not None
    B, slack = as_meant(typed), _rounding(typed, tolerance)
    # Some claims have no counterexample on the edge, of which this could be a rounding.
    if given.refutation is None or (
        condition is generator.POSITIVE_DETERMINANT and typed.trace() > 0
    ):
        slack = slack * 0
    if condition.symmetric:
        if not Ranges.of_direction(typed, tolerance).hold((typed / 2 + typed.T / 2).ravel()).all():
            return Flaw("The claim is about symmetric matrices; yours is not.", "not_symmetric")
        B = (B + B.T) / 2
    allowed = condition.test(given.A, B) or (
        condition is generator.SEMIDEFINITE and _on_the_edge(lambda B: B, B, slack, True)
    )
    if not allowed:
        feedback = f"The claim is only about a B that {condition.phrase}, and yours is not one."
        return Flaw(feedback, "hypothesis_not_met")
    if generator.is_positive_definite(given.matrix(B)) and not _on_the_edge(
        given.matrix, B, slack, condition.symmetric
    ):
        feedback = "With your B, M is positive definite, which agrees with the claim."
        return Flaw(feedback, "example_for_counterexample")
    return None


def _rounding(typed: Floats, tolerance: Tolerance | None) -> exact.Array:
    """How far each entry may have been rounded: a whole one not at all, a huge one no further."""
    if not typed.any():
        return exact.array(typed)
    relative = Ranges.of_direction(typed, tolerance).slack.reshape(typed.shape)
    # A tiny entry beside an ordinary one was chosen, and is no rounded zero.
    own = allowance(np.minimum(np.abs(typed), _ORDINARY_SIZE), tolerance)
    slack = np.minimum(relative, own + _FLOAT_NOISE * np.abs(typed).max().clip(max=_ORDINARY_SIZE))
    return exact.array(np.where(typed == np.round(typed), 0.0, slack))


def _on_the_edge(
    compute: Callable[[exact.Array], exact.Array], B: exact.Array, slack: exact.Array, mirror: bool
) -> bool:
    """Whether moving B within `slack` could bring the lowest eigenvalue of compute(B) to 0."""
    if not slack.any():
        return False
    M = compute(B)
    x = exact.array(np.linalg.eigh(exact.floats(M / abs(M).max()))[1][:, 0])
    value = value_at(M, x)
    reach = bend = Fraction(0)
    for i, j in np.argwhere(np.triu(slack) if mirror else slack):
        step = B * 0
        step[i, j] = slack[i, j]
        if mirror:
            step[j, i] = slack[i, j]
        try:
            above, below = (value_at(compute(B + sign * step), x) for sign in (1, -1))
        except ZeroDivisionError:
            return False
        reach += abs(above - below) / 2
        bend += above + below - 2 * value
    # A square such as ‖Bx‖² comes down to 0 at twice the distance that its slope suggests.
    return abs(value) * (2 if bend > 0 else 1) <= reach
