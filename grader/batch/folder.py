"""The output folder: whether it may be used, and each student's files in it."""

import hashlib
import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.batch.state import State
from grader.batch.store import has_store
from grader.batch.unchanged import file_states
from grader.gradebook.records import StudentRecord, result_json
from grader.gradebook.writing import FILES
from grader.platforms.registry import PLATFORMS
from grader.platforms.roster import folder_name
from grader.support.errors import UserError
from grader.support.files import write_atomic

RESULTS, FEEDBACK, CHANGES = "results", "feedback", "changes.csv"
MAIL = "feedback-mail.csv"
_ZIPS = [f"feedback-{name}.zip" for name, each in PLATFORMS.items() if each.feedback_advice]
CLASS_FILES = (*FILES, CHANGES, MAIL, *_ZIPS)
DRAFT = re.compile(r"\.[0-9a-f]{12}\.part")
ZIP_DRAFT = f".{'0' * 12}.part"


def check_out(out: Path, submissions: Path, release: Path) -> None:
    """Refuse a folder in which a run would overwrite, expose or grade what it should not."""
    place = out.resolve()
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file. Give a folder for --out.")
    if place.is_relative_to(submissions.resolve()):
        raise UserError(f"{out} is among the submissions. Give a folder outside them for --out.")
    if any(place.is_relative_to(release.resolve() / name) for name in ("students", "solutions")):
        raise UserError(f"{out} is among the files that students get. Give another for --out.")
    for name, given in itertools.product((RESULTS, FEEDBACK), (submissions, release)):
        if given.resolve().is_relative_to(place / name):
            raise UserError(f"{given} is in {out / name}, where this command writes.")
    if not has_store(out):
        for name in (RESULTS, FEEDBACK, *CLASS_FILES):
            if (out / name).exists() and not is_empty_folder(out / name):
                raise UserError(
                    f"{out} holds a `{name}` that this command did not write, and would replace. "
                    "Give another folder for --out."
                )


def is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())


def prepare(out: Path) -> None:
    """Make the folders, and clear away the drafts of a run that was killed."""
    for folder in (out, out / RESULTS, out / FEEDBACK):
        folder.mkdir(exist_ok=True)
        for path in folder.glob(".*.part"):
            if DRAFT.fullmatch(path.name):
                path.unlink()


def write_student(out: Path, record: StudentRecord, page: str) -> None:
    result, feedback = _paths(out, record.id)
    _write_if_changed(feedback, page.encode())
    if record.result is None:
        result.unlink(missing_ok=True)
    else:
        _write_if_changed(result, result_json(record))


def remove_student(out: Path, student: str) -> None:
    for path in _paths(out, student):
        path.unlink(missing_ok=True)


def student_files(out: Path, student: str) -> str:
    return file_states(_paths(out, student))


def page_of(out: Path, student: str) -> Path:
    return _paths(out, student)[1]


def _paths(out: Path, student: str) -> tuple[Path, Path]:
    name = folder_name(student)
    return out.joinpath(RESULTS, f"{name}.json"), out.joinpath(FEEDBACK, f"{name}.html")


def _write_if_changed(path: Path, data: bytes) -> None:
    """A file's date then says when a student's feedback last changed."""
    try:
        if path.read_bytes() == data:
            return
    except FileNotFoundError:
        pass
    write_atomic(path, data)


@contextmanager
def keeping_edits(out: Path, state: State) -> Iterator[list[Path]]:
    """Set aside the gradebook's files that someone has edited, before the block writes new ones."""
    written = dict(line.split(" ")[::-1] for line in state.facts.get("written") or ())
    kept = []
    for name, digest in written.items():
        path = out / name
        if path.is_file() and _digest(path) != digest:
            copies = (path.with_stem(f"{path.stem}.edited-{n}") for n in itertools.count(1))
            kept.append(path.rename(next(copy for copy in copies if not copy.exists())))
    state.facts["written"] = []
    state.commit()
    yield kept
    present = [name for name in (*FILES, CHANGES, MAIL) if (out / name).is_file()]
    state.facts["written"] = [f"{_digest(out / name)} {name}" for name in present]
    state.commit()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
