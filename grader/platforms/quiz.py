"""A set as a bank of questions that a platform marks by comparison: what its quiz writer takes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.model.problems import Conventions, Problem
from grader.support.assets import Assets

T = TypeVar("T")

# A platform's tolerance includes its ends, so ours moves by this share to keep each end's verdict.
EDGE = 1e-6


@dataclass(frozen=True)
class Option:
    label: str
    credit: float
    feedback: str = ""


@dataclass(frozen=True)
class Pick:
    """One option is chosen."""

    options: tuple[Option, ...]


@dataclass(frozen=True)
class Ticks:
    """Any options are chosen, and their credits add up. A wrong option's is negative."""

    options: tuple[Option, ...]


class Target(Struct, frozen=True):
    """Numbers, each matched by anything within its margin, ends included."""

    values: NDArray[np.float64]
    margins: NDArray[np.float64]
    credit: float = 1.0
    feedback: str = ""


class Grid(Struct, frozen=True):
    """Boxes for numbers. Where the answer may be None or infinite, a `verdict` is picked first,
    and the boxes stand there all the same: they then have no `key`."""

    shape: tuple[int, ...]
    key: Target | None
    mistakes: tuple[Target, ...]
    verdict: Pick | None
    is_padded: bool = False  # the form that was asked for puts most of its 0s and 1s there


@dataclass(frozen=True)
class Essay:
    """A person marks it."""

    is_formula: bool


Field = Pick | Ticks | Grid | Essay


@dataclass(frozen=True)
class Attachment:
    name: str
    data: bytes
    description: str
    width: int = 0  # in CSS pixels; a picture has one
    is_authors: bool = False  # a file of the spec's, under its own name


class Shown(Protocol):
    """What a writer needs of a variant's page. Its templates read the wording too."""

    @property
    def problem(self) -> Problem: ...
    def part_id(self, name: str) -> str: ...
    @property
    def question_files(self) -> list[Attachment]: ...
    @property
    def solution_files(self) -> list[Attachment]: ...


class BankVariant(NamedTuple):
    page: Shown
    fields: dict[str, Field]  # by part name, in the order asked


@dataclass(frozen=True)
class BankProblem:
    """Its variants all ask the same parts."""

    id: str
    variants: list[BankVariant]
    points: dict[str, float]  # by part name


@dataclass(frozen=True)
class Lot(Generic[T]):
    """Questions, of which the platform gives a student one."""

    title: str
    items: list[T]
    points: float


@dataclass
class Bank:
    conventions: Conventions
    assets: Assets
    lots: list[Lot[Any]] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # reasons, by part id
    essays: list[str] = field(default_factory=list)  # by part id
    attached: list[str] = field(default_factory=list)  # the names of files

    @property
    def worth(self) -> float:
        return sum(lot.points for lot in self.lots)


# A platform's own objection to a part, given its field in each variant.
Objection = Callable[[Sequence[Field]], str | None]


def _no_objection(fields: Sequence[Field]) -> None:
    return None


class QuizWriter(NamedTuple):
    """The `WRITER` of a platform's `quiz` module. What it poses comes back from other processes."""

    suffix: str
    pose: Callable[[BankProblem, Assets], list[Lot[Any]]]
    write: Callable[[Bank], bytes]
    next_steps: str
    objection: Objection = _no_objection


def pooled(problems: Mapping[str, list[Lot[T]]]) -> list[Lot[T]]:
    """Problems that share one place share lots too: as many as the one with the fewest has."""
    each = list(problems.values())
    if len(each) == 1:
        return each[0]
    places, worth = min(map(len, each)), max(sum(lot.points for lot in own) for own in each)
    lots = []
    for place in range(places):
        offers = [[item for lot in own[place::places] for item in lot.items] for own in each]
        most = max(map(len, offers))  # each is repeated to this length, so that none is favoured
        items = [item for offer in offers for item in islice(cycle(offer), most)]
        lots.append(Lot(", ".join(problems), items, worth / places))
    return lots
