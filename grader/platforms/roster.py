"""A class list, from a plain table or a course platform's export."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import quote

from grader.support.errors import UserError, suggest
from grader.support.tables import Row, header_key, read_rows, under_header

MAX_ID_LENGTH = 120

Role = Literal["id", "login", "email", "participant", "name", "first", "last", "other"]
Platform = Literal["canvas", "moodle", "blackboard", "brightspace"]

# Headers as `header_key` spells them. `other` columns are kept for the platforms' import files.
HEADERS: dict[Role, str] = {
    "id": "id studentid studentnumber studentno studentnr studentnum idnumber sid userid uid "
    "sisuserid sisid orgdefinedid matric matricno matriculationnumber rollno rollnumber "
    "registrationnumber candidatenumber matrikelnummer idnummer numerodidentification "
    "numeroetudiant numerodeid matricula matricola studentnummer",
    "login": "username user login loginid sisloginid netid anmeldename benutzername "
    "nomdutilisateur nombredeusuario gebruikersnaam",
    "email": "email emailaddress mail studentemail emailadresse emailadres courriel "
    "adressedecourriel correo direcciondecorreo correoelectronico",
    "participant": "identifier",
    "name": "name student fullname studentname displayname vollstandigername nomcomplet "
    "nombrecompleto volledigenaam naam nome",
    "first": "firstname first givenname givennames forename vorname prenom nombre voornaam",
    "last": "lastname last surname familyname nachname nom nomdefamille apellido apellidos "
    "achternaam cognome",
    "other": "section sections group groups integrationid rootaccount endoflineindicator",
}
ROLES = {key: role for role, keys in HEADERS.items() for key in keys.split()}
IDENTIFYING: tuple[Role, ...] = ("id", "login", "email", "participant")

WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


class Student(NamedTuple):
    id: str
    name: str
    # The roster row. A column that does not say who the student is, such as an earlier grade,
    # keeps its header and loses its cell. That of a Canvas assignment holds its points possible.
    columns: dict[str, str]


@lru_cache(maxsize=4096)
def role_of(header: str) -> Role | None:
    return ROLES.get(header_key(header))


def cells_of(columns: Mapping[str, str], *roles: Role) -> list[str]:
    """The filled cells of a roster row whose headers have one of `roles`."""
    return [cell for header, cell in columns.items() if cell and role_of(header) in roles]


def platform_of(headers: Iterable[str]) -> Platform | None:
    """The course platform that exports these headers."""
    headers = list(headers)
    keys = set(map(header_key, headers))
    if "id" in keys and (keys & {"sisloginid", "sisuserid"} or {"student", "section"} <= keys):
        return "canvas"
    if keys & {"orgdefinedid", "endoflineindicator"}:
        return "brightspace"
    if "username" in keys and (
        keys & {"lastaccess", "availability"}
        or {"lastname", "firstname", "studentid"} <= keys
        or any(re.search(r"\|\d+$", header) for header in headers)
    ):
        return "blackboard"
    if keys & {"identifier", "emailaddress", "emailadresse", "adressedecourriel"}:
        return "moodle"
    return None


def folder_name(student_id: str) -> str:
    """An id as a file name that is safe on every system. Different ids stay different."""
    name = re.sub(r"[^\w@+.\- ]|^[-. ]|[. ]$", lambda match: _escape(match[0]), student_id)
    if WINDOWS_DEVICE.match(name):
        name = _escape(name[0]) + name[1:]
    if len(name.encode()) > 2 * MAX_ID_LENGTH:
        return f"{name[:40]}~{hashlib.sha256(student_id.encode()).hexdigest()[:20]}"
    return name


def _escape(character: str) -> str:
    return f"%{ord(character):02X}" if character.isascii() else quote(character)


def read_roster(path: Path, id_column: str | None = None) -> list[Student]:
    rows = read_rows(path)
    if not rows:
        raise UserError(f"{path} is empty. A roster has the columns `id,name`.")
    header, body = _find_header(rows, id_column, path)
    platform = platform_of(header)
    if platform == "brightspace":
        body = [Row(number, [_without_hash(cell) for cell in cells]) for number, cells in body]
    filler = {
        row.number: row
        for index, row in enumerate(body)
        if _is_filler(dict(zip(header, row.cells, strict=True)), index, platform)
    }
    maxima = _points_possible(header, filler.values()) if platform == "canvas" else {}
    body = [row for row in body if row.number not in filler]
    if not body:
        raise UserError(f"{path} lists no students.")
    if id_column:
        id_index = [header_key(title) for title in header].index(header_key(id_column))
    else:
        id_index = _choose_id(header, body, platform, path)
    _check_ids(header, body, id_index, path)

    kept = [index == id_index or role_of(title) is not None for index, title in enumerate(header)]
    students = []
    for _, cells in body:
        columns: dict[str, str] = {}
        for title, cell, keep in zip(header, cells, kept, strict=True):
            if title and not columns.get(title):
                columns[title] = cell if keep else maxima.get(title, "")
        students.append(Student(cells[id_index], name_in(columns), columns))
    return students


def name_in(columns: Mapping[str, str]) -> str:
    """The student's name in a roster row, from one column or from two."""
    whole, first, last = (cells_of(columns, role)[:1] for role in ("name", "first", "last"))
    if first and last:
        parts = whole or first + last
    elif whole and set(" ".join(first + last).split()) <= set(re.split(r"[\s,]+", whole[0])):
        parts = whole
    else:  # beside "Vorname" or "Surname", a column called "Name" holds the other half
        parts = first + whole + last
    return " ".join(" ".join(parts).split())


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


