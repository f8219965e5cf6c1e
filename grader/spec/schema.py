"""The keys of a spec. Validation, `grade list`, the JSON Schema and the manual all read these."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from grader.generators import base
from grader.model.problems import Conventions, Points, Tolerance
from grader.spec.quiz import QuizRules

MOST_PROBLEMS = 500


class SetKeys(Conventions, frozen=True, kw_only=True, forbid_unknown_fields=True):
    difficulty: Annotated[
        base.Difficulty | None, Meta(description="The difficulty of problems that name none.")
    ] = None
    paper: Annotated[Literal["a4", "letter"], Meta(description="The page size.")] = "a4"
    exam: Annotated[
        bool, Meta(description="A paper exam: room to work, a class PDF and a markers' key.")
    ] = False
    templates: Annotated[
        str | None, Meta(description="A folder of templates that replace the built-in ones.")
    ] = None
    plugins: Annotated[
        tuple[str, ...], Meta(description="Python files with your own types or code tasks.")
    ] = ()
    quiz: Annotated[QuizRules, Meta(description="The rules of a graded quiz.")] = QuizRules()
    problems: Annotated[
        list[dict[str, Any]],
        Meta(min_length=1, max_length=MOST_PROBLEMS, description="Problems and pools, in order."),
    ]


class CommonKeys(Struct, frozen=True, kw_only=True):
    id: Annotated[
        str, Meta(max_length=60, description="A Python identifier; answers are named after it.")
    ]
    type: Annotated[str, Meta(description="A problem type, or `code`.")]
    points: Annotated[
        Points | None, Meta(description="Shared among the parts, in proportion to their weights.")
    ] = None
    title: Annotated[str, Meta(max_length=300, description="Replaces the type's heading.")] = ""
    text: Annotated[
        str, Meta(description="Your own statement: Markdown with TeX, as a Jinja template.")
    ] = ""


class ProblemKeys(CommonKeys, frozen=True, kw_only=True):
    ask: Annotated[tuple[str, ...], Meta(description="The parts to ask, in order.")] = ()
    tolerance: Annotated[Tolerance | None, Meta(description="Replaces the set's tolerance.")] = None
    count: Annotated[
        int, Meta(ge=1, le=50, description="Copies with different numbers: `ls1`, `ls2`, …")
    ] = 1
    given: Annotated[
        dict[str, Any] | None, Meta(description="Fixed data, in place of a random draw.")
    ] = None


class PoolKeys(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pool: Annotated[
        list[dict[str, Any]], Meta(min_length=1, description="The problems to pick from.")
    ]
    pick: Annotated[int, Meta(ge=1, description="How many each student gets.")] = 1
    points: Annotated[Points | None, Meta(description="The points of each one picked.")] = None


class DataFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    file: Annotated[str, Meta(description="A CSV, TSV or xlsx file, relative to the spec.")]
    columns: Annotated[
        tuple[str, ...], Meta(description="Headers, or numbers from 1. By default, all columns.")
    ] = ()
