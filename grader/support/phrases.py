"""Counts and lists, as messages word them."""

from collections.abc import Sequence


def counted(number: int | str, noun: str) -> str:
    """Such as `1 point` or `2.5 points`. Give the number as text to choose its format."""
    return f"1 {noun}" if str(number) == "1" else f"{number} {noun}s"


def some(names: Sequence[str], most: int = 12) -> str:
    """The first names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    rounded = round(100 * share)
    return f"{min(max(rounded, 1), 99) if 1e-9 < share < 1 - 1e-9 else rounded}%"
