"""A download, sorted into each student's attempts and what a person has to place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.batch.choosing import PICTURES
from grader.batch.decisions import Decisions, has_written_parts
from grader.batch.sorting import match_uploads, sort_files
from grader.gradebook.records import Concern
from grader.platforms.directory import Directory, Match
from grader.platforms.downloads import ARCHIVE, OUTSIDE, DownloadedFile, Unusable, open_download
from grader.platforms.moodle.platform import Moodle
from grader.platforms.moodle.worksheet import read_worksheet, students_by_row, without_files
from grader.platforms.registry import PLATFORMS, claimant_of
from grader.platforms.uploads import Participant, Upload, Worksheet
from grader.release import Release
from grader.support import tables
from grader.support.errors import UserError
from grader.support.files import read_bytes

TABLES = (".csv", ".tsv", ".xlsx")
MAX_WRAPPERS = 5


@dataclass
class Intake:
    everything: list[Upload] = field(default_factory=list)  # matched or not
    uploads: dict[str, list[Upload]] = field(default_factory=dict)  # by student
    accounts: dict[str, str] = field(default_factory=dict)  # students' ids on the platform
    unmatched: list[tuple[Upload, Match]] = field(default_factory=list)
    concerns: list[Concern] = field(default_factory=list)
    origin: str | None = None
    worksheet: Worksheet | None = None
    worksheet_students: dict[str, str] = field(default_factory=dict)  # by the Identifier cell
    participants: dict[str, Participant] = field(default_factory=dict)  # its rows, by student
    absent: set[str] = field(default_factory=set)  # who handed in by its word, and has no files
    hides_members: bool = False  # of groups, for which it names one student each


@contextmanager
def take_in(
    download: Path,
    directory: Directory,
    release: Release,
    decisions: Decisions,
    worksheet: Path | None = None,
) -> Iterator[Intake]:
    """The files can be read until the block ends."""
    with ExitStack() as stack:
        intake = Intake()
        files = stack.enter_context(open_download(download))
        others = [file for file in files if not file.path.lower().endswith(TABLES)]
        if download.is_dir() and _is_lone_archive(others, directory, decisions):
            beside = [file for file in files if file is not others[0]]
            files = stack.enter_context(open_download(download / others[0].path))
        else:
            beside = []
        for file in files:
            if OUTSIDE.search(file.path):
                intake.concerns.append(Concern(file.path, f"It {file.fault}, and was not read."))
        files = [file for file in files if not OUTSIDE.search(file.path)]
        files = _unwrapped(files, directory, decisions) + beside

        if worksheet:
            intake.worksheet = read_worksheet(
                read_bytes(worksheet, tables.MAX_BYTES), str(worksheet)
            )
        if any(map(Moodle().claims, (file.path for file in files))):
            files = _without_worksheets(files, intake)
        intake.everything = sort_files(files, directory, decisions, intake.worksheet)
        _place(intake, directory, release, decisions)
        if has_written_parts(release):
            _join_pictures(intake)
        if intake.worksheet:
            _link_worksheet(intake, intake.worksheet, directory)
        yield intake


def _assigned_to(upload: Upload, decisions: Decisions) -> tuple[str, ...]:
    """Whose the upload is by assign.csv, which must name it as the report does."""
    for _, file in upload.files:
        row = decisions.placements.get(file.path)
        if row and not row.ignore and file.path != upload.source:
            raise UserError(f"{row.where}: name the whole attempt, which is `{upload.source}`.")
    row = decisions.placements.get(upload.source)
    return row.students if row else ()


def _is_someones(top: str, path: str, directory: Directory, decisions: Decisions) -> bool:
    return bool(directory.named_by_hand(top) or claimant_of(path) or top in decisions.placements)


def _is_lone_archive(
    files: Sequence[DownloadedFile], directory: Directory, decisions: Decisions
) -> bool:
    """Whether a folder holds just the download itself, perhaps beside its worksheet."""
    if len(files) != 1 or files[0].fault:
        return False
    path = files[0].path
    is_archive = bool(ARCHIVE.search(path)) and "/" not in path
    return is_archive and not _is_someones(path, path, directory, decisions)


def _unwrapped(
    files: list[DownloadedFile], directory: Directory, decisions: Decisions
) -> list[DownloadedFile]:
    """Zipping a folder, and Gradescope, put everything inside one more folder."""
    inner = files
    for _ in range(MAX_WRAPPERS):
        inside = [e for e in inner if "/" in e.path or not e.path.lower().endswith(TABLES)]
        top = inside[0].path.partition("/")[0] if inside else ""
        if not top or not all(file.path.startswith(f"{top}/") for file in inside):
            break
        if _is_someones(top, inside[0].path, directory, decisions):
            break
        inner = [file._replace(path=file.path.removeprefix(f"{top}/")) for file in inner]
        if any(_is_someones(e.path.partition("/")[0], e.path, directory, decisions) for e in inner):
            return inner
    return files


def _without_worksheets(files: list[DownloadedFile], intake: Intake) -> list[DownloadedFile]:
    """Take a grading worksheet that lies among Moodle's files as the one to use."""
    found: dict[str, Worksheet] = {}
    for file in files:
        if file.path.lower().endswith(TABLES) and not claimant_of(file.path):
            try:
                found[file.path] = read_worksheet(file.read(tables.MAX_BYTES), file.path)
            except (UserError, Unusable):
                continue  # it is listed with the other files that belong to nobody
    if len(found) > 1 and not intake.worksheet:
        raise UserError(
            f"Which is the grading worksheet: {' or '.join(found)}? Say with --worksheet."
        )
    intake.worksheet = intake.worksheet or next(iter(found.values()), None)
    return [file for file in files if file.path not in found]


