"""What a problem type declares: its parts, their keys, mistakes and follow-through."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from grader.answers import Kind, is_numeric
from grader.generators import base, exact
from grader.model import datafiles
from grader.model.notation import Notation
from grader.model.problems import Conventions, Problem, Tolerance
from grader.model.result import Mark

if TYPE_CHECKING:
    from grader.model.pictures import Picture

VERDICT_WEIGHT = 0.5


def as_answer(key: Any) -> Any:
    """An exact key, as it would be read from a student."""
    return exact.floats(key)[()] if is_numeric(key) else key


# Each variant makes dozens of these classes, and a frozen one takes four times as long to make.
@dataclass(eq=False)
class Mistake:
    """The answer that one known slip gives on this variant.

    Variants on which it would pass are drawn again, unless it `may_pass`, as a wrong way to
    reach a verdict often does. Feedback is plain text, and never states the key.
    """

    name: str
    value: Any
    feedback: str
    credit: float = 0.0
    may_pass: bool = False

    @cached_property
    def answer(self) -> Any:
        return as_answer(self.value)


@dataclass(frozen=True)
class Flaw:
    """The property that an answer breaks."""

    feedback: str
    mistake: str | None = None
    credit: float = 0.0


@dataclass(eq=False)
class Follow:
    """How a part is computed from earlier ones, in floats.

    `compute` takes the student's answers to `uses`, in order; the key stands in for any that is
    absent. `trivial` takes the same, and tells whether a wrong answer left no work to do.
    One that `needs_no_givens` can be done on any numbers, so made-up ones earn nothing.
    """

    uses: tuple[str, ...]
    compute: Callable[..., Any]
    trivial: Callable[..., bool] | None = None
    needs_no_givens: bool = False


@dataclass(frozen=True)
class Agrees:
    """Follow-through for a verdict or a witness: `test` takes it and the answer to part `source`.

    Such an answer is easy to match to a made-up source, so the source must have earned credit.
    """

    source: str
    test: Callable[[Any, Any], object]

    @property
    def uses(self) -> tuple[str, ...]:
        return (self.source,)


@dataclass(eq=False)
class Part:
    """One answer of one variant. `key` is exact: Fractions, Surds, a truth value, a name or None.

    With `verify`, the part has many right answers: it takes an answer of the right shape and the
    student's other answers, and returns None for a valid one. `examples` are further valid answers.
    Without it, `explain` may say which property a wrong answer of the right shape breaks.
    """

    kind: Kind
    key: Any
    mistakes: Callable[[], Iterable[Mistake]] = tuple
    follows: Sequence[Follow | Agrees] = ()
    verify: Callable[[Any, Mapping[str, Any]], Flaw | None] | None = None
    examples: Callable[[], Iterable[Any]] = tuple
    explain: Callable[[Any], str | None] | None = None
    unique: bool = False  # `verify` accepts only the key on this variant
    one_answer: "Callable[[], OneAnswer | None] | None" = None  # for a part with many
    judged_with: tuple[str, ...] = ()  # earlier parts whose answers `verify` may read
    up_to: str = ""  # how its right answers differ, where that has a name
    labels: Mapping[str, str] = field(default_factory=dict)  # each option's own words
    # In place of all the above: it takes the answer, the other answers and their marks so far.
    mark: Callable[[Any, Mapping[str, Any], Mapping[str, Mark]], Mark] | None = None

    @cached_property
    def answer(self) -> Any:
        return as_answer(self.key)

    @cached_property
    def slips(self) -> tuple[Mistake, ...]:
        """The `mistakes`, worked out once."""
        return tuple(self.mistakes())


def check_form(kind: Kind, value: Any, *_: object) -> Mark:
    """The `mark` of a part whose key is not here."""
    if not kind.fits(value):
        return Mark("unreadable", feedback=f"Write {kind.form}.")
    return Mark("ungraded", feedback="It can be read, and is marked at hand-in.")


@dataclass(frozen=True)
class OneAnswer:
    """A part with many right answers, asked so that one is right, for a platform to mark."""

    demand: str  # Markdown with TeX, to follow the prompt
    part: Part


@dataclass(frozen=True)
class PartInfo:
    name: str
    summary: str
    weight: float
    together: tuple[str, ...]  # parts that must be asked, and are judged, with this one
    build: Callable[[Any], Part]
    written: bool = False  # a person marks it
    rubric_items: tuple[tuple[str, float], ...] = ()  # for that person, on the scale of `weight`


def part(
    name: str, summary: str, weight: float = 1.0, together: tuple[str, ...] = ()
) -> Callable[[Callable[[Any], Part]], PartInfo]:
    """Declare a rubric's method as a part. Declare each after those that it follows from."""
    return lambda build: PartInfo(name, summary, weight, together, build)


