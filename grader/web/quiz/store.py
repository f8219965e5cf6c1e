"""A graded quiz's record: who sat it when, and every answer that they handed in."""

from collections import defaultdict

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from grader.web.database import Database
from grader.web.drafts import decode_answers, encode
from grader.web.forms.inputs import Answers


class Sitting(Struct, frozen=True):
    student: str
    started: float | None = None
    finished: float | None = None  # set once no change to the spec may reopen it
    extra: float = 0.0  # seconds that the instructor added to the time limit
    closes: float | None = None  # a later closing that the instructor gave
    saw_solutions: bool = False
    variants: str = "{}"  # digests by problem, to notice a release that was issued anew


class StoredAttempt(Struct, frozen=True):
    id: int
    student: str
    problem: str
    number: int
    received: float
    automatic: bool  # a draft that was handed in when the sitting ended
    encoded_answers: str
    version: str | None  # for code: what `result` was made from, or empty while it waits to run
    result: str | None

    @property
    def answers(self) -> Answers:
        return decode_answers(self.encoded_answers)


Attempts = defaultdict[str, list[StoredAttempt]]  # by problem, oldest first


class QuizStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def sitting(self, student: str) -> Sitting:
        rows = self._database.rows("SELECT * FROM sittings WHERE student = ?", student)
        return Sitting(*rows[0]) if rows else Sitting(student)

    def sittings(self) -> dict[str, Sitting]:
        return {row[0]: Sitting(*row) for row in self._database.rows("SELECT * FROM sittings")}

    def save_sitting(self, sitting: Sitting) -> None:
        self._database.run("REPLACE INTO sittings VALUES (?, ?, ?, ?, ?, ?, ?)", *astuple(sitting))

    def variants(self) -> dict[str, dict[str, str]]:
        return {id: msgspec.json.decode(each.variants) for id, each in self.sittings().items()}

    def latest_own_closing(self) -> float | None:
        closing: float | None = self._database.value("SELECT max(closes) FROM sittings")
        return closing

    def forget_own_closings(self) -> None:
        self._database.run("UPDATE sittings SET closes = NULL")

    def attempts(self, student: str) -> Attempts:
        return self._by_student("WHERE student = ?", student)[student]

    def everyones_attempts(self) -> defaultdict[str, Attempts]:
        return self._by_student("")

    def _by_student(self, condition: str, *values: str) -> defaultdict[str, Attempts]:
        found: defaultdict[str, Attempts] = defaultdict(lambda: defaultdict(list))
        for row in self._database.rows(f"SELECT * FROM attempts {condition} ORDER BY id", *values):
            attempt = StoredAttempt(*row)
            found[attempt.student][attempt.problem].append(attempt)
        return found

    def add(
        self,
        student: str,
        problem: str,
        number: int,
        answers: Answers,
        *,
        received: float,
        automatic: bool,
        runs_code: bool,
    ) -> StoredAttempt:
        version = "" if runs_code else None
        row = student, problem, number, received, automatic, encode(answers), version, None
        with self._database.transaction():
            self._database.run("INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
            return StoredAttempt(self._database.value("SELECT last_insert_rowid()"), *row)

    def waiting(self) -> int:
        """How many attempts at code tasks have never been run."""
        return int(self._database.value("SELECT count(*) FROM attempts WHERE stamp = ''"))

    def to_run(self, current: tuple[str, str], most: int) -> list[StoredAttempt]:
        """Code with no result under a `current` version; what has never been run comes first."""
        rows = self._database.rows(
            "SELECT * FROM attempts WHERE stamp IS NOT NULL AND stamp NOT IN (?, ?)"
            " ORDER BY stamp, id LIMIT ?",
            *current,
            most,
        )
        return [StoredAttempt(*row) for row in rows]

    def store_result(self, attempt: StoredAttempt, version: str, result: object) -> None:
        self._database.run(
            "UPDATE attempts SET stamp = ?, result = ? WHERE id = ?",
            version,
            encode(result),
            attempt.id,
        )