def _place(intake: Intake, directory: Directory, release: Release, decisions: Decisions) -> None:
    wanted = [
        upload
        for upload in intake.everything
        if not decisions.ignores(upload.source)
        and not all(decisions.ignores(file.path) for _, file in upload.files)
    ]
    by_name: set[str] = set()
    matches = match_uploads(wanted, directory, intake.worksheet)
    for upload, found in zip(wanted, matches, strict=True):
        match = _decided(upload, found, release, decisions)
        if not match.students:
            intake.unmatched.append((upload, match))
            continue
        for student in match.students:
            intake.uploads.setdefault(student, []).append(upload)
        intake.hides_members |= match.has_partners
        by_name.update(match.students if match.by_name else ())
        # Work given to a student by hand may have come through someone else's account.
        first, *others = match.students
        is_own = not others and first in (*found.students, *found.suspects)
        if is_own and upload.origin and (id := PLATFORMS[upload.origin].account(upload, directory)):
            intake.accounts[first] = id
    if by_name:
        message = (
            f"{len(by_name)} matched by full name, as the download and the roster share no id. "
            "Each of these names occurs once in both."
        )
        intake.concerns.append(Concern("Matched by name", message))
    origins = Counter(upload.origin for upload in wanted if upload.origin and upload.people)
    intake.origin = origins.most_common(1)[0][0] if origins else None


def _decided(upload: Upload, match: Match, release: Release, decisions: Decisions) -> Match:
    if students := _assigned_to(upload, decisions):
        return Match(students)
    sets, (first, *others) = release.students, match.students or ("",)
    differ = any(sets[other].problems != sets[first].problems for other in others)
    if differ and not decisions.variant_for(upload.source):
        doubt = "It is the work of a group whose members have different problems: see `variant`."
        return Match((), doubt, frozenset(match.students))
    return match


def _join_pictures(intake: Intake) -> None:
    """ada.jpg beside ada.py is part of that attempt, and not another."""
    for student, uploads in intake.uploads.items():
        pictures = [
            upload
            for upload in uploads
            if not upload.origin and all(n.lower().endswith(PICTURES) for n, _ in upload.files)
        ]
        others = [upload for upload in uploads if upload not in pictures] or pictures[:1]
        added = [file for upload in pictures if upload not in others for file in upload.files]
        if added:
            intake.uploads[student] = [replace(each, files=each.files + added) for each in others]


def _link_worksheet(intake: Intake, worksheet: Worksheet, directory: Directory) -> None:
    intake.worksheet_students = students = students_by_row(worksheet, intake.uploads, directory)
    rows = worksheet.participants.values()
    intake.participants = {students[r.identifier]: r for r in rows if r.identifier in students}
    lacking = without_files(worksheet, intake.everything)
    intake.absent = {students[row.identifier] for row in lacking if row.identifier in students}
