"""Puts the pages together."""

from functools import partial

from flask import Flask

from grader.web import joining
from grader.web.address import Address
from grader.web.practice.pages import PracticePages
from grader.web.practice.rounds import Practice
from grader.web.quiz import handmarking
from grader.web.quiz.instructor import InstructorPages
from grader.web.quiz.links import INSTRUCTOR, MARKER
from grader.web.quiz.rules import Quiz
from grader.web.quiz.student import StudentPages
from grader.web.quiz.workers import Workers
from grader.web.site import Site


def quiz_app(quiz: Quiz, workers: Workers, address: Address) -> Flask:
    site = Site(quiz.database.get("id"), address)
    site.app.register_blueprint(joining.routes(site, partial(_admission, quiz)))
    site.app.register_blueprint(handmarking.routes(site, quiz))
    site.app.register_blueprint(StudentPages(site, quiz).routes())
    site.app.register_blueprint(InstructorPages(site, quiz, workers).routes())
    return site.app


def _admission(quiz: Quiz, token: str) -> joining.Admission | None:
    person, cookie = quiz.links.exchange(token) or (None, "")
    if person == INSTRUCTOR:
        return joining.Admission("instructor", cookie, "instructor.home")
    if person in quiz.edition.release.names:
        return joining.Admission("student", cookie, "student.home")
    if person and person.startswith(MARKER):
        return joining.Admission("marker", cookie, "marking.overview")
    return None


def practice_app(practice: Practice, address: Address) -> Flask:
    site = Site(practice.database.get("id"), address)
    site.app.register_blueprint(PracticePages(site, practice).routes())
    return site.app
