"""The pictures of written answers. Each is known by its digest, and belongs to who sent it."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable

from grader.answers.pictures import media_type
from grader.support.files import MEGABYTE
from grader.web.database import Database
from grader.web.refusal import Refusal

MOST_BYTES_A_STUDENT = 60 * MEGABYTE
_TYPES = ("image/png", "image/jpeg")  # the page turns any picture into one of these


class PictureStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        # By student, those that were sent and that no saved answer has had since.
        self._awaited: defaultdict[str, set[str]] = defaultdict(set)

    def add(self, student: str, data: bytes) -> str:
        if media_type(data) not in _TYPES:
            raise Refusal(422, "picture", "This is neither a JPEG nor a PNG picture.")
        id = hashlib.sha256(data).hexdigest()
        with self._database.transaction():
            used = "SELECT total(length(data)) FROM pictures WHERE student = ? AND id != ?"
            if self._database.value(used, student, id) + len(data) > MOST_BYTES_A_STUDENT:
                limit = MOST_BYTES_A_STUDENT // MEGABYTE
                raise Refusal(422, "picture", f"Your pictures are past the limit of {limit} MB.")
            self._database.run("INSERT OR IGNORE INTO pictures VALUES (?, ?, ?)", id, student, data)
            self._awaited[student].add(id)
        return id

    def changed(self, student: str, before: Collection[str], after: Collection[str]) -> None:
        """A draft that had the pictures `before` is saved with those `after`."""
        for id in after:
            owned = "SELECT 1 FROM pictures WHERE id = ? AND student = ?"
            if not self._database.value(owned, id, student):
                raise Refusal(422, "picture", "A picture is missing. Remove it, and add it again.")
        self._awaited[student] -= {*after} - {*before}
        self._delete_unused(student, {*before} - {*after} - self._awaited[student])

    def tidy(self, student: str) -> None:
        """Delete those that were sent and never saved, once no more can be."""
        self._delete_unused(student, self._awaited.pop(student, ()))

    def _delete_unused(self, student: str, ids: Iterable[str]) -> None:
        for id in ids:
            self._database.run(
                "DELETE FROM pictures WHERE student = ?1 AND id = ?2 AND NOT EXISTS ("
                " SELECT 1 FROM drafts WHERE person = ?1 AND instr(answers, ?2)"
                " UNION SELECT 1 FROM attempts WHERE student = ?1 AND instr(answers, ?2))",
                student,
                id,
            )

    def get(self, id: str, student: str | None = None) -> bytes | None:
        """With no `student`, anyone's."""
        query = "SELECT data FROM pictures WHERE id = ? AND student = coalesce(?, student)"
        data: bytes | None = self._database.value(query, id, student)
        return data
