"""Which axioms of a subspace a described set meets, decided exactly.

An axiom fails only by a counterexample that was checked, and holds only by a proof. For linear
conditions one of the two is always found. With products of coordinates neither may be, and the
set is then refused.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, lru_cache, reduce
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np

from . import _sets, exact
from ._inequalities import Row, Search, Undecided
from ._sets import Condition, Piece, Point

# A set of this kind meets a ray in finitely many intervals. If it is closed under doubling and
# halving, it therefore holds each ray wholly or not at all: these factors stand for every number.
_FACTORS: tuple[Fraction | int, ...] = (-1, 2, 0, Fraction(1, 2))
_STEPS = (1, Fraction(1, 2), 3, Fraction(1, 5), 10, Fraction(1, 10), 100, Fraction(1, 100))
_POINTS_IN_A_GRID, _SMALL_MEMBERS, _WORK_OF_A_POINT = 750, 12, 10


@dataclass(frozen=True)
class Breach:
    """Members of the set, and weights that combine them to a point outside it."""

    members: exact.Array
    weights: exact.Array

    @property
    def result(self) -> exact.Array:
        return np.asarray(self.weights @ self.members)


@cache
def _grid(size: int) -> list[tuple[int, ...]]:
    """Whole points around the origin, the simplest first."""
    reach = min(max(int((_POINTS_IN_A_GRID ** (1 / max(size, 1)) - 1) / 2), 1), 13)
    points = product(range(reach, -reach - 1, -1), repeat=size)
    return sorted(points, key=lambda point: (sum(map(abs, point)), sum(x < 0 for x in point)))


@cache
def _coordinates(size: int) -> exact.Array:
    return np.transpose(_grid(size))


class DescribedSet:
    def __init__(self, description: str, space: int) -> None:
        self.space = space
        self.tree = _sets.parse(description)
        self.pieces = _sets.pieces(self.tree, space)
        self.conditions = [condition for piece in self.pieces for condition in piece]
        self.is_linear = all(condition.is_linear for condition in self.conditions)
        self._search = Search()

    def __contains__(self, point: Point) -> bool:
        return any(all(condition.holds(point) for condition in piece) for piece in self.pieces)

    @cached_property
    def breaches(self) -> dict[str, Breach]:
        """A counterexample to each axiom that fails. Raises ValueError if one cannot be settled."""
        if not len(self.spanning) and (0,) * self.space not in self:
            raise ValueError("`set` describes no point at all")
        zero = None if (0,) * self.space in self else _breach(self.spanning[:1], 0)
        found = {"zero": zero, "scaling": self._scaling(), "addition": self._addition()}
        return {axiom: breach for axiom, breach in found.items() if breach}

    @cached_property
    def spanning(self) -> exact.Array:
        """Independent members, one a row, whose span holds the whole set."""
        found: list[Point] = []
        while len(found) < self.space:
            rows = exact.array([*found, (0,) * self.space])
            normals = [Condition.linear([*normal, 0], "=") for normal in exact.null_space(rows)]
            if (point := self._member_off(normals)) is None:
                break
            found.append(point)
        return exact.array(found).reshape(-1, self.space)

    def _member_off(self, equations: list[Condition]) -> Point | None:
        def first_off(points: Iterable[Point]) -> Point | None:
            return next((p for p in points if not all(e.holds(p) for e in equations)), None)

        if point := first_off(self._small_members):
            return point
        off = self._rows(case for equation in equations for case in equation.opposites())
        points = (self._search.point(self._rows(p), self.space, [off]) for p in self.pieces)
        # Without its products a piece can only grow, so no point there means none at all.
        candidate = next(filter(None, points), None)
        if candidate is None or self.is_linear:
            return candidate
        return first_off(self._members()) or self._refuse("how many dimensions it spans")

    def _scaling(self) -> Breach | None:
        if all(map(_ignores_scale, self.conditions)):
            return None

        def among(members: Iterable[Point]) -> Breach | None:
            tries = ((u, c) for u in members for c in _FACTORS if any(u))
            return next((_breach([u], c) for u, c in tries if [c * x for x in u] not in self), None)

        if breach := among(self._small_members):
            return breach
        if not self.is_linear:
            return among(self._members()) or self._refuse("whether it is closed under scaling")
        for piece, factor in product(self.pieces, _FACTORS):
            top, bottom = factor.as_integer_ratio()
            outside = [
                [((*(top * a for a in row[:-1]), bottom * row[-1]), sign) for row, sign in cases]
                for cases in self._ways_out
            ]
            if point := self._search.point(self._rows(piece), self.space, outside):
                return _breach([point], factor)
        return None

    def _addition(self) -> Breach | None:
        if len(self.pieces) == 1 and self._is_convex_cone(self.pieces[0]):
            return None

        def among(members: Iterable[Point]) -> Breach | None:
            for u in members:
                for v in (*self._small_members, u):
                    if [a + b for a, b in zip(u, v, strict=True)] not in self:
                        return _breach([u, v], 1, 1)
            return None

        if breach := among(self._small_members):
            return breach
        if not self.is_linear:
            return among(self._members()) or self._refuse("whether it is closed under addition")
        n, blank = self.space, (0,) * self.space
        outside = [[((*row[:-1], *row), sign) for row, sign in cases] for cases in self._ways_out]
        for first, second in combinations_with_replacement(self.pieces, 2):
            rows = [((*row[:-1], *blank, row[-1]), sign) for row, sign in self._rows(first)]
            rows += [((*blank, *row), sign) for row, sign in self._rows(second)]
            if point := self._search.point(rows, 2 * n, outside):
                return _breach([point[:n], point[n:]], 1, 1)
        return None

    def _is_convex_cone(self, piece: Piece) -> bool:
        """Whether each condition is linear without a constant, or half of a round cone."""
        for condition in piece:
            if len(condition.degrees) > 1 or 0 in condition.degrees:
                return False
            if condition.is_linear:
                continue
            values, _ = exact.diagonalise(condition.form(self.space))
            if condition.relation == "=" or sum(value > 0 for value in values) != 1:
                return False
            halves = (self._keeps_one_half(condition, other) for other in piece if other.is_linear)
            if not any(halves):
                return False
        return True

    def _keeps_one_half(self, cone: Condition, cut: Condition) -> bool:
        """A plane parts the two halves when the cone's form is nowhere positive on it."""
        if cut.relation == "=" or cut.degrees != {1}:
            return False
        plane = exact.null_space(exact.array([cut.row(self.space)[:-1]]))
        form = cone.form(self.space)[:-1, :-1]
        values, _ = exact.diagonalise(plane @ form @ plane.T)
        # If the plane touches the cone along a line of its surface, the cut keeps part of both.
        return max(values) <= 0 and sum(map(bool, values)) == exact.rank(form) - 1

    def _rows(self, conditions: Iterable[Condition]) -> list[Row]:
        return [(tuple(c.row(self.space)), c.relation) for c in conditions if c.is_linear]

    @cached_property
    def _ways_out(self) -> list[list[Row]]:
        """A point is outside the set when it meets one row of each of these lists."""
        return [self._rows(o for c in piece for o in c.opposites()) for piece in self.pieces]

    @cached_property
    def _small_members(self) -> list[Point]:
        """The conditions are tried on the whole grid at once, a coordinate being an array."""
        is_small = all(abs(factor) < 2**40 for c in self.conditions for _, factor in c.terms)
        grid: Any = _coordinates(self.space).astype(np.int64 if is_small else object)
        inside = np.zeros(grid.shape[1], dtype=bool)
        for piece in self.pieces:
            inside |= reduce(np.logical_and, (c.holds(grid) for c in piece), np.True_)
        return [_grid(self.space)[index] for index in np.flatnonzero(inside)[:_SMALL_MEMBERS]]

    def _members(self) -> Iterator[Point]:
        """Members on coarse and fine grids, laid along each piece's linear equations."""
        for step, piece in product(_STEPS, self.pieces):
            if (start := self._search.point(self._rows(piece), self.space)) is None:
                continue
            equations = [row[:-1] for row, sign in self._rows(piece) if sign == "="]
            along = exact.null_space(exact.array([*equations, (0,) * self.space])) * step
            for place in _grid(len(along)):
                self._search.spend(_WORK_OF_A_POINT * len(self.pieces))
                point = list(sum(map(np.multiply, place, along), exact.array(start)))
                if point in self:
                    yield point

    @staticmethod
    def _refuse(question: str) -> None:
        raise Undecided(
            f"`set` is too intricate to settle exactly {question}; describe it more simply"
        )


def _ignores_scale(condition: Condition) -> bool:
    """Whether every multiple of a point meets the condition if the point does."""
    if condition.degrees == {2}:
        return condition.relation != ">"
    return condition.degrees <= {1} and condition.relation == "="


def _breach(members: Iterable[Point] | exact.Array, *weights: Fraction | int) -> Breach:
    return Breach(exact.array(list(members)), exact.array(weights))


@lru_cache(maxsize=256)
def described_set(description: str, space: int) -> DescribedSet:
    return DescribedSet(description, space)
