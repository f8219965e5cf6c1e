"""A student's pages of a graded quiz. Whose work it is comes from the cookie alone."""

import math
from collections.abc import Sequence
from typing import Any

from flask import Blueprint, Response, abort, g, request, url_for

from grader.web import answering
from grader.web.drafts import Edit
from grader.web.pages import page
from grader.web.question import Question
from grader.web.quiz.grades import Standing, standing_of
from grader.web.quiz.ledger import Attempt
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
        routes.get("/problem/<id>/data/<name>")(self.data)
        routes.post("/start")(self.start)
        routes.post("/finish")(self.finish)
        routes.post("/leave")(self.leave)
        routes.post("/upload")(answering.upload)
        routes.post("/problem/<id>/draft")(self.draft)
        routes.post("/problem/<id>/attempt")(self.attempt)
        return routes

    def _admit(self) -> None:
        cookie = self._site.cookie(_ROLE)
        g.student = self._quiz.links.holder(cookie)
        if g.student not in self._quiz.paper.release.students:
            message = "You are not signed in. Open the private link that your instructor gave you."
            raise Refusal(401, "signed_out", message)
        self._site.admit(cookie)

    def _question(self, id: str) -> Question:
        paper = self._quiz.paper
        if self._quiz.ledger.sitting(g.student).started is None:
            raise Refusal(403, "not_started", "The problems are shown once you start the quiz.")
        if id not in paper.problems(g.student):
            abort(404)
        return paper.question(g.student, id)

    def _seconds_left(self) -> float | None:
        quiz = self._quiz
        sitting = quiz.ledger.sitting(g.student)
        left = quiz.schedule.deadline(sitting) - quiz.clock()
        return left if math.isfinite(left) else None

    def _page(self, name: str, standing: Standing, **context: Any) -> Response:
        quiz, paper = self._quiz, standing.paper
        started = standing.sitting.started is not None
        return page(
            name,
            me=standing,
            info=paper.release.conventions,
            rules=paper.rules,
            schedule=quiz.schedule,
            now=quiz.clock(),
            questions=[
                paper.question(g.student, id) for id in paper.problems(g.student) if started
            ],
            marked=quiz.shows(paper.rules.feedback, standing.phase),
            unsubmitted=quiz.unsubmitted(g.student) if standing.phase == "working" else {},
            **context,
        )

    def home(self) -> Response:
        quiz = self._quiz
        standing = standing_of(quiz, g.student)
        if standing.sitting.started is None:
            return self._page("quiz_start", standing)
        solved = quiz.shows(standing.paper.rules.solutions, standing.phase)
        return self._page("quiz_home", standing, solved=solved)

    def problem(self, id: str) -> Response:
        quiz, question = self._quiz, self._question(id)
        standing = standing_of(quiz, g.student)
        paper, attempts = standing.paper, standing.attempts[id]
        left = paper.attempts_left(attempts) if standing.phase == "working" else 0
        marked = quiz.shows(paper.rules.feedback, standing.phase)
        # Which attempt counts would itself tell which scored more.
        shown = standing.counted[id] if marked and not left else _latest(attempts)
        draft = quiz.drafts.get(g.student, id)
        answers = draft.answers if left else shown.answers if shown else {}
        return self._page(
            "quiz_problem",
            standing,
            question=question,
            attempts=attempts,
            left=left,
            shown=shown,
            marks=paper.marks(shown) if shown and marked else None,
            revision=draft.revision,
            answers=answers,
            readings=question.read(answers),
            solved=quiz.unlock_solutions(g.student),
        )

    def review(self) -> Response:
        standing = standing_of(self._quiz, g.student)
        if standing.phase != "working":
            return go_to(".home")
        return self._page("quiz_finish", standing)

    def clock(self) -> Response:
        standing = standing_of(self._quiz, g.student)
        latest = _latest(standing.attempts[request.args.get("problem", "")])
        waiting = bool(latest and latest.stamp is not None and not standing.paper.marks(latest))
        return reply(phase=standing.phase, left=self._seconds_left(), waiting=waiting)

    def data(self, id: str, name: str) -> Response:
        return answering.data_file(self._question(id), name)

    def start(self) -> Response:
        self._quiz.start(g.student)
        if self._quiz.ledger.sitting(g.student).started is None:
            return go_to(".home")
        return go_to(".problem", id=next(iter(self._quiz.paper.problems(g.student))))

    def finish(self) -> Response:
        self._quiz.finish(g.student)
        return go_to(".home")

    def leave(self) -> Response:
        return self._site.set_cookie(go_to("joining.form"), _ROLE, "", max_age=0)

    def draft(self, id: str) -> Response:
        question, edit = self._question(id), body(Edit)
        revision = self._quiz.save(g.student, id, edit)
        readings = answering.previews(question, edit.answers)
        return reply(revision=revision, readings=readings, left=self._seconds_left())

    def attempt(self, id: str) -> Response:
        self._quiz.submit(g.student, self._question(id), body(Edit))
        return reply(next=url_for(".problem", id=id))


def _latest(attempts: Sequence[Attempt]) -> Attempt | None:
    return attempts[-1] if attempts else None
