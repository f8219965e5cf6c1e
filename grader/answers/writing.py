"""Numbers written out: exactly, as Python source, or briefly, for a message."""

from fractions import Fraction
from typing import Any

import numpy as np

_SHOWN_ENTRIES = 12
_LONGEST_WHOLE = 10**15  # exact keys of real data run to hundreds of digits, past any float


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
        return f"[{', '.join(entries + ['…'] * (len(value) > _SHOWN_ENTRIES))}]"
    number = float(value) + 0.0
    return f"{number:.0f}" if 1e5 <= abs(number) < 1e15 else f"{number:.6g}"
