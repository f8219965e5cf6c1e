"""The values of a parameter for which a matrix is positive definite."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any

from grader.answers import Number
from grader.generators import exact
from grader.generators import pd_parameter as generator
from grader.marking.rubric import Mistake, Part, Rubric, part

_CREDIT = {"bounds_swapped": 0.5, "root_not_taken": 0.5}


@dataclass(frozen=True)
class PositiveMinor:
    """That one leading minor is positive. `roots` is None where they have no exact form."""

    polynomial: generator.Polynomial
    roots: list[generator.Root] | None

    @property
    def intervals(self) -> Iterator[tuple[generator.Root, generator.Root]]:
        """The stretches between the roots, of which there must be one, where it is positive."""
        assert self.roots
        beyond = 2 * max(abs(float(root)) for root in self.roots) + 1
        ends: list[generator.Root] = [-math.inf, *self.roots, math.inf]
        for low, high in pairwise(ends):
            middle = (max(float(low), -beyond) + min(float(high), beyond)) / 2
            if generator.evaluate(self.polynomial, Fraction(middle)) > 0:
                yield low, high


class PdParameter(Rubric[generator.Given]):
    name = "pd_parameter"
    summary = "Find the interval of t for which Q(t) is positive definite."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("lower", "upper")

    @cached_property
    def conditions(self) -> list[PositiveMinor]:
        minors = self.given.pencil.minors
        return [PositiveMinor(minor, generator.exact_roots(minor)) for minor in minors]

    @part("lower", "the lower end of the interval, or -inf")
    def lower(self) -> Part:
        return self._bound(-1)

    @part("upper", "the upper end of the interval, or inf")
    def upper(self) -> Part:
        return self._bound(1)

    def _bound(self, direction: int) -> Part:
        key = _end(self.given.pencil, direction)

        def mistakes() -> Iterator[Mistake]:
            seen = [float(key)]
            for name, value, feedback in self._slips(direction):
                if not any(math.isclose(float(value), earlier) for earlier in seen):
                    seen.append(float(value))
                    yield Mistake(name, value, feedback, _CREDIT.get(name, 0.0))

        def explain(t: float) -> str:
            if t == -direction * math.inf:
                return "An interval can run from -inf or up to inf, but not the other way round."
            if math.isinf(t):
                return f"Q(t) is not positive definite for very {'large' if t > 0 else 'low'} t."
            if self.given.pencil.is_definite(exact.number(t)):
                return "Q(t) is positive definite at your t and on both sides of it: it is no end."
            return "Q(t) is not positive definite at your t, nor just beside it."

        return Part(Number(infinite=True), key, mistakes, explain=explain)

    def _slips(self, direction: int) -> Iterator[tuple[str, Any, str]]:
        pencil = self.given.pencil
        constant, slope = pencil.constant, pencil.slope
        if (other := pencil.bounds[direction < 0]) is not None:
            yield (
                "bounds_swapped",
                other,
                "Q(t) is singular at this t, but it is positive definite on the other side of it. "
                "Check which way your inequality points.",
            )
        limits = zip(constant.diagonal(), slope.diagonal(), strict=True)
        crossings = [-a / b for a, b in limits if b * direction < 0]
        yield (
            "judged_by_diagonal",
            min(crossings, key=lambda t: t * direction, default=direction * math.inf),
            "The diagonal alone gives this. Positive diagonal entries are needed, but they are "
            "not enough: every leading minor must be positive.",
        )
        for root in self.conditions[-1].roots or ():
            yield (
                "judged_by_determinant",
                root,
                "The determinant is 0 at this t, but a positive determinant is not enough: at "
                "this t, a smaller leading minor is not positive.",
            )
        for size in range(2, len(constant)):
            if self.conditions[size - 1].roots:
                block = generator.Pencil(constant[:size, :size], slope[:size, :size])
                yield (
                    "minor_left_out",
                    _end(block, direction),
                    f"Up to the {size}×{size} minor this is the bound, but the larger ones must "
                    "be positive too.",
                )
        if isinstance(key := _end(pencil, direction), exact.Surd) and not key.rational:
            yield (
                "root_not_taken",
                key.coefficient * abs(key.coefficient) * Fraction(key.radicand),
                "This number bounds t², not t. Take its square root.",
            )


def _end(pencil: generator.Pencil, direction: int) -> generator.Root:
    root = pencil.bounds[direction > 0]
    return direction * math.inf if root is None else root
