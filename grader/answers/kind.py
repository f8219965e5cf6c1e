"""What every kind of answer does: read a raw answer, say what form it takes, and write a key."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from grader.answers import words
from grader.answers.readings import Decimal
from grader.answers.typed import Typed, Unreadable


@dataclass(frozen=True)
class Kind(ABC):
    optional: bool = field(default=False, kw_only=True)  # None, "no such thing", is an answer

    def read(self, raw: Any, decimal: Decimal = None) -> Any:
        """The value of a `Typed`, a string or plain data. Raises Unreadable if it has none."""
        if isinstance(raw, Typed):
            if raw.problem:
                raise Unreadable(raw.problem)
            raw = raw.text
        try:
            if self.optional and words.is_none(raw) and not self._names_option(raw):
                return None
            return self._read(raw, decimal)
        except Unreadable as error:
            raise Unreadable(f"{error} {self._advice}") from None

    @property
    def form(self) -> str:
        """A phrase for starters and sheets, such as "a list of 2 numbers"."""
        return f"{self._form}, or None" if self.optional else self._form

    def source(self, key: Any) -> str:
        """One line of Python for an exact key, given `from math import sqrt, inf`."""
        return "None" if key is None else self._source(key)

    def show(self, value: Any) -> str:
        return "None" if value is None else self._show(value)

    def _names_option(self, raw: Any) -> bool:
        return False

    @property
    def _advice(self) -> str:
        return f"Write {self.form}."

    @property
    @abstractmethod
    def _form(self) -> str: ...

    @abstractmethod
    def _read(self, raw: Any, decimal: Decimal) -> Any: ...

    @abstractmethod
    def _source(self, key: Any) -> str: ...

    def _show(self, value: Any) -> str:
        return str(value)
