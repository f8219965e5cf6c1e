"""Proves that a table's shown entries determine its smallest rank and its hidden entries.

A shown, invertible block of size r proves that no rank below r fits. In any completion of rank r,
the block's rows span all rows, so it is TW with those rows as W and the identity in those rows of
T. Known rows of T then fix columns of W, and known columns of W fix rows of T. If that reaches
every row and column and agrees with the table, there is exactly one completion of rank r.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from . import exact
from .exact import Array

Table = Sequence[Sequence[Fraction | None]]

_MOST_BLOCKS_TRIED = 20


@dataclass(frozen=True)
class Step:
    """A row of T or a column of W, as the solution of `matrix @ solution = target`."""

    is_row: bool
    index: int
    through: list[int]  # the columns, or rows, whose shown entries give the equations
    matrix: Array
    target: Array
    solution: Array


@dataclass(frozen=True)
class Completion:
    rows: list[int]  # of the block
    cols: list[int]
    steps: list[Step]
    T: Array
    W: Array
    X: Array


def complete(table: Table) -> Completion | None:
    """The only completion of the smallest rank, or None if no proof was found."""
    entries = np.array(table, dtype=object)
    shown = np.array([[entry is not None for entry in row] for row in table])
    values = exact.array(np.where(shown, entries, 0))
    for first in _pivots(values, shown)[:_MOST_BLOCKS_TRIED]:
        if completion := _grow(values, shown, *_block(values, shown, first)):
            return completion
    return None


def _pivots(values: Array, shown: Array) -> list[tuple[int, int]]:
    """The shown nonzero entries, those in the fullest rows and columns first."""
    in_row, in_column = shown.sum(axis=1).tolist(), shown.sum(axis=0).tolist()
    places = [(i, j) for i, j in np.argwhere(shown & values.astype(bool)).tolist()]
    return sorted(places, key=lambda place: (-in_row[place[0]], -in_column[place[1]]))


def _block(values: Array, shown: Array, first: tuple[int, int]) -> tuple[list[int], list[int]]:
    """The rows and columns of a shown invertible block, by elimination on the shown entries."""
    rows, cols, pivots = [], [], [first]
    while pivots:
        i, j = pivots[0]
        rows.append(i)
        cols.append(j)
        row = exact.scaled(values[[i]], 1 / values[i, j])
        values = exact.difference(values, exact.product(values[:, [j]], row))
        shown = shown & np.outer(shown[:, j], shown[i])
        pivots = _pivots(values, shown)
    return sorted(rows), sorted(cols)


def _grow(values: Array, shown: Array, rows: list[int], cols: list[int]) -> Completion | None:
    T = dict(zip(rows, exact.identity(len(rows)), strict=True))
    W = {j: values[rows, j] for j in range(values.shape[1]) if shown[rows, j].all()}
    steps: list[Step] = []
    while len(T) + len(W) < sum(values.shape):
        found = _extend(T, W, values, shown, True) + _extend(W, T, values.T, shown.T, False)
        if not found:
            return None
        steps += found
    left, right = (np.array([factor[i] for i in sorted(factor)]) for factor in (T, W))
    X = exact.product(left, right.T)
    return Completion(rows, cols, steps, left, right.T, X) if (values == X)[shown].all() else None


def _extend(
    factor: dict[int, Array], other: dict[int, Array], values: Array, shown: Array, is_row: bool
) -> list[Step]:
    """Add to one factor each line that the known lines of the other now fix."""
    steps = []
    for index in range(len(values)):
        if index in factor or not (usable := [k for k in sorted(other) if shown[index, k]]):
            continue
        lines = np.array([other[k] for k in usable])
        chosen = exact.pivot_columns(lines.T)
        if len(chosen) == lines.shape[1]:
            through = [usable[k] for k in chosen]
            matrix, target = lines[chosen], values[index, through]
            solution = exact.solve(matrix, target)
            assert solution is not None, "the matrix is invertible"
            factor[index] = solution
            steps.append(Step(is_row, index, through, matrix, target, solution))
    return steps
