"""The tables in which staff write their decisions, such as overrides.csv."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from grader.support.errors import UserError, did_you_mean, nearest, suggest
from grader.support.files import write_atomic
from grader.support.tables import header_key, read_rows, under_header

_SYNONYMS = {"id": "student", "studentid": "student", "by": "who", "reason": "why"}


class StaffTable(NamedTuple):
    name: str
    columns: tuple[str, ...]
    optional: tuple[str, ...] = ()  # the columns that a row may leave empty

    def start(self, folder: Path) -> None:
        """Write the header if there is no file yet, so that there is one to fill in."""
        if not os.path.lexists(folder / self.name):
            write_atomic(folder / self.name, ",".join(self.columns) + "\n")

    def rows(self, folder: Path) -> Iterator[tuple[str, dict[str, str]]]:
        """Each row's place, for messages, and its cells by column."""
        path, columns = folder / self.name, self.columns
        rows = read_rows(path) if path.exists() else []
        if not rows:
            return
        known = _SYNONYMS | {header_key(column): column for column in columns}

        def is_header(cells: list[str]) -> bool:
            return sum(known.get(header_key(cell)) in columns for cell in cells) >= 2

        found = under_header(rows, is_header, str(path))
        above = rows[: [row.cells for row in rows].index(found[0])] if found else []
        # A row above the header is a title only if it has too few cells to be a decision.
        if not found or any(len(row.cells) > 2 for row in above):
            raise UserError(f"{path} should start with the header `{','.join(columns)}`.")
        header = [known.get(header_key(title), title) for title in found[0]]
        for index, title in enumerate(header):
            # A further column is for the staff's own use, unless it may stand for a missing one.
            if title and title not in columns and not set(columns) <= set(header):
                raise UserError(f"{path}: unknown column `{title}`. {suggest(title, columns)}")
            if title in columns and title in header[:index]:
                raise UserError(f"{path} has the column `{title}` twice.")
        for number, cells in found[1]:
            row = dict.fromkeys(columns, "") | dict(zip(header, cells, strict=True))
            for column in columns:
                if not row[column] and column not in self.optional:
                    raise UserError(f"{path}, row {number}: `{column}` is empty.")
            yield f"{path}, row {number}", row


@contextmanager
def located(where: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{where}: {error}") from error


class StudentIds:
    """Finds an id as staff type it."""

    def __init__(self, students: Iterable[str]) -> None:
        self._by_folded = {student.casefold(): student for student in students}

    def find(self, text: str) -> str:
        if student := self._by_folded.get(text.casefold()):
            return student
        students = self._by_folded.values()
        unpadded = (known for known in students if known.lstrip("0") == text)
        close = next(unpadded, None) or nearest(text, students)
        raise UserError(f"no student has the id `{text}`.{did_you_mean(close)}")
