"""What `problems.json` holds in place of a problem's key."""

from fractions import Fraction
from typing import Any

import msgspec
from msgspec import Struct

from grader import answers
from grader.answers import Kind
from grader.generators import exact
from grader.sealed.locks import Lattice, Lock

_FORMULA = "Formula"


class Opened(Struct, frozen=True, array_like=True, omit_defaults=True):
    """What a lock holds: the answer itself, to settle the last digit, and the key to its lesson."""

    answer: Any
    lesson: bytes = b""
    padding: bytes = b""


class SealedLesson(Struct, frozen=True, array_like=True):
    share: float
    feedback: str
    mistake: str | None


def exact_as_text(number: Any) -> str:
    if isinstance(number, exact.Surd):
        return f"{number.coefficient} {number.radicand} {number.rational}"
    return str(Fraction(number))


def exact_from(text: str) -> Any:
    if " " not in text:
        return Fraction(text)
    coefficient, radicand, rational = text.split()
    return exact.Surd(Fraction(coefficient), int(radicand), Fraction(rational))


class SealedPart(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    weight: float
    id: str = ""  # where it is not the usual one
    kind: dict[str, Any]
    written: bool = False
    hint: str = ""
    uses: tuple[str, ...] = ()  # the parts that it may follow from, or is judged with
    has_many: bool = False  # right answers
    up_to: str = ""
    key: Lock | None = None  # without one, only the form can be checked
    mistakes: tuple[Lock, ...] = ()
    lessons: tuple[bytes, ...] = ()  # hidden, one for each mistake
    near: tuple[Lattice, Lock] | None = None  # around all that rounding in `uses` could lead to


class SealedCase(Struct, frozen=True, array_like=True):
    group: str
    arguments: tuple[Any, ...]  # whole numbers, and arrays as their shape and entries
    check: str
    shape: tuple[int, ...]
    grid: Lattice
    key: Lock


class SealedTask(Struct, frozen=True, kw_only=True, omit_defaults=True):
    cases: tuple[SealedCase, ...] = ()  # without any, only the form can be checked
    mistakes: tuple[tuple[Lattice, Lock], ...] = ()


class Seal(Struct, frozen=True, kw_only=True, omit_defaults=True):
    salt: str
    parts: tuple[SealedPart, ...]
    task: SealedTask | None = None


def kind_as_data(kind: Kind) -> dict[str, Any]:
    """Empty for an author's own class, which a student's machine could not rebuild."""
    if not type(kind).__module__.startswith("grader."):
        return {}
    return {"is": type(kind).__name__, **msgspec.to_builtins(kind.public)}


class _Unknown(Kind):
    _form = "an answer"

    def _read(self, raw: Any, decimal: answers.Decimal) -> str:
        return str(raw)

    def _source(self, key: Any) -> str:
        return ""


def kind_from(data: dict[str, Any]) -> Kind:
    if not data:
        return _Unknown()
    if data.get("is") == _FORMULA:
        from grader.expressions import Formula

        return msgspec.convert(data, Formula)
    found = getattr(answers, str(data.get("is")), None)
    if not (isinstance(found, type) and issubclass(found, Kind)):
        raise ValueError("it needs a newer Orthograde")
    return msgspec.convert(data, found)
