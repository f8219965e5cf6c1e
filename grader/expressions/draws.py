"""The functions that draw at random, and the measure of what suits hand work."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from random import Random
from typing import Any, TypeVar

import numpy as np

from grader.expressions import matrices, values
from grader.expressions.errors import ExpressionError, Undefined
from grader.expressions.operators import matmul, multiply
from grader.expressions.values import whole
from grader.generators import base, draws, exact

MOST_DRAWN_ENTRIES, LARGEST_DRAWN_SQUARE = 30_000, 12
_TRIES = 200
_ENTRIES_TRIED = 60_000
_LARGEST_DENOMINATOR = {"easy": 6, "normal": draws.LARGEST_SOLUTION_DENOMINATOR, "hard": 30}
_LARGEST_NUMERATOR = {"easy": 60, "normal": 150, "hard": 400}
_LARGEST_RADICAND = 150

T = TypeVar("T")


@dataclass(frozen=True)
class Draws:
    request: base.Draw
    difficulty: base.Difficulty = "normal"

    @property
    def rng(self) -> Random:
        return self.request.rng

    @property
    def by_hand(self) -> bool:
        return self.difficulty != "computer"

    def by_difficulty(self, easy: T, normal: T, hard: T) -> T:
        return {"easy": easy, "normal": normal}.get(self.difficulty, hard)


def awkwardness(value: Any, difficulty: base.Difficulty = "normal") -> float:
    """0 for a value that suits hand work, and more the further it is from that."""
    if not values.is_numeric(value) or not np.size(value):
        return 0.0
    value = values.numeric(values.settled(value))
    blank = 0.0 if any(values.entries(value)) else 0.5
    if difficulty == "computer" or values.is_float(value):
        return blank
    rationals, radicand = [], 1
    for entry in values.entries(value):
        if isinstance(entry, exact.Surd):
            # 1/√14 is written with the denominator 14, but is no harder than √14.
            spare = math.gcd(entry.coefficient.denominator, entry.radicand)
            rationals += [entry.coefficient * spare, entry.rational]
            radicand = max(radicand, entry.radicand)
        else:
            rationals.append(entry)
    largest_denominator = _LARGEST_DENOMINATOR[difficulty]
    if np.ndim(value) != 1:  # an inverse has its determinant below, and a squared norm a square
        largest_denominator = largest_denominator * 5 // 2
    sizes = (
        (math.lcm(*(entry.denominator for entry in rationals)), largest_denominator),
        (max(abs(entry.numerator) for entry in rationals), _LARGEST_NUMERATOR[difficulty]),
        (radicand, _LARGEST_RADICAND),
    )
    return blank + sum(math.log(size) - math.log(most) for size, most in sizes if size > most)


def _source(d: Draws, steady: Any) -> Random:
    return d.request.steady if steady is not None and values.truth(steady) else d.rng


def _bounds(low: Any, high: Any) -> range:
    if low is None or high is None:
        raise ExpressionError("Give both `low` and `high`.")
    if whole(low) > whole(high):
        raise Undefined(f"No whole number lies from {low} to {high}.")
    if max(abs(low), abs(high)) > 10**15:
        raise ExpressionError("The bounds are limited to 1e15.")
    return range(whole(low), whole(high) + 1)


def random_integer(d: Draws, low: Any, high: Any, steady: Any = None) -> int:
    return _source(d, steady).choice(_bounds(low, high))


def _items(items: Any) -> Any:
    if not (values.is_array(items) or isinstance(items, tuple)) or not len(items):
        raise ExpressionError(f"This needs a list, but is given {values.describe(items)}.")
    return items


def random_choice(d: Draws, items: Any, steady: Any = None) -> Any:
    return items[_source(d, steady).randrange(len(_items(items)))]


def sample_rows(d: Draws, table: Any, n: Any) -> Any:
    rows, count = values.array(table, 1, 2), whole(n, 1)
    if count > len(rows):
        raise ExpressionError(f"This asks for {count} rows of a table that has {len(rows)}.")
    return rows[sorted(d.rng.sample(range(len(rows)), count))]


def shuffled(d: Draws, items: Any) -> Any:
    order = d.rng.sample(range(len(_items(items))), len(items))
    return items[order] if values.is_array(items) else tuple(items[i] for i in order)


def _sizes(*sizes: Any) -> list[int]:
    shape = [whole(size, 1) for size in sizes]
    if math.prod(shape) > MOST_DRAWN_ENTRIES or (len(shape) == 2 and min(shape) > 30):
        limit = f"{MOST_DRAWN_ENTRIES:,} entries, and a matrix to 30 rows or 30 columns"
        raise ExpressionError(f"A draw is limited to {limit}.")
    return shape


def random_normal(d: Draws, m: Any, n: Any = None) -> Any:
    return draws.measurements(d.rng, 1, 2, *_sizes(m, *([] if n is None else [n])))


def _entries(d: Draws, bound: int, low: Any, high: Any, *shape: int) -> exact.Array:
    if low is None and high is None:
        if not d.by_hand:
            return draws.measurements(d.rng, 3, 2, *shape)
        return draws.integers(d.rng, bound, *shape)
    return exact.array(d.rng.choices(_bounds(low, high), k=math.prod(shape))).reshape(shape)


def _best(
    draw: Callable[[], exact.Array], flaws: Callable[[exact.Array], int], size: int
) -> exact.Array:
    """The first draw without a flaw or, where the bounds allow none, the least flawed."""
    tried = []
    for _ in range(max(min(_TRIES, _ENTRIES_TRIED // size**2), 1)):
        candidate = draw()
        if not (count := flaws(candidate)):
            return candidate
        tried.append((count, candidate))
    return min(tried, key=lambda pair: pair[0])[1]


def random_vector(d: Draws, n: Any, low: Any = None, high: Any = None) -> Any:
    (length,) = _sizes(n)

    def flaws(vector: exact.Array) -> int:
        is_sparse = np.count_nonzero(vector) < length - length // 3
        return int(is_sparse) + (length > 1 and len(set(vector)) == 1) + (not any(vector))

    bound = d.by_difficulty(3, 4, 6)
    return _best(lambda: _entries(d, bound, low, high, length), flaws, length)


def random_matrix(
    d: Draws, m: Any, n: Any, rank: Any = None, low: Any = None, high: Any = None
) -> Any:
    """Of full rank, unless told otherwise."""
    rows, cols = _sizes(m, n)
    full = min(rows, cols)
    wanted = full if rank is None else whole(rank, 1)
    if wanted > full:
        raise ExpressionError(f"A {rows}×{cols} matrix cannot have rank {wanted}.")
    bound = d.by_difficulty(2, 3, 4) if wanted == 1 or rows * cols <= 6 else 2
    if wanted >= 3 and rows * cols > 9:
        bound = d.by_difficulty(1, 1, 2)

    def draw() -> exact.Array:
        if wanted == full:
            return _entries(d, bound, low, high, rows, cols)
        return draws.with_dependent_columns(
            d.rng, _entries(d, bound, low, high, rows, wanted), cols
        )

    def flaws(matrix: exact.Array) -> int:
        filled = matrix != 0
        count = int(not (filled.any(axis=0).all() and filled.any(axis=1).all()))
        count += int(2 * filled.sum() <= matrix.size)
        if wanted < full and low is not None:
            count += 10 * int(matrix.min() < low or matrix.max() > high)
        elif wanted < full and d.by_hand:
            count += not draws.small(matrix, bound=9)
        return count + 100 * (matrices.rank(exact.floats(matrix)) != wanted)

    matrix = _best(draw, flaws, rows * cols)
    if flaws(matrix) >= 10:
        raise Undefined(f"No matrix of rank {wanted} was found within these bounds.")
    return matrix


def random_invertible(d: Draws, n: Any) -> Any:
    """By hand, its determinant is small, and so is the denominator of its inverse."""
    largest = d.by_difficulty(1, 4, 9) if d.by_hand else math.inf

    def flaws(matrix: exact.Array) -> int:
        size = round(abs(np.linalg.det(exact.floats(matrix))))
        return size if size > largest else 0

    return _best(lambda: random_matrix(d, n, n), flaws, whole(n, 1) ** 2)


def _order(n: Any) -> int:
    if whole(n, 1) > LARGEST_DRAWN_SQUARE:
        raise ExpressionError(f"This draw is limited to a size of {LARGEST_DRAWN_SQUARE}.")
    return whole(n)


def _signed_shuffle(rng: Random, matrix: exact.Array) -> exact.Array:
    order = rng.sample(range(len(matrix)), len(matrix))
    shuffled_rows: exact.Array = matrix[order] * draws.nonzero(rng, 1, len(matrix))[:, None]
    return shuffled_rows


def random_orthogonal(d: Draws, n: Any) -> Any:
    """A reflection in a whole vector, with its rows and columns shuffled."""
    size = _order(n)
    largest = d.by_difficulty(7, 13, 29) if d.by_hand else math.inf

    def reflection() -> exact.Array:
        normal = draws.nonzero(d.rng, d.rng.randint(1, 5 if d.by_hand else 9), size)
        matrix: exact.Array = exact.identity(size) - 2 * np.outer(normal, normal) / (
            normal @ normal
        )
        return matrix

    def flaws(matrix: exact.Array) -> int:
        common = exact.denominator(matrix)
        return 1000 if common == 1 and size > 1 else common if common > largest else 0

    return _signed_shuffle(d.rng, _signed_shuffle(d.rng, _best(reflection, flaws, size)).T)


@cache
def _frames(size: int) -> tuple[list[exact.Array], exact.Array]:
    """Orthogonal bases of small whole vectors, and the projector onto each of their vectors."""
    rng, frames = Random(size), list[exact.Array]()
    while len(frames) < 600 // size:
        rows = [[rng.choice((-1, 0, 0, 1, 1, 2)) for _ in range(size)] for _ in range(size)]
        basis = [exact.primitive(row) for row in exact.orthogonalise(exact.array(rows))]
        if len(basis) == size and np.count_nonzero(basis) > size:
            frames.append(np.array(rng.sample(basis, size)))
    units = exact.floats(frames)
    units /= np.linalg.norm(units, axis=2, keepdims=True)
    return frames, np.einsum("fki,fkj->fkij", units, units)


def random_symmetric(d: Draws, eigenvalues: Any) -> Any:
    """By hand, it has whole eigenvectors, and whole entries where these eigenvalues allow."""
    spectrum = values.array(eigenvalues, 1)
    size = _order(Fraction(len(spectrum)))
    if not d.by_hand or not 2 <= size <= 4:
        frame = random_orthogonal(d, Fraction(size))
    else:
        frames, projectors = _frames(size)
        candidates = np.einsum("k,fkij->fij", exact.floats(spectrum), projectors)
        is_diagonal = np.abs(np.triu(candidates, 1)).max(axis=(1, 2)) < 1e-9
        fitting = np.arange(len(frames))
        for bottom in range(1, 13):
            scaled = candidates * bottom
            is_whole = np.abs(scaled - np.round(scaled)).max(axis=(1, 2)) < 1e-9
            if (is_whole & ~is_diagonal).any():
                fitting = np.flatnonzero(is_whole & ~is_diagonal)
                break
        frame = _signed_shuffle(d.rng, frames[d.rng.choice(fitting.tolist())].T)
    weights = values.settled(multiply(spectrum, 1 / (frame * frame).sum(axis=0)))
    return matmul(values.settled(multiply(frame, weights)), frame.T)


DRAWS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        random_integer,
        random_choice,
        random_vector,
        random_matrix,
        random_invertible,
        random_orthogonal,
        random_symmetric,
        random_normal,
        sample_rows,
        shuffled,
    )
}
