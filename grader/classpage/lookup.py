"""How the page finds a student's variant without holding who is in the class.

An id or address is known by the start of its salted digest. That is long enough to notice a slip
of the finger, and too short to pick a class's ids out from all that are possible.
"""

import hashlib
import math
import unicodedata
from collections import defaultdict
from itertools import count
from typing import NamedTuple

from msgspec import Struct

from grader.platforms.roster import cells_of
from grader.release import Release

_SPARE_BITS = 20  # so that one mistyped id in a million is taken for another
_GROUP = 400  # students; a browser unpacks one group


class DataPlace(NamedTuple):
    group: str
    slot: str  # stays the same when the page is written again, and so names their drafts


class Lookup(Struct, frozen=True):
    salt: str
    digits: int
    places: dict[str, DataPlace]  # by that start of a digest


def place_of(release: Release, student: str) -> DataPlace:
    """It comes from the stamp, so the order of the page's data tells nothing."""
    slot, groups = release.stamp(student).variant, math.ceil(len(release.students) / _GROUP)
    return DataPlace(f"group-{int(slot, 16) % groups}", slot)


def lookup_of(release: Release) -> Lookup:
    students = _by_identifier(release)
    digits = math.ceil((len(students).bit_length() + _SPARE_BITS) / 4)
    for trial in count():
        salt = _digest(f"page\0{release.secret}\0{trial}")[:16]
        places = {
            _digest(salt + text)[:digits]: place_of(release, student)
            for text, student in students.items()
        }
        if len(places) == len(students):
            break
    return Lookup(salt, digits, dict(sorted(places.items())))


def _by_identifier(release: Release) -> dict[str, str]:
    """An address or login that several students share finds none of them."""
    holders = defaultdict(set)
    for student, columns in release.columns.items():
        for text in cells_of(columns, "id", "login", "email"):
            holders[_plain(text)].add(student)
    others = {text: found.pop() for text, found in holders.items() if len(found) == 1}
    return others | {_plain(student): student for student in release.students}


def _plain(text: str) -> str:
    """As lookup.js has it."""
    return unicodedata.normalize("NFKC", text).strip().lower()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
