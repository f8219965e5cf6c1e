"""Moodle's grading worksheet, which says who each participant number is and when they handed in."""

import re
from typing import NamedTuple

from grader.batch.layouts import Person
from grader.platforms.roster import cells_of, name_in
from grader.support.errors import UserError
from grader.support.tables import header_key, parse_rows

IDENTIFIER = re.compile(r"(\D+?)\s*(\d+)")


class Participant(NamedTuple):
    identifier: str  # such as "Participant 583"
    word: str  # "Participant", in the language of the site
    person: Person
    time: str


class Worksheet(NamedTuple):
    rows: list[list[str]]  # the header first
    participants: dict[str, Participant]  # by number


def read_worksheet(data: bytes, name: str) -> Worksheet:
    rows = [row.cells for row in parse_rows(data, name)]
    start = next(
        (i for i, cells in enumerate(rows) if IDENTIFIER.fullmatch(cells[0]) and cells[2:]), 0
    )
    if not start or not all(IDENTIFIER.fullmatch(cells[0]) for cells in rows[start:]):
        raise UserError(
            f"{name} is not a Moodle grading worksheet, whose rows start like `Participant 583`."
        )
    header = rows[start - 1]
    body = [cells + [""] * (len(header) - len(cells)) for cells in rows[start:]]
    participants = {}
    for cells in body:
        row = dict(zip(header[1:], cells[1:], strict=False))
        ids = {*cells_of(row, "id", "login", "email"), *(c for c in cells[1:5] if "@" in c)}
        times = [
            cell for title, cell in row.items() if header_key(title) == "lastmodifiedsubmission"
        ]
        word, number = IDENTIFIER.findall(cells[0])[0]
        person = Person(name_in(row), tuple(sorted(ids)))
        participants[number] = Participant(cells[0], word, person, "".join(times).strip("-"))
    return Worksheet([header, *body], participants)
