"""CSV, TSV and xlsx files as rows of text, however a spreadsheet or a person saved them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from grader.support.errors import UserError
from grader.support.files import MEGABYTE, decode, read_bytes

MAX_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 250 * MEGABYTE
MAX_ROWS = 200_000
MAX_COLUMNS = 2_000

# In order of preference: beside tabs or semicolons, commas are decimal marks or parts of names.
SEPARATORS = "\t;,|"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
WORKBOOK = b"PK\x03\x04"
DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?.*', re.IGNORECASE)
END = "\x00end"


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: list[str]


def read_rows(path: Path) -> list[Row]:
    """The rows that hold anything, with each cell trimmed and no empty cells at a row's end."""
    return parse_rows(read_bytes(path, MAX_BYTES), str(path))


def parse_rows(data: bytes, name: str) -> list[Row]:
    if data.startswith(OLD_EXCEL):
        raise UserError(f"{name} is an old or encrypted Excel file. Save it as CSV or xlsx.")
    if data.startswith(WORKBOOK):
        rows = _workbook_rows(data, name)
    else:
        rows = _tidy(_text_rows(decode(data, name), name), name)
    margin = min((next(i for i, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [Row(number, cells[margin:]) for number, cells in rows] if margin else rows


def separator_in(data: bytes, name: str) -> str | None:
    """What parts the cells of a text file. A workbook has none."""
    return None if data.startswith(WORKBOOK) else _separator(decode(data, name))


def header_key(header: str) -> str:
    """A header without its letter case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", header.casefold())))


def under_header(
    rows: Sequence[Row], is_header: Callable[[list[str]], bool], name: str
) -> tuple[list[str], list[Row]] | None:
    """The header, below any title, and the rows under it, padded to its width."""
    candidates = [index for index, row in enumerate(rows[:50]) if is_header(row.cells)]
    if not candidates:
        return None
    # A title such as "Student | list" can pass for a header, but the real one is wider.
    start = max(candidates, key=lambda index: len(rows[index].cells))
    header = rows[start].cells
    body = [row for row in rows[start + 1 :] if row.cells != header]
    for number, cells in body:
        if len(cells) > len(header):
            raise UserError(
                f"{name}, row {number}: `{cells[-1]}` is under no header. Give its column a "
                "header or, if a cell holds the separator, put that cell in double quotes."
            )
    return header, [Row(n, cells + [""] * (len(header) - len(cells))) for n, cells in body]


def _tidy(rows: Iterable[Row], name: str) -> list[Row]:
    kept: list[Row] = []
    for number, raw in rows:
        cells = [_tidy_cell(cell) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            kept.append(Row(number, cells))
        if len(kept) > MAX_ROWS or len(cells) > MAX_COLUMNS:
            raise UserError(
                f"{name} is past the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns."
            )
    return kept


def _tidy_cell(cell: str) -> str:
    cell = unicodedata.normalize("NFC", cell.replace("\u200b", "").replace("\ufeff", "")).strip()
    # Exports write ="0123" so that a spreadsheet keeps the zero.
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _separator(text: str) -> str:
    declared = DECLARED_SEPARATOR.match(text)
    return declared[1] if declared else max(SEPARATORS, key=lambda s: _fit(text, s))


def _text_rows(text: str, name: str) -> Iterator[Row]:
    number = 1
    try:
        separator = _separator(text)
        if declared := DECLARED_SEPARATOR.match(text):
            text = text[declared.end() :]
        lines = io.StringIO(f"{text}\n{END}")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        for cells in reader:
            if cells == [END]:
                return
            if not any(cell.endswith(END) for cell in cells):
                yield Row(number, cells)
                number = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{name}, row {number} cannot be read as a table: {error}.") from error
    raise UserError(f"{name}, row {number}: a double quote is opened and never closed.")


def _fit(text: str, separator: str) -> int:
    """How many of the first rows `separator` splits into the same number of cells."""
    reader = csv.reader(io.StringIO(text[:100_000]), delimiter=separator, skipinitialspace=True)
    rows = (cells for cells in islice(reader, 200) if any(cell.strip() for cell in cells[1:]))
    return max(Counter(map(len, rows)).values(), default=0)


def _workbook_rows(data: bytes, name: str) -> list[Row]:
    """The first visible sheet that holds anything."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = MAX_UNPACKED_BYTES // MEGABYTE
                raise UserError(f"{name} unpacks to more than the limit of {limit} MB.")
        with warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                if sheet.sheet_state != "visible":
                    continue
                sheet.reset_dimensions()  # exports often misstate them
                shown = (
                    Row(number, [_as_shown(cell.value, cell.number_format) for cell in cells])
                    for number, cells in enumerate(sheet.iter_rows(), start=1)
                )
                if rows := _tidy(shown, name):
                    return rows
    except UserError:
        raise
    except Exception as error:  # openpyxl lets its zip and XML readers' errors through
        raise UserError(f"{name} is not a readable xlsx workbook. Save it as CSV.") from error
    return []


def _as_shown(value: object, number_format: str | None) -> str:
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        # A cell that shows only a day must not gain a time of midnight.
        whole_day = "h" not in (number_format or "").lower() and not isinstance(value, str)
        return str(value).removesuffix(" 00:00:00") if whole_day else str(value)
    if number_format and number_format.endswith("%"):
        return f"{value * 100:.12g}%"
    if isinstance(value, float) and not (value.is_integer() and abs(value) < 1e15):
        return f"{value:.15g}"
    padded = number_format and not number_format.strip("0")
    return str(int(value)).zfill(len(number_format or "") if padded else 0)
