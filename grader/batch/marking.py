"""A batch's folder, as the marking page sees it. The store is held only for moments."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path

from msgspec.structs import replace

from grader.batch.grading import ClassGrader
from grader.batch.history import History
from grader.batch.publishing import publish
from grader.batch.state import State
from grader.batch.store import has_store, open_store
from grader.batch.summary import BatchOptions
from grader.batch.worker import StudentJob
from grader.gradebook.handmarks import HandMark
from grader.gradebook.marks import MarksFile
from grader.gradebook.overrides import set_override
from grader.gradebook.records import StudentRecord
from grader.platforms.cells import number_text
from grader.release import Release
from grader.support.errors import UserError


class BatchMarking:
    def __init__(self, release_folder: Path, out: Path) -> None:
        if not has_store(out):
            raise UserError(f"{out} is not the --out folder of a `grade batch`. Run that first.")
        self._release_folder, self._out = release_folder, out
        self.release = Release.load(release_folder)
        self._turn = threading.Lock()
        self._bindings: dict[str, tuple[str, str]] = {}
        self._digests: dict[str, str] = {}  # of the work that counts, by student
        self._out_of: dict[str, float] = {}
        self.marks = MarksFile(out, self.release, self._bound, self._out_of)
        self.publish()

    def _bound(self, mark: HandMark) -> HandMark:
        answer, work = self._bindings.get(mark.row, (mark.answer, mark.work))
        return replace(mark, answer=answer, work=work)

    @contextmanager
    def _grader(self) -> Iterator[ClassGrader]:
        with self._turn, open_store(self._out) as store:
            # An amendment may have come meanwhile, and must not be undone.
            release = Release.load(self._release_folder)
            yield ClassGrader(release, store, self._out, (self._release_folder, self._out))

    def _jobs(self, grader: ClassGrader) -> Iterator[StudentJob]:
        setup = grader.setup(grader.destination.trust)
        for student in grader.release.students:
            job = grader.planner.job(student, grader.history(student), grader.marks, False)
            judged = (
                replace(e, verdict=grader.stored_verdict(job, e, setup)) for e in job.attempts
            )
            yield replace(job, attempts=tuple(judged))

    def records(self) -> Iterable[StudentRecord]:
        records = []
        with self._grader() as grader:
            catalog, known = grader.release.catalog, dict(self._bindings)
            for job in self._jobs(grader):
                self._bindings |= {mark.row: (mark.answer, mark.work) for mark in job.marks}
                # Where the best of several attempts counts, the marks so far decide which is shown.
                work = job.settled(catalog).work if len(job.attempts) > 1 else None
                shown = [each for each in job.attempts if work in (None, each.content)][-1:]
                self._digests[job.student] = shown[0].digest if shown else ""
                records.append(replace(job, attempts=tuple(shown), marks=()).settled(catalog))
        if known != self._bindings:
            self.marks.forget()
        return records

    def held(self) -> Iterable[StudentRecord]:
        with self._grader() as grader:
            doubtful = (
                job.settled(grader.release.catalog)
                for job in self._jobs(grader)
                if job.hold or any(each.lateness.doubt for each in job.attempts)
            )
            return [record for record in doubtful if record.status == "review"]

    def picture(self, key: str) -> bytes:
        with self._turn, open_store(self._out) as store:
            return store.table("pictures", bytes)[key]

    def files(self, student: str) -> Mapping[str, bytes]:
        """Of the attempt that counts or, where none does, of the last one seen."""
        with self._turn, open_store(self._out) as store:
            state = State(store)
            seen = (state.histories.get(student) or History()).seen
            digest = self._digests.get(student) or (seen[-1].digest if seen else "")
            return state.works[digest].files if digest else {}

    def override(self, student: str, score: float | None, who: str, why: str) -> None:
        text = "excused" if score is None else number_text(score)
        with self._turn:
            set_override(self._out, self.release, student, "", text, who, why)

    def publish(self) -> None:
        with self._grader() as grader:
            last = grader.destination
            self._out_of |= grader.out_of
            options = BatchOptions(jobs=1, solutions=last.solutions, trust=last.trust)
            found = grader.grade(options, lambda *_: nullcontext(lambda: None), retry=False)
            publish(grader, found)
