"""A download, sorted into each student's attempts and what a person has to place."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from grader.batch.decisions import ASSIGN, Decisions
from grader.batch.sorting import match_uploads, sort_files
from grader.gradebook.records import Concern
from grader.model.problems import ProblemSet
from grader.platforms.directory import Directory, Match
from grader.platforms.downloads import OUTSIDE, DownloadedFile, Unusable, open_download
from grader.platforms.moodle.platform import Moodle
from grader.platforms.moodle.worksheet import read_worksheet, students_by_row
from grader.platforms.registry import PLATFORMS, claimant_of
from grader.platforms.uploads import Upload, Worksheet
from grader.support import tables
from grader.support.errors import UserError
from grader.support.files import read_bytes

TABLES = (".csv", ".tsv", ".xlsx")
MAX_WRAPPERS = 5


@dataclass
class Intake:
    everything: list[Upload] = field(default_factory=list)  # matched or not
    uploads: dict[str, list[Upload]] = field(default_factory=dict)  # by student
    placed: set[str] = field(default_factory=set)  # the sources of those, and of the ignored
    accounts: dict[str, str] = field(default_factory=dict)  # students' ids on the platform
    doubtful: dict[str, list[Upload]] = field(default_factory=dict)  # unmatched, by suspect
    concerns: list[Concern] = field(default_factory=list)
    origin: str | None = None
    worksheet: Worksheet | None = None
    worksheet_students: dict[str, str] = field(default_factory=dict)  # by the Identifier cell


@contextmanager
def take_in(
    download: Path,
    directory: Directory,
    problem_sets: Mapping[str, ProblemSet],
    decisions: Decisions,
    worksheet: Path | None = None,
) -> Iterator[Intake]:
    """The files can be read until the block ends."""
    with ExitStack() as stack:
        intake = Intake()
        files = stack.enter_context(open_download(download))
        others = [file for file in files if not file.path.lower().endswith(TABLES)]
        if download.is_dir() and _is_lone_zip(others, directory, decisions):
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
        _place(intake, directory, problem_sets, decisions)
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


def _is_lone_zip(
    files: Sequence[DownloadedFile], directory: Directory, decisions: Decisions
) -> bool:
    """Whether a folder holds just the download itself, perhaps beside its worksheet."""
    if len(files) != 1 or files[0].fault:
        return False
    path = files[0].path
    zipped = path.lower().endswith(".zip") and "/" not in path
    return zipped and not _is_someones(path, path, directory, decisions)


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


def _place(
    intake: Intake,
    directory: Directory,
    problem_sets: Mapping[str, ProblemSet],
    decisions: Decisions,
) -> None:
    wanted = [
        upload
        for upload in intake.everything
        if not decisions.ignores(upload.source)
        and not all(decisions.ignores(file.path) for _, file in upload.files)
    ]
    intake.placed = {each.source for each in intake.everything} - {each.source for each in wanted}
    uploads = defaultdict(list)
    by_name: set[str] = set()
    for upload, match in zip(
        wanted, match_uploads(wanted, directory, intake.worksheet), strict=True
    ):
        plausible = {*match.students, *match.suspects}
        if students := _assigned_to(upload, decisions):
            match = Match(students)
        elif any(
            problem_sets[s].problems != problem_sets[match.students[0]].problems
            for s in match.students[1:]
        ):
            doubt = "It is the work of a group whose members have different problems."
            match = Match((), doubt, frozenset(match.students))
        for student in match.students:
            uploads[student].append(upload)
        # Work given to a student by hand may have come through someone else's account.
        own = len(match.students) == 1 and match.students[0] in plausible
        if (
            own
            and upload.origin
            and (account := PLATFORMS[upload.origin].account(upload, directory))
        ):
            intake.accounts[match.students[0]] = account
        if match.by_name:
            by_name.update(match.students)
        if not match.students:
            for suspect in match.suspects:
                intake.doubtful.setdefault(suspect, []).append(upload)
            intake.concerns.append(_unmatched(upload, match))
        else:
            intake.placed.add(upload.source)
    intake.uploads = dict(uploads)
    if by_name:
        message = (
            f"{len(by_name)} matched by full name, as the download and the roster share no id. "
            "Each of these names occurs once in both."
        )
        intake.concerns.append(Concern("Matched by name", message))

    origins = Counter(upload.origin for upload in wanted if upload.origin and upload.people)
    intake.origin = origins.most_common(1)[0][0] if origins else None
    if intake.worksheet:
        intake.worksheet_students = students_by_row(intake.worksheet, intake.uploads, directory)


def _unmatched(upload: Upload, match: Match) -> Concern:
    suspects = sorted(match.suspects)[:5]
    guess = f" It may belong to {' or '.join(suspects)}." if suspects else ""
    return Concern(
        upload.source,
        f"Not graded. {match.doubt}{guess} Add a row to {ASSIGN} with this name under `file`, "
        "and a student's id or `ignore` under `student`.",
    )
