"""Fills the templates in templates/export/. Values are escaped, so HTML can stand in XML."""

from functools import cache, lru_cache
from typing import Any
from xml.parsers import expat

from jinja2 import Environment
from markupsafe import Markup

from grader.platforms.quiz import Attachment
from grader.support import templating
from grader.support.assets import Assets
from grader.support.errors import UserError
from grader.typeset.figures import figures_in, placed
from grader.typeset.markdown import one_line
from grader.typeset.mathjax import plain_html, platform_html

_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))


def with_figures(html: str, folder: str) -> tuple[str, list[Attachment]]:
    """The text with its figures' addresses, and the files to put there."""
    figures = [figure.raster for figure in figures_in(html)]
    attached = [Attachment(figure.file, figure.data, "") for figure in figures]
    return placed(html, lambda figure: folder + figure.raster.file), attached


@lru_cache(maxsize=2048)  # Canvas repeats each variant's texts for every part
def _typeset(markdown: str, inline: bool = False) -> Markup:
    return Markup(platform_html(markdown, inline))


@lru_cache(maxsize=256)
def _plain(text: str) -> Markup:
    return Markup(plain_html(one_line(text)))


@cache
def _environment(assets: Assets, folder: str) -> Environment:
    """What every template has is global, so that the macros which they share are made once."""
    environment = templating.for_files(assets, autoescape=True).overlay(cache_size=-1)
    environment.globals = {**environment.globals, "files": folder}
    environment.globals.update(typeset=_typeset, plain=_plain)
    return environment


def render(folder: str, name: str, assets: Assets, /, **context: Any) -> str:
    """`folder` is where the platform finds a question's files."""
    with templating.reporting(f"export/{name}"):
        return _environment(assets, folder).get_template(f"export/{name}.j2").render(context)


def render_xml(folder: str, name: str, assets: Assets, /, **context: Any) -> bytes:
    """With a space for each character that XML cannot hold."""
    text = render(folder, name, assets, **context).replace("\ufffe", " ").replace("\uffff", " ")
    document = text.lstrip().encode().translate(_AS_SPACES)
    if assets.templates:
        try:
            expat.ParserCreate().Parse(document, True)
        except expat.ExpatError as error:
            raise UserError(f"The template export/{name}.j2 gives faulty XML: {error}.") from None
    return document
