"""Fills the templates in templates/export/. Values are escaped, so HTML can stand in XML."""

import re
from typing import Any

from markupsafe import Markup

from grader.platforms.quiz import Attachment
from grader.support import templating
from grader.support.assets import Assets
from grader.typeset.figures import figures_in, placed
from grader.typeset.markdown import one_line
from grader.typeset.mathjax import plain_html, platform_html

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def with_figures(html: str, folder: str) -> tuple[str, list[Attachment]]:
    """The text with its figures' addresses, and the files to put there."""
    figures = [figure.raster for figure in figures_in(html)]
    attached = [Attachment(figure.file, figure.data, "") for figure in figures]
    return placed(html, lambda figure: folder + figure.raster.file), attached


def render(name: str, assets: Assets, /, **context: Any) -> str:
    environment = templating.for_files(assets, autoescape=True)
    with templating.reporting(f"export/{name}"):
        text = environment.get_template(f"export/{name}.j2").render(
            typeset=lambda markdown, inline=False: Markup(platform_html(markdown, inline)),
            plain=lambda text: Markup(plain_html(one_line(text))),
            **context,
        )
    return _NOT_XML.sub(" ", text)
