"""Exchanges a private link for a cookie."""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from flask import Blueprint, Response, url_for
from msgspec import Meta, Struct

from grader.web.pages import page
from grader.web.refusal import Refusal
from grader.web.site import Site, body, reply

_INVALID = (
    "This link is not valid, or was replaced. Check that it is complete, or ask for a new one."
)


class Admission(NamedTuple):
    role: str
    cookie: str
    home: str  # an endpoint


class _Link(Struct):
    token: Annotated[str, Meta(max_length=200)]


def routes(site: Site, admission: Callable[[str], Admission | None]) -> Blueprint:
    """`admission` says what a link's token is good for."""
    joining = Blueprint("joining", __name__)

    @joining.get("/join")
    def form() -> Response:
        return page("join")

    @joining.post("/join")
    def join() -> Response:
        if not (found := admission(body(_Link).token.lower())):
            raise Refusal(401, "link", _INVALID)
        return site.set_cookie(reply(next=url_for(found.home)), found.role, found.cookie)

    return joining
