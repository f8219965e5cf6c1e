"""What every page shares: its headers, the checks on a request, and how refusals are told."""

import hashlib
import hmac
import logging
import sqlite3
from importlib.resources import files
from io import BytesIO
from typing import Any, TypeVar

import msgspec
from flask import Flask, Response, abort, g, request, send_file, url_for
from werkzeug.exceptions import HTTPException

from grader.support.errors import UserError
from grader.support.files import MEGABYTE
from grader.web.address import Address
from grader.web.limits import MOST_BYTES, NEWCOMERS_BURST, NEWCOMERS_PER_SECOND, RateLimit
from grader.web.pages import page
from grader.web.refusal import Refusal

T = TypeVar("T")

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Robots-Tag": "noindex",
}
_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_CHEAPER_UPLOAD = 10
_HEADINGS = {401: "Open your private link", 403: "Not allowed", 404: "There is no such page"}

log = logging.getLogger(__name__)


class Site:
    """A Flask application with its guards in place."""

    def __init__(self, id: str, address: Address) -> None:
        """`id` keeps this site's cookies apart from those of others on the same host."""
        self.address, self.rate = address, RateLimit()
        self._newcomers = RateLimit(NEWCOMERS_BURST, NEWCOMERS_PER_SECOND)
        self._id = id
        self.app = app = Flask(__name__, static_folder=None)
        # A redirect to the tidy form of an address would name the host behind the proxy.
        app.url_map.strict_slashes = app.url_map.merge_slashes = False
        app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
        app.before_request(self._check_origin)
        app.after_request(self._add_headers)
        app.register_error_handler(Exception, _explain)
        _serve_assets(app)

    def _check_origin(self) -> Response | None:
        if not self.address.answers_to(request.headers.get("Host", "")):
            message = "This server does not go by that name. Start it with --url to give it one."
            return Response(message, 421, mimetype="text/plain")
        origin = request.headers.get("Sec-Fetch-Site", "same-origin")
        if request.method == "POST" and origin != "same-origin":
            raise Refusal(403, "forged", "This request came from another site.")
        return None

    def _add_headers(self, response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        if self.address.is_secure:
            response.headers["Strict-Transport-Security"] = "max-age=15552000"
        return response

    def _cookie_name(self, role: str) -> str:
        prefix = "__Secure-" if self.address.is_secure else ""
        return f"{prefix}orthograde-{self._id}-{role}"

    def cookie(self, role: str) -> str:
        return request.cookies.get(self._cookie_name(role), "")

    def set_cookie(
        self, response: Response, role: str, value: str, max_age: int | None = None
    ) -> Response:
        response.set_cookie(
            self._cookie_name(role),
            value,
            max_age=max_age,
            path=self.address.prefix or "/",
            secure=self.address.is_secure,
            httponly=True,
            samesite="Lax",
        )
        return response

    def admit(self, cookie: str, known: bool = True) -> None:
        """For a request whose cookie is good. A form's token is tied to that cookie."""
        g.csrf = hashlib.sha256(f"csrf\0{cookie}".encode()).hexdigest()
        if request.method == "POST":
            sent = request.headers.get("X-CSRF-Token") or request.form.get("csrf", "")
            if not hmac.compare_digest(sent.encode(), g.csrf.encode()):
                message = "This page was opened under another sign-in. Reload it."
                raise Refusal(403, "forged", message)
        # Anyone can make up a new cookie for practice, so those that are not known share a limit.
        rate, key = (self.rate, cookie) if known else (self._newcomers, "")
        # A picture or a notebook is not parsed as answers are, and so is cheap for its size.
        size = request.content_length or 0
        rate.charge(key, size if request.is_json else size // _CHEAPER_UPLOAD)


def body(kind: type[T]) -> T:
    """Only JSON is taken, which no other site's form can send."""
    if not request.is_json:
        abort(415)
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        message = f"This is malformed, or past a limit on size ({str(error)[:200]})."
        raise Refusal(400, "malformed", message) from error


def reply(status: int = 200, **fields: object) -> Response:
    return Response(msgspec.json.encode(fields), status, mimetype="application/json")


def go_to(endpoint: str, **values: Any) -> Response:
    return Response(status=303, headers={"Location": url_for(endpoint, **values)})


def download(name: str, data: bytes | str) -> Response:
    content = BytesIO(data.encode() if isinstance(data, str) else data)
    response = send_file(content, as_attachment=True, download_name=name, conditional=False)
    response.headers["Cache-Control"] = "no-store"
    return response


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, UserError):
        return Refusal(422, "unusable", str(error))
    if isinstance(error, HTTPException):
        limit = (request.max_content_length or 0) / MEGABYTE
        messages = {404: "Check the address.", 413: f"That is past the limit of {limit:g} MB."}
        return Refusal(error.code or 500, "http", messages.get(error.code or 0, f"{error.name}."))
    log.error("%s failed.", request.endpoint, exc_info=error)
    if isinstance(error, sqlite3.Error):
        return Refusal(503, "storage", "The server could not store that. Tell your instructor.")
    return Refusal(500, "fault", "The server failed. What was saved before is safe.")


def _explain(error: Exception) -> Response:
    refusal = _as_refusal(error)
    status, message = refusal.status, str(refusal)
    if request.is_json or "X-CSRF-Token" in request.headers:
        response = reply(status, reason=refusal.reason, message=message, **refusal.details)
    else:
        heading = _HEADINGS.get(status, "That did not work")
        response = page("message", heading=heading, message=message, status=status)
        response.status_code = status
    if status in (429, 503):
        response.headers["Retry-After"] = "2"
    return response


def _serve_assets(app: Flask) -> None:
    """Their address changes with their contents, so browsers may keep them."""
    templates = files("grader.templates")
    folders = (each / "static" for each in templates.iterdir() if (each / "static").is_dir())
    found = [file for folder in folders for file in folder.iterdir()]
    found.append(templates / "sheets" / "math.css")
    assets = {file.name: file.read_bytes() for file in found}
    version = hashlib.sha256(repr(sorted(assets.items())).encode()).hexdigest()[:10]

    @app.get(f"/static/{version}/<name>")
    def static(name: str) -> Response:
        if name not in assets:
            abort(404)
        headers = {"Cache-Control": "public, max-age=31536000, immutable"}
        return Response(assets[name], mimetype=_TYPES[name.rpartition(".")[2]], headers=headers)
