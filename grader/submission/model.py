"""A submission once it has been read, and the limits on its size."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct, field
from msgspec.structs import replace

from grader.answers import Kind, Typed, Writing
from grader.answers.patterns import lazy_pattern
from grader.model.stamp import Stamp, stamps_in
from grader.sandbox.protocol import Outcome, Program
from grader.submission.writings import Writings
from grader.support.errors import UserError
from grader.support.files import MEGABYTE

MAX_BYTES = 64 * MEGABYTE  # a notebook holds its pictures
MAX_TEXT = 500_000  # characters of code or answers
MAX_LINES = 20_000  # a semicolon counts as a line break
MAX_NOTES = 20

# A name such as `ls_x`, unless the starter's `= ...` is all that is left of its line.
_MENTION = lazy_pattern(r"\b[^\W_]++_\w++(?! *+[=:] *+(?:\.{3})? *+$)")

Kinds = Mapping[str, Kind]  # by the name of each answer, in lower case


class Submission(Struct, frozen=True, dict=True):
    name: str
    typed: Mapping[str, Typed]  # names whose final value is a literal, so need no running
    computed: frozenset[str]  # every other top-level name that the code may set or change
    program: Program
    notes: Sequence[str]
    texts: Mapping[int | None, str]  # by notebook cell
    read_again: Callable[[Kinds], "Submission"] | None = None
    reassigned: frozenset[str] = frozenset()  # an error may keep Python from their last value
    # What Python leaves in a typed name, if it cannot work out the value that was typed last.
    overwritten: Mapping[str, Typed | None] = field(default_factory=dict)  # None: code gives it
    emptied: frozenset[str] = frozenset()  # functions that one which does nothing replaces
    elsewhere: str = ""  # text that is not run, as Markdown is not
    sets_unseen_names: bool = False
    writings: Writings = field(default_factory=Writings)

    def expecting(self, kinds: Mapping[str, Kind]) -> "Submission":
        """As read by one who knows the answers' names, and which are formulas or prose."""
        has_text = any(kind.symbolic or kind.by_hand for kind in kinds.values())
        if not self.read_again or not (has_text or any(map(self._may_hide, kinds))):
            return self
        again = self.read_again({name.casefold(): kind for name, kind in kinds.items()})
        if again.sets_unseen_names:
            unseen = {name for name in kinds if not again.find(name)}
            return replace(again, computed=again.computed | unseen)
        return again

    def _may_hide(self, name: str) -> bool:
        if not (self.elsewhere or self.sets_unseen_names) or self.find(name):
            return False
        setting = rf"(?im)^[# ]*+(?:def {re.escape(name)}\b|{re.escape(name)} *+=)"
        return self.sets_unseen_names or bool(re.search(setting, self.elsewhere))

    def find(self, name: str) -> str | None:
        """The name as the student wrote it: exactly so, or else in another letter case."""
        if name in self.typed or name in self.computed:
            return name
        return self._spellings.get(name.casefold())

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {written.casefold(): written for written in sorted({*self.typed, *self.computed})}

    @property
    def draws(self) -> bool:
        """Whether written parts are expected, and the code plots what no saved output shows."""
        return bool(self.writings.unsaved_plots)

    def writing(self, name: str, outcome: Outcome | None) -> Writing | None:
        """The answer to a written part, if there is one."""
        written = self.find(name) or name
        value = outcome.names.get(written) if outcome else None
        if written in self.typed:
            value = self.typed[written].text
        return self.writings.of(name.casefold(), value, outcome.plots if outcome else ())

    @cached_property
    def stamps(self) -> tuple[Stamp, ...]:
        """Of the starters that this was made from: none, one, or several pasted together."""
        return stamps_in("\n".join([*self.texts.values(), self.elsewhere]))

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
