"""The templates in templates/web/, and what their macros need. A printed value stays text."""

from collections.abc import Iterable, Mapping
from functools import cache

from jinja2 import Environment
from markupsafe import Markup

from grader.model.result import format_points
from grader.support import templating
from grader.support.phrases import counted, percent
from grader.typeset import to_html
from grader.web.forms import inputs
from grader.web.forms.fields import FieldReader


@cache
def environment() -> Environment:
    pages = templating.own_pages(keep_trailing_newline=False)
    pages.filters |= {
        "counted": lambda number, noun: counted(format_points(number), noun),
        "percent": percent,
        "points": format_points,
        "prose": templating.prose,
        "typeset": lambda markdown, inline=False: Markup(to_html(markdown, inline=inline)),
    }
    pages.globals |= {
        "cell_name": inputs.cell_name,
        "no_input": inputs.PartInput(),
        "most": {
            "size": inputs.MOST_IN_A_GRID,
            "cell": inputs.MOST_IN_A_CELL,
            "pictures": inputs.MOST_PICTURES,
        },
    }
    return pages


def fragment(macro: str, *arguments: object, **named: object) -> str:
    """One macro of feedback.html.j2, for the page's script to put in place."""
    macros = environment().get_template("web/feedback.html.j2").module
    return str(getattr(macros, macro)(*arguments, **named))


def previews(
    fields: Iterable[FieldReader], readings: Mapping[str, inputs.ReadAs]
) -> dict[str, object]:
    """How each answer is read, which says nothing of whether it is right."""
    return {
        field.name: {
            "status": readings[field.name].status,
            "cell": readings[field.name].cell,
            "html": fragment("reading_of", field, readings[field.name]),
        }
        for field in fields
    }
