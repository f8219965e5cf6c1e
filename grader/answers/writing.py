"""Numbers written out: exactly, as Python source, or briefly, for a message."""

from typing import Any

import numpy as np

_SHOWN_ENTRIES = 12


def source_numbers(key: Any) -> str:
    """Nested lists of integers, fractions, surds and floats, on one line."""
    if isinstance(key, np.ndarray | np.generic):
        key = key.tolist()
    if isinstance(key, list | tuple):
        return f"[{', '.join(map(source_numbers, key))}]"
    if isinstance(key, float) and key.is_integer() and abs(key) < 1e15:
        return str(int(key))
    return str(key)


def show_numbers(value: Any) -> str:
    """Six significant digits, but every digit before the point; a long list is cut short."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, np.ndarray | list | tuple):
        entries = [show_numbers(entry) for entry in value[:_SHOWN_ENTRIES]]
        return f"[{', '.join(entries + ['…'] * (len(value) > _SHOWN_ENTRIES))}]"
    number = float(value) + 0.0
    return f"{number:.0f}" if 1e5 <= abs(number) < 1e15 else f"{number:.6g}"
