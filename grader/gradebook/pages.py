"""Fills the templates in templates/gradebook/. A printed value stays text."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from grader import templating
from grader.result import format_points

_CODE = re.compile(r"`([^`\n]+)`")
_INITIALISM = re.compile(r"\b(rhs|rms|rref|svd|qr|pd|psd)\b")


def some(names: Sequence[str], most: int = 12) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


@lru_cache(maxsize=1024)
def _prose(text: str) -> Markup:
    """A plain message, with the names that it quotes in backticks set as code."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))


def _percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    rounded = round(100 * share)
    return f"{min(max(rounded, 1), 99) if 1e-9 < share < 1 - 1e-9 else rounded}%"


def _mistake(name: str) -> str:
    words = _INITIALISM.sub(lambda found: found[0].upper(), name.replace("_", " "))
    return words[:1].upper() + words[1:]


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


@cache
def _styles(*names: str) -> Markup:
    return Markup("".join(_environment().get_template(name).render() for name in names))


@cache
def _environment() -> Environment:
    environment = templating.environment(None, autoescape=True).overlay()
    environment.filters = environment.filters | {
        "prose": _prose,
        "points": format_points,
        "percent": _percent,
        "counted": _counted,
        "some": some,
        "mistake": _mistake,
        "rows": lambda answer: answer.replace("], [", "],\n ["),
    }
    return environment


def render(name: str, /, **context: Any) -> str:
    return _environment().get_template(f"gradebook/{name}.html.j2").render(context, styles=_styles)
