"""Fills a served page's template."""

import math
from datetime import UTC, datetime, timedelta
from typing import Any

from flask import Response, g, request, url_for
from markupsafe import Markup

from grader.support.dates import say_duration
from grader.web.forms.rendering import environment


def _moment(seconds: float) -> Markup:
    """The page's script rewrites it in the reader's own time zone."""
    moment = datetime.fromtimestamp(int(seconds), UTC)
    written = f"{moment.day} {moment:%b %Y, %H:%M} UTC"
    return Markup('<time datetime="{}">{}</time>').format(moment.isoformat(), written)


_pages = environment().overlay()
_pages.filters = _pages.filters | {
    "duration": lambda seconds: say_duration(timedelta(seconds=seconds)),
    "moment": _moment,
}
_pages.tests = _pages.tests | {"finite": math.isfinite}
_pages.globals = {
    **_pages.globals,
    "url": url_for,
    "root": lambda: f"{request.script_root}/",
    "query": lambda name: request.args.get(name, ""),
    "csrf": lambda: g.get("csrf", ""),
}


def page(name: str, /, **context: Any) -> Response:
    """`name` is in templates/web/, unless it names its folder."""
    path = name if "/" in name else f"web/{name}"
    return Response(_pages.get_template(f"{path}.html.j2").render(context))
