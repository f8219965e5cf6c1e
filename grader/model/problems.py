"""One student's problems as plain data: the contents of `problems.json`."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

CODE = "code"

Points = Annotated[float, Meta(ge=0, le=1e6)]


class Tolerance(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry is right when it is within atol + rtol·|truth| of the truth."""

    rtol: Annotated[float, Meta(ge=0, lt=1)] = 0.0
    atol: Annotated[float, Meta(ge=0, le=1e12)] = 0.0


class Conventions(Struct, frozen=True, kw_only=True):
    """What a whole set agrees on. A spec and a student's problems both carry these keys."""

    title: Annotated[str, Meta(max_length=300, description="The set's title.")] = "Problem set"
    course: Annotated[str, Meta(max_length=300, description="The course's name.")] = ""
    due: Annotated[str, Meta(max_length=100, description="The due date, as printed.")] = ""
    instructions: Annotated[str, Meta(description="Markdown to print above the problems.")] = ""
    notation: Annotated[Literal["ab", "xw"], Meta(description="A, x, b or X, w, y.")] = "ab"
    residual: Annotated[Literal["Ax-b", "b-Ax"], Meta(description="The residual's sign.")] = "Ax-b"
    decimal: Annotated[
        Literal["point", "comma"] | None,
        Meta(description="The decimal mark, for typed answers that have two readings."),
    ] = None
    tolerance: Annotated[
        Tolerance | None, Meta(description="Replaces the default with atol + rtol·|truth|.")
    ] = None
    follow_through: Annotated[
        float,
        Meta(ge=0, le=0.9, description="Share earned by right work on a wrong earlier answer."),
    ] = 0.5
    libraries: Annotated[
        tuple[Annotated[str, Meta(pattern=r"^\w{1,99}$")], ...] | None,
        Meta(description="All that code may import beside NumPy and the standard library."),
    ] = None
    install: Annotated[
        str,
        Meta(
            pattern=r"^(|(git\+)?https://[\w./:@%+~=#-]+|/[\w./+-]+)(?![\s\S])",
            description="A wheel or repository from which a notebook may install Orthograde.",
        ),
    ] = ""
    self_check: Annotated[
        Literal["full", "format"],
        Meta(description="`format`: a student's own run only checks that answers can be read."),
    ] = "full"


class Rewording(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """An author's own words or weight for one part of a built-in type."""

    ask: Annotated[str, Meta(description="Replaces the prompt.")] = ""
    hints: Annotated[tuple[str, ...] | None, Meta(description="Replace the hints.")] = None
    points: Annotated[Points | None, Meta(description="Replaces the weight.")] = None


class Problem(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A variant is its givens: the sheet, the key and the feedback all derive from them."""

    id: str
    type: str
    given: dict[str, Any]  # for a code task, its options
    definition: dict[str, Any] = {}  # of a type that the spec itself spells out
    sealed: dict[str, Any] = {}  # in a student's copy, in place of all that would give the key
    ask: tuple[str, ...] = ()  # empty: the type's default parts
    points: Points | None = None
    tolerance: Tolerance | None = None
    title: str = ""
    text: str = ""  # the author's own wording, a Jinja template
    parts: dict[str, Rewording] = {}
    solution: str = ""  # the author's own, like `text`

    def part_id(self, part: str) -> str:
        return f"{self.id}_{part}"


class ProblemSet(Conventions, frozen=True, kw_only=True):
    format: Literal[1, 2] = 1  # 2 has sealed problems
    student: str | None = None
    name: str = ""
    files: tuple[str, ...] = ()  # the data that lies beside a student's copy
    problems: tuple[Problem, ...]
