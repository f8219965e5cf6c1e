"""Answers that a student's code computed, as they come out of the sandbox."""

from numbers import Complex
from typing import Any

import numpy as np

from grader.answers.arithmetic import Array, as_array
from grader.answers.readings import Decimal, choose
from grader.answers.tokens import IMAGINARY, TOO_DEEP, TOO_LARGE
from grader.answers.typed import MAX_DEPTH, NoValue, Unreadable, quoted
from grader.answers.writing import show_numbers


def numbers(raw: Any, decimal: Decimal) -> Array:
    match raw:
        case (np.ndarray(), _, int(), np.ndarray(ndim=1)):
            raise Unreadable("This is all that `lstsq` returns; the solution is its item `[0]`.")
    return as_array(_real(raw, decimal, 0))


def _real(raw: Any, decimal: Decimal, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise NoValue(TOO_DEEP)
    if isinstance(raw, np.ndarray | np.generic):
        if raw.dtype.kind in "fiu":
            return raw
        raw = raw.tolist()
    if isinstance(raw, list | tuple):
        entries = [_real(item, decimal, depth + 1) for item in raw]
        if any(isinstance(entry, float | np.generic) for entry in entries):
            # Beside a number, an array of one number is that number.
            return [e.item() if isinstance(e, np.ndarray) and e.size == 1 else e for e in entries]
        return entries
    if isinstance(raw, str):
        return choose(raw, decimal, lambda array: array.ndim == 0)
    if isinstance(raw, bool) or not (isinstance(raw, Complex) or hasattr(raw, "__float__")):
        raise Unreadable(f"This answer {'holds' if depth else 'is'} {_named(raw)}, not a number.")
    try:
        number = complex(raw)
    except OverflowError:
        raise NoValue(TOO_LARGE) from None
    if number.imag:
        raise NoValue(IMAGINARY)
    return number.real


def items(raw: Any) -> list[Any]:
    if isinstance(raw, np.ndarray | np.generic):
        raw = raw.tolist()
    return list(raw) if isinstance(raw, list | tuple | set | frozenset) else [raw]


def single(raw: Any) -> Any:
    """A value without the lists of one item around it."""
    while len(inner := items(raw)) == 1 and inner[0] is not raw:
        raw = inner[0]
    return raw


def truth(raw: Any) -> bool | None:
    return bool(raw) if isinstance(raw, int | float) and raw in (0, 1) else None


def as_word(raw: Any) -> str:
    if raw is None or isinstance(raw, str | bool):
        return str(raw)
    return show_numbers(raw) if _is_modest_number(raw) else _named(raw)


def describe(raw: Any) -> str:
    """The subject of a sentence about an answer that is not what was asked for."""
    if raw is None or isinstance(raw, str | bool) or _is_modest_number(raw):
        return quoted(as_word(raw))
    return f"This answer, {_named(raw)},"


def _is_modest_number(raw: Any) -> bool:
    return isinstance(raw, int | float) and abs(raw) < 1e300


def _named(raw: Any) -> str:
    if raw is None or isinstance(raw, bool):
        return str(raw)
    if isinstance(raw, list | tuple | np.ndarray):
        return "a list of values"
    if isinstance(raw, Complex):
        return "a number"
    return "a dictionary" if isinstance(raw, dict) else getattr(raw, "description", "an object")
