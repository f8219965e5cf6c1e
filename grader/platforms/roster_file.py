"""Reads a class list, from a plain table or a course platform's export."""

import re
from collections.abc import Callable, Sequence
from itertools import dropwhile
from pathlib import Path

from grader.platforms.platform import Platform
from grader.platforms.registry import PLATFORMS, exporter_of
from grader.platforms.roster import IDENTIFYING, MAX_ID_LENGTH, Student, name_in, role_of
from grader.support.errors import UserError, suggest
from grader.support.tables import Row, header_key, read_rows, under_header

_COLUMN_FACTS = (
    *("date", "datum", "fecha", "data"),
    *("points", "punkte", "puntos", "punten", "pontos", "punti"),
    "classaverage",
)
_TOTALS = re.compile(
    r"(class|grand)?(totals?|sum|count|average|avg|mean|median|summe|gesamt|anzahl|mittelwert"
    r"|durchschnitt|somme|moyenne|suma|promedio|totaal|gemiddelde)(students)?"
)
ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


def read_roster(path: Path, id_column: str | None = None) -> list[Student]:
    rows = read_rows(path)
    if not rows:
        raise UserError(f"{path} is empty. A roster has the columns `id,name`.")
    header, body = _find_header(rows, id_column, path)
    for each in () if id_column else PLATFORMS.values():
        header = each.retitled(header, body)
    body = list(dropwhile(lambda row: _describes_columns(header, row), body))
    platform = exporter_of(tuple(header)) or Platform()
    maxima, body = platform.points_possible(header, body), platform.students_among(header, body)
    if not body:
        raise UserError(f"{path} lists no students.")
    if id_column:
        id_index = [header_key(title) for title in header].index(header_key(id_column))
    else:
        id_index = _choose_id(header, body, platform, path)
    _check_ids(header, body, id_index, path)
    if _sums_up(body[-1], body[:-1], id_index):
        raise UserError(
            f"{path}, row {body[-1].number} seems to sum up the rows above it. Remove it or, "
            "if it is a student's, fill in their name."
        )

    kept = [index == id_index or role_of(title) is not None for index, title in enumerate(header)]
    students = []
    for _, cells in body:
        columns: dict[str, str] = {}
        for title, cell, keep in zip(header, cells, kept, strict=True):
            if title and not columns.get(title):
                columns[title] = cell if keep else maxima.get(title, "")
        students.append(Student(cells[id_index], name_in(columns), columns))
    return students


def _find_header(rows: list[Row], id_column: str | None, path: Path) -> tuple[list[str], list[Row]]:
    def is_header(cells: list[str]) -> bool:
        if id_column:
            return header_key(id_column) in map(header_key, cells)
        return any(role_of(cell) in IDENTIFYING for cell in cells)

    if found := under_header(rows, is_header, str(path)):
        return found
    titles = [cell for cell in max(rows[:10], key=lambda row: len(row.cells)).cells if cell]
    if id_column:
        raise UserError(f"{path} has no column `{id_column}`. {suggest(id_column, titles)}")
    raise UserError(
        f"{path} has no column of ids that can be recognised among {_listed(titles[:12])}. "
        "Name one with --id-column, or start the file with the header `id,name`."
    )


def _describes_columns(header: list[str], row: Row) -> bool:
    """Google Classroom puts each assignment's date and points above the students."""
    filled = [
        cell for title, cell in zip(header, row.cells, strict=True) if cell and role_of(title)
    ]
    has_id = any(row.cells[index] for index in _identifying(header))
    return len(filled) == 1 and header_key(filled[0]) in _COLUMN_FACTS and not has_id


