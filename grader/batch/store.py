"""What a run remembers: the work handed in, its verdicts and the standings last published.

It is one SQLite file, so that a kill or a full disk undoes a change instead of leaving half of it.
The file's lock keeps a second run out, and the system lifts it when the process ends.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import msgpack

from grader.support.errors import UserError

T = TypeVar("T")

FOLDER = ".orthograde"
FORMAT = 2


class Table(Generic[T]):
    """Values of one type, by key."""

    def __init__(self, connection: sqlite3.Connection, name: str, kind: type[T]) -> None:
        connection.execute(f"CREATE TABLE IF NOT EXISTS {name} (key TEXT PRIMARY KEY, value BLOB)")
        self._execute, self._name = connection.execute, name
        self._decode = msgpack.Decoder(kind).decode

    def get(self, key: str) -> T | None:
        row = self._execute(f"SELECT value FROM {self._name} WHERE key = ?", (key,)).fetchone()
        return self._decode(row[0]) if row else None

    def __getitem__(self, key: str) -> T:
        value = self.get(key)
        if value is None:
            raise KeyError(key)
        return value

    def __contains__(self, key: str) -> bool:
        return bool(self._execute(f"SELECT 1 FROM {self._name} WHERE key = ?", (key,)).fetchone())

    def __setitem__(self, key: str, value: T) -> None:
        self._execute(
            f"INSERT INTO {self._name} VALUES (?, ?) "
            "ON CONFLICT (key) DO UPDATE SET value = excluded.value WHERE value != excluded.value",
            (key, msgpack.encode(value)),
        )

    def __delitem__(self, key: str) -> None:
        self._execute(f"DELETE FROM {self._name} WHERE key = ?", (key,))

    def __iter__(self) -> Iterator[str]:
        return iter([key for (key,) in self._execute(f"SELECT key FROM {self._name} ORDER BY key")])


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.format: int = connection.execute("PRAGMA user_version").fetchone()[0]

    def upgraded(self) -> None:
        """Commit the changes that have brought the store to the present format."""
        if self.format != FORMAT:
            self._connection.execute(f"PRAGMA user_version = {FORMAT}")
            self.commit()
            self.format = FORMAT

    def table(self, name: str, kind: type[T]) -> Table[T]:
        return Table(self._connection, name, kind)

    @property
    def changes(self) -> int:
        """How many values have changed since it was opened."""
        return self._connection.total_changes

    def commit(self) -> None:
        self._connection.commit()


def has_store(out: Path) -> bool:
    return (out / FOLDER).is_dir()


@contextmanager
def open_store(out: Path) -> Iterator[Store]:
    """Hold the output folder for this process alone. What is not committed is undone."""
    path = out / FOLDER / "state.sqlite"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=0.2)) as connection:
            # Exclusive before WAL: the log then needs no shared memory, and works on network disks.
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE").execute("COMMIT")
            if connection.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise UserError(f"{out} was written by a newer Orthograde. Upgrade to use it.")
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = NORMAL")
            yield Store(connection)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            raise UserError(f"Another run is under way in {out}. Wait for it to end.") from error
        if isinstance(error, sqlite3.OperationalError):
            raise cannot_write(out, str(error)) from error
        raise UserError(
            f"{path} is damaged ({error}). Move that file away to grade everything afresh."
        ) from error
    except OSError as error:
        raise cannot_write(out, error.strerror or str(error)) from error


def cannot_write(out: Path, cause: str) -> UserError:
    return UserError(
        f"Cannot write in {out}: {cause}. Nothing is lost: make room or put that right, then run "
        "the same command to carry on."
    )
