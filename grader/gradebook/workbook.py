"""The gradebook as an xlsx file, in which ids are text and scores are numbers."""

import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from tempfile import TemporaryDirectory
from typing import Any

from grader.gradebook.records import Concern
from grader.gradebook.tally import HEADER, Tally
from grader.platforms.cells import Cell

_CREATED = datetime(2000, 1, 1)  # so that the same grades give the same bytes


def workbook(tally: Tally, concerns: Sequence[Concern]) -> bytes:
    import xlsxwriter  # type: ignore[import-untyped]

    buffer = io.BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(buffer, {"constant_memory": True, "tmpdir": scratch})
        book.set_properties({"created": _CREATED})
        header = [*tally.header(), "note"]
        widths = [14, 26, 9, 13, 12, *(len(title) + 4 for title in header[len(HEADER) : -1]), 60]
        rows = ([*row, line.note] for row, line in zip(tally.rows(), tally.lines, strict=True))
        _add_sheet(book, "Grades", header, widths, rows).freeze_panes(1, 2)
        if concerns:
            listed = ([concern.subject, concern.message] for concern in concerns)
            _add_sheet(book, "Needs a person", ["subject", "message"], [36, 120], listed)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError, such as a full disk
    return buffer.getvalue()


def _add_sheet(
    book: Any, name: str, header: list[str], widths: list[int], rows: Iterable[Sequence[Cell]]
) -> Any:
    sheet = book.add_worksheet(name)
    bold, text = book.add_format({"bold": True, "bottom": 1}), book.add_format({"num_format": "@"})
    for column, (title, width) in enumerate(zip(header, widths, strict=True)):
        sheet.set_column(column, column, width)
        sheet.write_string(0, column, title, bold)
    last = 0
    for last, row in enumerate(rows, 1):
        for column, cell in enumerate(row):
            if isinstance(cell, float | int):
                sheet.write_number(last, column, round(cell, 6))
            elif cell and cell.startswith("<r>"):  # the library would pass this on as its own XML
                sheet.write_rich_string(last, column, cell[0], cell[1], cell[2:], text)
            elif cell:
                sheet.write_string(last, column, cell, text if column < 2 else None)
    sheet.autofilter(0, 0, last, len(header) - 1)
    sheet.ignore_errors({"number_stored_as_text": f"A1:A{last + 1}"})
    return sheet
