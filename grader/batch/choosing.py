"""Grades one attempt, which may be several files: those that hold answers, and their companions."""

import posixpath
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from grader.batch.work import Work
from grader.gradebook.settling import Verdict, with_parts
from grader.model.result import PartResult, Result
from grader.platforms.canvas.platform import REUSED
from grader.submission import SUFFIXES, Submission, read_submission
from grader.support.errors import UserError

MAX_ANSWER_FILES = 6
CODE = (".py", ".ipynb")
# Answers may be in one of these, for a person to read.
DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".pages", ".rtf", ".jpg", ".jpeg", ".png", ".heic")
OTHER_WORK = (*DOCUMENTS, ".html", ".m", ".r", ".jl", ".rar", ".7z", ".xlsx")
HANDED_OUT = ("sheet.pdf", "sheet.html")


def grade_files(
    work: Work, names: Sequence[str], grade: Callable[[Submission], Result], remedy: str
) -> Verdict:
    """`names` are those that answers go by. Every file that sets one of them is graded."""
    readable, refused = _read_all(work.files)
    faults = list(work.faults)
    answering = {
        path: submission
        for path, submission in readable.items()
        if any(submission.find(name) for name in names)
    }
    if not answering:
        return _without_answers(work, readable, refused, grade)
    if len(answering) > MAX_ANSWER_FILES:
        return Verdict(
            failure=f"{len(answering)} files hold answers, and at most {MAX_ANSWER_FILES} are "
            f"graded. {remedy}"
        )
    results = {path: grade(submission) for path, submission in answering.items()}
    result = _combined(results, remedy)
    faults += [
        why
        for path, why in refused.items()
        if path.lower().endswith(CODE) and work.files[path].strip()
    ]
    if faults:
        why = f"The answer may be in a file that was not read. {faults[0]}"
        parts = [
            _ungraded(part, why) if part.status == "missing" else part for part in result.parts
        ]
        result = replace(result, parts=tuple(parts), notes=(*faults[:10], *result.notes))
    return Verdict(result, tuple(answering) if len(work.files) > 1 else ())


def _read_all(files: Mapping[str, bytes]) -> tuple[dict[str, Submission], dict[str, str]]:
    """Each file that could be a submission: as read, or why it cannot be. Copies are read once."""
    readable, refused, seen = {}, {}, set()
    beside: dict[str, dict[str, bytes]] = {}
    for path in sorted(
        files, key=lambda path: (not path.lower().endswith(CODE), path.count("/"), path)
    ):
        folder, name = posixpath.split(path)
        if not name.lower().endswith(SUFFIXES) or files[path] in seen:
            continue
        seen.add(files[path])
        if folder not in beside:
            beside[folder] = _under(folder, files)
        companions = {other: data for other, data in beside[folder].items() if other != name}
        try:
            readable[path] = read_submission(name, files[path], companions)
        except UserError as error:
            refused[path] = str(error)
    return readable, refused


def _under(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    prefix = f"{folder}/" if folder else ""
    inside = {path[len(prefix) :]: data for path, data in files.items() if path.startswith(prefix)}
    # Canvas turns a second helper.py into helper-1.py, but the code still imports `helper`.
    renamed = {REUSED.sub("", path): data for path, data in inside.items() if len(inside) > 1}
    return renamed | inside


def _without_answers(
    work: Work,
    readable: Mapping[str, Submission],
    refused: Mapping[str, str],
    grade: Callable[[Submission], Result],
) -> Verdict:
    """A zero is true only if there is nowhere else that the answers could be."""
    others = [
        path
        for path in work.files
        if not path.lower().endswith(SUFFIXES) and posixpath.basename(path) not in HANDED_OUT
    ]
    lost = [why for path, why in refused.items() if work.files[path].strip() or not readable]
    elsewhere = [path for path in others if path.lower().endswith(OTHER_WORK)]
    if readable and not (lost or elsewhere or work.faults):
        path, submission = next(iter(readable.items()))
        return Verdict(grade(submission), (path,) if len(work.files) > 1 else ())
    causes = [*work.faults, *lost]
    if ungradable := elsewhere or ([] if causes else others or list(work.files)):
        causes.append(
            f"{', '.join(ungradable[:5])} cannot be graded. "
            "Answers are read from .py, .ipynb, .txt and .yaml files."
        )
    return Verdict(unreadable=" ".join(causes[:5]) or "The attempt holds no files.")


def _combined(results: Mapping[str, Result], remedy: str) -> Result:
    """Files may share the parts between them. Where they disagree, a person decides."""
    first = next(iter(results.values()))
    if len(results) == 1:
        return first
    parts = []
    for index, blank in enumerate(first.parts):
        answers = {
            path: result.parts[index]
            for path, result in results.items()
            if result.parts[index].status != "missing"
        }
        part = next(iter(answers.values()), blank)
        if pending := [answer for answer in answers.values() if answer.score is None]:
            part = pending[0]
        elif any(answer.score != part.score for answer in answers.values()):
            files = " and ".join(answers)
            why = f"{files} answer differently. {remedy}"
            part = _ungraded(part, why)
        parts.append(part)
    notes = tuple(f"{path}: {note}" for path, result in results.items() for note in result.notes)
    return replace(with_parts(first, parts), notes=notes)


def _ungraded(part: PartResult, why: str) -> PartResult:
    return PartResult(
        id=part.id,
        problem=part.problem,
        score=None,
        max_score=part.max_score,
        status="ungraded",
        feedback=why,
    )
