"""Grades one submission inside Gradescope: `python -m grader.export.autograder [--check] ROOT`."""

import os
import re
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from grader.batch.choosing import grade_work
from grader.batch.entries import open_download
from grader.batch.layouts import Attempt, Person
from grader.batch.standing import Verdict
from grader.batch.term import ASSIGN
from grader.batch.work import gather
from grader.catalog import Catalog
from grader.export.assignment import FILE, Assignment
from grader.export.discreet import DiscreetSandbox
from grader.judge import Judge
from grader.model.problems import ProblemSet
from grader.model.result import Result
from grader.sandbox import Limits
from grader.submission import Submission, read_submission
from grader.support.errors import UserError
from grader.support.files import MEGABYTE, write_atomic

_NOBODY = 65534
_LIMITS = Limits(memory_bytes=600 * MEGABYTE)  # the container has 768 MB for everything
_ENVIRONMENT = "python"  # the one folder that student code must read
_ADVICE_FOR_A_BATCH = re.compile(rf"Set [^.]* in {re.escape(ASSIGN)}\.")
_PLAIN_TEXT = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")


class _User(Struct):
    name: str | None = None
    email: str | None = None
    sid: str | int | None = None


class _Metadata(Struct):
    users: list[_User] = []


def main(arguments: list[str]) -> int:
    root = Path(arguments[-1])
    if "--check" in arguments:
        _check(_assignment(root))
        return 0
    try:
        report = _grade(root)
    except Exception as error:
        traceback.print_exc()  # Gradescope shows this to instructors alone
        cause = str(error) if isinstance(error, UserError) else "The grader itself failed."
        # Gradescope reports results with no score as the autograder's failure, not as a mark.
        report = {"output": f"NOT GRADED. {cause}\nYour work is kept. Tell your instructor."}
    write_atomic(root / "results" / "results.json", msgspec.json.encode(report | _PLAIN_TEXT))
    return 0 if "score" in report else 1


def _assignment(root: Path) -> Assignment:
    return msgspec.json.decode((root / "source" / FILE).read_bytes(), type=Assignment)


def _check(assignment: Assignment) -> None:
    """Grade a file with no answers, which loads every type and builds every hidden case."""
    judge = Judge(Catalog(assignment.plugins), None, assignment.cases_seed)
    _require_complete(judge.grade(read_submission("none.py", b"pass"), assignment.sample))


def _require_complete(result: Result, reason: str | None = None) -> Result:
    for part in result.parts:
        if part.score is None:
            raise UserError(f"{part.id}: {part.feedback} {reason or ''}".strip())
    return result


def _people(root: Path) -> list[Person]:
    metadata = msgspec.json.decode((root / "submission_metadata.json").read_bytes(), type=_Metadata)
    return [
        Person(user.name or "", tuple(str(id).strip() for id in (user.email, user.sid) if id))
        for user in metadata.users
    ]


def _close(root: Path) -> list[Path]:
    """Shut other users out of all but Python. The image's build may have left our zip in /tmp."""
    private = [path for path in root.iterdir() if path.name != _ENVIRONMENT]
    private += Path(tempfile.gettempdir()).glob("autograder.zip")
    for path in private:
        path.chmod(path.stat().st_mode & 0o700)
    return private


def _grade(root: Path) -> dict[str, Any]:
    (root / "results").mkdir(exist_ok=True)
    assignment = _assignment(root)
    problem_set = assignment.common or assignment.variant_of(_people(root))
    catalog = Catalog(assignment.plugins)
    with open_download(root / "submission") as entries:
        work, _ = gather(Attempt("", "gradescope", "", files=[(e.path, e) for e in entries]))
    names = catalog.answer_names(problem_set.problems)
    with DiscreetSandbox(_LIMITS, user=_NOBODY) as sandbox:
        unproven = sandbox.prove(_close(root))
        judge = Judge(catalog, None if unproven else sandbox, assignment.cases_seed)

        def grade(submission: Submission) -> Result:
            return _require_complete(judge.grade(submission, problem_set), unproven)

        return _report(grade_work(work, names, grade), problem_set, catalog, sandbox)


def _for_the_student(text: str) -> str:
    return _ADVICE_FOR_A_BATCH.sub("Hand in again, with each answer in one file only.", text)


def _report(
    verdict: Verdict, problem_set: ProblemSet, catalog: Catalog, sandbox: DiscreetSandbox
) -> dict[str, Any]:
    """Whatever is unmarked by now is so for a fault in the files, which the student can mend."""
    result = verdict.result
    if result is None:
        cause = _for_the_student(verdict.unreadable or verdict.failure)
        return {"score": 0, "output": f"Nothing could be marked. {cause}"}
    problems = {problem.id: problem for problem in problem_set.problems}
    output = [f"Graded: {verdict.file}"] * bool(verdict.file)
    if ", " in verdict.file:
        output.append("A part that two files answer differently may earn nothing.")
    tests = []
    for part in result.parts:
        rubric_type = catalog.type_of(problems[part.problem])
        # What a self-check keeps back must not be found out by handing in again and again.
        is_kept_back = problem_set.self_check == "format" or rubric_type.Given.private
        if is_kept_back and part.status == "unreadable":
            output.append(f"{part.id} could not be read.")
        elif not is_kept_back and part.score is None:  # that files disagree tells that one is right
            output.append(f"{part.id} is not marked. {part.feedback}")
        lines = sandbox.feedback(part, rubric_type.runs_code)
        tests.append(
            {
                "name": part.id,
                "score": part.score or 0,
                "max_score": part.max_score,
                "status": "passed" if part.status == "correct" else "failed",
                "output": _for_the_student("\n".join(filter(None, lines))),
                "visibility": "after_published" if is_kept_back else "visible",
            }
        )
    notes = _for_the_student("\n".join([*output, *result.notes]))
    return {"score": result.score, "output": notes, "tests": tests}


if __name__ == "__main__":
    os.umask(0o077)
    sys.exit(main(sys.argv[1:]))
