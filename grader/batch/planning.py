"""From a student's history and the staff's decisions, to what there is to do for them."""

import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property

from msgspec.structs import replace

from grader.batch.decisions import ASSIGN, Decisions
from grader.batch.history import History, Receipt, in_the_running
from grader.batch.lateness import closing_time, counting, lateness
from grader.batch.provenance import Provenance
from grader.batch.state import State
from grader.batch.worker import JobAttempt, StudentJob
from grader.gradebook.handmarks import HandMark, answer_digest
from grader.gradebook.marks import MarksFile
from grader.gradebook.overrides import OVERRIDES
from grader.gradebook.withholding import Withholding
from grader.platforms.registry import PLATFORMS
from grader.release import Release

_STRAY = f"A file that matches no student may be this one's. Place it in {ASSIGN}."
_DRAFT = (
    "The work is a draft, which was not submitted. To count it, give a time under `handed_in` in "
    f"{ASSIGN}; otherwise set it to `ignore`."
)
_FOREIGN = "The work was not made from the student's own variant."


class Planner:
    def __init__(self, release: Release, decisions: Decisions, state: State) -> None:
        self._release, self._decisions, self._state = release, decisions, state
        self._provenance = Provenance(release, decisions)
        self._now = datetime.fromtimestamp(time.time(), UTC)

    def _is_theirs(self, receipt: Receipt, student: str) -> bool:
        row = self._decisions.placements.get(receipt.source)
        is_moved = row is not None and bool(row.students) and student not in row.students
        return not (is_moved or self._decisions.ignores(receipt.source))

    def is_usable(self, receipt: Receipt, student: str) -> bool:
        return self._is_theirs(receipt, student) and not self._provenance.objection(
            receipt, student
        )

    def running(self, history: History, student: str) -> list[Receipt]:
        usable = [each for each in history.seen if self.is_usable(each, student)]
        return in_the_running(usable, lambda each: bool(self._decisions.time_for(each.source)))

    def counting(self, history: History, student: str) -> list[Receipt]:
        return counting(self.running(history, student), self._decisions)

    @cached_property
    def working(self) -> dict[str, datetime]:
        """Until when each student can hand in, or anyone who shares their work or their variant."""
        due, own = self._release.conventions.due, {}
        sharing: dict[object, set[str]] = defaultdict(set)
        for student in self._release.students:
            history = self._state.histories.get(student) or History()
            closing = closing_time(history, student, self._decisions, due)
            if closing and closing > self._now:
                own[student] = closing
            for each in history.seen:
                sharing[each.source, each.content].add(student)
                if holder := self._decisions.variant_for(each.source):
                    sharing[holder] |= {holder, student}
        working = dict(own)
        for group in sharing.values():
            if last := max((own[each] for each in group if each in own), default=None):
                working |= {each: max(last, working.get(each, last)) for each in group}
        return working

    @cached_property
    def withholding(self) -> Withholding:
        return Withholding(self._release, self.working)

    def job(self, student: str, history: History, marks: MarksFile, solutions: bool) -> StudentJob:
        """Its attempts have neither their work nor their verdicts yet."""
        decisions, receipts = self._decisions, self.counting(history, student)
        problem_set = self._release.students[student]
        if receipts and (holder := decisions.variant_for(receipts[-1].source)):
            problem_set = replace(problem_set, problems=self._release.students[holder].problems)
        attempts = tuple(
            JobAttempt(
                each.source,
                each.digest,
                each.content,
                lateness(each, history, student, decisions),
                each.returns if each.origin and PLATFORMS[each.origin].returns_own_files else {},
            )
            for each in receipts
        )
        solutions = solutions and student not in self.working
        return StudentJob(
            student,
            problem_set,
            attempts,
            tuple(decisions.overrides.get(student, ())),
            marks.of(student),
            self._hold(student, history, receipts),
            solutions,
            self.withholding.among(problem_set) if solutions else (),
        )

    def _hold(self, student: str, history: History, receipts: list[Receipt]) -> str:
        if history.strays:
            return _STRAY
        if any(each.draft and not self._decisions.time_for(each.source) for each in receipts):
            return _DRAFT
        if receipts:
            return ""
        refused = [each for each in history.seen if self._is_theirs(each, student)]
        return _FOREIGN if any(not each.astray for each in refused) else history.doubt

    def noted(self, history: History, job: StudentJob) -> History:
        """With what each override and hand mark applies to, so that a change is noticed."""
        overridden = {
            each.wording: history.overridden.get(each.wording, (job.work, each.out_of))
            for each in job.overrides
        }
        marked = {each.row: (each.answer, each.work) for each in job.marks if each.work}
        return replace(history, overridden=overridden, marked=history.marked | marked)

    def remarks(self, history: History, job: StudentJob) -> Iterator[str]:
        attempts = job.attempts
        if (
            len({each.content for each in attempts}) > 1
            and self._decisions.policy.attempt != "best"
        ):
            yield (
                f"Nothing says which came last of {', '.join(each.source for each in attempts)}, "
                f"so the best counts. To choose, set the others to `ignore` in {ASSIGN}."
            )
        yield from self._passed_over(history, job)
        for each in job.overrides:
            if (was := history.overridden[each.wording][1]) and each.out_of not in (0, was):
                yield (
                    f"The override of {each.part or 'the score'} gave {each.score:.4g} of "
                    f"{was:.4g}, and now gives {each.score:.4g} of {each.out_of:.4g}. "
                    f"Edit its row in {OVERRIDES}."
                )
        if any(first != job.work for first, _ in history.overridden.values()):
            yield (
                "The work has changed since it was overridden. The override stands: "
                f"edit or remove its row in {OVERRIDES}."
            )

    def _passed_over(self, history: History, job: StudentJob) -> Iterator[str]:
        """Of work that came no earlier than that which counts, and does not."""
        digests = {each.digest for each in job.attempts}
        since = max((each.arrival for each in history.seen if each.digest in digests), default=0)
        for each in history.seen:
            is_later = each.arrival >= since and each.digest not in digests
            if not is_later or each.astray or not self._is_theirs(each, job.student):
                continue
            if objection := self._provenance.objection(each, job.student):
                yield (
                    f"`{each.source}` does not count. {objection} Under `variant` in {ASSIGN}, "
                    "the id of the student whose problems it answers has it graded."
                )
            elif each.unrelated:
                yield f"`{each.source}` does not count, as it names no answer. Other work does."


def bound(mark: HandMark, state: State) -> HandMark:
    """A mark belongs to the work that had last been graded when it was given."""
    history, record = state.histories.get(mark.student), state.records.get(mark.student)
    if history and mark.row in history.marked:
        answer, work = history.marked[mark.row]
        mark = replace(mark, answer=answer, work=work)
    if not (record and record.work):
        return mark
    parts = record.result.parts if record.result else ()
    part = next((each for each in parts if each.id == mark.part), None)
    if not mark.applies_to(part, record.work):
        return mark
    return replace(mark, answer=answer_digest(part) if part else "", work=record.work)
