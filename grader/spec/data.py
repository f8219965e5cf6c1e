"""Fixed data that a spec takes from a table."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from grader.model import givens
from grader.model.numerals import Decimals, decimal
from grader.support import tables
from grader.support.errors import UserError, suggest
from grader.support.files import read_bytes
from grader.support.tables import Row

_DECIMAL_COMMA = re.compile(r"\D?\d*,\d+([eE][-+]?\d+)?")
_THOUSANDS = {
    mark: re.compile(rf"\D?[1-9]\d{{0,2}}({re.escape(mark)}\d{{3}})+({re.escape(other)}\d+)?")
    for mark, other in (",.", ".,")
}
_GROUPING = r"[ \xa0\u2009\u202f'’]"
_SPACED = re.compile(rf"[-+−]?[1-9]\d{{0,2}}({_GROUPING}\d{{3}})+([.,]\d+)?")
_SUMMARY = re.compile(
    r"(grand |sub-?)?(total(s|e|es|aal)?|sum(s|me|ma|a)?|som(me|ma|a)?|gesamt\w*|insgesamt|mean|"
    r"average|avg|median|moyenne|mittelwert|durchschnitt|media|promedio|std|stdev|Σ|合计|合計)"
    r"\s*([:.(].*)?",
    re.IGNORECASE,
)


def read_columns(
    path: Path, columns: tuple[str, ...], declared: str | None, gaps: bool = False
) -> list[list[str | None]]:
    """The chosen columns' numbers, row by row. A title and a header above them are passed over.

    The `declared` decimal mark settles only what the table leaves open.
    With `gaps`, an empty cell or a `?` is None.
    """
    data = read_bytes(path, tables.MAX_BYTES)
    rows = tables.parse_rows(data, str(path))
    width = max((len(cells) for _, cells in rows), default=0)
    rows = [
        Row(number, [*map(_ungrouped, cells), *[""] * (width - len(cells))])
        for number, cells in rows
    ]
    start = next((i for i, (_, cells) in enumerate(rows) if any(map(_is_numeric, cells))), None)
    if start is None:
        raise UserError(f"{path} holds no numbers, parted by commas, semicolons or tabs.")
    header, body = _header([cells for _, cells in rows[:start]], columns), rows[start:]
    used = [i for i in range(width) if any(cells[i] for _, cells in body)]
    if _is_row_index(header, [cells[0] for _, cells in body]):
        used.remove(0)
    chosen = [_column(name, header, used, path) for name in columns] or used
    _refuse_summaries(body, path)
    own = [cells[i] for _, cells in body for i in chosen]
    separator = tables.separator_in(data, str(path))
    mark = _mark_shown(own) or _mark_shown(cell for _, cells in body for cell in cells)
    if separator in (None, ",") and not any("," in cell for cell in own):
        # A workbook's numbers reach us with points, and a decimal comma would part these cells.
        mark = "point" if separator is None else mark or "point"
    mark = mark or declared
    doubtful = ",." if separator == ";" or _has_padded_thousands(own) else ","
    return [
        [
            None
            if gaps and cells[i] in ("", "?", "~")
            else _number(cells[i], mark, doubtful, f"{path}, row {number}, column {i + 1}")
            for i in chosen
        ]
        for number, cells in body
    ]


def _ungrouped(cell: str) -> str:
    """Spaces and apostrophes only ever group thousands."""
    return re.sub(_GROUPING, "", cell) if _SPACED.fullmatch(cell) else cell


def plain_number(written: str) -> str:
    """Raises ValueError. Decimals stay decimals, so that sheets show them so."""
    number = givens.number(written)
    return decimal(number) if isinstance(number, Decimals) else str(number)


def _header(above: list[list[str]], columns: tuple[str, ...]) -> list[str]:
    """The last row above the numbers, or an earlier one with the names, if units follow it."""
    wanted = {name.casefold() for name in columns}
    named = [cells for cells in above if wanted.intersection(map(str.casefold, cells))]
    return (named or above or [[]])[-1]


def _is_row_index(header: list[str], first_column: list[str]) -> bool:
    """pandas and R write the rows' numbers first, in the only column without a name."""
    counts = ([str(start + row) for row in range(len(first_column))] for start in (0, 1))
    return len(header) > 1 and not header[0] and all(header[1:]) and first_column in counts


