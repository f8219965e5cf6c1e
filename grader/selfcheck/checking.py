"""A student's own run: finds their problems, grades, and adds hints. It prints no key."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader import tasks
from grader.catalog import Catalog
from grader.judge import Judge
from grader.model.problems import CODE, Problem, ProblemSet
from grader.model.result import Result
from grader.sandbox import Sandbox
from grader.submission import MAX_BYTES, Submission
from grader.support.errors import UserError, nearest
from grader.support.files import MEGABYTE, read_bytes, read_text
from grader.tasks.rubric import task_names

PROBLEMS_FILE = "problems.json"
_MOST_PROBLEMS_BYTES = 50 * MEGABYTE
_NOT_FOUND = re.compile(
    r"No module named '(\w{1,99})|FileNotFoundError: (?:.*: ')?(\w[\w./-]{0,99}\w)"
)
_MAKES_A_FUNCTION = re.compile(r"\b(def|lambda|import|partial)\b|= *[\w.]+\s*(#.*)?$")


def read_problems(path: Path) -> ProblemSet:
    path = path / PROBLEMS_FILE if path.is_dir() else path
    try:
        return msgspec.json.decode(read_text(path, _MOST_PROBLEMS_BYTES), type=ProblemSet)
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
    submission: Submission, problems: Path | None, folder: Path, catalog: Catalog, sandbox: Sandbox
) -> Result:
    """Problems come from `problems`, else from `folder`, else from the functions defined."""
    if problems is None and (folder / PROBLEMS_FILE).exists():
        problems = folder / PROBLEMS_FILE
    problem_set = read_problems(problems) if problems else _tasks_defined(submission, catalog)
    result = Judge(catalog, sandbox, self_check=True).grade(submission, problem_set)
    result = replace(result, notes=(*result.notes, *_left_out(result, submission, folder)))
    return _with_hints(result, problem_set, catalog)


def _left_out(result: Result, submission: Submission, folder: Path) -> Iterator[str]:
    """Advice on each file that the code missed in the sandbox, though it lies beside it."""
    said = "\n".join([*result.notes, *(part.feedback for part in result.parts)])
    for module, file in dict.fromkeys(_NOT_FOUND.findall(said)):
        for name in (f"{module}.py", module) if module else (file,):
            if name not in submission.program.files and (folder / name).exists():
                yield f"Your code sees `{name}` only if you add `--with {name}`. Hand it in too."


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


def _with_hints(result: Result, problem_set: ProblemSet, catalog: Catalog) -> Result:
    """The gentlest hint, which uses no worked-out number, for each part that went wrong."""
    wrong = {part.id: part.problem for part in result.parts if part.status == "wrong"}
    missed = (problem for problem in problem_set.problems if problem.id in wrong.values())
    problems = [problem for problem in missed if not catalog.type_of(problem).runs_code]
    if not problems:
        return result
    from grader.typeset import to_text
    from grader.wording import word

    hints = {
        part.id: to_text(part.hints[0], width=1000)
        for problem in problems
        for part in word(problem, problem_set, catalog).parts
        if part.id in wrong and part.hints
    }
    return replace(result, parts=tuple(replace(p, hint=hints.get(p.id)) for p in result.parts))
