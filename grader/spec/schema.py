"""The keys of a spec. Validation, `grade list`, the JSON Schema and the manual all read these."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import fields

from grader.generators import base
from grader.model.problems import Conventions, Points, Rewording
from grader.questions.keys import DataKeys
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
    files: Annotated[
        tuple[str, ...], Meta(description="Data that every student gets, and their code can read.")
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
    type: Annotated[str, Meta(description="A problem type, `question`, `written` or `code`.")]
    points: Annotated[
        Points | None, Meta(description="Shared among the parts, in proportion to their weights.")
    ] = None
    title: Annotated[str, Meta(max_length=300, description="Replaces the type's heading.")] = ""
    text: Annotated[
        str, Meta(description="Your own statement: Markdown with TeX, as a Jinja template.")
    ] = ""


class TypeKeys(DataKeys, frozen=True, kw_only=True):
    """Those of a built-in or a plugin's type, beside its options."""

    given: Annotated[
        dict[str, Any] | None,
        Meta(description="Data in place of a draw: fixed, or {from: an expression}."),
    ] = None
    parts: Annotated[
        dict[str, Rewording], Meta(description="Your own `ask`, `hints` or `points`, by part.")
    ] = {}  # noqa: RUF012


class PoolKeys(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pool: Annotated[
        list[dict[str, Any]], Meta(min_length=1, description="The problems to pick from.")
    ]
    pick: Annotated[int, Meta(ge=1, description="How many each student gets.")] = 1
    points: Annotated[Points | None, Meta(description="The points of each one picked.")] = None


class DataFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    file: Annotated[
        str, Meta(description="A CSV, TSV, xlsx, npy, npz or mat file, relative to the spec.")
    ]
    name: Annotated[str | None, Meta(description="Which array of an npz or mat file.")] = None
    columns: Annotated[
        tuple[str, ...], Meta(description="Headers, or numbers from 1. By default, all columns.")
    ] = ()


def names(struct: type[Any]) -> list[str]:
    return [field.encode_name for field in fields(struct)]


def only(written: dict[str, Any], struct: type[Any]) -> dict[str, Any]:
    known = names(struct)
    return {key: value for key, value in written.items() if key in known}
