"""Described sets. Each look is drawn as a subspace and as none, so that it tells nothing."""

import math
import re
from collections.abc import Sequence
from random import Random
from typing import Annotated, Literal

from msgspec import Meta

from . import draws, exact
from ._axioms import Breach, DescribedSet, described_set
from ._sets import Condition, value_at
from .base import BaseGiven, BaseOptions, Draw

__all__ = [
    "Breach",
    "Condition",
    "DescribedSet",
    "Given",
    "Options",
    "described_set",
    "draw",
    "value_at",
]

Look = Literal["plane", "line", "inequalities", "union", "cone", "ball"]
LOOKS: tuple[Look, ...] = ("plane", "line", "inequalities", "union", "cone", "ball")

Space = Annotated[int, Meta(ge=2, le=6, description="The n of Rⁿ.")]


class Options(BaseOptions, frozen=True, kw_only=True):
    space: Space | None = None
    looks: Annotated[
        tuple[Look, ...],
        Meta(description="What a description may look like. Each is a subspace half the time."),
    ] = ()


class Given(BaseGiven, frozen=True, kw_only=True):
    space: Space
    set: Annotated[
        str,
        Meta(description="Comparisons of x1, x2, … up to squares, joined by `and` and `or`."),
    ]

    def __post_init__(self) -> None:
        described_set(self.set, self.space)


def draw(options: Options, request: Draw) -> Given | None:
    subspace = request.steady.random() < 0.5
    look = request.steady.choice(options.looks or options.by_difficulty(LOOKS[:3], *[LOOKS] * 3))
    space = options.space or options.by_difficulty(3, 3, 4, 6)
    writer = _Writer(request.rng, space, options.by_difficulty(3, 3, 3, 9), subspace)
    if space > 2 and exact.rank(exact.array([writer.a, writer.b])) < 2:
        return None
    description = getattr(writer, look)()
    described = described_set(description, space)
    try:
        breaches = described.breaches.values()
    except ValueError:
        return None
    if bool(breaches) == subspace or not len(described.spanning):
        return None
    numbers = exact.array([int(digits) for digits in re.findall(r"\d+", description)])
    tidy = draws.small(numbers, described.spanning, *(breach.members for breach in breaches))
    return Given(space=space, set=description) if tidy or options.difficulty == "computer" else None


def _terms(factors: Sequence[int], symbols: Sequence[str]) -> str:
    text = ""
    for factor, symbol in zip(factors, symbols, strict=True):
        if factor:
            sign = (" - " if text else "-") if factor < 0 else (" + " if text else "")
            text += f"{sign}{'' if abs(factor) == 1 and symbol else abs(factor)}{symbol}"
    return text or "0"


