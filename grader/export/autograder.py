"""Grades one submission inside Gradescope: `python -m grader.export.autograder [--check] ROOT`."""

import os
import sys
import traceback
from importlib.metadata import packages_distributions
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.batch.confined import ConfinedJudge
from grader.batch.work import read_folder
from grader.catalog import Catalog
from grader.export.cargo import FILE, Cargo, written_parts
from grader.judge import Judge
from grader.model.problems import ProblemSet
from grader.model.result import PartResult, Result, format_points
from grader.platforms.gradescope.autograder import MEMORY_BYTES, Container, test_of
from grader.platforms.uploads import Person
from grader.sandbox import Limits, Sandbox
from grader.submission import Submission, read_submission
from grader.support.errors import UserError
from grader.support.phrases import counted

_NOBODY = 65534
_REMEDY = "Hand in again, with each answer in one file only."


class _StrictJudge(ConfinedJudge):
    """Nobody reviews a run, so a part that could not be marked must fail it."""

    def grade(self, submission: Submission, problem_set: ProblemSet) -> Result:
        return _require_complete(super().grade(submission, problem_set), self.unconfined)


def main(arguments: list[str]) -> int:
    container = Container(Path(arguments[-1]))
    if "--check" in arguments:
        _check(_cargo(container))
        return 0
    try:
        _grade(container)
    except Exception as error:
        traceback.print_exc()  # Gradescope shows this to instructors alone
        cause = str(error) if isinstance(error, UserError) else "The grader itself failed."
        container.report(f"NOT GRADED. {cause}\nYour work is kept. Tell your instructor.")
        return 1
    return 0


def _cargo(container: Container) -> Cargo:
    return msgspec.json.decode((container.source / FILE).read_bytes(), type=Cargo)


def _check(cargo: Cargo) -> None:
    """Grade a file with no answers, which loads every type and builds every hidden case."""
    judge = Judge(cargo.catalog(), None, cargo.cases_seed)
    _require_complete(judge.grade(read_submission("none.py", b"pass"), cargo.sample))


def _require_complete(result: Result, reason: str | None = None) -> Result:
    for part in result.parts:
        if part.status == "ungraded":
            raise UserError(f"{part.id}: {part.feedback} {reason or ''}".strip())
    return result


def _grade(container: Container) -> None:
    private, cargo = container.close_off(), _cargo(container)
    problem_set = cargo.common or cargo.variant_of([Person(*one) for one in container.submitters()])
    if problem_set.libraries is None:  # the student sees at once what is missing, and can mend it
        installed = sorted(name for name in packages_distributions() if name[:1].isalpha())
        problem_set = replace(problem_set, libraries=tuple(installed))
    catalog, sandbox = cargo.catalog(), Sandbox(Limits(memory_bytes=MEMORY_BYTES), user=_NOBODY)
    with _StrictJudge(catalog, cargo.cases_seed, private, sandbox=sandbox, discreet=True) as judge:
        verdict = judge.grade_work(read_folder(container.submission), problem_set, _REMEDY)
    if verdict.failure:
        raise UserError(verdict.failure)
    if verdict.result is None:
        container.report(f"Nothing could be marked. {verdict.unreadable}", score=0)
    else:
        _report(container, verdict.result, verdict.files, problem_set, catalog)


def _kept_back(problem_set: ProblemSet, catalog: Catalog) -> set[str]:
    """What a self-check keeps back must not be found out by handing in again and again."""
    return {
        problem.id
        for problem in problem_set.problems
        if problem_set.self_check == "format" or catalog.type_of(problem).Given.private
    }


def _report(
    container: Container,
    result: Result,
    files: tuple[str, ...],
    problem_set: ProblemSet,
    catalog: Catalog,
) -> None:
    """Whatever is unmarked by now is so for a fault in the files, which the student can mend."""
    kept, written = _kept_back(problem_set, catalog), written_parts(problem_set, catalog)
    marked = [part for part in result.parts if part.id not in written]
    output = [f"Graded: {', '.join(files)}"] if files else []
    if len(files) > 1:
        output.append("A part that two files answer differently may earn nothing.")
    for part in marked:
        if part.problem in kept and part.status == "unreadable":
            output.append(f"{part.id} could not be read.")
        elif part.problem not in kept and part.score is None:  # it tells that one file is right
            output.append(f"{part.id} is not marked. {part.feedback}")
    if any(part.problem in kept for part in marked):
        output.append(_subtotal(marked, kept))
    for part in result.parts:
        if part.id in written:
            found = "No answer to it was found." if part.status == "missing" else ""
            worth = counted(format_points(part.max_score), "point")
            output.append(f"{part.id} is marked by hand, for {worth} more. {found}".strip())
    container.report(
        "\n".join([*output, *result.notes]),
        score=round(sum(part.score or 0 for part in marked), 6),
        tests=[test_of(part, part.problem in kept) for part in marked],
    )


def _subtotal(parts: list[PartResult], kept: set[str]) -> str:
    """Gradescope shows no total while any test is hidden."""
    shown = [part for part in parts if part.problem not in kept]
    score, most = sum(p.score or 0 for p in shown), sum(p.max_score for p in shown)
    rest = format_points(sum(part.max_score for part in parts) - most)
    so_far = (
        f"The parts shown earn {format_points(score)} of {format_points(most)}. " if shown else ""
    )
    return f"{so_far}The total, with {counted(rest, 'point')} more, shows once published."


if __name__ == "__main__":
    os.umask(0o077)
    sys.exit(main(sys.argv[1:]))
