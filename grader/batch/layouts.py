"""How each course platform names the files of a download, and what those names say."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from grader.batch.entries import MAX_ATTEMPT_BYTES, Entry, Unusable
from grader.gradebook.records import Origin
from grader.support.errors import UserError
from grader.support.files import decode

CANVAS = re.compile(
    r"(?:(?P<name>[^/]*?)_)??(?:(?P<late>LATE|late)_)?(?P<user>anon_[0-9A-Za-z]{5}|\d+)_"
    r"(?:(?P<upload>\d{1,18})_(?P<file>[^/]+)|(?P<page>(?:text|link)\.html))"
)
# What Canvas adds to a file name that the student has used before.
REUSED = re.compile(r"-(?:\d{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.[\w.]+$)")
MOODLE = re.compile(
    r"(?P<name>[^/]*?)_(?P<number>\d+)_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.+)"
)
BLACKBOARD = re.compile(
    r"(?P<who>[^/]+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)"
    r"(?:[_/](?P<file>.+)|\.txt)"
)
BRIGHTSPACE = re.compile(
    r"(?P<user>\d+)-\d+ ?- (?P<who>[^/]+?) ?- (?P<day>(?:(?! - )[^/]){0,20}?20\d\d),? "
    r"(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?P<half>\s?[AP]M)?(?:/| - )(?P<file>.+)"
)
GRADESCOPE = re.compile(r"(?P<folder>submission_\d+)(?:/(?P<file>.+)|\.\w+)")
GRADESCOPE_METADATA = "submission_metadata.yml"
TYPED_PAGES = ("text.html", "onlinetext.html")


class Person(NamedTuple):
    """What a platform says about whoever handed in."""

    name: str = ""
    ids: tuple[str, ...] = ()  # student numbers, logins and addresses


@dataclass(slots=True)
class Attempt:
    source: str  # its file or folder in the download
    origin: Origin | None  # None: named by hand, after a student
    key: str  # the platform's own id of the student, or the name given by hand
    people: tuple[Person, ...] = ()
    files: list[tuple[str, Entry]] = field(default_factory=list)  # by the student's own names
    time: str = ""  # as the platform gives it; never a file's own date
    late: bool | None = None  # the platform's verdict, where it gives one
    order: int | None = None  # larger for a later attempt


def is_platform_name(path: str) -> bool:
    return any(
        form.fullmatch(path) for form in (MOODLE, BLACKBOARD, BRIGHTSPACE, GRADESCOPE, CANVAS)
    )


def group_attempts(entries: Iterable[Entry], named_by_hand: Callable[[str], bool]) -> list[Attempt]:
    """Sort a download's files into attempts. A name that no platform writes is its own attempt."""
    attempts: dict[str, Attempt] = {}
    uploads: list[tuple[re.Match[str], Entry]] = []
    metadata: Entry | None = None
    for entry in entries:
        top, _, inside = entry.path.partition("/")
        if entry.path == GRADESCOPE_METADATA:
            metadata = entry
            continue
        by_hand = Attempt(top, None, top), inside or top
        if named_by_hand(top):
            found = by_hand
        elif platform := _platform_attempt(entry.path):
            found = platform
        elif (upload := CANVAS.fullmatch(entry.path)) and (
            upload["name"] is not None or "anon" in upload["user"]
        ):
            uploads.append((upload, entry))
            continue
        else:
            found = by_hand
        attempt, name = found
        label = (
            f"Moodle {attempt.key} {attempt.people}"
            if attempt.origin == "moodle"
            else attempt.source
        )
        attempts.setdefault(label, attempt).files.append((name, entry))

    grouped = [*attempts.values(), *_canvas_attempts(uploads)]
    _finish_blackboard([attempt for attempt in grouped if attempt.origin == "blackboard"])
    for attempt in grouped:
        # Named after its first file, an attempt would be ignored whole along with that file.
        under = {f"{entry.path}/".startswith(f"{attempt.source}/") for _, entry in attempt.files}
        if len(under) > 1 and attempt.origin in ("canvas", "moodle"):
            attempt.source += " and others"
    if metadata:
        _finish_gradescope([each for each in grouped if each.origin == "gradescope"], metadata)
    if any(attempt.origin == "brightspace" for attempt in grouped):
        return [attempt for attempt in grouped if attempt.source != "index.html"]
    return grouped


