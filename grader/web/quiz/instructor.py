"""The instructor's pages, behind a link of their own."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from statistics import fmean
from typing import Any, NamedTuple

from flask import Blueprint, Response, abort, request

from grader.gradebook.overrides import set_override
from grader.gradebook.writing import FILES
from grader.platforms.importing import GradebookOptions
from grader.platforms.roster import folder_name
from grader.support.archive import zipped
from grader.support.dates import parse_duration
from grader.support.errors import UserError
from grader.web import answering
from grader.web.pages import page
from grader.web.quiz import exports
from grader.web.quiz.grades import Candidate, candidate, candidates, commonest_mistakes
from grader.web.quiz.links import INSTRUCTOR, MARKER
from grader.web.quiz.rules import DATABASE, Quiz
from grader.web.quiz.workers import Workers
from grader.web.refusal import Refusal
from grader.web.site import Site, download, go_to

_ROLE = "instructor"
_MISTAKES_SHOWN = 8
_LONGEST_NAME = 80
_MOST_POINTS = 1e6
# The gradebook's pages stand alone, and each holds its own policy for scripts and styles.
_DOCUMENT_POLICY = "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


class ProblemProgress(NamedTuple):
    id: str
    title: str
    assigned: int
    handed_in: int
    share: float | None  # of its points, among those who handed it in


class InstructorPages:
    def __init__(self, site: Site, quiz: Quiz, workers: Workers) -> None:
        self._site, self._quiz, self._workers = site, quiz, workers

    def routes(self) -> Blueprint:
        routes = Blueprint(_ROLE, __name__, url_prefix="/instructor")
        routes.before_request(self._admit)
        routes.get("/")(self.home)
        routes.get("/student")(self.student)
        routes.get("/links.csv")(self.links)
        routes.get("/pictures/<id>")(self.picture)
        routes.get("/backup")(self.backup)
        routes.get("/gradebook.zip")(self.gradebook)
        routes.get("/files/<name>")(self.file)
        routes.get("/files/feedback/<name>.html")(self.feedback)
        timing = self.close, self.reopen, self.release, self.extend
        for action in (*timing, self.override, self.marker, self.revoke, self.leave):
            routes.post(f"/{action.__name__}")(action)
        return routes

    def _admit(self) -> None:
        cookie = self._site.cookie(_ROLE)
        if self._quiz.links.holder(cookie) != INSTRUCTOR:
            message = (
                "This page is for the instructor. "
                "`grade serve RELEASE --instructor-link` prints its link."
            )
            raise Refusal(401, "signed_out", message)
        self._site.admit(cookie)

    def _page(self, name: str, **context: Any) -> Response:
        quiz = self._quiz
        info, rules = quiz.edition.release.conventions, quiz.edition.rules
        return page(
            name, info=info, rules=rules, schedule=quiz.schedule, now=quiz.clock(), **context
        )

    def _student(self) -> str:
        if (student := request.args.get("id", "")) not in self._quiz.edition.release.students:
            abort(404)
        return student

    def home(self) -> Response:
        quiz = self._quiz
        everyone = candidates(quiz)
        records = (each.record for each in everyone)
        shares = [r.score / r.max_score for r in records if r.score is not None and r.max_score]
        return self._page(
            "instructor",
            everyone=everyone,
            phases=Counter(each.phase for each in everyone),
            mean=fmean(shares) if shares else None,
            problems=_progress(everyone),
            mistakes=list(islice(commonest_mistakes(everyone), _MISTAKES_SHOWN)),
            concerns=exports.concerns(quiz),
            unconfined=self._workers.unconfined,
            waiting=quiz.store.waiting(),
            last_closing=quiz.last_closing(),
            unmarked=sum(part.status == "unmarked" for each in everyone for part in each.parts),
            markers={
                name: quiz.links.url(MARKER + name, self._site.address.base)
                for name in quiz.links.markers()
            },
            held_until=quiz.held_until(),
            left_out=_left_out(everyone) if request.args.get("done") == "everyone" else {},
        )

    def student(self) -> Response:
        quiz, student = self._quiz, self._student()
        who = candidate(quiz, student)
        edition = who.edition
        return self._page(
            "instructor_student",
            who=who,
            forms=[edition.form(student, id) for id in edition.problems(student)],
            unsubmitted=quiz.unsubmitted(student),
            link=quiz.links.url(student, self._site.address.base),
            folder=folder_name(student),
        )

    def picture(self, id: str) -> Response:
        return answering.picture(self._quiz.pictures.get(id))

    def links(self) -> Response:
        return download("links.csv", exports.links_csv(self._quiz, self._site.address.base))

    def backup(self) -> Response:
        return download(DATABASE, self._quiz.database.snapshot())

    def gradebook(self) -> Response:
        column = request.args.get("column", "").strip() or None
        out_of = request.args.get("out_of", math.nan, type=float)
        if request.args.get("out_of") and not 0 < out_of <= _MOST_POINTS:
            raise UserError("Give the maximum as a number of points, such as 20.")
        options = GradebookOptions(column=column, out_of=out_of if out_of > 0 else None)
        everyone = candidates(self._quiz)
        files = exports.gradebook(self._quiz, everyone, options)
        files |= exports.students_files(self._quiz, everyone, "solutions" in request.args)
        return download("gradebook.zip", zipped(files))

    def file(self, name: str) -> Response:
        if name not in FILES:
            abort(404)
        files = exports.gradebook(self._quiz, candidates(self._quiz), GradebookOptions())
        if name not in files:
            abort(404)
        return _document(files[name]) if name.endswith(".html") else download(name, files[name])

    def feedback(self, name: str) -> Response:
        release = self._quiz.edition.release
        student = next((id for id in release.students if folder_name(id) == name), None)
        if student is None:
            abort(404)
        return _document(exports.feedback(candidate(self._quiz, student)))

    def close(self) -> Response:
        self._quiz.close()
        return go_to(".home")

    def reopen(self) -> Response:
        self._quiz.reopen()
        return go_to(".home")

    def release(self) -> Response:
        self._quiz.release_marks()
        return go_to(".home")

    def extend(self) -> Response:
        """For one student or, with no id, for everyone who has started and not chosen to finish."""
        quiz, typed = self._quiz, request.form.get("time", "").strip()
        bare = typed.replace(".", "", 1).isdecimal()
        if not (seconds := parse_duration(f"{typed} minutes" if bare else typed).total_seconds()):
            raise UserError("Give a length of time, such as 15 minutes.")
        if "id" in request.args:
            quiz.extend([self._student()], seconds)
            return go_to(".student", id=self._student(), done="extended")
        sittings = quiz.store.sittings().values()
        unfinished = (s for s in sittings if s.started is not None and s.finished is None)
        timed = [s.student for s in unfinished if math.isfinite(quiz.schedule.deadline(s))]
        quiz.extend(timed, seconds)
        return go_to(".home", done="everyone", count=len(timed))

    def override(self) -> Response:
        quiz, student = self._quiz, self._student()
        part, score, why = (request.form.get(key, "").strip() for key in ("part", "score", "why"))
        set_override(quiz.folder, quiz.edition.release, student, part, score, "Instructor", why)
        return go_to(".student", id=student)

    def marker(self) -> Response:
        """Adds one, or removes one."""
        if not (name := " ".join(request.form.get("name", "").split())[:_LONGEST_NAME]):
            raise UserError("Give the marker's name.")
        if "remove" in request.form:
            self._quiz.links.remove(MARKER + name)
        else:
            self._quiz.links.enrol([MARKER + name])
        return go_to(".home", done="marker")

    def revoke(self) -> Response:
        self._quiz.links.revoke(self._student())
        return go_to(".student", id=self._student(), done="revoked")

    def leave(self) -> Response:
        return self._site.set_cookie(go_to("joining.form"), _ROLE, "", max_age=0)


def _document(html: bytes | str) -> Response:
    return Response(html, headers={"Content-Security-Policy": _DOCUMENT_POLICY})


def _left_out(everyone: Sequence[Candidate]) -> dict[str, list[Candidate]]:
    """By reason, those whom more time for everyone passes over."""
    return {
        "had seen solutions": [each for each in everyone if each.sitting.saw_solutions],
        "had finished": [
            each
            for each in everyone
            if each.sitting.finished is not None and not each.sitting.saw_solutions
        ],
        "had not started": [each for each in everyone if each.sitting.started is None],
    }


def _progress(everyone: Sequence[Candidate]) -> list[ProblemProgress]:
    rows = []
    for id, points in everyone[0].edition.points.items() if everyone else ():
        if not (assigned := [each for each in everyone if id in each.counted]):
            continue
        marks = [each.marks[id] for each in assigned if each.counted[id]]
        scores, most = [each.score for each in marks if each.complete], sum(points.values())
        title = assigned[0].edition.form(assigned[0].id, id).wording.title
        share = fmean(scores) / most if scores and most else None
        rows.append(ProblemProgress(id, title, len(assigned), len(marks), share))
    return rows
