"""The marking page of `grade mark`, over a served quiz's answers."""

from collections.abc import Iterator
from dataclasses import replace

from flask import Blueprint, g, request

from grader.gradebook.marks import MarksFile
from grader.gradebook.overrides import set_override
from grader.gradebook.records import StudentRecord
from grader.release import Release
from grader.web import marking
from grader.web.quiz.grades import candidate, candidates
from grader.web.quiz.links import INSTRUCTOR, MARKER
from grader.web.quiz.rules import Quiz
from grader.web.refusal import Refusal
from grader.web.site import Site


class QuizMarking:
    """A `MarkingSource`. Its grades are settled whenever they are asked for."""

    def __init__(self, quiz: Quiz) -> None:
        self._quiz = quiz

    @property
    def release(self) -> Release:
        return self._quiz.edition.release

    @property
    def marks(self) -> MarksFile:
        return self._quiz.edition.decisions.hand_marks

    def records(self) -> Iterator[StudentRecord]:
        """Of those whose answers can no longer change."""
        for who in candidates(self._quiz):
            if who.handed_in and not who.may_hand_in and not who.waiting:
                yield replace(who, decisions=replace(who.decisions, hand_marks=None)).record

    def held(self) -> list[StudentRecord]:
        return []  # a quiz holds a record only while its student works

    def override(self, student: str, score: float | None, who: str, why: str) -> None:
        written = "excused" if score is None else f"{score:f}"
        set_override(self._quiz.folder, self.release, student, "", written, who, why)

    def picture(self, key: str) -> bytes:
        return self._quiz.pictures.get(key) or b""

    def files(self, student: str) -> dict[str, bytes]:
        who, files = candidate(self._quiz, student), {}
        for id, attempt in who.counted.items():
            if attempt:
                form, answers = who.edition.form(student, id), attempt.answers
                if form.runs_code:
                    files[f"{id}.py"] = answers[form.fields[0].name].text.encode()
        return files

    def publish(self) -> None:
        """Nothing is kept that could fall behind."""


def routes(site: Site, quiz: Quiz) -> Blueprint:
    pages = marking.blueprint(QuizMarking(quiz), lambda: str(g.marker))
    pages.url_prefix = "/marking"

    @pages.before_request
    def admit() -> None:
        for cookie in map(site.cookie, ("instructor", "marker")):
            person = quiz.links.holder(cookie)
            if person == INSTRUCTOR or (person and person.startswith(MARKER)):
                g.marker = person.removeprefix(MARKER) or "Instructor"
                if request.endpoint != "marking.drawn":  # one request for each page of a PDF
                    site.admit(cookie)
                return
        raise Refusal(401, "signed_out", "Open the link that the instructor made for you.")

    return pages
