"""Private links, and the cookies that they are exchanged for."""

import secrets
from collections.abc import Iterable

from grader.web.database import Database

INSTRUCTOR = ""  # no roster has an empty id
MARKER = "\nmarker:"  # before a marker's name; nor has it an id with a line break


class PrivateLinks:
    """The secrets are random, not derived from the release's, which `--seed` makes guessable."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def enrol(self, students: Iterable[str]) -> None:
        with self._database.transaction():
            for person in (INSTRUCTOR, *students):
                self._database.run("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", *_fresh(person))

    def revoke(self, person: str) -> None:
        """Replace the link, and sign out every browser that used the old one."""
        self._database.run("REPLACE INTO links VALUES (?, ?, ?)", *_fresh(person))

    def markers(self) -> list[str]:
        rows = self._database.rows("SELECT person FROM links WHERE instr(person, ?) = 1", MARKER)
        return sorted(person.removeprefix(MARKER) for (person,) in rows)

    def remove(self, person: str) -> None:
        self._database.run("DELETE FROM links WHERE person = ?", person)

    def url(self, person: str, base: str) -> str:
        """A browser sends a fragment to no server, so no log or referrer can hold it."""
        token = self._database.value("SELECT token FROM links WHERE person = ?", person)
        return f"{base}/join#{token}"

    def exchange(self, token: str) -> tuple[str, str] | None:
        """Whose link this is, and their cookie."""
        rows = self._database.rows("SELECT person, cookie FROM links WHERE token = ?", token)
        return (rows[0][0], rows[0][1]) if rows else None

    def holder(self, cookie: str) -> str | None:
        person: str | None = self._database.value(
            "SELECT person FROM links WHERE cookie = ?", cookie
        )
        return person


def _fresh(person: str) -> tuple[str, str, str]:
    # Mail programs leave a final `-` or `_` out of a link, so the token is hexadecimal.
    return person, secrets.token_hex(16), secrets.token_hex(32)
