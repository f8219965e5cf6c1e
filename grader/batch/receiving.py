"""Takes a download's work into the store, and adds it to each student's history."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.batch.collapse import would_collapse
from grader.batch.decisions import ADMIT, ASSIGN
from grader.batch.grading import ClassGrader
from grader.batch.history import History, Receipt, with_download
from grader.batch.intake import Intake
from grader.batch.provenance import Provenance, inspect
from grader.batch.summary import BatchOptions
from grader.batch.work import gather
from grader.gradebook.records import Concern
from grader.platforms.directory import Match
from grader.platforms.uploads import Upload
from grader.support.phrases import some

_ANONYMOUS = f"The download has work that may be anyone's. Place it, or ignore it, in {ASSIGN}."
_GROUPS = (
    "The download has groups' work, and names one member of each. Give the roster a `group` "
    f"column, or give each member a row in {ASSIGN}."
)
_ABSENT = (
    "Moodle's worksheet says that work was handed in, and the download has none. "
    "Download the files again."
)


class Receiver:
    def __init__(self, intake: Intake, grader: ClassGrader, options: BatchOptions) -> None:
        release, decisions = grader.release, grader.decisions
        self._intake, self._release, self._decisions = intake, release, decisions
        self._state, self._planner = grader.state, grader.planner
        self._provenance = Provenance(release, decisions)
        self._names = [name.casefold() for name in release.catalog.answer_names(release.problems)]
        self.concerns = list(intake.concerns)
        self._kept: list[str] = []  # work that counts, and is not in this download
        self._superseded: list[str] = []
        self._retimed: list[str] = []
        uploads = [each for theirs in intake.uploads.values() for each in theirs]
        unmatched = [upload for upload, _ in intake.unmatched]
        self._downloaded = {upload.source for upload in intake.everything}
        self._receipts = {id(upload): self._take(upload) for upload in uploads + unmatched}
        self._placed = {(each.source, self._receipts[id(each)].content) for each in uploads}
        self._code = self._provenance.code(list(self._receipts.values()))
        is_admitted = self._code in decisions.admitted
        self._objection = "" if is_admitted else self._why_foreign(grader, options)
        self.is_another_assignment = bool(self._objection)

    def _why_foreign(self, grader: ClassGrader, options: BatchOptions) -> str:
        if self._provenance.is_another_assignment(list(self._receipts.values())):
            return "was not made from this release"
        current = {
            student: [self._receipts[id(each)] for each in theirs]
            for student, theirs in self._intake.uploads.items()
        }
        if would_collapse(grader, current, options):
            return "has no stamp, and gets wrong what the same students had right"
        return ""

    def receive(self) -> None:
        strays: dict[str, dict[str, str]] = {}
        doubt = _GROUPS if self._intake.hides_members else ""
        if self.is_another_assignment:
            self._set_aside()
        for upload, match in self._intake.unmatched:
            if (receipt := self._receipts[id(upload)]).astray:
                continue
            suspects = sorted(match.suspects) or self._provenance.holders(receipt)
            for suspect in suspects:
                strays.setdefault(suspect, {})[upload.source] = receipt.content
            doubt = _ANONYMOUS if match.anonymous else doubt
            self.concerns.append(_unmatched(upload, match, suspects))
        for student in self._release.students:
            earlier = self._state.histories.get(student) or History()
            history = self._updated(student, earlier, strays.get(student, {}), doubt)
            if history != earlier:
                self._state.histories[student] = history
        self.concerns[:0] = self._class_concerns()

    def _take(self, upload: Upload) -> Receipt:
        work, _ = gather(upload, self._decisions.ignores)
        # To ignore one of its files is not to hand in other work.
        whole = gather(upload)[0] if self._decisions.ignores_any else work
        digest = work.digest()
        if digest not in self._state.works:
            self._state.works[digest] = work
        self.concerns += [Concern(upload.source, fault) for fault in work.faults[:5] if work.files]
        stamps, unrelated = inspect(work, self._names)
        return Receipt(
            upload.source,
            digest,
            whole.content_digest(),
            upload.origin,
            upload.time,
            upload.late,
            upload.order,
            draft=upload.draft,
            stamps=stamps,
            unrelated=unrelated,
            returns=upload.returns,
        )

    def _set_aside(self) -> None:
        for key, receipt in self._receipts.items():
            self._receipts[key] = replace(receipt, astray=not self._provenance.is_ours(receipt))

    def _updated(
        self, student: str, earlier: History, strays: dict[str, str], doubt: str
    ) -> History:
        """`doubt` is why the download may have work of theirs, though none is in their name."""
        current = [self._receipts[id(each)] for each in self._intake.uploads.get(student, ())]
        # A file that this download gives to someone else was never this student's.
        own = {(each.source, each.content) for each in current}
        seen = with_download(
            [
                e
                for e in earlier.seen
                if (key := (e.source, e.content)) in own or key not in self._placed
            ],
            current,
            lambda receipt: self._planner.is_usable(receipt, student),
            lambda receipt: self._decisions.time_for(receipt.source) is not None,
        )
        history = replace(
            earlier, seen=seen, strays=self._strays(student, earlier, current) | strays
        )
        if self.is_another_assignment:
            is_set_aside = any(each.astray for each in current)
            doubt = "The download was made for another assignment." if is_set_aside else ""
            return replace(history, doubt=earlier.doubt or doubt)
        row = self._intake.participants.get(student)
        is_absent = student in self._intake.absent
        history = replace(
            history,
            account=self._intake.accounts.get(student, earlier.account),
            doubt=doubt or (_ABSENT if is_absent and not seen else ""),
            extension=(row.extension if row else "") or earlier.extension,
        )
        self._compare(student, history, current)
        return history

    def _strays(self, student: str, earlier: History, current: Sequence[Receipt]) -> dict[str, str]:
        """A later download that lacks an unmatched file does not settle whose it is."""
        strays = {
            source: content
            for source, content in earlier.strays.items()
            if not (source in self._downloaded or self._decisions.ignores(source))
            and all(each.content != content for each in current)
        }
        advice = f"Grade that download again, or set the file to `ignore` in {ASSIGN}."
        self.concerns += [
            Concern(source, f"It was in an earlier download, and may be {student}'s. {advice}")
            for source in strays
        ]
        return strays

    def _compare(self, student: str, history: History, current: Sequence[Receipt]) -> None:
        """Note where the work that counts is not the work in this download."""
        running = self._planner.running(history, student)
        contents = {each.content for each in current if self._planner.is_usable(each, student)}
        last = max(running, key=lambda each: (each.order or 0, each.arrival), default=None)
        if last is None:
            return
        if last.content in contents:
            if last.shares_source and last.time and all(e.time != last.time for e in current):
                self._retimed.append(student)
        elif not current:
            self._kept.append(f"{last.source} ({student})")
        elif contents and not all(each.unrelated for each in current):
            self._superseded.append(student)

    def _class_concerns(self) -> Iterator[Concern]:
        if self.is_another_assignment:
            sources = [each.source for each in self._receipts.values() if each.astray]
            yield Concern(
                "Is this another assignment's download?",
                f"Most of its work {self._objection}, so these do not count: {some(sources)}. "
                f"Check the download and --release. If both are right, add a row to {ASSIGN} with "
                f"`*` under `file` and `{ADMIT}{self._code}` under `variant`, and grade it again.",
            )
        if self._superseded:
            yield Concern(
                "Is this an old download?",
                f"An earlier run had later work by {some(self._superseded)}, which still counts. "
                f"To count this download's instead, set the later file to `ignore` in {ASSIGN} or, "
                "where both have one name, give its `handed_in`.",
            )
        if self._retimed:
            yield Concern(
                "Are the files and the worksheet of one day?",
                f"The files of {some(self._retimed)} are as before, but their time is not. "
                "The time that they first had stands. Download both again, or give `handed_in` "
                f"in {ASSIGN}.",
            )
        if self._kept:
            yield Concern(
                "Earlier work still counts",
                f"This download has nothing to replace {some(self._kept)}. "
                f"To withdraw a file, set it to `ignore` in {ASSIGN}.",
            )


def _unmatched(upload: Upload, match: Match, suspects: Sequence[str]) -> Concern:
    guess = f" It may belong to {' or '.join(suspects[:5])}." if suspects else ""
    return Concern(
        upload.source,
        f"Not graded. {match.doubt}{guess} Add a row to {ASSIGN} with this name under `file`, "
        "and a student's id or `ignore` under `student`.",
    )
