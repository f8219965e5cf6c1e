"""The keys of a question. Validation, `grade list`, the JSON Schema and the manual read these."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from grader.generators import base
from grader.model.problems import Points, Tolerance

MOST_NAMES, MOST_PARTS = 200, 26

UpTo = Literal["scale", "sign", "order", "span", "column_signs", "column_scales"]
RubricItems = dict[str, Annotated[float, Meta(gt=0, le=1e6)]]


class _Keys(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class MistakeKeys(_Keys, frozen=True, kw_only=True):
    value: Annotated[Any, Meta(description="The answer that this mistake gives, as an expression.")]
    say: Annotated[str, Meta(description="The feedback.")]
    credit: Annotated[float, Meta(ge=0, le=0.9, description="The share that it earns.")] = 0.0


class PartKeys(_Keys, frozen=True, kw_only=True):
    ask: Annotated[str, Meta(description="The prompt.")] = ""
    key: Annotated[Any, Meta(description="A right answer, as an expression.")] = None
    up_to: Annotated[
        UpTo | None, Meta(description="How a right answer may differ from the key.")
    ] = None
    accept: Annotated[
        str | None, Meta(description="A condition that every right answer meets.")
    ] = None
    options: Annotated[
        tuple[str, ...], Meta(max_length=50, description="The words to choose from.")
    ] = ()
    hide_size: Annotated[
        bool | None, Meta(description="By default, a size is stated unless it gives a rank away.")
    ] = None
    formula: Annotated[
        str | None, Meta(description="The answer in letters, in place of `key`.")
    ] = None
    symbols: Annotated[
        dict[str, Any], Meta(description="The shape of each letter of the formula.")
    ] = {}
    without: Annotated[
        tuple[str, ...],
        Meta(description="What a formula may not use: inv, pinv, norm, trace, det."),
    ] = ()
    written: Annotated[bool, Meta(description="A person marks it.")] = False
    rubric: Annotated[
        RubricItems, Meta(description="What that person looks for, each with its points.")
    ] = {}
    mistakes: Annotated[
        dict[str, MistakeKeys], Meta(max_length=50, description="By name, beside the usual slips.")
    ] = {}
    hints: Annotated[tuple[str, ...], Meta(description="The gentlest first.")] = ()
    points: Annotated[
        Points | None, Meta(description="Its weight: 1, or the sum of its `rubric`.")
    ] = None
    solution: Annotated[
        str, Meta(description="Replaces the worked steps, which it may show as {{ steps }}.")
    ] = ""


class DataKeys(_Keys, frozen=True, kw_only=True):
    """What a problem of a built-in type may have as well."""

    let: Annotated[
        dict[str, Any],
        Meta(max_length=MOST_NAMES, description="Names, in order: expressions or {file: …}."),
    ] = {}
    require: Annotated[
        tuple[str, ...], Meta(max_length=50, description="Conditions to draw again until.")
    ] = ()
    solution: Annotated[str, Meta(description="Replaces the worked solution.")] = ""
    ask: Annotated[tuple[str, ...], Meta(description="The parts to ask, in order.")] = ()
    tolerance: Annotated[Tolerance | None, Meta(description="Replaces the set's tolerance.")] = None
    count: Annotated[
        int, Meta(ge=1, le=50, description="Copies with different numbers: `ls1`, `ls2`, …")
    ] = 1


class _OwnKeys(DataKeys, frozen=True, kw_only=True):
    give: Annotated[
        tuple[str, ...], Meta(description="Names that students get, though no text prints them.")
    ] = ()
    difficulty: Annotated[
        base.Difficulty, Meta(description="The size of drawn numbers, and of the keys.")
    ] = "normal"


class QuestionKeys(_OwnKeys, frozen=True, kw_only=True):
    parts: Annotated[
        dict[str, PartKeys],
        Meta(min_length=1, max_length=MOST_PARTS, description="The answers asked, by name."),
    ]


class WrittenKeys(_OwnKeys, frozen=True, kw_only=True):
    rubric: Annotated[
        RubricItems, Meta(description="What the marker looks for, each with its points.")
    ] = {}
    hints: Annotated[tuple[str, ...], Meta(description="The gentlest first.")] = ()
