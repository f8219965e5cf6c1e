"""Exchanges a private link for a cookie."""

from typing import Annotated

from flask import Blueprint, Response, url_for
from msgspec import Meta, Struct

from grader.web.pages import page
from grader.web.quiz.links import INSTRUCTOR
from grader.web.quiz.rules import Quiz
from grader.web.refusal import Refusal
from grader.web.site import Site, body, reply

_WHOLE_LINK = "Check that it is complete, or ask your instructor for a new one."


class _Link(Struct):
    token: Annotated[str, Meta(max_length=200)]


def routes(site: Site, quiz: Quiz) -> Blueprint:
    joining = Blueprint("joining", __name__)

    @joining.get("/join")
    def form() -> Response:
        return page("join")

    @joining.post("/join")
    def join() -> Response:
        found = quiz.links.exchange(body(_Link).token.lower())
        if not found or found[0] not in (INSTRUCTOR, *quiz.edition.release.names):
            raise Refusal(401, "link", f"This link is not valid, or was replaced. {_WHOLE_LINK}")
        person, cookie = found
        role = "instructor" if person == INSTRUCTOR else "student"
        return site.set_cookie(reply(next=url_for(f"{role}.home")), role, cookie)

    return joining
