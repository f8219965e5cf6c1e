"""A submission once it has been read, and the limits on its size."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.answers import Typed
from grader.sandbox.protocol import Program
from grader.support.errors import UserError
from grader.support.files import MEGABYTE

MAX_BYTES = 64 * MEGABYTE  # a notebook holds its pictures
MAX_TEXT = 500_000  # characters of code or answers
MAX_LINES = 20_000  # a semicolon counts as a line break
MAX_NOTES = 20

# A name such as `ls_x`, unless the starter's `= ...` is all that is left of its line.
_MENTION = re.compile(r"\b[^\W_]++_\w++(?! *+[=:] *+(?:\.{3})? *+$)")


@dataclass(frozen=True)
class Submission:
    name: str
    typed: Mapping[str, Typed]  # names whose final value is a literal, so need no running
    computed: frozenset[str]  # every other top-level name that the code may set or change
    program: Program
    notes: Sequence[str]
    texts: Mapping[int | None, str]  # by notebook cell

    def find(self, name: str) -> str | None:
        """The name as the student wrote it: exactly so, or else in another letter case."""
        if name in self.typed or name in self.computed:
            return name
        folded = name.casefold()
        names = (*self.typed, *self.computed)
        return max((written for written in names if written.casefold() == folded), default=None)

    @cached_property
    def mentions(self) -> dict[str, str]:
        """Where each answer's name, in lower case, first stands, be it only in a comment."""
        found: dict[str, str] = {}
        for cell, text in self.texts.items():
            for number, line in enumerate(text.split("\n"), 1):
                for name in _MENTION.findall(line) if "_" in line else ():
                    found.setdefault(name.casefold(), place(number, cell))
        return found


def check_size(name: str, texts: Sequence[str]) -> None:
    lines = sum(text.count("\n") + text.count(";") + 1 for text in texts)
    if sum(map(len, texts)) > MAX_TEXT or lines > MAX_LINES:
        raise UserError(
            f"{name} holds more than the limit of {MAX_TEXT:,} characters or {MAX_LINES:,} lines. "
            "Remove any pasted data or output."
        )


def place(line: int, cell: int | None) -> str:
    return f"Line {line}" if cell is None else f"Cell {cell}, line {line}"
