"""A student's pages of a graded quiz. Whose work it is comes from the cookie alone."""

import math
from functools import partial
from typing import Any

from flask import Blueprint, Response, abort, g, url_for
from msgspec.structs import replace

from grader.web import answering
from grader.web.drafts import Edit
from grader.web.forms.problem import ProblemForm, instructions
from grader.web.forms.rendering import previews
from grader.web.pages import page
from grader.web.quiz.grades import Candidate, candidate
from grader.web.quiz.rules import Quiz
from grader.web.refusal import Refusal
from grader.web.site import Site, body, go_to, reply

_ROLE = "student"


class StudentPages:
    def __init__(self, site: Site, quiz: Quiz) -> None:
        self._site, self._quiz = site, quiz

    def routes(self) -> Blueprint:
        routes = Blueprint(_ROLE, __name__)
        routes.before_request(self._admit)
        routes.get("/")(self.home)
        routes.get("/clock")(self.clock)
        routes.get("/finish")(self.review)
        routes.get("/problem/<id>")(self.problem)
        routes.get("/problem/<id>/data/<path:name>")(self.data)
        routes.get("/files/<path:name>")(self.file)
        routes.get("/pictures/<id>")(self.picture)
        routes.post("/pictures")(self.add_picture)
        routes.post("/start")(self.start)
        routes.post("/finish")(self.finish)
        routes.post("/leave")(self.leave)
        routes.post("/upload")(answering.upload)
        routes.post("/problem/<id>/draft")(self.draft)
        routes.post("/problem/<id>/paste")(self.paste)
        routes.post("/problem/<id>/attempt")(self.attempt)
        return routes

    def _admit(self) -> None:
        cookie = self._site.cookie(_ROLE)
        g.student = self._quiz.links.holder(cookie)
        if g.student not in self._quiz.edition.release.students:
            message = "You are not signed in. Open the private link that your instructor gave you."
            raise Refusal(401, "signed_out", message)
        self._site.admit(cookie)

    def _require_started(self) -> None:
        if self._quiz.store.sitting(g.student).started is None:
            raise Refusal(403, "not_started", "The problems are shown once you start the quiz.")

    def _form(self, id: str) -> ProblemForm:
        self._require_started()
        edition = self._quiz.edition
        if id not in edition.problems(g.student):
            abort(404)
        return edition.form(g.student, id)

    def _seconds_left(self) -> float | None:
        quiz = self._quiz
        sitting = quiz.store.sitting(g.student)
        left = quiz.schedule.deadline(sitting) - quiz.clock()
        return left if math.isfinite(left) else None

    def _showing(self, who: Candidate) -> str:
        """It changes when a page should be loaded again, and tells nothing that is hidden."""
        quiz, rules = self._quiz, who.edition.rules
        marked, solved = (quiz.shows(when, who.phase) for when in (rules.feedback, rules.solutions))
        is_held = bool(quiz.held_until())
        return f"{who.phase} {marked} {solved} {is_held} {who.waiting if marked else 0}"

    def _page(self, name: str, who: Candidate, **context: Any) -> Response:
        quiz, edition = self._quiz, who.edition
        started = who.sitting.started is not None
        return page(
            name,
            me=who,
            info=edition.release.conventions,
            instructions=partial(
                instructions, edition.release.conventions, edition.release.catalog
            ),
            files=edition.release.catalog.assets.files,
            rules=edition.rules,
            schedule=quiz.schedule,
            now=quiz.clock(),
            forms=[edition.form(g.student, id) for id in edition.problems(g.student) if started],
            marked=quiz.shows(edition.rules.feedback, who.phase),
            unsubmitted=quiz.unsubmitted(g.student) if who.phase == "working" else {},
            showing=self._showing(who),
            held_until=quiz.held_until(),
            **context,
        )

    def home(self) -> Response:
        quiz = self._quiz
        who = candidate(quiz, g.student)
        if who.sitting.started is None:
            return self._page("quiz_start", who)
        solved = quiz.shows(who.edition.rules.solutions, who.phase)
        return self._page("quiz_home", who, solved=solved)

    def problem(self, id: str) -> Response:
        quiz, form = self._quiz, self._form(id)
        who = candidate(quiz, g.student)
        edition, attempts = who.edition, who.attempts[id]
        left = edition.attempts_left(attempts) if who.phase == "working" else 0
        marked = quiz.shows(edition.rules.feedback, who.phase)
        shown = attempts[-1] if attempts else None
        draft = quiz.drafts.get(g.student, id)
        answers = draft.answers if left else shown.answers if shown else {}
        marks = who.marks_of(shown) if shown and marked else None
        solved = quiz.unlock_solutions(g.student)
        if marks and not solved:  # a rubric outlines the answer
            written = {
                part.id for part in edition.release.catalog.outline(form.problem) if part.written
            }
            parts = (replace(p, details=()) if p.id in written else p for p in marks.parts)
            marks = replace(marks, parts=tuple(parts))
        return self._page(
            "quiz_problem",
            who,
            form=form,
            attempts=attempts,
            left=left,
            shown=shown,
            marks=marks,
            revision=draft.revision,
            answers=answers,
            readings=form.read(answers),
            solved=solved,
        )

    def review(self) -> Response:
        who = candidate(self._quiz, g.student)
        if who.phase != "working":
            return go_to(".home")
        return self._page("quiz_finish", who)

    def clock(self) -> Response:
        who = candidate(self._quiz, g.student)
        return reply(phase=who.phase, left=self._seconds_left(), showing=self._showing(who))

    def data(self, id: str, name: str) -> Response:
        return answering.data_file(self._form(id).files, name)

    def file(self, name: str) -> Response:
        self._require_started()
        return answering.data_file(self._quiz.edition.release.catalog.assets.files, name)

    def picture(self, id: str) -> Response:
        return answering.picture(self._quiz.pictures.get(id, g.student))

    def add_picture(self) -> Response:
        return reply(id=self._quiz.add_picture(g.student, answering.uploaded()))

    def start(self) -> Response:
        self._quiz.start(g.student)
        if self._quiz.store.sitting(g.student).started is None:
            return go_to(".home")
        return go_to(".problem", id=next(iter(self._quiz.edition.problems(g.student))))

    def finish(self) -> Response:
        self._quiz.finish(g.student)
        return go_to(".home")

    def leave(self) -> Response:
        return self._site.set_cookie(go_to("joining.form"), _ROLE, "", max_age=0)

    def draft(self, id: str) -> Response:
        form, edit = self._form(id), body(Edit)
        revision = self._quiz.save(g.student, id, edit)
        readings = previews(form.fields, form.read(edit.answers))
        return reply(revision=revision, readings=readings, left=self._seconds_left())

    def paste(self, id: str) -> Response:
        return answering.paste(self._form(id))

    def attempt(self, id: str) -> Response:
        self._quiz.submit(g.student, self._form(id), body(Edit))
        return reply(next=url_for(".problem", id=id))
