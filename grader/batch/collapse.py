"""Knows another assignment's unstamped download by what it would do to the class's grades."""

from collections.abc import Mapping, Sequence
from contextlib import closing

from grader.batch.grading import ClassGrader
from grader.batch.history import Receipt
from grader.batch.summary import BatchOptions
from grader.batch.worker import JobAttempt, StudentJob
from grader.gradebook.settling import Lateness, Verdict

_MOST_TRIED = 25
_FEWEST = 3  # one or two worse attempts may be their students' own doing
_SHARE_LOST = 1 / 3  # and no more, as two weeks may have some tasks in common


def would_collapse(
    grader: ClassGrader, download: Mapping[str, Sequence[Receipt]], options: BatchOptions
) -> bool:
    """Whether most students who have earlier work would lose much of what it got right.

    A sample of the new work is graded on trial, and nothing is kept.
    """
    suspects, sound, was_set_aside = [], 0, False
    for student, receipts in download.items():
        history = grader.history(student)
        known = {each.content for each in history.seen if not each.astray}
        if known and any(each.stamps or each.content in known for each in receipts):
            sound += 1
        elif known and (earlier := grader.planner.counting(history, student)):
            suspects.append((student, earlier[-1], receipts[-1]))
            was_set_aside |= any(each.content == receipts[-1].content for each in history.seen)
    fewest = 1 if was_set_aside else _FEWEST  # to ignore some of its files does not admit the rest
    if len(suspects) < max(fewest, sound + 1):
        return False
    sample = suspects[:: -(-len(suspects) // _MOST_TRIED)]
    jobs = {student: _trial(grader, student, *both) for student, *both in sample}
    shares = []
    with closing(grader.outcomes(jobs.values(), options)) as outcomes:
        for done in outcomes:
            before, after = (done.fresh[each.digest] for each in jobs[done.record.id].attempts)
            if (share := _share_lost(before, after)) is not None:
                shares.append(share)
    weight = len(suspects) / len(sample)
    collapsed = weight * sum(share >= _SHARE_LOST for share in shares)
    return collapsed >= fewest and 2 * collapsed > sound + weight * len(shares)


def _trial(grader: ClassGrader, student: str, *receipts: Receipt) -> StudentJob:
    works = grader.state.works
    attempts = (
        JobAttempt(each.source, each.digest, each.content, Lateness(), work=works[each.digest])
        for each in receipts
    )
    return StudentJob(student, grader.release.students[student], tuple(attempts))


def _share_lost(before: Verdict, after: Verdict) -> float | None:
    """Of the points in the parts that both have a score for. None if there were none to lose."""
    if not (before.result and after.result):
        return None
    scores = [
        (old.score, new.score)
        for old, new in zip(before.result.parts, after.result.parts, strict=True)
        if old.score and new.score is not None
    ]
    earned = sum(old for old, _ in scores)
    return sum(max(old - new, 0) for old, new in scores) / earned if earned else None
