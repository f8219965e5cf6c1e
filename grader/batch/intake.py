"""A download, sorted into each student's attempts and what a person has to place."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from grader.batch.entries import OUTSIDE, Entry, Unusable, open_download
from grader.batch.identity import Directory, Match
from grader.batch.layouts import Attempt, group_attempts, is_platform_name
from grader.batch.term import ASSIGN, Term
from grader.batch.worksheet import Worksheet, read_worksheet
from grader.gradebook.records import Concern, Origin
from grader.model.problems import ProblemSet
from grader.support import tables
from grader.support.errors import UserError
from grader.support.files import read_bytes

TABLES = (".csv", ".tsv", ".xlsx")
MAX_WRAPPERS = 5


@dataclass
class Intake:
    everything: list[Attempt] = field(default_factory=list)  # matched or not
    attempts: dict[str, list[Attempt]] = field(default_factory=dict)  # by student
    placed: set[str] = field(default_factory=set)  # the sources of those, and of the ignored
    accounts: dict[str, str] = field(default_factory=dict)  # students' ids on the platform
    doubtful: dict[str, list[Attempt]] = field(default_factory=dict)  # unmatched, by suspect
    concerns: list[Concern] = field(default_factory=list)
    origin: Origin | None = None
    worksheet: Worksheet | None = None
    worksheet_students: dict[str, str] = field(default_factory=dict)  # by the Identifier cell


@contextmanager
def take_in(
    download: Path,
    directory: Directory,
    problem_sets: Mapping[str, ProblemSet],
    term: Term,
    worksheet: Path | None = None,
) -> Iterator[Intake]:
    """The files can be read until the block ends."""
    with ExitStack() as stack:
        intake = Intake()
        entries = stack.enter_context(open_download(download))
        others = [entry for entry in entries if not entry.path.lower().endswith(TABLES)]
        if download.is_dir() and _is_lone_zip(others, directory, term):
            beside = [entry for entry in entries if entry is not others[0]]
            entries = stack.enter_context(open_download(download / others[0].path))
        else:
            beside = []
        for entry in entries:
            if OUTSIDE.search(entry.path):
                intake.concerns.append(Concern(entry.path, f"It {entry.fault}, and was not read."))
        entries = [entry for entry in entries if not OUTSIDE.search(entry.path)]
        entries = _unwrapped(entries, directory, term) + beside

        if worksheet:
            intake.worksheet = read_worksheet(
                read_bytes(worksheet, tables.MAX_BYTES), str(worksheet)
            )
        if any("_assignsubmission_" in entry.path for entry in entries):
            entries = _without_worksheets(entries, intake)
        intake.everything = _attempts(entries, directory, term)
        for attempt in intake.everything:
            if attempt.origin == "moodle" and intake.worksheet:
                row = intake.worksheet.participants.get(attempt.key)
                attempt.time = row.time if row else ""
        _place(intake, directory, problem_sets, term)
        yield intake


def _assigned_to(attempt: Attempt, term: Term) -> tuple[str, ...]:
    """Whose the attempt is by assign.csv, which must name it as the report does."""
    for _, entry in attempt.files:
        row = term.assignments.get(entry.path)
        if row and not row.ignore and entry.path != attempt.source:
            raise UserError(f"{row.where}: name the whole attempt, which is `{attempt.source}`.")
    row = term.assignments.get(attempt.source)
    return row.students if row else ()


def _is_someones(top: str, path: str, directory: Directory, term: Term) -> bool:
    return bool(directory.named_by_hand(top) or is_platform_name(path) or top in term.assignments)


def _is_lone_zip(entries: Sequence[Entry], directory: Directory, term: Term) -> bool:
    """Whether a folder holds just the download itself, perhaps beside its worksheet."""
    if len(entries) != 1 or entries[0].fault:
        return False
    path = entries[0].path
    zipped = path.lower().endswith(".zip") and "/" not in path
    return zipped and not _is_someones(path, path, directory, term)


def _unwrapped(entries: list[Entry], directory: Directory, term: Term) -> list[Entry]:
    """Zipping a folder, and Gradescope, put everything inside one more folder."""
    inner = entries
    for _ in range(MAX_WRAPPERS):
        inside = [e for e in inner if "/" in e.path or not e.path.lower().endswith(TABLES)]
        top = inside[0].path.partition("/")[0] if inside else ""
        if not top or not all(entry.path.startswith(f"{top}/") for entry in inside):
            break
        if _is_someones(top, inside[0].path, directory, term):
            break
        inner = [entry._replace(path=entry.path.removeprefix(f"{top}/")) for entry in inner]
        if any(_is_someones(e.path.partition("/")[0], e.path, directory, term) for e in inner):
            return inner
    return entries


def _without_worksheets(entries: list[Entry], intake: Intake) -> list[Entry]:
    """Take a grading worksheet that lies among Moodle's files as the one to use."""
    found: dict[str, Worksheet] = {}
    for entry in entries:
        if entry.path.lower().endswith(TABLES) and not is_platform_name(entry.path):
            try:
                found[entry.path] = read_worksheet(entry.read(tables.MAX_BYTES), entry.path)
            except (UserError, Unusable):
                continue  # it is listed with the other files that belong to nobody
    if len(found) > 1 and not intake.worksheet:
        raise UserError(
            f"Which is the grading worksheet: {' or '.join(found)}? Say with --worksheet."
        )
    intake.worksheet = intake.worksheet or next(iter(found.values()), None)
    return [entry for entry in entries if entry.path not in found]


