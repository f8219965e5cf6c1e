"""The class at a glance: what needs a person, how the class did, and what to teach again."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from grader.gradebook import statistics
from grader.gradebook.copying import Lead
from grader.gradebook.lessons import lessons, question_of, wrong_options
from grader.gradebook.pages import included, render
from grader.gradebook.records import Concern
from grader.gradebook.tally import PartTally, Tally, label
from grader.model.result import FOLLOW_THROUGH
from grader.platforms.importing import ScoreLine
from grader.platforms.roster import folder_name
from grader.release import Release

_FEWEST_FOR_A_WARNING = 5
_BINS = 10
_OUTCOMES = {
    "correct": ("correct",),
    "partial": ("partial",),
    "wrong": ("wrong",),
    "broken": ("unreadable", "error", "timeout"),
    "missing": ("missing",),
}
_CAUSES = {
    "missing": "did not answer",
    "unreadable": "gave an answer that could not be read",
    "error": "had code that failed",
    "timeout": "ran out of time",
}


class Spread(NamedTuple):
    """Of the graded students' scores, in points out of `out_of`."""

    out_of: float
    mean: float
    deviation: float
    quartiles: list[float]  # five, from the lowest score to the highest
    bins: list[int]  # by tenths of the maximum; the last includes full marks
    full_marks: int


class NextStep(NamedTuple):
    """A file for the instructor to upload or send."""

    name: str
    students: int
    advice: str


class PartRow(NamedTuple):
    id: str
    summary: str
    question: str  # in Markdown, where the author wrote it
    students: int
    difficulty: float | None  # the mean share of the points
    discrimination: float | None
    outcomes: list[tuple[str, int]]
    is_failed: bool


def _spread(lines: Sequence[ScoreLine]) -> Spread | None:
    graded = [line for line in lines if line.score is not None and line.max_score]
    if not graded:
        return None
    out_of = max(line.max_score for line in graded)
    scores = np.array([line.scaled(out_of) for line in graded])
    shares = np.round(scores / out_of, 6)
    places = np.clip(np.floor(shares * _BINS + 1e-9), 0, _BINS - 1).astype(int)
    return Spread(
        out_of,
        float(scores.mean()),
        float(scores.std(ddof=1)) if len(graded) > 1 else 0.0,
        _quartiles(sorted(scores.tolist())),
        np.bincount(places, minlength=_BINS).tolist(),
        int((shares >= 1).sum()),
    )


def _quartiles(ordered: list[float]) -> list[float]:
    places = np.linspace(0, len(ordered) - 1, 5)
    return list(map(float, np.interp(places, range(len(ordered)), ordered)))


def _is_failed(part: PartTally) -> bool:
    students = part.statuses.total() + part.unmarked
    return students >= _FEWEST_FOR_A_WARNING and part.failed > students / 2


def _part_row(part: PartTally, discrimination: float | None, release: Release) -> PartRow:
    students, problem = part.statuses.total(), part.problem
    summary = next(each.summary for each in release.catalog.outline(problem) if each.id == part.id)
    earned = (
        float(np.nansum(part.scores)) / part.points if part.points else part.statuses["correct"]
    )
    counts: dict[str, int] = {str(status): count for status, count in part.statuses.items()}
    return PartRow(
        part.id,
        summary,
        question_of(part, release),
        students,
        earned / students if students else None,
        discrimination,
        [(name, sum(counts.get(each, 0) for each in group)) for name, group in _OUTCOMES.items()],
        _is_failed(part),
    )


def _plain(answer: str) -> str:
    return " ".join(answer[:80].replace("`", "'").split())


def _warning(part: PartTally, release: Release) -> Concern:
    """What most of the class did instead, as far as that is known. The message is Markdown."""
    causes = Counter({_CAUSES[s]: n for s, n in part.statuses.items() if s in _CAUSES})
    for name, count in part.mistakes.items():
        carried = "carried on from an earlier wrong answer"
        causes[carried if name == FOLLOW_THROUGH else f"made the mistake `{name}`"] = count
    for answer, count in part.wrong_answers.most_common(1):
        causes[f"answered `{_plain(answer)}`"] = count
    for tex, count in part.wrong_formulas.most_common(1):
        causes[f"answered ${tex}$"] = count
    for (deed, option), count in wrong_options(part, release).most_common(1):
        causes[f"{deed} “{option}”"] = count
    main = [f"{n:,} {cause}" for cause, n in causes.most_common(2) if n >= max(part.failed / 5, 2)]
    students = part.statuses.total() + part.unmarked
    sentences = [
        f"{part.failed:,} of {students:,} students earned less than half.",
        f"{'; '.join(main)}." if main else "",
        "Check the question and its key before you publish the grades.",
    ]
    return Concern(f"Most of the class failed {part.id}", " ".join(filter(None, sentences)))


def _grouped(pairs: Iterable[tuple[str, str]]) -> list[tuple[list[str], str]]:
    """Subjects by their message, so that one cause is stated once."""
    subjects = defaultdict(list)
    for subject, message in pairs:
        subjects[message].append(subject)
    return [(names, message) for message, names in subjects.items()]


def report_page(
    tally: Tally,
    release: Release,
    concerns: Sequence[Concern],
    leads: Sequence[Lead] | None,
    imports: Sequence[NextStep],
    later_steps: Sequence[NextStep],
    remark: str,
) -> str:
    """`leads` is None where all students have the same data."""
    points = np.array([part.points for part in tally.parts])
    scores = (
        np.array([part.scores for part in tally.parts]).reshape(len(points), len(tally.lines)).T
    )
    correlations = statistics.discriminations(scores, points)
    is_graded = np.array([line.score is not None for line in tally.lines], dtype=bool)
    spread = _spread(tally.lines)
    standings = defaultdict(list)
    for line in tally.lines:
        standings[line.status].append(line)
    warnings = [_warning(part, release) for part in tally.parts if _is_failed(part)]
    return render(
        "report",
        info=release.conventions,
        lines=tally.lines,
        judged=tally.judged,
        standings=dict(standings),
        adjusted=tally.adjusted,
        warnings=warnings,
        reviews=list(tally.causes.items()),
        zeros=[line for line in tally.lines if line.score == 0 and line.max_score],
        concerns=_grouped((concern.subject, concern.message) for concern in concerns),
        leads=leads,
        spread=spread,
        reliability=statistics.reliability(scores[is_graded], points),
        fewest=statistics.FEWEST_STUDENTS,
        enough=statistics.ENOUGH_STUDENTS,
        parts=[
            _part_row(part, correlation, release)
            for part, correlation in zip(tally.parts, correlations, strict=True)
        ],
        mistakes=lessons(tally, release),
        imports=imports,
        later_steps=later_steps,
        remark=remark,
        script=(script := included("gradebook/sorting.js")),
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
        label=lambda student: label(student, release.names.get(student, "")),
        link=lambda student: f"feedback/{quote(folder_name(student))}.html",
    )
