"""Finds the assignment's column among the headers of a platform's export."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from grader.platforms.roster import Platform, role_of
from grader.support.errors import UserError

_POINTS = r"(?P<points>\d[\d.,]*)"
_HEADERS: dict[Platform, re.Pattern[str]] = {
    "canvas": re.compile(r"(?P<title>.+) \(\d+\)"),
    "blackboard": re.compile(rf"(?P<title>.+?) *(\[[^:\[]+: {_POINTS}[^\[]*\])? *\|\d+"),
    "brightspace": re.compile(rf"(?P<title>.+) Points Grade( <(.*?MaxPoints:{_POINTS})?.*>)?"),
}


class Column(NamedTuple):
    header: str
    title: str
    points: float | None  # the maximum on the platform, if the export says
    exists: bool = True


def read_points(text: str) -> float | None:
    """A number in any locale, whose last point or comma is the decimal mark."""
    found = re.fullmatch(r"(\d[\d.,\s']*?)(?:[.,](\d+))?", text.strip())
    return float(f"{re.sub(r'[^0-9]', '', found[1])}.{found[2] or 0}") if found else None


def _parse(platform: Platform, header: str, cell: str = "") -> Column | None:
    """In a roster from Canvas, the `cell` holds the column's points."""
    pattern = _HEADERS.get(platform)
    if pattern is None or not (found := pattern.fullmatch(header)):
        return None
    points = found.groupdict().get("points") or cell
    may_be_thousands = re.fullmatch(r"\d+(,\d{3}|\.\d00)", points)
    return Column(header, found["title"], None if may_be_thousands else read_points(points))


def _spelling(title: str) -> str:
    """Punctuation is kept, for HW 1.1 is not HW 11."""
    return "".join(title.casefold().split())


def find_column(
    platform: Platform, row: Mapping[str, str], asked: str | None, title: str
) -> Column:
    """The column `asked` for by its header or title, or else the one with the set's `title`."""
    wanted = (asked or title).strip()
    parsed = (_parse(platform, head, cell) for head, cell in row.items() if not role_of(head))
    columns = [column for column in parsed if column]
    found = [column for column in columns if wanted in (column.header, column.title)] or [
        column
        for column in columns
        if _spelling(wanted) in (_spelling(column.header), _spelling(column.title))
    ]
    if len(found) > 1:
        headers = " or ".join(f"`{column.header}`" for column in found)
        raise UserError(f"Which column is this assignment's: {headers}? Say with --column.")
    if found:
        return found[0]
    return (_parse(platform, wanted) if asked else None) or Column(wanted, wanted, None, False)
