"""One wording, in Markdown with TeX, for every output format; and pictures as vector graphics."""

from grader.model.pictures import Picture
from grader.typeset.html import to_html
from grader.typeset.latex import to_latex
from grader.typeset.markdown import escape_markdown
from grader.typeset.text import to_text
from grader.typeset.typst import to_typst

__all__ = ["escape_markdown", "svg", "tikz", "to_html", "to_latex", "to_text", "to_typst"]


def svg(picture: Picture, *, backdrop: bool = False) -> str:
    """It takes the colour of the text around it. A file of its own needs the white `backdrop`."""
    from grader.typeset import drawing, plots

    return drawing.as_svg(plots.draw(picture), picture.description, backdrop)


def tikz(picture: Picture) -> str:
    from grader.typeset import drawing, plots

    return drawing.as_tikz(plots.draw(picture))
