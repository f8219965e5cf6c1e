"""What the page asks of Python, which runs in its worker, as a served page asks its server."""

import pkgutil
from collections.abc import Iterator
from functools import lru_cache
from importlib import import_module

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.answers import Function
from grader.catalog import Catalog
from grader.model.problems import ProblemSet
from grader.sandbox import Sandbox
from grader.selfcheck.checking import check_set
from grader.submission import read_submission
from grader.support.assets import Assets
from grader.support.errors import UserError
from grader.typeset import to_html
from grader.web.forms import code
from grader.web.forms.fields import FieldReader
from grader.web.forms.inputs import Answers, PartInput
from grader.web.forms.pasting import Paste, place
from grader.web.forms.rendering import fragment, previews

_PACKAGES = (
    "grader.rubrics",
    "grader.tasks",
    "grader.submission",
    "grader.sealed",
    "grader.expressions",
)


class _Ask(Struct, tag_field="action"):
    problems: str  # the student's problems.json
    problem: str


class _Preview(_Ask, tag="preview"):
    answers: Answers
    other_code: dict[str, str] = {}  # by task


class _Place(_Ask, tag="place"):
    paste: Paste


class _Upload(_Ask, tag="upload"):
    name: str
    data: bytes


class _Check(_Ask, tag="check"):
    notebook: str
    files: dict[str, bytes] = {}  # the data that every student gets


def warm_up() -> None:
    """Load what the first verdict would, before the interpreter's memory is saved."""
    for package in _PACKAGES:
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            import_module(module.name)
    fragment("notes", ())
    to_html("$x$")


def answer(request: bytes, sandbox: Sandbox) -> bytes:
    try:
        ask = msgspec.json.decode(request, type=_Preview | _Place | _Upload | _Check)
        reply = {"ok": True, **_reply(ask, sandbox)}
    except UserError as error:
        reply = {"ok": False, "message": str(error)}
    except msgspec.DecodeError as error:
        reply = {"ok": False, "message": f"This is past a limit on size ({str(error)[:200]})."}
    return msgspec.json.encode(reply)


def _reply(ask: _Preview | _Place | _Upload | _Check, sandbox: Sandbox) -> dict[str, object]:
    alone, fields = _problem(ask.problems, ask.problem)
    match ask:
        case _Preview():
            readings = {
                name: field.read(ask.answers.get(name, PartInput()))
                for name, field in fields.items()
            }
            clashes = fragment("notes", list(_clashes(ask)))
            return {"readings": previews(fields.values(), readings), "clashes": clashes}
        case _Place():
            return {"block": place(ask.paste, fields[ask.paste.part].kind.layout, alone.decimal)}
        case _Upload():
            return {"text": code.uploaded_code(ask.name, ask.data)}
    submission = read_submission("answers.ipynb", ask.notebook.encode())
    result = check_set(submission, alone, Catalog(assets=Assets(files=ask.files)), sandbox)
    verdicts = (fragment("verdict", part, waiting="Marked at hand-in") for part in result.parts)
    is_code = any(field.control == "code" for field in fields.values())
    notes = fragment("notes", result.notes if is_code else ())
    return {"verdicts": dict(zip(fields, verdicts, strict=True)), "notes": notes}


def _clashes(ask: _Preview) -> Iterator[str]:
    """All of a student's code is handed in as one file, in which a name has one meaning."""
    for entered in ask.answers.values() if ask.other_code else ():
        own = code.definitions(entered.text)
        for task, source in ask.other_code.items():
            for name, theirs in code.definitions(source).items():
                if own.get(name, theirs) != theirs:
                    yield (
                        f"Your answer for `{task}` defines `{name}` in another way, and only the "
                        "later one will count. Rename one, or make them the same."
                    )


@lru_cache
def _problem(problems: str, id: str) -> tuple[ProblemSet, dict[str, FieldReader]]:
    """The set with this problem alone, and its parts by name."""
    problem_set, catalog = msgspec.json.decode(problems, type=ProblemSet), Catalog()
    problem = next(each for each in problem_set.problems if each.id == id)
    rubric, fields = catalog.rubric(problem, problem_set), {}
    for name in rubric.ask:
        # A task's part holds the source of its model answer, which is not in the page.
        kind = Function("") if rubric.runs_code else rubric.part(name).kind
        fields[name] = FieldReader(name, kind, problem_set.decimal)
    return replace(problem_set, problems=(problem,)), fields