def _choose_id(header: list[str], body: list[Row], platform: Platform, path: Path) -> int:
    filled = [i for i in _identifying(header) if any(row.cells[i] for row in body)]
    if not filled:
        raise UserError(f"{path}: the column `{header[_identifying(header)[0]]}` is empty.")

    # A platform's own key first. An address or a participant number is the last resort.
    preferences: list[Callable[[str], bool]] = [
        platform.is_key,
        lambda title: header_key(title) == "id",
        lambda title: role_of(title) in ("id", "login"),
        lambda title: role_of(title) == "email",
    ]
    fitting = ([index for index in filled if fits(header[index])] for fits in preferences)
    candidates = next(filter(None, fitting), filled)
    if len({tuple(row.cells[index] for row in body) for index in candidates}) > 1:
        raise UserError(
            f"Which column of {path} holds the students' ids: "
            f"{_listed([header[index] for index in candidates], 'or')}? Say with --id-column."
        )
    return candidates[0]


def _identifying(header: list[str]) -> list[int]:
    return [index for index, title in enumerate(header) if role_of(title) in IDENTIFYING]


def _check_ids(header: list[str], body: list[Row], id_index: int, path: Path) -> None:
    title = header[id_index]
    seen: dict[str, tuple[int, str]] = {}
    for number, cells in body:
        student_id, where = cells[id_index], f"{path}, row {number}"
        if not student_id:
            full = [header[i] for i in _identifying(header) if all(row.cells[i] for row in body)]
            other = f", or use {_listed(full, 'or')} with --id-column" if full else ""
            raise UserError(f"{where}: `{title}` is empty. Fill it in or remove the row{other}.")
        if len(student_id) > MAX_ID_LENGTH or not student_id.isprintable():
            raise UserError(f"{where}: an id is one line of at most {MAX_ID_LENGTH} characters.")
        if len(student_id) > 2 and not header_key(student_id):
            raise UserError(f"{where}: `{student_id}` is not an id. Remove the row.")
        if ROUNDED_BY_A_SPREADSHEET.fullmatch(student_id):
            raise UserError(
                f"{where}: a spreadsheet has rounded the id to `{student_id}`. "
                "Export the roster again, or format the column as text."
            )
        if len(header) > 1 and sum(map(bool, cells)) == 1 and re.search("[ ,;]", student_id):
            raise UserError(
                f"{where}: `{student_id}` stands alone in its row and is not like an id. "
                "Remove the row, or fill in its other columns."
            )
        first, spelling = seen.setdefault(student_id.casefold(), (number, student_id))
        if first != number:
            fault = (
                f"the id `{student_id}` is repeated"
                if spelling == student_id
                else f"the ids `{spelling}` and `{student_id}` differ only in letter case"
            )
            raise UserError(f"{path}, rows {first} and {number}: {fault}.")


def _sums_up(last: Row, above: list[Row], id_index: int) -> bool:
    """A row of totals has no word but its label. With no label, its numbers give it away."""
    words = [header_key(cell) for cell in last.cells if any(map(str.isalpha, cell))]
    if len(above) < 2 or not all(any(map(str.isalpha, "".join(row.cells))) for row in above):
        return False
    if words:
        # Alone in its row, `sum` may be a login.
        is_bare = len(last.cells) == 1 and last.cells[0].islower()
        return len(words) == 1 and bool(_TOTALS.fullmatch(words[0])) and not is_bare
    for index, cell in enumerate(last.cells):
        column = [n for row in above if (n := _number(row.cells[index])) is not None]
        totals = [len(above), sum(column)] if index == id_index else []
        if index != id_index and len(set(column)) > 1:
            totals = [sum(column), sum(column) / len(column)]
        number = _number(cell)
        is_next_id = index == id_index and column and number == column[-1] + 1  # 3 after 1 and 2
        if number and not is_next_id and any(abs(number - each) < 0.051 for each in totals):
            return True
    return False


def _number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d{1,15}([.,]\d+)?", cell) else None


def _listed(titles: Sequence[str], conjunction: str = "and") -> str:
    quoted = [f"`{title}`" for title in titles]
    return f" {conjunction} ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))