def _without_hash(cell: str) -> str:
    """Brightspace puts # before ids, to keep them text."""
    return cell.removeprefix("#") or cell


def _is_filler(row: Mapping[str, str], index: int, platform: Platform | None) -> bool:
    """Whether a platform's export holds this row for something other than a student."""
    if platform == "blackboard":
        return any(login.endswith("_previewuser") for login in cells_of(row, "login"))
    if platform != "canvas":
        return False
    name = header_key(name_in(row))
    if not cells_of(row, *IDENTIFYING, "other"):
        # The rows of posting policies and of points come first, and are translated.
        under_grades = any(cell and role_of(title) is None for title, cell in row.items())
        return name in ("", "pointspossible") or (index < 2 and under_grades)
    enrolled = any(cell and header_key(title) == "sisuserid" for title, cell in row.items())
    return name in ("studenttest", "teststudent") and not enrolled


def _points_possible(header: list[str], filler: Iterable[Row]) -> dict[str, str]:
    """What each of Canvas's assignments is worth, from the row above the students."""
    return {
        title: cell
        for _, cells in filler
        if not any(cells[index] for index in _identifying(header))
        for title, cell in zip(header, cells, strict=True)
        if re.search(r"\(\d+\)$", title) and cell[:1].isdigit()
    }


def _choose_id(header: list[str], body: list[Row], platform: Platform | None, path: Path) -> int:
    filled = [i for i in _identifying(header) if any(row.cells[i] for row in body)]
    if not filled:
        raise UserError(f"{path}: the column `{header[_identifying(header)[0]]}` is empty.")

    def titled(key: str) -> list[int]:
        return [index for index in filled if header_key(header[index]) == key]

    def having(*roles: Role) -> list[int]:
        return [index for index in filled if role_of(header[index]) in roles]

    # A platform's own key first. An address or a participant number is the last resort.
    candidates = (
        (platform == "blackboard" and titled("username"))
        or (platform == "brightspace" and titled("orgdefinedid"))
        or titled("id")
        or (platform == "moodle" and having("id"))
        or having("id", "login")
        or having("email")
        or filled
    )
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


def _listed(titles: Sequence[str], conjunction: str = "and") -> str:
    quoted = [f"`{title}`" for title in titles]
    return f" {conjunction} ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))