GivenT = TypeVar("GivenT", bound=base.BaseGiven)


class Rubric(Generic[GivenT]):
    """A subclass is a problem type, and an instance is one variant of it."""

    name: ClassVar[str]
    summary: ClassVar[str]
    Options: ClassVar[type[base.BaseOptions]]
    Given: ClassVar[type[base.BaseGiven]]
    draw: ClassVar[base.Generator]
    default_ask: ClassVar[tuple[str, ...]]
    wording: ClassVar[str] = ""  # an author's own type carries its template here
    runs_code: ClassVar[bool] = False  # it is marked by calling the student's function
    correctable: ClassVar[tuple[str, ...]] = ()  # fixed givens that may change after release
    ready_hints: ClassVar[Mapping[str, str] | None] = None  # for a type that has no wording
    declared: ClassVar[dict[str, PartInfo]] = {}

    def __init_subclass__(cls) -> None:
        own = {info.name: info for info in vars(cls).values() if isinstance(info, PartInfo)}
        cls.declared = cls.declared | own

    def __init__(
        self,
        given: GivenT,
        ask: Sequence[str] = (),
        conventions: Conventions | None = None,
        tolerance: Tolerance | None = None,
    ) -> None:
        self.given = given
        self.ask = tuple(ask) or self.default_ask
        self.conventions = conventions or Conventions()
        self.tolerance = tolerance or self.conventions.tolerance
        self.n = Notation.of(self.conventions)
        self._built: dict[str, Part] = {}

    @classmethod
    def names_of(cls, problem: Problem, part: str) -> tuple[str, str]:
        """The part's id, and the name that answers it in a student's file."""
        return problem.part_id(part), problem.part_id(part)

    @classmethod
    def default_parts(cls, options: Any, given: GivenT | None) -> tuple[str, ...]:
        """The parts to ask when a spec names none; it has either `options` or fixed data."""
        return cls.default_ask

    @classmethod
    def vary(cls, given: GivenT, request: base.Draw) -> GivenT:
        """What one student receives of an author's fixed data."""
        return given

    @classmethod
    def is_correction(cls, issued: GivenT, edited: GivenT) -> bool:
        """Whether fixed data may be edited so after release, with students' answers still valid."""
        return False

    def validate(self) -> None:
        """Raise ValueError if the asked parts make no sense for these givens."""

    @property
    def withheld(self) -> bool:
        """Whether the key was left out of these givens, so that only the instructor can mark."""
        return any(getattr(self.given, field) is None for field in self.given.private)

    def part(self, name: str) -> Part:
        if name not in self._built:
            self._built[name] = self.declared[name].build(self)
        return self._built[name]

    def with_parts(self, parts: Mapping[str, Part]) -> Self:
        changed = copy(self)
        changed._built = self._built | dict(parts)
        changed.parts = {name: changed.part(name) for name in self.ask}
        return changed

    @cached_property
    def data_files(self) -> dict[str, str]:
        """The givens that are too large to print, as CSV, by the given's name."""
        return datafiles.as_csv(self.given.arrays())

    @cached_property
    def parts(self) -> dict[str, Part]:
        return {name: self.part(name) for name in self.ask}

    def refer_to(self, part: str) -> str:
        """An asked part, in words that suit a sheet, a terminal and a page alike."""
        return f"answer to ({chr(ord('a') + self.ask.index(part))})"

    def mistakes_to_keep_apart(self) -> Iterator[tuple[str, Sequence[Mistake]]]:
        """By part. A variant on which one would pass, or two would agree, is drawn again."""
        return ((name, part.slips) for name, part in self.parts.items())

    @property
    def template(self) -> str:
        """The file of its words, unless it has a `wording`."""
        return f"problems/{self.name}.md.j2"

    def template_names(self) -> dict[str, Any]:
        def asked(*parts: str) -> bool:
            return any(name in self.ask for name in parts)

        return {"r": self, "g": self.given, "asked": asked}

    def may_show_hint(self, part: str) -> bool:
        """Whether the first hint may go into a student's files."""
        return True

    def hints_block(self, part: str) -> str:
        return f"hints_{part}"

    def pictures(self) -> "list[Picture]":
        return []
