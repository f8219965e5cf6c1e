"""What a student typed, and the ways in which it can fail to be an answer."""

from typing import Any

from msgspec import Struct

MAX_CHARACTERS = 400_000
MAX_DEPTH = 30
MAX_ENTRIES = 200_000


class Typed(Struct, frozen=True):
    """Text that is parsed, and never evaluated."""

    text: str
    problem: str = ""  # why it cannot be marked whatever it says, such as a name given twice
    entries: list[Any] | None = None  # of a Python list of strings, each to be read alone
    in_python: list[Any] | None = None  # in a Python file, the value that settles two readings

    @property
    def content(self) -> str | list[Any]:
        return self.text if self.entries is None else self.entries


class Unreadable(Exception):
    """The answer has no reading, or several. The message is the student's feedback."""


class TwoReadings(Unreadable):
    """Notations disagree on its value."""


class NoValue(Unreadable):
    """The notation was understood, but it stands for no real number within the limits."""


def quoted(text: str, limit: int = 60) -> str:
    """A short, single-line excerpt of a student's text, for a message."""
    line = " ".join(text[: 4 * limit].replace("`", "'").split())
    line = "".join(character if character.isprintable() else "?" for character in line)
    return f"`{line[:limit]}…`" if len(line) > limit else f"`{line}`"