class _Writer:
    """Writes one description of each look, around the linear forms a and b.

    It aims at the verdict. Whether it hit is decided afterwards, from the description alone.
    """

    def __init__(self, rng: Random, space: int, bound: int, subspace: bool) -> None:
        self.rng, self.bound, self.subspace = rng, bound, subspace
        self.x = [f"x{index + 1}" for index in range(space)]
        self.a, self.b = self._vector(), self._vector()
        self.a[0] = abs(self.a[0])
        self.b[rng.randrange(space)] *= space == 2
        # In the plane two independent equations leave only the origin.
        if space == 2 and subspace:
            self.b = self._times(rng.choice((-2, -1, 2)))

    def _number(self) -> int:
        return self.rng.choice((-1, 1)) * self.rng.randint(1, self.bound)

    def _vector(self) -> list[int]:
        return [self._number() for _ in self.x]

    def _times(self, factor: int) -> list[int]:
        return [factor * entry for entry in self.a]

    def _multiple(self, factor: int) -> list[int]:
        """A multiple of a for a subspace; otherwise one that is off in one entry."""
        multiple = self._times(factor)
        if not self.subspace:
            multiple[self.rng.randrange(len(multiple))] *= -1
        return multiple

    def _form(self, factors: Sequence[int], constant: int = 0) -> str:
        return _terms([*factors, constant], [*self.x, ""])

    def _brackets(self, point: Sequence[int]) -> list[str]:
        """Each xᵢ − pᵢ, as a factor."""
        pairs = zip(self.x, point, strict=False)
        return [f"({_terms([1, -p], [x, ''])})" if p else x for x, p in pairs]

    def plane(self) -> str:
        if self.rng.random() < 0.3:
            return f"{self._form(self.a)} = {0 if self.subspace else self._number()}"
        point = self._vector()
        if self.subspace and self.rng.random() < 0.5:
            point = [int(p) for p in draws.orthogonal_to(self.rng, self.bound, exact.array(self.a))]
        through_origin = -sum(map(int.__mul__, self.a, point))
        constant = through_origin if self.subspace else self.rng.choice((0, -through_origin))
        return f"{_terms(self.a, self._brackets(point))} = {constant}"

    def line(self) -> str:
        if self.rng.random() < 0.4:
            first, second = (0, 0) if self.subspace else self.rng.sample(range(3), 2)
            return f"{self._form(self.a)} = {first} and {self._form(self.b)} = {second}"
        # The sides are aᵢ(xᵢ + pᵢ), which agree at the origin when every aᵢpᵢ is the same.
        common = math.lcm(*self.a[:3]) * self.rng.choice((-1, 0, 1))
        shifts = [-common // factor for factor in self.a[:3]]
        if not self.subspace:
            shifts[self.rng.randrange(len(shifts))] += self.rng.choice((-1, 1))
        sides = zip(self.a, self._brackets(shifts), strict=False)
        return " = ".join(_terms([factor], [side]) for factor, side in sides)

    def inequalities(self) -> str:
        a, b, style = self._form(self.a), self._form(self.b), self.rng.randrange(4)
        if style == 0 and not self.subspace:
            return f"{a} {self.rng.choice(('>=', '<=', '>'))} {self.rng.choice((0, 0, 1, -2))}"
        if style == 1:
            signs = [self.rng.choice((1, -1)) for _ in self.x]
            chosen = sorted(self.rng.sample(range(len(signs)), max(len(signs) - 1, 2)))
            orthant = [f"{self.x[i]} {'>=' if signs[i] > 0 else '<='} 0" for i in chosen]
            cut = [abs(self.a[i]) * signs[i] * (i in chosen) for i in range(len(signs))]
            if not self.subspace and self.rng.random() < 0.3:
                return ", ".join(orthant)
            if len(signs) > 2 or not self.subspace:
                return ", ".join(
                    [*orthant, f"{self._form(cut)} {'<=' if self.subspace else '>='} 0"]
                )
        if style == 2:
            sign, relation = (
                (1, "<=") if self.subspace else self.rng.choice(((1, ">="), (-1, "<=")))
            )
            third = [p + sign * q for p, q in zip(self.a, self.b, strict=True)]
            return f"{a} >= 0, {b} >= 0, {self._form(third)} {relation} 0"
        factor = self.rng.choice((-2, -1, 2, 3))
        return f"{a} >= 0 and {self._form(self._multiple(factor))} {'<=' if factor > 0 else '>='} 0"

    def union(self) -> str:
        plane = f"{self._form(self.a)} = 0"
        other = self._form(self._multiple(self.rng.choice((-2, -1, 2, 3))))
        if len(self.x) == 2 or self.rng.random() < 0.4:
            return f"{plane} or {other} = 0"
        normal = self._multiple(1)
        rest = [p - q for p, q in zip(normal, self.b, strict=True)]
        return f"{plane} or {self._form(self.b)} = {self._form(rest)} = 0"

    def cone(self) -> str:
        a, b, style = self._form(self.a), self._form(self.b), self.rng.randrange(4)
        if style == 0 and not self.subspace and len(self.x) > 2:
            *others, axis = self.rng.sample(self.x, len(self.x))
            squares = _terms([abs(f) for f in self.a[1:]], [f"{x}^2" for x in sorted(others)])
            half = self.rng.choice(("", f" and {axis} >= 0"))
            return f"{squares} <= {_terms([self.a[0] + self.bound], [f'{axis}^2'])}{half}"
        if style <= 1:
            return f"({a})^2 {'+' if self.subspace else '-'} ({b})^2 = 0"
        factor = self.rng.choice((-2, -1, 2))
        relation = self.rng.choice(("=", "<=" if factor > 0 else ">="))
        return f"({a})({self._form(self._multiple(factor))}) {relation} 0"

    def ball(self) -> str:
        style = self.rng.randrange(3)
        excess = 0 if self.subspace else self.rng.randint(1, 9)
        if style == 0 and not self.subspace:
            centre = [self.rng.randint(-2, 2) for _ in self.x]
            return " + ".join(f"{side}^2" for side in self._brackets(centre)) + f" <= {excess}"
        if style <= 1:
            return f"({self._form(self.a)})^2 + ({self._form(self.b)})^2 <= {excess}"
        # Multiplied out, this says that (a·x)² ≤ excess.
        shift = self.rng.choice((1, -1))
        return (
            f"({self._form(self.a, shift)})^2 <= {self._form(self._times(2 * shift), 1 + excess)}"
        )
