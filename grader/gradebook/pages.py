"""Fills the templates in templates/gradebook/. A printed value stays text."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from grader.model.result import format_points
from grader.support import templating
from grader.support.phrases import counted, percent, some

_INITIALISM = re.compile(r"\b(rhs|rms|rref|svd|qr|pd|psd)\b")


def _mistake(name: str) -> str:
    words = _INITIALISM.sub(lambda found: found[0].upper(), name.replace("_", " "))
    return words[:1].upper() + words[1:]


@cache
def _styles(*names: str) -> Markup:
    return Markup("".join(_environment().get_template(name).render() for name in names))


@cache
def _environment() -> Environment:
    environment = templating.own_pages()
    environment.filters |= {
        "prose": templating.prose,
        "points": format_points,
        "percent": percent,
        "counted": lambda number, noun: counted(f"{number:,}", noun),
        "some": some,
        "mistake": _mistake,
        "rows": lambda answer: answer.replace("], [", "],\n ["),
    }
    return environment


def render(name: str, /, **context: Any) -> str:
    return _environment().get_template(f"gradebook/{name}.html.j2").render(context, styles=_styles)
