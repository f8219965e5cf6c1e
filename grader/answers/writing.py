"""Numbers written out: exactly as Python source, briefly for a message, or as TeX."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

_SHOWN_ENTRIES = 12
_LONGEST_WHOLE = 10**15  # exact keys of real data run to hundreds of digits, past any float
_LARGEST_FRACTION, _LARGEST_DENOMINATOR = 1e4, 999
_TYPED_DIGITS = 10  # a decimal of no more digits is shown in full


def source_numbers(key: Any) -> str:
    """Nested lists of integers, fractions, surds and floats, on one line."""
    if isinstance(key, np.ndarray | np.generic):
        key = key.tolist()
    if isinstance(key, list | tuple):
        return f"[{', '.join(map(source_numbers, key))}]"
    if _is_long(key):
        key = float(key)
    if isinstance(key, float) and key.is_integer() and abs(key) < _LONGEST_WHOLE:
        return str(int(key))
    return str(key)


def _is_long(key: Any) -> bool:
    if isinstance(key, Fraction):
        return key.denominator > _LONGEST_WHOLE
    if hasattr(key, "radicand"):
        return key.radicand > _LONGEST_WHOLE or _is_long(key.coefficient) or _is_long(key.rational)
    return False


def show_numbers(value: Any) -> str:
    """Six significant digits, but every digit before the point; a long list is cut short."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, np.ndarray | list | tuple):
        entries = [show_numbers(entry) for entry in value[:_SHOWN_ENTRIES]]
        if len(value) > _SHOWN_ENTRIES:
            entries.append("…")
        return f"[{', '.join(entries)}]"
    number = float(value) + 0.0
    return f"{number:.0f}" if 1e5 <= abs(number) < 1e15 else f"{number:.6g}"


def tex_numbers(arrays: Sequence[Any]) -> str | None:
    """Arrays of floats side by side, or None if they are empty or too large to set out."""
    entries = np.asarray(arrays)
    if not entries.size or max(entries.shape) > _SHOWN_ENTRIES:
        return None
    # One entry such as 1/3 makes fractions of all that are simple, as 1/2 is.
    fractions = any(_fraction(x) and float(show_numbers(x)) != x for x in entries.flat)
    return r",\ ".join(_tex(array, fractions) for array in entries)


def _fraction(number: float) -> Fraction | None:
    """The simple fraction that this number is, not one that it is merely near."""
    if not abs(number) < _LARGEST_FRACTION:
        return None
    fraction = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
    return fraction if fraction.denominator > 1 and float(fraction) == number else None


def _tex(array: Any, fractions: bool) -> str:
    if array.ndim:
        table = array.reshape(len(array), -1)
        rows = (" & ".join(_tex(entry, fractions) for entry in row) for row in table)
        return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
    if fractions and (fraction := _fraction(float(array))):
        return str(fraction)
    typed = f"{float(array) + 0.0:.{_TYPED_DIGITS}g}"
    text = typed if float(typed) == array else show_numbers(array)
    digits, _, power = text.replace("inf", r"\infty").partition("e")
    return rf"{digits} \times 10^{{{int(power)}}}" if power else digits