def _attempts(entries: list[Entry], directory: Directory, term: Term) -> list[Attempt]:
    """A file or folder that assign.csv gives to a student leaves the folder that it lies in."""
    given = {path for path, row in term.assignments.items() if row.students and "/" in path}
    picked: dict[str, Attempt] = {}
    rest = []
    for entry in entries:
        path = entry.path if given and not is_platform_name(entry.path) else ""
        while path and path not in given:
            path = path.rpartition("/")[0]
        if path:
            name = entry.path[len(path) + 1 :] or path.rpartition("/")[2]
            picked.setdefault(path, Attempt(path, None, path)).files.append((name, entry))
        else:
            rest.append(entry)
    grouped = group_attempts(rest, lambda name: directory.named_by_hand(name) is not None)
    return [*grouped, *picked.values()]


def _place(
    intake: Intake, directory: Directory, problem_sets: Mapping[str, ProblemSet], term: Term
) -> None:
    wanted = [
        attempt
        for attempt in intake.everything
        if not term.ignores(attempt.source)
        and not all(term.ignores(entry.path) for _, entry in attempt.files)
    ]
    intake.placed = {each.source for each in intake.everything} - {each.source for each in wanted}
    attempts = defaultdict(list)
    by_name: set[str] = set()
    for attempt, match in zip(wanted, directory.match(wanted, intake.worksheet), strict=True):
        plausible = {*match.students, *match.suspects}
        if students := _assigned_to(attempt, term):
            match = Match(students)
        elif any(
            problem_sets[s].problems != problem_sets[match.students[0]].problems
            for s in match.students[1:]
        ):
            doubt = "It is the work of a group whose members have different problems."
            match = Match((), doubt, frozenset(match.students))
        for student in match.students:
            attempts[student].append(attempt)
        # Work given to a student by hand may have come through someone else's account.
        own = len(match.students) == 1 and match.students[0] in plausible
        if own and (account := _account(attempt, directory)):
            intake.accounts[match.students[0]] = account
        if match.by_name:
            by_name.update(match.students)
        if not match.students:
            for suspect in match.suspects:
                intake.doubtful.setdefault(suspect, []).append(attempt)
            intake.concerns.append(_unmatched(attempt, match))
        else:
            intake.placed.add(attempt.source)
    intake.attempts = dict(attempts)
    if by_name:
        message = (
            f"{len(by_name)} matched by full name, as the download and the roster share no id. "
            "Each of these names occurs once in both."
        )
        intake.concerns.append(Concern("Matched by name", message))

    origins = Counter(attempt.origin for attempt in wanted if attempt.origin and attempt.people)
    intake.origin = origins.most_common(1)[0][0] if origins else None
    if intake.worksheet:
        intake.worksheet_students = _worksheet_students(intake, intake.worksheet, directory)


def _account(attempt: Attempt, directory: Directory) -> str:
    """The id that the platform's own import of grades goes by, if the download gives it."""
    if attempt.origin == "blackboard":
        return next(filter(directory.known_as, attempt.people[0].ids), "")
    return attempt.key if attempt.origin == "canvas" and attempt.key.isdigit() else ""


def _worksheet_students(
    intake: Intake, worksheet: Worksheet, directory: Directory
) -> dict[str, str]:
    """Whose row each one is: by the work handed in under it, else by what the row says."""
    owners = defaultdict(list)
    for student, attempts in intake.attempts.items():
        for number in {attempt.key for attempt in attempts if attempt.origin == "moodle"}:
            owners[number].append(student)
    stated = {
        number: directory.match_person(row.person).students
        for number, row in worksheet.participants.items()
    }
    claims = Counter(student for found in stated.values() for student in found)
    placed = {student for students in owners.values() for student in students}
    students = {}
    for number, row in worksheet.participants.items():
        said = [student for student in stated[number] if claims[student] == 1]
        sure = [s for s in said if s in owners[number] or not (owners[number] or s in placed)]
        if sure or (len(owners[number]) == 1 and not said):
            students[row.identifier] = (sure or owners[number])[0]
    return students


def _unmatched(attempt: Attempt, match: Match) -> Concern:
    suspects = sorted(match.suspects)[:5]
    guess = f" It may belong to {' or '.join(suspects)}." if suspects else ""
    return Concern(
        attempt.source,
        f"Not graded. {match.doubt}{guess} Add a row to {ASSIGN} with this name under `file`, "
        "and a student's id or `ignore` under `student`.",
    )
