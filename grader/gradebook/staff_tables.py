"""The tables in which staff write their decisions, such as overrides.csv."""

import csv
import errno
import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from grader.platforms.cells import cell_text, is_formula
from grader.support.errors import UserError, did_you_mean, nearest, suggest
from grader.support.files import write_atomic
from grader.support.tables import header_key, read_rows, under_header

_BOM = "\ufeff".encode()
_SYNONYMS = {"id": "student", "studentid": "student", "by": "who", "reason": "why"}


class StaffTable(NamedTuple):
    name: str
    columns: tuple[str, ...]
    optional: tuple[str, ...] = ()  # the columns that a row may leave empty
    further: tuple[str, ...] = ()  # those that the file may lack

    def start(self, folder: Path) -> None:
        """Write the header if there is no file yet, so that there is one to fill in."""
        if not os.path.lexists(folder / self.name):
            write_atomic(folder / self.name, ",".join(self.columns + self.further) + "\n")

    def rows(self, folder: Path) -> Iterator[tuple[str, dict[str, str]]]:
        """Each row's place, for messages, and its cells by column."""
        path, columns = folder / self.name, self.columns
        rows = read_rows(path) if path.exists() else []
        if not rows:
            return
        known = _SYNONYMS | {header_key(column): column for column in columns + self.further}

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
            if title and title not in known.values() and not set(columns) <= set(header):
                raise UserError(f"{path}: unknown column `{title}`. {suggest(title, columns)}")
            if title in known.values() and title in header[:index]:
                raise UserError(f"{path} has the column `{title}` twice.")
        blank = dict.fromkeys(columns + self.further, "")
        for number, cells in found[1]:
            row = blank | dict(zip(header, map(_as_meant, cells), strict=True))
            with located(where := f"{path}, row {number}"):
                self.check(row)
            yield where, row

    def check(self, row: Mapping[str, str]) -> None:
        for column in self.columns:
            if not row[column] and column not in self.optional:
                raise UserError(f"`{column}` is empty.")

    def rewrite(self, folder: Path, rows: Sequence[Mapping[str, str]]) -> list[str]:
        """Returns the header, which keeps the staff's own columns."""
        theirs = (key for row in rows[:1] for key in row)
        header = list(dict.fromkeys([*self.columns, *self.further, *theirs]))
        lines = _lines(header, [{key: key for key in header}, *rows])
        write_atomic(folder / self.name, _BOM + lines)
        return header

    def append(self, folder: Path, rows: Sequence[Mapping[str, str]]) -> None:
        """Add all the rows or none, and have them on the disk before returning."""
        path, ours = folder / self.name, self.columns + self.further
        try:
            self.start(folder)
            if not (header := _own_header(path, ours)):
                header = self.rewrite(folder, [row for _, row in self.rows(folder)])
            with path.open("a+b", buffering=0) as file:
                size = file.seek(-1, os.SEEK_END) + 1
                added = (b"" if file.read(1) == b"\n" else b"\r\n") + _lines(header, rows)
                if file.write(added) < len(added):
                    file.truncate(size)
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                os.fsync(file.fileno())
        except OSError as error:
            raise UserError(f"Cannot write {path}: {error.strerror}.") from error


def _own_header(path: Path, ours: tuple[str, ...]) -> list[str] | None:
    """None if the file was saved in some other way, to which our rows cannot just be added."""
    with path.open("rb") as file:
        line = file.readline()
    if not line.startswith(_BOM + ",".join(ours).encode()):
        return None
    return next(csv.reader([line.decode("utf-8-sig", errors="replace")]))


def _lines(header: list[str], rows: Iterable[Mapping[str, str]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows([cell_text(row.get(key, "")) for key in header] for row in rows)
    return buffer.getvalue().replace("\0", "").encode(errors="replace")


def _as_meant(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and is_formula(cell[1:]) else cell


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
