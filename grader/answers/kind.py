"""What every kind of answer does: it reads, compares, shows and lays out its own values."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from msgspec import Struct

from grader.answers import words
from grader.answers.readings import Decimal
from grader.answers.typed import TwoReadings, Typed, Unreadable

if TYPE_CHECKING:
    from grader.model.numerals import Numerals

Close = Callable[[Any, Any], bool]  # whether numbers are within the tolerance of the true ones


def is_numeric(value: Any) -> bool:
    """Whether a key or a value is a number, exact or not, or an array of them."""
    if isinstance(value, (list, tuple)):
        return True
    return hasattr(value, "__float__") and not isinstance(value, (bool, str))


class Layout(Struct, frozen=True):
    """The room that an answer takes, on a page or on paper. It gives nothing away."""

    control: Literal["line", "vector", "matrix", "vectors", "one", "several", "text", "code"]
    rows: int = 0  # of an array, in which each vector is a column; 0: the student chooses
    cols: int = 0
    options: tuple[str, ...] = ()

    @property
    def is_array(self) -> bool:
        return self.control in ("vector", "matrix", "vectors")

    @property
    def is_choice(self) -> bool:
        return self.control in ("one", "several")


@dataclass(frozen=True)
class Kind(ABC):
    optional: bool = field(default=False, kw_only=True)  # None, "no such thing", is an answer

    numeric: ClassVar[bool] = False  # its values, but for None, are floats or arrays of them
    is_binary: ClassVar[bool] = False  # to know that an answer is wrong is to know the right one
    by_hand: ClassVar[bool] = False  # a person marks it
    symbolic: ClassVar[bool] = False  # in Python its letters are symbols, not the file's variables

    def read(self, raw: Any, decimal: Decimal = None) -> Any:
        """The value of a `Typed`, a string or plain data. Raises Unreadable if it has none."""
        in_python = None
        if isinstance(raw, Typed):
            if raw.problem:
                raise Unreadable(raw.problem)
            raw, in_python = raw.content, raw.in_python
        try:
            if self.optional and words.is_none(raw) and not self._names_option(raw):
                return None
            return self._read(raw, decimal)
        except Unreadable as error:
            if in_python is not None and isinstance(error, TwoReadings):
                return self.read(in_python)
            raise Unreadable(f"{error} {self._advice}") from None

    def fits(self, value: Any) -> bool:
        """Whether a value that was read has a shape that the answer can have."""
        return True

    def misfit(self, value: Any) -> str:
        """Feedback on a value that does not fit."""
        return self._advice

    def matches(self, value: Any, truth: Any, close: Close) -> bool:
        return type(value) is type(truth) and bool(value == truth)

    def fingerprint(self, value: Any) -> str:
        """Equal exactly for values that match, where those are not numbers."""
        return self.source(value)

    @property
    def form(self) -> str:
        """A phrase for starters and sheets, such as "a list of 2 numbers"."""
        return f"{self._form}, or None" if self.optional else self._form

    @property
    def layout(self) -> Layout:
        return Layout("line")

    @property
    def public(self) -> Self:
        """Without a hidden size, which a free preview of readings could otherwise be asked for."""
        return self

    @property
    def hides_size(self) -> bool:
        return False

    @property
    def named_values(self) -> tuple[Any, ...]:
        """The answers that can be picked from a list: options, None and the infinities."""
        return (None,) if self.optional else ()

    def guesses(self) -> Iterator[tuple[str, Any]]:
        """What can be written down without a look at the problem, each with a stable name."""
        if self.optional:
            yield "none", None

    def source(self, key: Any) -> str:
        """One line of Python for an exact key, given `from math import sqrt, inf`."""
        return "None" if key is None else self._source(key)

    def show(self, value: Any) -> str:
        return "None" if value is None else self._show(value)

    def key_tex(self, key: Any, numerals: "Numerals") -> str | None:
        """An exact key as TeX, or None where `show` says it in words."""
        return None

    def value_tex(self, value: Any) -> str | None:
        """A value as it was read, as TeX, or None where `show` says it in words."""
        return None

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