def _is_numeric(cell: str) -> bool:
    return re.fullmatch(r"[-+−–]?[\d.,/]*\d[.]?([eE][-+]?\d+)?", cell) is not None


def _column(name: str, header: list[str], used: list[int], path: Path) -> int:
    found = [i for i, title in enumerate(header) if title.casefold() == name.casefold()]
    if len(found) > 1:
        raise UserError(f"{path} has {len(found)} columns named `{name}`. Give its number.")
    if found and not header[used[-1]]:
        raise UserError(
            f"{path} has more columns than names, so `{name}` could be another one. Name every "
            "column or, if commas are decimal marks, part the columns with semicolons."
        )
    if found:
        return found[0]
    if name.isdecimal() and 1 <= int(name) <= len(used):
        return used[int(name) - 1]
    names = [title for title in header if title] or [str(i + 1) for i in range(len(used))]
    raise UserError(f"{path} has no column `{name}`. {suggest(name, names)}")


def _refuse_summaries(body: list[Row], path: Path) -> None:
    """A row of totals is known by its label: a word for it, or the only one, on the last row."""
    with_numbers = (row for row in body if any(map(_is_numeric, row.cells)))
    leads = {number: next(filter(None, cells)) for number, cells in with_numbers}
    labels = {number: lead for number, lead in leads.items() if lead[0].isalpha()}
    uses = Counter(labels.values())  # a word that recurs, such as the rating `average`, is data
    for number, label in labels.items():
        is_lone = len(labels) == 1 and number == body[-1].number != body[0].number
        is_named = _SUMMARY.fullmatch(label) and (uses[label] == 1 or "total" in label.lower())
        if is_lone or is_named:
            raise UserError(
                f"{path}, row {number}: `{label}` looks like a summary or a note, and not like "
                "data. Delete that row or, if it is data, its label."
            )


def _mark_shown(cells: Iterable[str]) -> str | None:
    """The decimal mark that the table itself shows, through a number with only one reading."""
    for cell in filter(_is_numeric, cells):
        if "," in cell and "." in cell:
            return "comma" if cell.rindex(",") > cell.rindex(".") else "point"
        for mark, name, other in ((",", "comma", "point"), (".", "point", "comma")):
            is_grouped = _THOUSANDS[mark].fullmatch(cell)
            if cell.count(mark) == 1 and not is_grouped:
                return name
            if cell.count(mark) > 1 and is_grouped:
                return other
    return None


def _has_padded_thousands(cells: list[str]) -> bool:
    """Whoever writes 1.25 as `1.250` writes 980 as `980.000`."""
    padded = any(cell.endswith("0") and _THOUSANDS["."].fullmatch(cell) for cell in cells)
    return padded and any(cell.isdecimal() and len(cell) > 1 for cell in cells)


def _number(cell: str, mark: str | None, doubtful: str, place: str) -> str:
    """Without a known decimal `mark`, a `doubtful` one that may also group thousands is refused."""
    for sign in "" if mark else doubtful:
        if _THOUSANDS[sign].fullmatch(cell):
            raise UserError(
                f"{place}: `{cell}` could be {cell.replace(sign, '')} or {cell.replace(',', '.')}. "
                "Put `decimal: point` or `decimal: comma` in the spec."
            )
    grouping = "." if mark == "comma" else ","
    if _THOUSANDS[grouping].fullmatch(cell):
        cell = cell.replace(grouping, "")
    if mark == "comma" and _DECIMAL_COMMA.fullmatch(cell):
        cell = cell.replace(",", ".")
    try:
        return plain_number(cell)
    except ValueError as error:
        raise UserError(f"{place}: {error if cell else 'the cell is empty'}.") from error
