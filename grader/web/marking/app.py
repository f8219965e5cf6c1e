"""The marking pages as a site of their own, with a private link for each marker."""

import csv
import hashlib
import io
import re
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path

from flask import Flask, g, request

from grader.support.files import MEGABYTE, read_text, write_atomic
from grader.web import joining
from grader.web.address import Address
from grader.web.marking.dealer import Dealer
from grader.web.marking.pages import blueprint
from grader.web.refusal import Refusal
from grader.web.site import Site

LINKS = "marking-links.csv"
_ROLE = "marker"


def earlier_tokens(path: Path) -> dict[str, str]:
    """By marker. Links outlast the server, so that an open page can go on after a restart."""
    rows = csv.reader(io.StringIO(read_text(path, MEGABYTE) if path.exists() else ""))
    links = ((row[0], re.search("#([0-9a-f]{32})$", row[-1])) for row in rows if row)
    return {who: link[1] for who, link in links if link}


def issue_links(path: Path, markers: Sequence[str], base: str) -> dict[str, str]:
    """A token for each of these markers, and for nobody else."""
    earlier = earlier_tokens(path)
    tokens = {who: earlier.get(who) or secrets.token_hex(16) for who in markers}
    text = io.StringIO()
    rows = ((who, link(base, token)) for who, token in tokens.items())
    csv.writer(text).writerows([("who", "link"), *rows])
    write_atomic(path, text.getvalue(), private=True)
    return tokens


def link(base: str, token: str) -> str:
    return f"{base}/join#{token}"


def marking_app(dealer: Dealer, tokens: Mapping[str, str], address: Address) -> Flask:
    site = Site(_digest("site", dealer.source.release.secret)[:12], address)
    # Looked up by a digest, so that the time which that takes tells nothing of a secret.
    markers = {_digest("key", _digest("cookie", token)): who for who, token in tokens.items()}
    marking = blueprint(dealer, lambda: str(g.marker))

    def admission(token: str) -> joining.Admission | None:
        cookie = _digest("cookie", token)
        is_known = _digest("key", cookie) in markers
        return joining.Admission(_ROLE, cookie, "marking.overview") if is_known else None

    @marking.before_request
    def admit() -> None:
        g.marker = markers.get(_digest("key", cookie := site.cookie(_ROLE)))
        if g.marker is None:
            raise Refusal(401, "link", "Open the link that `grade mark` made for you.")
        if request.endpoint != "marking.drawn":  # a long PDF is no flood of requests
            site.admit(cookie)

    site.app.register_blueprint(joining.routes(site, admission))
    site.app.register_blueprint(marking)
    return site.app


def _digest(purpose: str, secret: str) -> str:
    return hashlib.sha256(f"{purpose}\0{secret}".encode(errors="replace")).hexdigest()
