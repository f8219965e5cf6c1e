"""Answers saved as they are typed. An older tab never silently overwrites a newer one."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from grader.web.database import Database
from grader.web.forms.inputs import Answers, PartInput
from grader.web.refusal import Refusal

_Count = Annotated[int, Meta(ge=0, lt=2**31)]

decode_answers = msgspec.json.Decoder(Answers).decode


class Edit(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One problem's controls, as a page sends them."""

    answers: Annotated[dict[str, PartInput], Meta(max_length=100)]
    revision: _Count = 0  # of the draft that this page last saw
    tab: Annotated[str, Meta(max_length=64)] = ""
    edit: _Count = 0  # rises within a tab, whose requests may overtake one another or get no reply
    attempt: _Count = 0  # which one this is meant to be, when it is handed in
    anyway: bool = False  # though a part was left untouched


class Draft(Struct, frozen=True):
    answers: Answers = {}
    revision: int = 0
    tab: str = ""
    edit: int = 0
    pending: bool = False  # not handed in since it last changed


def encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Drafts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, person: str, problem: str) -> Draft:
        rows = self._database.rows(
            "SELECT answers, revision, tab, edit, pending FROM drafts"
            " WHERE person = ? AND problem = ?",
            person,
            problem,
        )
        return Draft(decode_answers(rows[0][0]), *rows[0][1:]) if rows else Draft()

    def save(self, person: str, problem: str, edit: Edit) -> int:
        """The revision that now holds these answers, or later ones from the same tab."""
        with self._database.transaction():
            saved = self.get(person, problem)
            same_tab = bool(edit.tab) and edit.tab == saved.tab
            if edit.answers == saved.answers or (same_tab and edit.edit < saved.edit):
                return saved.revision
            if edit.revision < saved.revision and not same_tab:
                message = "This problem has newer answers from another tab or device."
                raise Refusal(409, "newer_draft", message, revision=saved.revision)
            row = encode(edit.answers), saved.revision + 1, edit.tab, edit.edit
            self._database.run(
                "REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?, 1)", person, problem, *row
            )
            return saved.revision + 1

    def pending(self, person: str) -> dict[str, Answers]:
        rows = self._database.rows(
            "SELECT problem, answers FROM drafts WHERE person = ? AND pending", person
        )
        return {problem: decode_answers(answers) for problem, answers in rows}

    def people_with_pending(self) -> list[str]:
        rows = self._database.rows("SELECT DISTINCT person FROM drafts WHERE pending")
        return [person for (person,) in rows]

    def settle(self, person: str, problem: str) -> None:
        self._database.run(
            "UPDATE drafts SET pending = 0 WHERE person = ? AND problem = ?", person, problem
        )

    def discard(self, person: str) -> None:
        self._database.run("DELETE FROM drafts WHERE person = ?", person)
