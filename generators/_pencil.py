"""Where Q₀ + tQ₁ is positive definite: an open interval between roots of its determinant."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from . import exact
from ._symmetric import leading_minors
from .exact import Array, Surd

Polynomial = list[Fraction]  # the coefficients, the highest power first
Root = Fraction | Surd | float  # a float only approximates the root

_BITS_OF_A_BOUND = 70
_LARGEST_DENOMINATOR_RECOGNISED = 10**6


def evaluate(polynomial: Polynomial, t: Fraction) -> Fraction:
    top, bottom = 0, 1
    for term in polynomial:
        bottom *= t.denominator
        top = top * t.numerator * term.denominator + term.numerator * bottom
        bottom *= term.denominator
    return Fraction(top, bottom)


def _rough_roots(polynomial: Polynomial) -> list[Fraction]:
    """The real parts of the roots, found in floats."""
    scale = max(map(abs, polynomial))
    return list(map(Fraction, np.roots([float(term / scale) for term in polynomial]).real))


def exact_roots(polynomial: Polynomial) -> list[Root] | None:
    """The distinct real roots in increasing order, or None if fractions leave over a quadratic."""
    if len(polynomial) > 3:
        # The leading coefficient, made whole, is a multiple of each root's denominator.
        lead = polynomial[0] * exact.denominator(polynomial)
        for root in (round(place * lead) / lead for place in _rough_roots(polynomial)):
            if not evaluate(polynomial, root):
                quotient = [evaluate(polynomial[:k], root) for k in range(1, len(polynomial))]
                others = exact_roots(quotient)
                return None if others is None else sorted({root, *others}, key=float)
        return None
    if len(polynomial) < 3:
        return [-polynomial[1] / polynomial[0]] if len(polynomial) == 2 else []
    a, b, c = polynomial
    centre, square = -b / (2 * a), (b * b - 4 * a * c) / (4 * a * a)
    if square <= 0:
        return [] if square else [centre]
    offsets = [exact.sqrt(square, Fraction(sign)) for sign in (-1, 1)]
    return [replace(o, rational=centre) if isinstance(o, Surd) else centre + o for o in offsets]


@cache
def _interpolation(degree: int) -> Array:
    """The matrix that turns a polynomial's values at 0, 1, 2, … into its coefficients."""
    return exact.inverse(exact.array(np.vander(range(degree + 1))))


class Pencil:
    def __init__(self, constant: Array, slope: Array) -> None:
        self.constant, self.slope = constant, slope

    def at(self, t: Fraction | int) -> Array:
        return exact.difference(self.constant, exact.scaled(self.slope, -t))

    @cached_property
    def minors(self) -> list[Polynomial]:
        degree = exact.rank(self.slope)
        values = np.array([leading_minors(self.at(t)) for t in range(degree + 1)])
        columns = exact.product(_interpolation(degree), values).T
        return [np.trim_zeros(list(column), "f") for column in columns]

    def is_definite(self, t: Fraction) -> bool:
        return all(evaluate(minor, t) > 0 for minor in self.minors)

    @cached_property
    def inside(self) -> Fraction | None:
        """A t that works, if any does. The class can change only at a root of the determinant."""
        determinant = self.minors[-1]
        roots = exact_roots(determinant)
        marks = sorted(
            _rough_roots(determinant) if roots is None else (Fraction(float(t)) for t in roots)
        )
        far = 2 * max(map(abs, marks), default=Fraction(0)) + 1
        beside = {
            Fraction(math.floor(mark) + step)
            for mark in [Fraction(0), *marks]
            for step in (-1, 0, 1)
        }
        between = [(low + high) / 2 for low, high in pairwise([-far, *marks, far])]
        return next(filter(self.is_definite, [*sorted(beside, key=abs), *between]), None)

    @cached_property
    def bounds(self) -> tuple[Root | None, Root | None]:
        """The ends of the interval, which must not be empty. None is an infinite one."""
        return self._end(-1), self._end(1)

    def _end(self, direction: int) -> Root | None:
        inside, determinant = self.inside, self.minors[-1]
        assert inside is not None, "no t works"
        if (roots := exact_roots(determinant)) is not None:
            ahead = (root for root in roots[::direction] if (float(root) - inside) * direction > 0)
            return next(ahead, None)
        if min(exact.diagonalise(direction * self.slope)[0]) >= 0:
            return None
        return self._recognised(self._bisect(inside, direction))

    def _bisect(self, inside: Fraction, direction: int) -> Fraction:
        if inside * direction < 0 and exact.definiteness(self.constant) == "positive_semidefinite":
            return Fraction(0)  # which no relative precision would reach
        outside = inside + direction
        while self.is_definite(outside):
            outside += outside - inside
        while abs(outside - inside) * 2**_BITS_OF_A_BOUND > abs(outside):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if self.is_definite(middle) else (inside, middle)
        return outside

    def _recognised(self, near: Fraction) -> Root:
        """The root of the determinant that lies at `near`, exactly if it is a plain fraction."""
        simple = near.limit_denominator(_LARGEST_DENOMINATOR_RECOGNISED)
        is_root = math.isclose(simple, near, rel_tol=1e-15) and not evaluate(
            self.minors[-1], simple
        )
        return simple if is_root else float(near)
