"""A submission once it has been read, and the limits on its size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.answers import Typed
from grader.errors import UserError
from grader.files import MEGABYTE
from grader.sandbox.protocol import Program

MAX_BYTES = 64 * MEGABYTE  # a notebook holds its pictures
MAX_TEXT = 500_000  # characters of code or answers
MAX_LINES = 20_000  # a semicolon counts as a line break
MAX_NOTES = 20


@dataclass(frozen=True)
class Submission:
    name: str
    typed: Mapping[str, Typed]  # names whose final value is a literal, so need no running
    computed: frozenset[str]  # every other top-level name that the code may set or change
    program: Program
    notes: Sequence[str]

    def find(self, name: str) -> str | None:
        """The name as the student wrote it: exactly so, or else in another letter case."""
        if name in self.typed or name in self.computed:
            return name
        folded = name.casefold()
        names = (*self.typed, *self.computed)
        return max((written for written in names if written.casefold() == folded), default=None)


def check_size(name: str, texts: Sequence[str]) -> None:
    lines = sum(text.count("\n") + text.count(";") + 1 for text in texts)
    if sum(map(len, texts)) > MAX_TEXT or lines > MAX_LINES:
        raise UserError(
            f"{name} holds more than the limit of {MAX_TEXT:,} characters or {MAX_LINES:,} lines. "
            "Remove any pasted data or output."
        )


def place(line: int, cell: int | None) -> str:
    return f"Line {line}" if cell is None else f"Cell {cell}, line {line}"
