"""Fixed data that a spec takes from a table."""

import re
from pathlib import Path

from grader.model import givens
from grader.support.errors import UserError, suggest

_DECIMAL_COMMA = re.compile(r"\D?\d*,\d+([eE][-+]?\d+)?")
_THOUSANDS = {
    mark: re.compile(rf"\D?[1-9]\d{{0,2}}({re.escape(mark)}\d{{3}})+({re.escape(other)}\d+)?")
    for mark, other in (",.", ".,")
}


def read_columns(
    path: Path, columns: tuple[str, ...], decimal: str | None, gaps: bool = False
) -> list[list[str | None]]:
    """The chosen columns' numbers, row by row. A title and a header above them are passed over.

    With `gaps`, an empty cell or a `?` is None.
    """
    from grader.support.tables import read_rows

    rows = [(number, cells) for number, cells in read_rows(path) if any(cells)]
    width = max((len(cells) for _, cells in rows), default=0)
    rows = [(number, [*cells, *[""] * (width - len(cells))]) for number, cells in rows]
    start = next((i for i, (_, cells) in enumerate(rows) if any(map(_is_numeric, cells))), None)
    if start is None:
        raise UserError(f"{path} holds no numbers, parted by commas, semicolons or tabs.")
    header, body = _header([cells for _, cells in rows[:start]], columns), rows[start:]
    used = [i for i in range(width) if any(cells[i] for _, cells in body)]
    if _is_row_index(header, [cells[0] for _, cells in body]):
        used.remove(0)
    chosen = [_column(name, header, used, path) for name in columns] or used
    decimal = decimal or _decimal_mark([cells[i] for _, cells in body for i in chosen])
    return [
        [
            None
            if gaps and cells[i] in ("", "?", "~")
            else _number(cells[i], decimal, f"{path}, row {number}, column {i + 1}")
            for i in chosen
        ]
        for number, cells in body
    ]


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
    if found:
        return found[0]
    if name.isdecimal() and 1 <= int(name) <= len(used):
        return used[int(name) - 1]
    names = [title for title in header if title] or [str(i + 1) for i in range(len(used))]
    raise UserError(f"{path} has no column `{name}`. {suggest(name, names)}")


def _decimal_mark(cells: list[str]) -> str | None:
    """The mark that the table itself shows, through a number with only one reading."""
    for cell in cells:
        if "," in cell and "." in cell:
            return "comma" if cell.rindex(",") > cell.rindex(".") else "point"
        for mark, name in ((",", "comma"), (".", "point")):
            if cell.count(mark) == 1 and not _THOUSANDS[mark].fullmatch(cell):
                return name
    return None


def _number(cell: str, decimal: str | None, place: str) -> str:
    grouping = "." if decimal == "comma" else ","
    if _THOUSANDS[grouping].fullmatch(cell):
        if decimal is None:
            raise UserError(
                f"{place}: `{cell}` could be {cell.replace(',', '')} or {cell.replace(',', '.')}. "
                "Put `decimal: point` or `decimal: comma` in the spec."
            )
        cell = cell.replace(grouping, "")
    if decimal == "comma" and _DECIMAL_COMMA.fullmatch(cell):
        cell = cell.replace(",", ".")
    try:
        return str(givens.number(cell))
    except ValueError as error:
        raise UserError(f"{place}: {error if cell else 'the cell is empty'}.") from error
