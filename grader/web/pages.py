"""Fills the templates in templates/web/. A printed value stays text."""

import math
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from flask import Response, g, request, url_for
from jinja2 import Environment
from markupsafe import Markup

from grader.gradebook.pages import prose
from grader.model.result import format_points
from grader.support import templating
from grader.support.dates import say_duration
from grader.support.phrases import counted, percent
from grader.typeset import to_html
from grader.web import entries


def _moment(seconds: float) -> Markup:
    """The page's script rewrites it in the reader's own time zone."""
    moment = datetime.fromtimestamp(int(seconds), UTC)
    written = f"{moment.day} {moment:%b %Y, %H:%M} UTC"
    return Markup('<time datetime="{}">{}</time>').format(moment.isoformat(), written)


@cache
def _environment() -> Environment:
    environment = templating.own_pages(keep_trailing_newline=False)
    environment.filters |= {
        "counted": lambda number, noun: counted(format_points(number), noun),
        "duration": lambda seconds: say_duration(timedelta(seconds=seconds)),
        "moment": _moment,
        "percent": percent,
        "points": format_points,
        "prose": prose,
        "typeset": lambda markdown, inline=False: Markup(to_html(markdown, inline=inline)),
    }
    environment.tests |= {"finite": math.isfinite}
    environment.globals |= {
        "url": url_for,
        "root": lambda: f"{request.script_root}/",
        "query": lambda name: request.args.get(name),
        "csrf": lambda: g.get("csrf", ""),
        "cell_name": entries.cell_name,
        "blank_entry": entries.Entry(),
        "most": {
            "size": entries.MOST_IN_A_GRID,
            "cell": entries.MOST_IN_A_CELL,
        },
    }
    return environment


def page(name: str, /, **context: Any) -> Response:
    return Response(_environment().get_template(f"web/{name}.html.j2").render(context))


def fragment(macro: str, *arguments: object) -> str:
    """One macro of the answer form, for the page's script to put in place."""
    return str(
        getattr(_environment().get_template("web/answers.html.j2").module, macro)(*arguments)
    )
