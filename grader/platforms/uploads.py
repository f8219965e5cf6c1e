"""What a download says about an attempt: whose it is, when it came, and which files it has."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from grader.platforms.downloads import DownloadedFile
from grader.support.dates import parse_time, parse_zone
from grader.support.errors import UserError


class Person(NamedTuple):
    """What a platform says about whoever handed in."""

    name: str = ""
    ids: tuple[str, ...] = ()  # student numbers, logins and addresses


@dataclass(slots=True)
class Upload:
    """One attempt, as it lies in a download."""

    source: str  # its file or folder there
    origin: str | None  # the platform's name; None if it was named by hand, after a student
    key: str  # the platform's own id of the student, or the name given by hand
    people: tuple[Person, ...] = ()
    files: list[tuple[str, DownloadedFile]] = field(default_factory=list)  # by the student's names
    time: str = ""  # as the platform gives it; never a file's own date
    late: bool | None = None  # the platform's verdict, where it gives one
    order: int | None = None  # larger for a later attempt
    draft: bool = False
    # By the student's name for a file, or "" for the whole: what to call feedback in a zip.
    returns: dict[str, str] = field(default_factory=dict)

    def name_all_files(self) -> None:
        """Named after its first file, an upload would be ignored whole along with that file."""
        if not all(f"{file.path}/".startswith(f"{self.source}/") for _, file in self.files):
            self.source += " and others"


class Participant(NamedTuple):
    identifier: str  # such as "Participant 583"
    word: str  # "Participant", in the language of the site
    person: Person
    time: str
    group: str = ""
    status: Literal["draft", "submitted", ""] = ""
    extension: str = ""  # a deadline of the student's own


class Worksheet(NamedTuple):
    """A platform's own table of an assignment's students, which goes with its download."""

    rows: list[list[str]]  # the header first
    participants: dict[str, Participant]  # by number


def merged(uploads: Iterable[Upload]) -> list[Upload]:
    """One upload for each source, with the files of all."""
    by_source: dict[str, Upload] = {}
    for upload in uploads:
        if (first := by_source.setdefault(upload.source, upload)) is not upload:
            first.files += upload.files
    return list(by_source.values())


@lru_cache(maxsize=4096)
def order_of(time: str) -> int | None:
    try:
        return int(parse_time(time, parse_zone("UTC")).timestamp())
    except UserError:
        return None
