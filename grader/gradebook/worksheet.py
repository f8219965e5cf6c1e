"""The columns of Moodle's grading worksheet, whose headers follow the user's language."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from grader.gradebook.cells import Cell, number_text
from grader.gradebook.columns import read_points
from grader.support.errors import UserError
from grader.support.tables import header_key

_NEVER = ("-", "'-")
_TIME = re.compile(r"(?=.*\d{4}).*\d[:.h]\d\d.{0,20}")


class Layout(NamedTuple):
    kept: list[int]  # comments are left out, so that an upload cannot alter them
    grade: int
    maximum: float
    decimal_mark: str

    def filled(self, row: Sequence[str], score: float) -> list[Cell]:
        cells = ["" if cell in _NEVER else cell for cell in row]
        cells[self.grade] = number_text(score, 4).replace(".", self.decimal_mark)
        return [cells[index] for index in self.kept]


def read_layout(header: Sequence[str], body: Sequence[Sequence[str]]) -> Layout:
    keys = list(map(header_key, header))
    cells = [{row[index] for row in body} for index in range(len(header))]

    def is_maximum(index: int) -> bool:
        """One number in every row, between the grades and the words "Yes" and "No"."""
        return (
            len(cells[index]) == 1
            and bool(read_points(body[0][index]))
            and all(not cell or read_points(cell) is not None for cell in cells[index - 1])
            and all(cell[:1].isalpha() for cell in cells[index + 1])
        )

    if {"grade", "maximumgrade"} <= set(keys):
        grade, most = keys.index("grade"), keys.index("maximumgrade")
    else:
        most = next(filter(is_maximum, range(len(header) - 2, 2, -1)), 0)
        grade = most - 1
    maximum = read_points(body[0][most]) if most else None
    if not maximum:
        raise UserError(
            "The worksheet has no maximum grade. Set the assignment to grade in points."
        )
    times = [index for index, key in enumerate(keys) if key == "lastmodifiedgrade"] or [
        index
        for index in range(most + 1, len(header))
        if all(cell in _NEVER or _TIME.fullmatch(cell) for cell in cells[index])
    ]
    if not times:
        raise UserError("The worksheet lacks `Last modified (grade)`. Download it again.")
    mark = "," if "," in body[0][most] else "."
    return Layout(sorted({0, 1, grade, most, *times}), grade, maximum, mark)
