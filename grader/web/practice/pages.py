"""The pages of practice. A learner is a browser: there is no account."""

import hashlib
import re
import secrets

from flask import Blueprint, Response, abort, g, request, url_for

from grader.tutor.progress import progress
from grader.tutor.round import TRIES
from grader.web import answering
from grader.web.drafts import Edit
from grader.web.forms.rendering import previews
from grader.web.pages import page
from grader.web.practice.rounds import KEPT_SECONDS, Practice, is_open, is_writing
from grader.web.site import Site, body, go_to, reply

_ROLE = "learner"


class PracticePages:
    def __init__(self, site: Site, practice: Practice) -> None:
        self._site, self._practice = site, practice

    def routes(self) -> Blueprint:
        routes = Blueprint(_ROLE, __name__)
        routes.before_request(self._admit)
        routes.after_request(self._keep_cookie)
        routes.get("/")(self.home)
        routes.get("/progress")(self.progress)
        routes.get("/problem")(self.problem)
        routes.get("/problem/<int:number>/data/<path:name>")(self.data)
        routes.post("/forget")(self.forget)
        for action in (self.deal, self.draft, self.paste, self.check, self.hint, self.reveal):
            routes.post(f"/problem/<int:number>/{action.__name__}")(action)
        return routes

    def _admit(self) -> None:
        cookie = self._site.cookie(_ROLE)
        g.cookie = cookie if re.fullmatch("[0-9a-f]{64}", cookie) else secrets.token_hex(32)
        g.person = hashlib.sha256(g.cookie.encode()).hexdigest()
        self._site.admit(g.cookie, known=self._practice.knows(g.person))

    def _keep_cookie(self, response: Response) -> Response:
        # Another site's form arrives without the cookie, and must not get it replaced.
        if request.method == "GET" and "cookie" in g:
            self._site.set_cookie(response, _ROLE, g.cookie, KEPT_SECONDS)
        return response

    def _overview(self, name: str) -> Response:
        practice = self._practice
        state = practice.state(g.person)
        current = practice.current(state)
        return page(
            name,
            state=state,
            progress=progress(practice.tutor, state.learner),
            unfinished=current[1] if current and is_open(current[0]) else None,
        )

    def home(self) -> Response:
        return self._overview("practice_home")

    def progress(self) -> Response:
        return self._overview("practice_progress")

    def problem(self) -> Response:
        practice = self._practice
        state = practice.state(g.person)
        if not (current := practice.current(state)):
            return go_to(".home")
        round, form = current
        written = [part.name for part in round.written]
        asking = written if is_writing(round) else [part.name for part in round.asking]
        draft = practice.drafts.get(g.person, str(state.number))
        answers = state.checked | {k: v for k, v in draft.answers.items() if k in asking + written}
        typed = form.filled(draft.answers) if round.state.gave_up else {}
        shown = {*form.unchanged(typed, state.checked), *written}
        topics = progress(practice.tutor, state.learner, state.choice).topics
        topic, row = next(
            (each.topic, row)
            for each in topics
            for row in each.exercises
            if row.exercise is round.exercise
        )
        return page(
            "practice_problem",
            state=state,
            round=round.state,
            finished=not is_open(round),
            writing=is_writing(round),
            written=written,
            form=form,
            asking=asking,
            tries_left=TRIES - round.state.tries,
            answers=answers,
            readings=form.read(answers),
            unchecked={name: typed[name] for name in typed if name not in shown},
            revision=draft.revision,
            topic=topic,
            row=row,
        )

    def data(self, number: int, name: str) -> Response:
        _, form = self._practice.require(self._practice.state(g.person), number)
        return answering.data_file(form.files, name)

    def deal(self, number: int) -> Response:
        choice = request.form.get("choice") or None
        if choice and choice not in self._practice.choices:
            abort(404)
        self._practice.deal(g.person, number, choice, skipping="skip" in request.form)
        return go_to(".problem")

    def draft(self, number: int) -> Response:
        edit = body(Edit)
        revision, form = self._practice.save(g.person, number, edit)
        return reply(revision=revision, readings=previews(form.fields, form.read(edit.answers)))

    def paste(self, number: int) -> Response:
        _, form = self._practice.require(self._practice.state(g.person), number)
        return answering.paste(form)

    def check(self, number: int) -> Response:
        self._practice.check(g.person, number, body(Edit))
        return reply(next=url_for(".problem"))

    def hint(self, number: int) -> Response:
        part, _, shown = request.form.get("hint", "").rpartition(":")
        if not re.fullmatch("[0-9]{1,3}", shown):
            abort(400)
        self._practice.hint(g.person, number, part, int(shown))
        return go_to(".problem")

    def reveal(self, number: int) -> Response:
        self._practice.give_up(g.person, number)
        return go_to(".problem")

    def forget(self) -> Response:
        self._practice.forget(g.person)
        return go_to(".home")
