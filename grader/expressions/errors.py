"""What can go wrong in an expression, and where."""

from typing import NamedTuple

_SHOWN_AROUND = 40


class Position(NamedTuple):
    text: str = ""
    start: int = 0
    end: int = 0

    @property
    def words(self) -> str:
        return self.text[self.start : self.end]

    def underlined(self) -> str:
        """The text around the place, over a line of carets."""
        first = max(self.start - _SHOWN_AROUND, 0)
        last = min(self.end, self.start + _SHOWN_AROUND) + _SHOWN_AROUND
        before, after = "…" if first else "", "…" if last < len(self.text) else ""
        carets = "^" * max(min(self.end, last) - self.start, 1)
        indent = " " * (len(before) + self.start - first)
        return f"    {before}{self.text[first:last]}{after}\n    {indent}{carets}"


NOWHERE = Position()


class ExpressionError(ValueError):
    """A function raises it with a reason alone, and the evaluator adds the place."""

    def __init__(self, reason: str, place: Position = NOWHERE) -> None:
        super().__init__(reason)
        self.reason = reason
        self.text, self.start, self.end = place

    @property
    def place(self) -> Position:
        return Position(self.text, self.start, self.end)

    def __str__(self) -> str:
        return f"{self.reason}\n{self.place.underlined()}" if self.text else self.reason


class Undefined(ExpressionError):
    """These numbers give no result, though others might: a singular matrix, a division by 0."""


class TooMuchWork(ExpressionError):
    pass
