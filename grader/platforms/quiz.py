"""A set as a bank of questions that a platform marks by comparison: what its quiz writer takes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, cycle, islice
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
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


@dataclass(frozen=True)
class Target:
    """Numbers, each matched by anything within its margin, ends included."""

    values: NDArray[np.float64]
    margins: NDArray[np.float64]
    credit: float = 1.0
    feedback: str = ""


@dataclass(frozen=True)
class Grid:
    """Boxes for numbers. Where the answer may be None or infinite, a `verdict` is picked first,
    and the boxes stand there all the same: they then have no `key`."""

    shape: tuple[int, ...]
    key: Target | None
    mistakes: tuple[Target, ...]
    verdict: Pick | None


Field = Pick | Ticks | Grid


@dataclass(frozen=True)
class Attachment:
    name: str
    data: bytes
    description: str
    width: int = 0  # in CSS pixels; a picture has one


class Shown(Protocol):
    """What a writer needs of a variant's page. Its templates read the wording too."""

    @property
    def problem(self) -> Problem: ...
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

    @property
    def worth(self) -> float:
        return sum(self.points.values())


@dataclass(frozen=True)
class Slot:
    """One place in the quiz. It has several problems only where they come from a pool."""

    problems: list[BankProblem]

    @property
    def worth(self) -> float:
        return max(problem.worth for problem in self.problems)

    @property
    def title(self) -> str:
        return ", ".join(problem.id for problem in self.problems)


@dataclass
class Bank:
    conventions: Conventions
    assets: Assets
    slots: list[Slot] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # reasons, by part id

    @property
    def worth(self) -> float:
        return sum(slot.worth for slot in self.slots)


# A platform's own objection to a part, given its field in each variant.
Objection = Callable[[Sequence[Field]], str | None]


class QuizWriter(NamedTuple):
    """The `WRITER` of a platform's `quiz` module."""

    suffix: str
    write: Callable[[Bank], bytes]
    next_steps: str
    objection: Objection = lambda fields: None


def evened(offers: Sequence[Sequence[T]]) -> Iterator[T]:
    """Each offer repeated to the length of the longest, so that a draw favours none."""
    most = max(map(len, offers))
    return chain.from_iterable(islice(cycle(offer), most) for offer in offers)
