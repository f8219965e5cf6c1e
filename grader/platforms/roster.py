"""A student's row of a roster, and what its headers mean."""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import quote

from grader.support.tables import header_key

MAX_ID_LENGTH = 120

Role = Literal["id", "login", "email", "participant", "name", "first", "last", "group", "other"]

# Headers as `header_key` spells them. `other` columns are kept for the platforms' import files.
HEADERS: dict[Role, str] = {
    "id": "id studentid studentnumber studentno studentnr studentnum idnumber sid userid uid "
    "sisuserid sisid orgdefinedid matric matricno matriculationnumber rollno rollnumber "
    "registrationnumber candidatenumber matrikelnummer idnummer numerodidentification "
    "numeroetudiant numerodeid matricula matricola studentnummer",
    "login": "username user login loginid sisloginid netid anmeldename benutzername "
    "nomdutilisateur nombredeusuario gebruikersnaam",
    "email": "email emailaddress mail studentemail emailadresse emailadres courriel "
    "adressedecourriel correo direcciondecorreo correoelectronico "
    "direcciondecorreoelectronico adresseemail adressemail enderecodeemail indirizzoemail emailid",
    "participant": "identifier",
    "name": "name student fullname studentname displayname vollstandigername nomcomplet "
    "nombrecompleto volledigenaam naam nome",
    "first": "firstname first givenname givennames forename vorname prenom nombre voornaam",
    "last": "lastname last surname familyname nachname nom nomdefamille sobrenome "
    "apellido apellidos achternaam cognome",
    "group": "group groups groupname team gruppe groupe grupo groep gruppo",
    "other": "section sections integrationid rootaccount endoflineindicator",
}
ROLES = {key: role for role, keys in HEADERS.items() for key in keys.split()}
IDENTIFYING: tuple[Role, ...] = ("id", "login", "email", "participant")

WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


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
