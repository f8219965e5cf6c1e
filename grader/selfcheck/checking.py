"""A student's own run: finds their problems, grades, and adds hints. It prints no key."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader import tasks
from grader.catalog import Catalog
from grader.judge import Judge
from grader.model.problems import CODE, Conventions, Problem, ProblemSet
from grader.model.result import Result
from grader.sandbox import Sandbox
from grader.submission import MAX_BYTES, Submission
from grader.support.assets import Assets
from grader.support.errors import UserError, nearest
from grader.support.files import MEGABYTE, read_bytes, read_text
from grader.tasks.rubric import task_names

PROBLEMS_FILE = "problems.json"
_MOST_BYTES = 50 * MEGABYTE  # of the problems, and of each data file
_MAKES_A_FUNCTION = re.compile(r"\b(def|lambda|import|partial)\b|= *[\w.]+\s*(#.*)?$")


def read_problems(source: Path | bytes) -> ProblemSet:
    """From a file, its folder or its contents."""
    path = Path(PROBLEMS_FILE) if isinstance(source, bytes) else source
    path = path / PROBLEMS_FILE if path.is_dir() else path
    text = source if isinstance(source, bytes) else read_text(path, _MOST_BYTES)
    try:
        return msgspec.json.decode(text, type=ProblemSet)
    except (msgspec.DecodeError, RecursionError) as error:
        newer = "`$.format`" in str(error)
        advice = "Upgrade Orthograde." if newer else "Use the file as your instructor issued it."
        raise UserError(f"{path} cannot be read as problems ({error}). {advice}") from error


def read_companions(paths: Iterable[Path], beside: Path) -> dict[str, bytes]:
    """Files keep their place relative to the submission's folder, if they lie inside it."""
    companions = {}
    for path in paths:
        inside = path.absolute().is_relative_to(beside.absolute()) and ".." not in path.parts
        root = beside.absolute() if inside else path.absolute().parent
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if not file.is_dir():
                name = file.absolute().relative_to(root).as_posix()
                companions[name] = read_bytes(file, MAX_BYTES)
    return companions


def self_check(
    submission: Submission,
    problems: Path | bytes | None,
    folder: Path,
    catalog: Catalog,
    sandbox: Sandbox,
    saved: bytes = b"",
) -> Result:
    """Problems come from `problems`, `folder`, the `saved` file itself or the functions defined."""
    files: dict[str, bytes] = {}
    if problems is None and (folder / PROBLEMS_FILE).exists():
        problems = folder / PROBLEMS_FILE
    elif problems is None and submission.stamps:
        from grader.selfcheck.carried import carried_by

        problems, files = carried_by(saved)
        if problems is None:
            raise UserError(
                f"{submission.name} answers a problem set, but no {PROBLEMS_FILE} lies beside it. "
                "Put yours there, or name it with --problems."
            )
    problem_set = read_problems(problems) if problems else _tasks_defined(submission, catalog)
    folders = [folder]
    if isinstance(problems, Path):
        folders.append(problems if problems.is_dir() else problems.parent)
    for name in problem_set.files:
        for path in (each / name for each in folders):
            if path.is_file() and ".." not in name and not Path(name).anchor:
                files[name] = read_bytes(path, _MOST_BYTES)
    catalog = Catalog(catalog.plugins, Assets(files=files))
    return check_set(submission, problem_set, catalog, sandbox, folder)


def check_set(
    submission: Submission,
    problem_set: ProblemSet,
    catalog: Catalog,
    sandbox: Sandbox | None,
    folder: Path | None = None,
) -> Result:
    problems = tuple(_unsealed(problem, catalog) for problem in problem_set.problems)
    problem_set = replace(problem_set, problems=problems)
    judge = Judge(catalog, sandbox, self_check=True)
    result = judge.grade(submission, problem_set)
    advice = [
        f"Your code sees `{name}` only if you add `--with {name}`. Hand it in too."
        for name in judge.not_found
        if folder and name not in submission.program.files and os.path.exists(folder / name)  # noqa: PTH110
    ]
    return _with_hints(replace(result, notes=(*result.notes, *advice)), problem_set, catalog)


def _unsealed(problem: Problem, catalog: Catalog) -> Problem:
    """A student who was given the author's file is marked by it, as they will be at hand-in."""
    own = catalog.plugins and problem.sealed and catalog.authors_types().get(problem.type)
    if not own or own.Given.private or not problem.given:
        return problem
    return replace(problem, points=sum(catalog.points(problem).values()), sealed={})


def _is_a_result(submission: Submission, name: str) -> bool:
    """`rank = matrix_rank(A)` in a student's own experiments is no attempt at the task `rank`."""
    written = submission.find(name)
    sources = [s.source for s in submission.program.statements if written in s.binds]
    return bool(sources) and not any(_MAKES_A_FUNCTION.search(source) for source in sources)


def _tasks_defined(submission: Submission, catalog: Catalog) -> ProblemSet:
    names = task_names(catalog.plugins) if catalog.plugins else list(tasks.NAMES)
    bound = [name for name in names if submission.find(name) in submission.computed]
    if defined := [name for name in bound if not _is_a_result(submission, name)] or bound:
        problems = tuple(Problem(id=name, type=CODE, given={"function": name}) for name in defined)
        return ProblemSet(title=submission.name, problems=problems)
    lines = [
        f"There is nothing to grade in {submission.name}.",
        f"No {PROBLEMS_FILE} lies beside it (--problems names another), "
        f"so these functions were looked for: {', '.join(names)}.",
    ]
    for written in sorted(submission.computed)[:1000]:
        if (meant := nearest(written, names, cutoff=0.7)) and meant != written:
            lines.append(f"The file defines `{written}`. Did you mean `{meant}`?")
    raise UserError("\n".join(lines))


def first_hints(problem: Problem, conventions: Conventions, catalog: Catalog) -> Mapping[str, str]:
    """The gentlest hint, which uses no worked-out number, by the part's name."""
    rubric_type = catalog.type_of(problem)
    if rubric_type.ready_hints is not None or rubric_type.runs_code:
        return rubric_type.ready_hints or {}
    from grader.typeset import to_text
    from grader.wording import word

    wording = word(problem, conventions, catalog)
    parts = (part for part in wording.parts if wording.rubric.may_show_hint(part.name))
    return {part.name: to_text(part.hints[0], width=1000) for part in parts if part.hints}


def _with_hints(result: Result, problem_set: ProblemSet, catalog: Catalog) -> Result:
    wrong = {part.id: part.problem for part in result.parts if part.status == "wrong"}
    hints: dict[str, str | None] = {}
    for problem in problem_set.problems:
        if problem.id in wrong.values():
            first = first_hints(problem, problem_set, catalog)
            hints |= {p.id: first.get(p.name) for p in catalog.outline(problem) if p.id in wrong}
    return replace(result, parts=tuple(replace(p, hint=hints.get(p.id)) for p in result.parts))
