"""Wording as HTML that needs no style sheet, with formulas in the TeX that MathJax 2 and 3 read."""

import re
from functools import lru_cache
from html import escape

from grader.typeset import symbols
from grader.typeset.formula import ALIGNMENTS, Atom, Row, Scripts, Tabular, split_at_gaps
from grader.typeset.markdown import Element, parse
from grader.typeset.tex_writer import TexWriter

_TAGS = {"paragraph": "p", "heading": "h4", "bullet_list": "ul", "list_item": "li"}
_FIGURE_STYLE = "display: block; margin: 1em auto; max-width: 100%; max-height: 24em"
_DELIMITER = re.compile(r"\\(?=[()\[\]]|begin|ref|eqref)|\$")
_SIGNS = {"−": "-", "‖": r"\Vert ", "<": r"\lt ", ">": r"\gt ", "\\": r"\backslash ", "|": "|"}
_SIGNS |= {sign: "\\" + sign for sign in "{}#$%&_"} | {"[": "[", "]": "]", "′": r"\prime "}
_SIGNS |= {"^": r"\hat{}", "~": r"\sim "}
_CLASSES = {"open": "mathopen", "close": "mathclose"}


def platform_html(markdown: str, inline: bool = False) -> str:
    """With `inline`, a text of one paragraph comes without its <p>."""
    blocks = parse(markdown)
    lone = inline and len(blocks) == 1 and blocks[0].kind == "paragraph"
    return _elements(blocks[0].children if lone else blocks)


@lru_cache(maxsize=4096)
def plain_html(text: str) -> str:
    """A tag inside a would-be delimiter keeps MathJax from reading text as a formula."""
    return _DELIMITER.sub(r"<span>\g<0></span>", escape(text, quote=False))


def _elements(elements: list[Element]) -> str:
    return "".join(map(_element, elements))


def _element(element: Element) -> str:
    inner = _elements(element.children)
    match element.kind:
        case "text":
            return plain_html(element.text)
        case "math" | "display":
            return _formula(element)
        case "figure":
            picture = f'src="{escape(element.text)}" alt="{escape(element.words)}"'
            return f'<img {picture} style="{_FIGURE_STYLE}">'
        case "code_inline":
            return f"<code>{plain_html(element.text)}</code>"
        case "fence":
            return f"<pre>{plain_html(element.text)}</pre>\n"
        case "hardbreak":
            return "<br>"
        case "hr":
            return "<hr>"
        case "link":
            return f'<a href="{escape(element.text)}">{inner}</a>'
        case "ordered_list":
            return f'<ol start="{element.text}">{inner}</ol>\n'
        case "table":
            return f'<table style="margin: 1em auto; border-collapse: collapse">{inner}</table>\n'
        case "th" | "td":
            style = f"text-align: {ALIGNMENTS[element.text]}; padding: 0.1em 0.7em"
            if element.kind == "th":
                style += "; border-bottom: 1px solid"
            return f'<{element.kind} style="{style}">{inner}</{element.kind}>'
    tag = _TAGS.get(element.kind, element.kind)
    return f"<{tag}>{inner}</{tag}>"


@lru_cache(maxsize=4096)
def _formula(element: Element) -> str:
    """A display is set as inline formulas, which wrap on a narrow screen."""
    if element.kind == "math":
        return _inline(element.formula)
    pieces = (_inline(row, r"\displaystyle ") for row in split_at_gaps(element.formula))
    return f'<p style="text-align: center; overflow-x: auto">{" ".join(pieces)}</p>\n'


def _inline(row: Row, style: str = "") -> str:
    return rf"\({style}{escape(_row(row), quote=False)}\)"


def _sign(character: str) -> str:
    if character in _SIGNS:
        return _SIGNS[character]
    command = None if character.isascii() else symbols.COMMAND_OF.get(character)
    return f"{command} " if command else character


@lru_cache(maxsize=4096)
def _atom(atom: Atom) -> str:
    if atom.kind == "text":  # MathJax has no escapes inside text, so such signs stand outside it
        pieces = re.split(r"([{}$\\])", atom.text)
        return "".join(
            _sign(piece) if place % 2 else rf"\{atom.font or 'text'}{{{piece}}}"
            for place, piece in enumerate(pieces)
            if piece
        )
    if atom.text.endswith("\u0338"):
        return rf"\not {_sign(atom.text[0])}"
    text = "".join(map(_sign, atom.text))
    if atom.kind in ("name", "limit"):
        star = "*" if atom.kind == "limit" else ""
        return rf"\operatorname{star}{{{text}}}"
    if atom.text in ("|", "‖") and atom.kind in _CLASSES:
        return rf"\{_CLASSES[atom.kind]}{{{text}}}"
    return rf"\{atom.font}{{{text}}}" if atom.font else text


class _MathJax(TexWriter):
    atom, sign = staticmethod(_atom), staticmethod(_sign)

    def space(self, ems: float) -> str:
        return rf"\hspace{{{ems:g}em}}"

    def stacked(self, base: str, scripts: Scripts) -> str:
        return rf"\mathop{{{base}}}\limits{self.scripts(scripts)}"

    def table(self, table: Tabular) -> str:
        rows = r" \\ ".join(self.table_rows(table))
        if table.kind in ("aligned", "gathered"):
            return rf"\begin{{{table.kind}}} {{}}{rows} \end{{{table.kind}}}"
        return rf"\begin{{array}}{{{self.columns(table)}}} {rows} \end{{array}}"


_row = _MathJax().row
