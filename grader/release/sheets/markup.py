"""Fills the templates in templates/sheets/. In every format, a printed value stays text."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from grader import typeset
from grader.model.result import format_points
from grader.release.sheets.handout import STARTER_WIDTH, DrawnPicture
from grader.support import templating
from grader.support.assets import Assets
from grader.support.phrases import counted
from grader.typeset.figures import as_images
from grader.typeset.latex_text import latex_text
from grader.typeset.markdown import one_line, portable
from grader.typeset.typst import typst_string

_WRITTEN = (Markup, int, float)


def _comment(markdown: str) -> str:
    lines = typeset.to_text(markdown, STARTER_WIDTH).split("\n")
    return "\n".join(f"# {line}".rstrip() for line in lines)


def _typst_image(figure: DrawnPicture) -> str:
    return f"image(bytes({typst_string(figure.svg)}), alt: {typst_string(figure.description)})"


# For each suffix: how plain text is written, and how Markdown is.
_WRITERS: dict[str, tuple[Callable[[str], str], Callable[..., str]]] = {
    "typ": (lambda text: f"#{typst_string(text)};", typeset.to_typst),
    "html": (Markup.escape, typeset.to_html),
    "tex": (latex_text, typeset.to_latex),
    "md": (typeset.escape_markdown, lambda markdown: as_images(portable(markdown))),
    "py": (str, _comment),
    "txt": (str, _comment),
}
_PAINTERS: dict[str, Callable[[DrawnPicture], str]] = {
    "typ": _typst_image,
    "html": lambda figure: figure.svg,
    "tex": lambda figure: typeset.tikz(figure.picture),
}


@lru_cache(maxsize=256)
def _points(amount: float, unit: bool = True) -> str:
    number = format_points(amount)
    return counted(number, "point") if unit else number


@cache
def _environment(suffix: str, assets: Assets) -> Environment:
    write_text, write_markdown = _WRITERS[suffix]
    escape = lru_cache(maxsize=1024)(lambda text: Markup(write_text(one_line(text))))

    def finalize(value: Any) -> Any:
        return value if isinstance(value, _WRITTEN) else escape(str(value))

    environment = templating.for_files(assets, finalize=finalize)
    environment.filters.update(
        typeset=lru_cache(512)(lambda text, **options: Markup(write_markdown(text, **options))),
        picture=lambda figure: Markup(_PAINTERS[suffix](figure)),
        quoted=lambda text: Markup(typst_string(one_line(text))),
        points=_points,
        comment=lru_cache(1024)(lambda text: Markup(_comment(typeset.escape_markdown(text)))),
    )
    return environment


def render(name: str, assets: Assets, **context: Any) -> str:
    """`name` is such as "sheet.html"."""
    with templating.reporting(f"sheets/{name}.j2"):
        environment = _environment(name.rpartition(".")[2], assets)
        return environment.get_template(f"sheets/{name}.j2").render(context)
