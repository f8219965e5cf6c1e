"""Fills the templates in templates/gradebook/. A printed value stays text."""

import re
from functools import cache, lru_cache
from typing import Any

from jinja2 import Template
from markupsafe import Markup, escape

from grader import templating
from grader.result import format_points

_CODE = re.compile(r"`([^`\n]+)`")


@lru_cache(maxsize=1024)
def _prose(text: str) -> Markup:
    """A plain message, with the names that it quotes in backticks set as code."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))


@cache
def _template(name: str) -> Template:
    environment = templating.environment(None, autoescape=True)
    environment.filters.update(prose=_prose, points=format_points)
    return environment.get_template(f"gradebook/{name}.html.j2")


def render(name: str, /, **context: Any) -> str:
    return _template(name).render(context)