def _platform_attempt(path: str) -> tuple[Attempt, str] | None:
    """The attempt that a file belongs to, and the file's name within it."""
    if match := MOODLE.fullmatch(path):
        people = (Person(match["name"]),)
        return Attempt(path.partition("/")[0], "moodle", match["number"], people), match["file"]
    if match := BLACKBOARD.fullmatch(path):
        time = f"{match['day']} {match['time'].replace('-', ':')}"
        source, order = path[: match.end("time")], int(re.sub(r"\D", "", time))
        attempt = Attempt(source, "blackboard", match["who"], time=time, order=order)
        return attempt, match["file"] or ""
    if match := BRIGHTSPACE.fullmatch(path):
        time = f"{match['day']} {match['hour']}:{match['minute']}{match['half'] or ''}"
        fields = match["who"].split(" - ")
        people = (Person(max(fields, key=lambda text: text.count(" ")), tuple(fields)),)
        source = path[: match.start("file")].removesuffix("/").removesuffix(" - ")
        attempt = Attempt(
            source, "brightspace", match["user"], people, time=time, order=_order(time)
        )
        return attempt, match["file"]
    if match := GRADESCOPE.fullmatch(path):
        return Attempt(path.partition("/")[0], "gradescope", match["folder"]), match["file"] or path
    return None


def _order(time: str) -> int | None:
    from grader.support.dates import parse_time, parse_zone

    try:
        moment: datetime = parse_time(time, parse_zone("UTC"))
    except UserError:
        return None
    return int(moment.timestamp())


def _canvas_attempts(uploads: list[tuple[re.Match[str], Entry]]) -> Iterator[Attempt]:
    """A download holds one attempt of each student, but a folder may hold several downloads."""
    current: dict[str, Attempt] = {}
    for match, entry in sorted(uploads, key=lambda upload: int(upload[0]["upload"] or 0)):
        name, late, user = match["file"] or match["page"], bool(match["late"]), match["user"]
        attempt = current.get(user)
        earlier = {name for name, _ in attempt.files[-100:]} if attempt else set()
        if not attempt or attempt.late != late or earlier & {name, REUSED.sub("", name)}:
            people = (Person(match["name"] or ""),)
            attempt = current[user] = Attempt(entry.path, "canvas", user, people, late=late)
            attempt.order = int(match["upload"]) if match["upload"] else None
            yield attempt
        attempt.files.append((name, entry))


def _finish_blackboard(attempts: list[Attempt]) -> None:
    """Titles and usernames may both hold underscores, but the title is the same for all."""
    shared = len(os.path.commonprefix([attempt.key for attempt in attempts]))  # noqa: RUF071
    for attempt in attempts:
        ends = [index + 1 for index, sign in enumerate(attempt.key[:shared]) if sign == "_"]
        attempt.people = (Person("", tuple(attempt.key[end:] for end in ends)),)
        uploads = [(name, entry) for name, entry in attempt.files if name]
        receipt = attempt.files[0][1]._replace(fault="is a receipt, with no file attached")
        attempt.files = uploads or [(receipt.path, receipt)]


def _finish_gradescope(attempts: list[Attempt], metadata: Entry) -> None:
    import yaml

    try:
        text = decode(metadata.read(2 * MAX_ATTEMPT_BYTES), metadata.path)
        # The base loader keeps a student number such as 0123 as text.
        records = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        for attempt in attempts:
            record = records.get(attempt.source, {})
            attempt.people = tuple(
                Person(_text(who, ":name"), (_text(who, ":sid"), _text(who, ":email")))
                for who in record.get(":submitters") or ()
            )
            attempt.time = _text(record, ":created_at")
            attempt.order = _order(attempt.time)
    except (Unusable, yaml.YAMLError, AttributeError, RecursionError) as error:
        raise UserError(
            f"{GRADESCOPE_METADATA} is cut off or damaged. Export the submissions again."
        ) from error


def _text(record: dict[str, object], key: str) -> str:
    value = record.get(key)
    return value.strip() if isinstance(value, str) else ""
