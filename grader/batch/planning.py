"""Takes each student's work into the store, and says what there is to do for them."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.batch.decisions import ASSIGN, Decisions
from grader.batch.history import History, Receipt, in_order
from grader.batch.intake import Intake
from grader.batch.lateness import counting, lateness
from grader.batch.state import State, verdict_name
from grader.batch.work import gather
from grader.batch.worker import Job, JobAttempt, Setup
from grader.gradebook.overrides import OVERRIDES
from grader.gradebook.records import Concern, StudentRecord
from grader.model.problems import ProblemSet
from grader.platforms.uploads import Upload

_STRAY = f"A file that matches no student may be this one's. Place it in {ASSIGN}."


def make_job(
    student: str,
    problem_set: ProblemSet,
    history: History,
    decisions: Decisions,
    state: State,
    setup: Setup | None,
) -> Job:
    """With a `setup`, verdicts that it would only repeat are reused."""
    attempts = []
    for attempt in counting(history, decisions):
        late = lateness(attempt, history, student, decisions)
        cached = state.verdicts.get(verdict_name(student, attempt.digest))
        if setup and cached and cached.key == setup.key(problem_set, attempt.digest):
            attempts.append(
                JobAttempt(attempt.source, attempt.digest, late, verdict=cached.verdict)
            )
        else:
            attempts.append(
                JobAttempt(attempt.source, attempt.digest, late, work=state.works[attempt.digest])
            )
    overrides = tuple(decisions.overrides.get(student, ()))
    return Job(student, problem_set, tuple(attempts), overrides, _STRAY if history.strays else "")


def _answers_something(record: StudentRecord | None) -> bool:
    parts = record.result.parts if record and record.result else ()
    return any(part.status != "missing" for part in parts)


class Planner:
    def __init__(
        self, intake: Intake, decisions: Decisions, state: State, reuse: Setup | None
    ) -> None:
        self._intake, self._term, self._state, self._reuse = intake, decisions, state, reuse
        self._downloaded = {attempt.source for attempt in intake.everything}
        self.concerns: list[Concern] = []
        self.untimed: list[str] = []  # students whose lateness cannot be told
        self.kept: list[str] = []  # work that counts, and is not in this download
        self.accounts: dict[str, str] = {}

    def job(self, student: str, problem_set: ProblemSet) -> tuple[Job, str]:
        """The job, and a mark that changes when the work that counts does."""
        earlier = self._state.histories.get(student) or History()
        current = tuple(map(self._take, self._intake.uploads.get(student, ())))
        standing = self._standing(student, earlier, current)
        is_replaced = bool(current) and standing == current
        history = History(
            standing=standing,
            seen=tuple(dict.fromkeys([*earlier.seen, *current])),
            account=self._intake.accounts.get(student, "" if is_replaced else earlier.account),
            strays=self._strays(student, earlier, current),
        )
        job = make_job(student, problem_set, history, self._term, self._state, self._reuse)
        work = " ".join(sorted({each.content[:16] for each in counting(history, self._term)}))
        overridden = {
            each.wording: earlier.overridden.get(each.wording, (work, each.out_of))
            for each in job.overrides
        }
        history = replace(history, overridden=overridden)
        if history != earlier:
            self._state.histories[student] = history
        if history.account and history.standing:
            self.accounts[student] = history.account
        digests = {each.digest for each in current}
        self.kept += [f"{e.source} ({student})" for e in job.attempts if e.digest not in digests]
        if any(each.lateness.untimed for each in job.attempts):
            self.untimed.append(student)
        self.concerns += [Concern(student, text) for text in self._remarks(job, history, work)]
        return job, work

    def _standing(
        self, student: str, earlier: History, current: tuple[Receipt, ...]
    ) -> tuple[Receipt, ...]:
        """The attempts to choose among. Running an old download again undoes no later one."""
        kept = tuple(each for each in earlier.standing if self._stays(each.source, student))
        if not current:
            return kept
        times = {each.source: each.time for each in current if each.shares_source}
        kept = (
            *(each for each in kept if each.source not in self._downloaded),
            # Moodle gives every attempt one name, so only their times tell them apart.
            *(e for e in earlier.standing if e.time and times.get(e.source) not in (None, e.time)),
        )
        # Work that answers nothing may be from another assignment's download.
        if not (kept and _answers_something(self._state.records.get(student))):
            return current
        if in_order([*kept, *current]):
            orders = {each.order for each in current}
            return (*(each for each in kept if each.order not in orders), *current)
        replaced = set(earlier.seen) - set(earlier.standing)
        return kept if replaced.issuperset(current) else current

    def _strays(self, student: str, earlier: History, current: Sequence[Receipt]) -> dict[str, str]:
        """A later download that lacks an unmatched file does not settle whose it is."""
        strays = {
            source: content
            for source, content in earlier.strays.items()
            if not (source in self._downloaded or self._term.ignores(source))
            and all(each.content != content for each in current)
        }
        advice = f"Grade that download again, or set the file to `ignore` in {ASSIGN}."
        self.concerns += [
            Concern(source, f"It was in an earlier download, and may be {student}'s. {advice}")
            for source in strays
        ]
        for attempt in self._intake.doubtful.get(student, ()):
            strays[attempt.source] = gather(attempt)[0].content_digest()
        return strays

    def _take(self, attempt: Upload) -> Receipt:
        work, _ = gather(attempt, self._term.ignores)
        digest = work.digest()
        if digest not in self._state.works:
            self._state.works[digest] = work
        self.concerns += [Concern(attempt.source, fault) for fault in work.faults[:5] if work.files]
        return Receipt(
            attempt.source,
            digest,
            work.content_digest(),
            attempt.origin,
            attempt.time,
            attempt.late,
            attempt.order,
        )

    def _stays(self, source: str, student: str) -> bool:
        """Whether an attempt from an earlier download is still this student's."""
        row = self._term.placements.get(source)
        moved = row is not None and bool(row.students) and student not in row.students
        return not (moved or self._term.ignores(source) or source in self._intake.placed)

    def _remarks(self, job: Job, history: History, work: str) -> Iterator[str]:
        sources = ", ".join(each.source for each in job.attempts)
        if len({each.digest for each in job.attempts}) > 1 and self._term.policy.attempt != "best":
            yield (
                f"Nothing says which came last of {sources}, so the best counts. "
                f"To choose, set the others to `ignore` in {ASSIGN}."
            )
        for seen in history.seen:
            is_later = all(
                in_order([seen, e]) and (seen.order or 0) > (e.order or 0) for e in history.standing
            )
            if history.standing and is_later and self._stays(seen.source, job.student):
                yield f"An earlier run had a later attempt, {seen.source}. Is this an old download?"
                break
        if self._term.policy.deadline and any(map(history.has_old_time, history.standing)):
            yield "The files have changed, but not their time. Is the grading worksheet an old one?"
        for each in job.overrides:
            if (was := history.overridden[each.wording][1]) and each.out_of not in (0, was):
                yield (
                    f"The override of {each.part or 'the score'} gave {each.score:.4g} of "
                    f"{was:.4g}, and now gives {each.score:.4g} of {each.out_of:.4g}. "
                    f"Edit its row in {OVERRIDES}."
                )
        if any(first != work for first, _ in history.overridden.values()):
            yield (
                "The work has changed since it was overridden. The override stands: "
                f"edit or remove its row in {OVERRIDES}."
            )
