"""Makes a release, or brings one up to date, without changing any issued variant."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.platforms.roster import Student
from grader.release import handing
from grader.release.differences import differences, plan_of, recipes_of
from grader.release.drawing import Drawer
from grader.release.handouts import Handouts, Written, digest
from grader.release.manifest import FILE, Amendment, Enrolment, Manifest, read_manifest
from grader.release.sheets import Style, class_files
from grader.release.staging import Staging, staged
from grader.spec.issuer import FINGERPRINT_BYTES
from grader.spec.model import Spec
from grader.support.errors import UserError
from grader.support.files import write_atomic
from grader.support.ledger import Ledger
from grader.support.parallel import Progress, parallel_map

_STUDENTS_WORTH_A_PROCESS = 10
_CLASS_PAGE = "class.html"
_STARTERS = ("submission.py", "submission.ipynb", "submission.txt")


@dataclass
class Issued:
    students: int = 0
    added: list[str] = field(default_factory=list)
    rewritten: int = 0
    off_roster: list[str] = field(default_factory=list)
    corrections: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)  # starters that hold someone's work
    formats: tuple[str, ...] = ()
    handout_zip: Path | None = None


def issue_release(
    spec: Spec,
    roster: Sequence[Student],
    out: Path,
    *,
    seed: str | None = None,
    formats: Sequence[str] | None = None,
    amend: bool = False,
    processes: int = 1,
    progress: Progress = lambda label, total: nullcontext(lambda steps=1: None),
) -> Issued:
    """Without `formats`, a release keeps its own. `amend` lets corrections through."""
    with staged(out) as staging:
        summary = Issued()
        manifest = _current_manifest(spec, out, seed, amend, summary)
        # The class's page is made from the finished release, and must never be older than it.
        obsolete = [_CLASS_PAGE] if "page" in manifest.formats else []
        if formats is not None:
            manifest = replace(manifest, formats=tuple(formats))
        _Update(spec, manifest, staging, summary).run(roster, obsolete, processes, progress)
    return summary


def _current_manifest(
    spec: Spec, out: Path, seed: str | None, amend: bool, summary: Issued
) -> Manifest:
    if not (out / FILE).exists():
        for name in ("students", "solutions"):
            if (out / name).exists():
                raise UserError(f"{out} holds `{name}` but no {FILE}. Give another folder.")
        return Manifest(
            secret=secrets.token_hex(16) if seed is None else spec.salted(seed),
            seed=seed,
            plan=plan_of(spec),
            recipes=recipes_of(spec),
            formats=Style().formats,
            students=[],
        )
    manifest = read_manifest(out / FILE)
    if seed not in (None, manifest.seed or manifest.secret):
        raise UserError(f"{out} was issued with another seed. Leave --seed out to add to it.")
    found = list(differences(manifest, spec))
    if breaking := [each.description for each in found if not each.is_correction]:
        raise UserError(
            f"The spec would change the variants that {out} has issued, so nothing was done:\n"
            f"{_listed(breaking)}\nUndo these edits, or issue a new release into another folder."
        )
    summary.corrections = [each.description for each in found]
    if not found:
        return replace(manifest, plan=plan_of(spec))  # its templates may have changed
    if not amend:
        raise UserError(
            f"The spec differs from what {out} has issued, so nothing was done:\n"
            f"{_listed(summary.corrections)}\n"
            "These keep every variant. Add --amend to apply them as corrections."
        )
    amendment = Amendment(datetime.now(UTC).isoformat("T", "seconds"), tuple(summary.corrections))
    return replace(manifest, plan=plan_of(spec), amendments=(*manifest.amendments, amendment))


def _listed(lines: Sequence[str]) -> str:
    return "\n".join(f"  - {line}" for line in lines)


def _issue_to(
    drawer: Drawer, handouts: Handouts, ledger: Ledger | None, job: tuple[int, Enrolment]
) -> Written:
    """Both steps in one process, so that the files use the keys which the draw worked out."""
    place, student = job
    return handouts.update(drawer.complete(student, place, ledger))


class _Update:
    def __init__(self, spec: Spec, manifest: Manifest, staging: Staging, summary: Issued) -> None:
        self.spec, self.manifest, self.staging, self.summary = spec, manifest, staging, summary
        self.students = {student.id: student for student in manifest.students}
        self.style = Style(formats=manifest.formats, paper=spec.paper, exam=spec.exam)

    def run(
        self, roster: Sequence[Student], obsolete: list[str], processes: int, progress: Progress
    ) -> None:
        listed = {student.id: student.name for student in roster}
        self._refuse_lookalikes(listed)
        summary = self.summary
        summary.added = [id for id in listed if id not in self.students]
        summary.off_roster = [id for id in self.students if id not in listed]
        for id, name, columns in roster:
            earlier = self.students.get(id) or Enrolment(
                id=id, name=name, columns={}, encoded_variants=msgspec.Raw(b"{}")
            )
            self.students[id] = replace(earlier, name=name, columns=dict(columns))
        (self.staging.folder / "solutions").mkdir(mode=0o700)
        processes = min(processes, len(self.students) // _STUDENTS_WORTH_A_PROCESS)
        with progress("Writing", len(self.students)) as advance:
            for student, files in self._issue(self.spec.processes(processes)):
                self.students[student.id] = student
                if files is not None:
                    obsolete += self._take_files(student.id, files)
                    summary.rewritten += 1
                advance()
        students = [self.students[id] for id in (*listed, *summary.off_roster)]
        shared = self._write_class_files(students[: len(listed)], processes, progress)
        if handing.stage_handout_zip(students[: len(listed)], self.staging):
            shared += (handing.FILE,)
            summary.handout_zip = self.staging.release / handing.FILE
        obsolete += [name for name in self.manifest.class_files if name not in shared]
        manifest = replace(self.manifest, students=students, class_files=shared)
        self.staging.commit(msgspec.json.encode(manifest), obsolete)
        summary.students, summary.formats = len(students), manifest.formats

    def _refuse_lookalikes(self, listed: dict[str, str]) -> None:
        """A dropped leading zero, or another id column, must not enrol someone a second time."""
        gone = {id.casefold().lstrip("0"): id for id in self.students if id not in listed}
        issued = {id.casefold(): id for id in self.students}
        namesakes = {self.students[id].name: id for id in gone.values()}
        for id, name in listed.items():
            twin = issued.get(id.casefold()) or gone.get(id.casefold().lstrip("0"))
            if id not in self.students and twin:
                raise UserError(
                    f"The roster has `{id}` where the release has `{twin}`. "
                    f"Write the id as `{twin}`, so that the student keeps their variant."
                )
            if id not in self.students and name and name in namesakes:
                raise UserError(
                    f"The roster has {name} as `{id}`, and the release as `{namesakes[name]}`. "
                    "Use the release's ids, with --id-column if need be, so that everyone keeps "
                    "their variant. If they are two people, list both."
                )

    def _issue(self, processes: int) -> Iterator[Written]:
        """In an order that the roster's own does not affect."""
        spec, manifest = self.spec, self.manifest
        drawer = Drawer(spec, manifest.secret, manifest.students, bool(self.summary.corrections))
        handouts = Handouts(replace(manifest, students=[]), spec.catalog, self.style, self.staging)
        most = len(self.students) * len(spec.entries)
        ledger = Ledger(most, FINGERPRINT_BYTES) if processes > 1 else None
        ordered = [self.students[id] for id in sorted(self.students)]
        issue = partial(_issue_to, drawer, handouts, ledger)
        return parallel_map(issue, enumerate(ordered), processes)

    def _take_files(self, id: str, files: dict[str, str]) -> list[str]:
        """Note a student's new files, and return the paths of those that they replace."""
        earlier = self.students[id].files
        obsolete = []
        for name in earlier | files:
            path = self.staging.release / name
            is_starter = name.startswith("students/") and path.name in _STARTERS
            if is_starter and path.is_file() and digest(path.read_bytes()) != earlier.get(name):
                (self.staging.folder / name).unlink(missing_ok=True)
                self.summary.edited.append(name)
            elif name not in files:
                obsolete.append(name)
        self.students[id] = replace(self.students[id], files=files)
        return obsolete

    def _write_class_files(
        self, students: Sequence[Enrolment], processes: int, progress: Progress
    ) -> tuple[str, ...]:
        if not (self.style.exam and students):
            return ()
        problem_sets = map(self.manifest.plan.problem_set, students)
        with progress("Collating the exam", len(students)) as advance:
            files = class_files(problem_sets, self.spec.catalog, self.style, processes, advance)
        for name, data in files.items():
            write_atomic(self.staging.folder / name, data, private=True)
        return tuple(files)
