"""Grades one student's stored work again, and changes nothing."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.batch.folder import is_empty_folder
from grader.batch.grading import ClassGrader
from grader.batch.store import has_store, open_store
from grader.batch.work import Work
from grader.batch.worker import JobRunner
from grader.gradebook.records import StudentRecord
from grader.platforms.roster import IDENTIFYING, cells_of, folder_name
from grader.release import Release
from grader.support.errors import UserError, did_you_mean, nearest
from grader.support.phrases import some


class Replay(NamedTuple):
    record: StudentRecord
    recorded: StudentRecord  # as the last run left it
    works: list[Work]  # of the attempts that count
    sources: list[str]  # of every attempt seen
    unconfined: str | None


def replay(student: str, release_folder: Path, out: Path, *, trust: bool = False) -> Replay:
    release = Release.load(release_folder)
    if student not in release.students:
        advice = _whose_id(student, release) or did_you_mean(nearest(student, release.students))
        raise UserError(f"No student in {release_folder} has the id `{student}`.{advice}")
    if not has_store(out):
        raise UserError(f"{out} is not the --out folder of a `grade batch`.")
    with open_store(out) as store:
        grader = ClassGrader(release, store, out, private=(release_folder, out))
        history, recorded = grader.history(student), grader.state.records.get(student)
        job = grader.planner.job(student, history, grader.marks, solutions=False)
        if not (job.attempts and recorded):
            raise UserError(f"{out} holds no work by `{student}` that counts.")
        works = [grader.state.works[each.digest] for each in job.attempts]
    attempts = (replace(e, work=work) for e, work in zip(job.attempts, works, strict=True))
    with closing(JobRunner(grader.setup(trust))) as runner:
        done = runner.run(replace(job, attempts=tuple(attempts)))
    sources = list(dict.fromkeys(each.source for each in history.seen))
    return Replay(done.record, recorded, works, sources, done.unconfined)


def _whose_id(written: str, release: Release) -> str:
    """An appeal comes with a name or an address, and seldom with the platform's number."""
    words = set(written.casefold().replace(",", " ").split())
    meant = []
    for student, name in release.names.items():
        known = " ".join([name, *cells_of(release.columns[student], *IDENTIFYING)])
        if words <= set(known.casefold().replace(",", " ").split()):
            meant.append(f"`{student}` ({name})" if name else f"`{student}`")
    return f" It fits {some(meant)}." if meant else ""


def save_files(works: list[Work], folder: Path) -> None:
    """Write out the files as they were graded, for a person to read."""
    if folder.exists() and not is_empty_folder(folder):
        raise UserError(f"{folder} is in use. Give a new folder for --save.")
    try:
        for number, work in enumerate(works, start=1):
            root = folder / f"attempt-{number}" if len(works) > 1 else folder
            for name, data in work.files.items():
                path = root.joinpath(*map(folder_name, name.split("/")))
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
    except OSError as error:
        raise UserError(f"Cannot write {error.filename}: {error.strerror}.") from error
