"""The SQLite file: private, versioned, and safe from a killed server once a write returns."""

import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from grader.support.errors import UserError

_APPLICATION = 0x4F475244  # "OGRD", so that another program's database is never written to

_SCHEMA = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value);
CREATE TABLE links (
    person TEXT PRIMARY KEY, token TEXT NOT NULL UNIQUE, cookie TEXT NOT NULL UNIQUE
);
CREATE TABLE sittings (
    student TEXT PRIMARY KEY, started REAL, finished REAL, extra REAL NOT NULL, closes REAL,
    saw_solutions INTEGER NOT NULL, variants TEXT NOT NULL
);
CREATE TABLE drafts (
    person TEXT, problem TEXT, answers TEXT NOT NULL, revision INTEGER NOT NULL,
    tab TEXT NOT NULL, edit INTEGER NOT NULL, pending INTEGER NOT NULL,
    PRIMARY KEY (person, problem)
);
CREATE INDEX pending_drafts ON drafts (person) WHERE pending;
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY, student TEXT NOT NULL, problem TEXT NOT NULL, number INTEGER NOT NULL,
    received REAL NOT NULL, automatic INTEGER NOT NULL, answers TEXT NOT NULL,
    stamp TEXT, result TEXT, UNIQUE (student, problem, number)
);
CREATE INDEX code_attempts ON attempts (stamp) WHERE stamp IS NOT NULL;
CREATE TABLE learners (id TEXT PRIMARY KEY, seen REAL NOT NULL, state TEXT NOT NULL);
"""
_PICTURES = """
CREATE TABLE pictures (id TEXT, student TEXT, data BLOB NOT NULL, PRIMARY KEY (id, student));
CREATE INDEX students_pictures ON pictures (student);
"""
_STEPS = (_SCHEMA, _PICTURES)  # each takes a file to the next version
VERSION = len(_STEPS)


class Database:
    """One connection, used by one thread at a time.

    `purpose` names what the file is for, such as one release; a file made for another is refused.
    """

    def __init__(self, path: Path, purpose: str) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._synced = 0
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)
        try:
            self._connection = sqlite3.connect(
                path, timeout=30, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare(purpose)
            except BaseException:
                self._connection.close()
                raise
        except sqlite3.DatabaseError as error:
            raise UserError(f"{path} cannot be used ({error}).") from error

    def _prepare(self, purpose: str) -> None:
        self.run("PRAGMA synchronous = FULL")
        self.run("PRAGMA fullfsync = ON")  # on macOS a plain fsync stops at the drive's cache
        with self.transaction():
            if not self.rows("SELECT 1 FROM sqlite_master"):
                self._upgrade(0)
                self.run(f"PRAGMA application_id = {_APPLICATION}")
                self.set("purpose", purpose)
                self.set("id", secrets.token_hex(4))
        if self.value("PRAGMA application_id") != _APPLICATION:
            raise UserError(f"{self.path} is another program's database. Name a new file.")
        if (version := self.value("PRAGMA user_version")) > VERSION:
            raise UserError(f"{self.path} has format {version}, which needs a newer Orthograde.")
        if self.get("purpose") != purpose:
            raise UserError(
                f"{self.path} belongs to another release, or to practice. "
                "Name a new file with --database."
            )
        if version < VERSION:
            with self.transaction():
                self._upgrade(self.value("PRAGMA user_version"))
        self.path.chmod(0o600)  # a restored copy may be open to all; the log takes the same mode
        self.run("PRAGMA journal_mode = WAL")

    def _upgrade(self, version: int) -> None:
        for statement in "".join(_STEPS[version:]).split(";"):
            self.run(statement)
        self.run(f"PRAGMA user_version = {VERSION}")

    @contextmanager
    def unsynced(self) -> Iterator[None]:
        """A transaction that does not wait for the disk, and so outlasts a power cut only once
        another write or `sync` follows. A class types faster than a slow disk can sync."""
        with self._lock:
            self.run("PRAGMA synchronous = NORMAL")
            try:
                with self.transaction():
                    yield
            finally:
                self.run("PRAGMA synchronous = FULL")

    def sync(self) -> None:
        """Any write will do, as it takes the whole log to the disk."""
        with self._lock:
            if self._connection.total_changes != self._synced:
                self.set("synced", time.time())
                self._synced = self._connection.total_changes

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and alone. One inside another is part of it."""
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(query, values).fetchall()

    def run(self, statement: str, *values: object) -> None:
        self.rows(statement, *values)

    def value(self, query: str, *values: object) -> Any:
        """The first cell of the first row, if there is one."""
        rows = self.rows(query, *values)
        return rows[0][0] if rows else None

    def get(self, setting: str) -> Any:
        return self.value("SELECT value FROM settings WHERE name = ?", setting)

    def set(self, setting: str, value: object) -> None:
        self.run("REPLACE INTO settings VALUES (?, ?)", setting, value)

    def snapshot(self) -> bytes:
        """A whole, consistent copy, even while a server writes."""
        with closing(sqlite3.connect(self.path, timeout=30)) as source:
            return source.serialize()

    def close(self) -> None:
        with self._lock:
            self._connection.close()
