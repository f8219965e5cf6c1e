"""The functions that build arrays."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from grader.expressions import operators, values
from grader.expressions.errors import ExpressionError
from grader.expressions.values import as_floats, is_array, is_float, numeric, settled, whole


def _filled(entry: int, m: Any, n: Any = None) -> Any:
    sizes = values.entries(m) + ([] if n is None else [n])
    shape = [whole(size, 0) for size in sizes]
    if len(shape) not in (1, 2):
        raise ExpressionError("This needs one size for a vector, or two for a matrix.")
    values.reserve(*shape)
    is_small = math.prod(shape) <= values.MOST_EXACT_ENTRIES
    return np.full(shape, Fraction(entry) if is_small else float(entry))


def diag(v: Any) -> Any:
    array = values.array(v, 1, 2)
    if array.ndim == 2:
        return array.diagonal()
    matrix = _filled(0, *[Fraction(len(array))] * 2)
    if is_float(array):
        matrix = as_floats(matrix)
    np.fill_diagonal(matrix, array)
    return matrix


def eye(n: Any) -> Any:
    return diag(_filled(1, Fraction(whole(n, 0))))


def arange(start: Any, stop: Any = None, step: Any = None) -> Any:
    first, last = (Fraction(0), start) if stop is None else (start, stop)
    gap = Fraction(1) if step is None else step
    if not all(isinstance(bound, Fraction) for bound in (first, last, gap)) or not gap:
        raise ExpressionError("This needs plain numbers, and a step that is not 0.")
    count = max(math.ceil((last - first) / gap), 0)
    values.reserve(count)
    if count > values.MOST_EXACT_ENTRIES:
        return float(first) + float(gap) * np.arange(count)
    return np.array([first + gap * index for index in range(count)], dtype=object)


def outer(u: Any, v: Any) -> Any:
    return operators.matmul(values.array(u, 1)[:, None], values.array(v, 1)[None, :])


def vander(t: Any, n: Any) -> Any:
    """As in NumPy, the highest power comes first."""
    points, count = values.array(t, 1), whole(n, 1)
    if count > 30:
        raise ExpressionError("This is limited to 30 columns.")
    return np.column_stack([operators.power(points, Fraction(k)) for k in range(count)][::-1])


def _stack(join: Callable[..., Any], blocks: Any) -> Any:
    if not (is_array(blocks) or isinstance(blocks, tuple)) or not len(blocks):
        raise ExpressionError(
            f"This needs a list to stack, but is given {values.describe(blocks)}."
        )
    items = [numeric(settled(block)) for block in blocks]
    values.reserve(sum(map(np.size, items)))
    try:
        return join(items)
    except ValueError:
        other = next(item for item in items if not _joins(join, items[0], item))
        raise values.misfit("stacks", items[0], other) from None


def _joins(join: Callable[..., Any], first: Any, second: Any) -> bool:
    try:
        join([first, second])
    except ValueError:
        return False
    return True


BUILDING: dict[str, Callable[..., Any]] = {
    "array": lambda x: x,
    "eye": eye,
    "zeros": partial(_filled, 0),
    "ones": partial(_filled, 1),
    "diag": diag,
    "arange": arange,
    "outer": outer,
    "vander": vander,
    "triu": lambda A: np.triu(values.array(A, 2)),
    "tril": lambda A: np.tril(values.array(A, 2)),
    "hstack": partial(_stack, np.hstack),
    "vstack": partial(_stack, np.vstack),
    "column_stack": partial(_stack, np.column_stack),
}
