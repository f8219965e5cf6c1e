"""Grades one attempt, which may be several files: those that hold answers, and their companions."""

import posixpath
from collections.abc import Callable, Container, Mapping, Sequence

from msgspec.structs import replace

from grader.answers.pictures import MAX_PICTURE_BYTES, media_type
from grader.batch.work import Work, mentions
from grader.catalog import PartOutline
from grader.gradebook.settling import Verdict, with_parts
from grader.judge.scores import picture_key
from grader.model.result import PartResult, Result
from grader.platforms.canvas.platform import REUSED
from grader.submission import SUFFIXES, Submission, read_submission
from grader.support.errors import UserError

MAX_ANSWER_FILES = 6
CODE = (".py", ".ipynb")
# Answers may be in one of these, for a person to read.
PICTURES = (".pdf", ".jpg", ".jpeg", ".png", ".heic", ".gif", ".webp", ".svg")
DOCUMENTS = (*PICTURES, ".doc", ".docx", ".odt", ".pages", ".rtf", ".tex", ".md", ".tif", ".tiff")
OTHER_WORK = (*DOCUMENTS, ".html", ".m", ".r", ".jl", ".rar", ".7z", ".xlsx")
HANDED_OUT = ("sheet.pdf", "sheet.html", "sheet.tex", "sheet.md")

_UNREAD = "The answer may be in a file that was not read."
_AT_ODDS = "Two files answer differently."


def grade_files(
    work: Work, outline: Sequence[PartOutline], grade: Callable[[Submission], Result], remedy: str
) -> Verdict:
    """Every file that gives an answer is graded."""
    readable, refused = _read_all(work.files)
    setting = [p for p, file in readable.items() if any(file.find(e.answer) for e in outline)]
    if len(setting) > MAX_ANSWER_FILES:
        return Verdict(
            failure=f"{len(setting)} files hold answers, and at most {MAX_ANSWER_FILES} are "
            f"graded. {remedy}"
        )
    # Only the judge finds an answer in prose, or in a cell that is not code.
    names = [part.answer.casefold() for part in outline]
    naming = [p for p in readable if p not in setting and mentions(work.files[p], names)]
    graded = {path: grade(readable[path]) for path in setting + naming[:MAX_ANSWER_FILES]}
    results = {
        path: result
        for path, result in graded.items()
        if path in setting or any(part.status != "missing" for part in result.parts)
    }
    written = {part.id for part in outline if part.written}
    pictures = _pictures(work) if written else {}
    doubts = [*work.faults]
    doubts += [
        why for p, why in refused.items() if p.lower().endswith(CODE) and work.files[p].strip()
    ]
    if results:
        result = _combined(results, remedy)
    elif pictures:
        result = next(iter(graded.values()), None) or grade(read_submission("none.py", b"pass"))
        doubts.append(f"{', '.join(list(pictures)[:5])} can only be read by a person.")
    else:
        return _without_answers(
            work, readable, refused, lambda p: graded.get(p) or grade(readable[p])
        )
    result = _with_pictures(result, written, pictures)
    if documents := [
        p for p in _others(work) if p.lower().endswith(DOCUMENTS) and p not in pictures
    ]:
        result = _in_doubt(result, written, f"{documents[0]} can only be read by a person.")
    if doubts:
        result = _in_doubt(result, {part.id for part in outline}, doubts[0])
        result = replace(result, notes=(*doubts[:10], *result.notes)) if results else result
    return Verdict(result, tuple(results) if len(work.files) > 1 else ())


def _others(work: Work) -> list[str]:
    return [
        path
        for path in work.files
        if not path.lower().endswith(SUFFIXES) and posixpath.basename(path) not in HANDED_OUT
    ]


def _pictures(work: Work) -> dict[str, bytes]:
    """The sheet's own PDF too, as a student may have written in the room that it leaves."""
    small = {path: data for path, data in work.files.items() if len(data) <= MAX_PICTURE_BYTES}
    return {path: data for path, data in small.items() if media_type(data)}


def _with_pictures(
    result: Result, written: Container[str], pictures: Mapping[str, bytes]
) -> Result:
    """A photograph may answer any written part, so each is offered all of them."""
    if not pictures:
        return result
    by_key = {picture_key(data): data for data in pictures.values()}

    def offered(part: PartResult) -> PartResult:
        if part.id not in written or part.status == "ungraded":
            return part
        keys = tuple(dict.fromkeys([*part.pictures, *by_key]))
        if part.status == "unmarked":
            return replace(part, pictures=keys)
        return replace(part, score=None, status="unmarked", feedback="", lesson="", pictures=keys)

    return replace(
        result, parts=tuple(map(offered, result.parts)), pictures=result.pictures | by_key
    )


def _in_doubt(result: Result, among: Container[str], why: str) -> Result:
    """A part is not missing while its answer may be in a file that was not read."""
    parts = (
        _ungraded(part, _UNREAD, why) if part.status == "missing" and part.id in among else part
        for part in result.parts
    )
    return replace(result, parts=tuple(parts))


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
    grade: Callable[[str], Result],
) -> Verdict:
    """A zero is true only if there is nowhere else that the answers could be."""
    others = _others(work)
    lost = [why for path, why in refused.items() if work.files[path].strip() or not readable]
    elsewhere = [path for path in others if path.lower().endswith(OTHER_WORK)]
    if readable and not (lost or elsewhere or work.faults):
        path = next(iter(readable))
        return Verdict(grade(path), (path,) if len(work.files) > 1 else ())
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
            part = _together(pending)
        elif any(answer.score != part.score for answer in answers.values()):
            part = _ungraded(part, _AT_ODDS, f"They are {' and '.join(answers)}. {remedy}")
        parts.append(part)
    notes = tuple(f"{path}: {note}" for path, result in results.items() for note in result.notes)
    pictures = {key: data for each in results.values() for key, data in each.pictures.items()}
    return replace(with_parts(first, parts), notes=notes, pictures=pictures)


def _together(pending: Sequence[PartResult]) -> PartResult:
    """A marker sees all that the files have written for a part."""
    if ungraded := [part for part in pending if part.status == "ungraded"]:
        return ungraded[0]
    texts = dict.fromkeys(part.answer for part in pending if part.answer)
    pictures = dict.fromkeys(key for part in pending for key in part.pictures)
    return replace(pending[0], answer="\n\n".join(texts), pictures=tuple(pictures))


def _ungraded(part: PartResult, cause: str, why: str) -> PartResult:
    return PartResult(
        id=part.id,
        problem=part.problem,
        score=None,
        max_score=part.max_score,
        status="ungraded",
        feedback=f"{cause} {why}",
        cause=cause,
    )
