"""Fills the templates in templates/gradebook/. A printed value stays text."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from grader.model.result import PartResult, format_points
from grader.support import templating
from grader.support.errors import UserError
from grader.support.phrases import counted, percent, some
from grader.typeset import to_html
from grader.typeset.students import to_safe_html

VERDICTS = {
    "correct": "✓ Correct",
    "partial": "~ Partly right",
    "wrong": "✗ Wrong",
    "missing": "– Not answered",
    "unreadable": "? Could not be read",
    "error": "! The code failed",
    "timeout": "! Out of time",
    "ungraded": "… Not marked",
    "unmarked": "… Not marked yet",
}

_PUNCTUATION = str.maketrans(dict.fromkeys("[](),;'\"", " "))
_INITIALISM = re.compile(r"\b(rhs|rms|rref|svd|qr|pd|psd)\b")


def _markdown(text: str) -> Markup:
    """An author's text, or a formula as the judge read it."""
    try:
        return Markup(to_html(text, inline=True))
    except UserError:
        return escape(text)


def _is_reread(part: PartResult) -> bool:
    """Whether the answer as it was read tells more than the answer as it was typed."""
    return part.answer is not None and _words(part.typed or "") != _words(part.answer)


def _words(answer: str) -> list[str]:
    return answer.lower().translate(_PUNCTUATION).split()


def _mistake(name: str) -> str:
    words = _INITIALISM.sub(lambda found: found[0].upper(), name.replace("_", " "))
    return words[:1].upper() + words[1:]


@cache
def included(*names: str) -> Markup:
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
        "markdown": _markdown,
        "writing": lambda text: Markup(to_safe_html(text)),
        "is_reread": _is_reread,
        "rows": lambda answer: answer.replace("], [", "],\n ["),
    }
    return environment


def render(name: str, /, **context: Any) -> str:
    template = _environment().get_template(f"gradebook/{name}.html.j2")
    return template.render(context, included=included, verdicts=VERDICTS)
