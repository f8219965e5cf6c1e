"""Takes each student's work into the store, and says what there is to do for them."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.batch.intake import Intake
from grader.batch.lateness import counting, lateness
from grader.batch.layouts import Attempt
from grader.batch.ledger import Handed, Ledger, in_order
from grader.batch.state import State, verdict_name
from grader.batch.term import ASSIGN, OVERRIDES, Term
from grader.batch.work import gather
from grader.batch.worker import Job, Setup, Try
from grader.errors import UserError, did_you_mean, nearest
from grader.gradebook.records import Concern
from grader.problems import ProblemSet


def check_assignments(intake: Intake, term: Term, state: State) -> None:
    """Refuse a row of assign.csv that names no file, unless it did in an earlier download."""
    known = {attempt.source for attempt in intake.everything}
    for attempt in intake.everything if term.assignments else ():
        for _, entry in attempt.files:
            steps = entry.path.split("/")
            known.update("/".join(steps[:end]) for end in range(1, len(steps) + 1))
    accepted = set(state.facts.get("assignments") or ())
    for path, row in term.assignments.items():
        statement = repr((path, row.students))
        if path not in known and statement not in accepted:
            holders = [
                each
                for each in intake.everything
                if any(path.startswith(f"{e.path}/") for _, e in each.files)
            ]
            inside = [inner for attempt in holders for inner in gather(attempt)[1]]
            if any(f"{inner}/".startswith(f"{path}/") for inner in inside):
                if not row.ignore:
                    raise UserError(
                        f"{row.where}: a file in a student's archive can only be ignored."
                    )
            elif not _was_taken_in(path, row.students, state):
                advice = did_you_mean(nearest(path, inside or known))
                raise UserError(f"{row.where}: the download has no `{path}`.{advice}")
        accepted.add(statement)
    state.facts["assignments"] = sorted(accepted)


def _was_taken_in(source: str, students: Sequence[str], state: State) -> bool:
    owners = {
        student
        for student in state.ledgers
        if any(each.source == source for each in state.ledgers[student].standing)
    }
    return bool(owners) and owners >= set(students)


def make_job(
    student: str,
    problem_set: ProblemSet,
    ledger: Ledger,
    term: Term,
    state: State,
    setup: Setup | None,
) -> Job:
    """With a `setup`, verdicts that it would only repeat are reused."""
    tries = []
    for attempt in counting(ledger, term):
        late = lateness(attempt, ledger, student, term)
        cached = state.verdicts.get(verdict_name(student, attempt.digest))
        if setup and cached and cached.key == setup.key(problem_set, attempt.digest):
            tries.append(Try(attempt.source, attempt.digest, late, verdict=cached.verdict))
        else:
            tries.append(
                Try(attempt.source, attempt.digest, late, work=state.works[attempt.digest])
            )
    return Job(student, problem_set, tuple(tries), tuple(term.overrides.get(student, ())))


class Planner:
    def __init__(self, intake: Intake, term: Term, state: State, reuse: Setup | None) -> None:
        self._intake, self._term, self._state, self._reuse = intake, term, state, reuse
        self.concerns: list[Concern] = []
        self.untimed: list[str] = []  # students whose lateness cannot be told
        self.kept: list[str] = []  # earlier work of students who are not in this download
        self.accounts: dict[str, str] = {}

    def job(self, student: str, problem_set: ProblemSet) -> tuple[Job, str]:
        """The job, and a mark that changes when the work that counts does."""
        earlier = self._state.ledgers.get(student) or Ledger()
        current = tuple(map(self._take, self._intake.attempts.get(student, ())))
        ledger = Ledger(
            standing=current
            or tuple(e for e in earlier.standing if self._stays(e.source, student)),
            history=tuple(dict.fromkeys([*earlier.history, *current])),
            account=self._intake.accounts.get(student, "" if current else earlier.account),
        )
        job = make_job(student, problem_set, ledger, self._term, self._state, self._reuse)
        work = " ".join(sorted({each.content[:16] for each in counting(ledger, self._term)}))
        overridden = {
            each.wording: earlier.overridden.get(each.wording, (work, each.out_of))
            for each in job.overrides
        }
        ledger = replace(ledger, overridden=overridden)
        if ledger != earlier:
            self._state.ledgers[student] = ledger
        if ledger.account and ledger.standing:
            self.accounts[student] = ledger.account
        if not current:
            self.kept += [f"{each.source} ({student})" for each in job.tries]
        if any(each.lateness.untimed for each in job.tries):
            self.untimed.append(student)
        self.concerns += [Concern(student, text) for text in self._remarks(job, ledger, work)]
        return replace(job, doubtful=student in self._intake.doubtful), work

    def _take(self, attempt: Attempt) -> Handed:
        work, _ = gather(attempt, self._term.ignores)
        digest = work.digest()
        if digest not in self._state.works:
            self._state.works[digest] = work
        self.concerns += [Concern(attempt.source, fault) for fault in work.faults[:5] if work.files]
        return Handed(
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
        row = self._term.assignments.get(source)
        moved = row is not None and bool(row.students) and student not in row.students
        return not (moved or self._term.ignores(source) or source in self._intake.placed)

    def _remarks(self, job: Job, ledger: Ledger, work: str) -> Iterator[str]:
        sources = ", ".join(each.source for each in job.tries)
        if len({each.digest for each in job.tries}) > 1 and self._term.policy.attempt != "best":
            yield (
                f"Nothing says which came last of {sources}, so the best counts. "
                f"To choose, set the others to `ignore` in {ASSIGN}."
            )
        for seen in ledger.history:
            is_later = all(
                in_order([seen, e]) and (seen.order or 0) > (e.order or 0) for e in ledger.standing
            )
            if ledger.standing and is_later and self._stays(seen.source, job.student):
                yield f"An earlier run had a later attempt, {seen.source}. Is this an old download?"
                break
        for each in job.overrides:
            if (was := ledger.overridden[each.wording][1]) and each.out_of not in (0, was):
                yield (
                    f"The override of {each.part or 'the score'} gave {each.score:.4g} of "
                    f"{was:.4g}, and now gives {each.score:.4g} of {each.out_of:.4g}. "
                    f"Edit its row in {OVERRIDES}."
                )
        if any(first != work for first, _ in ledger.overridden.values()):
            yield (
                "The work has changed since it was overridden. The override stands: "
                f"edit or remove its row in {OVERRIDES}."
            )
