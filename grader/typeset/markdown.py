"""Markdown with TeX between dollars, as a tree, which every output format is written from."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from grader.support.errors import UserError
from grader.typeset import tex
from grader.typeset.formula import Atom, Row

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

FIGURE = "figure:"  # how the address of an author's figure begins, once it is linked

# Formulas are lifted out first, so that Markdown sees no `|`, `_` or `- ` inside one. What is
# left is the same for most variants of a problem, so its parse can be reused.
CODE_OR_FORMULA = re.compile(
    r"""(?P<ticks>`+)(?!`)(?:.*?[^`])(?P=ticks)(?!`) | ^~~~.*?^~~~ | \\.
    | \$\$(?P<display>(?>(?:[^$\\]+|\\.|\$(?!\$))+))\$\$
    | \$(?![0-9](?>(?:[^$\\]|\\.)*)(?<=[\s(])\$[^\s.,;:)])  # not a price, as in "$5 for $x$"
      (?P<inline>(?>(?:[^$\\\n]+|\\.|\n(?!\s*\n))+))\$(?![0-9])
    | (?P<unclosed>\$\$)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_OR_ACTIVE = re.compile(
    CODE_OR_FORMULA.pattern + r"| (?P<active> \$ | <(?!https?://)(?=[A-Za-z/!?]) | !(?=\[) )",
    CODE_OR_FORMULA.flags,
)
_MARKUP = re.compile(r"[\\`*_\[\]<>#$|&~{}]|^[-+=]|^[0-9]+[.)](?= |$)")
_PLACEHOLDER = re.compile("\ue000([0-9]+)\ue001")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\ue001]")


@dataclass(slots=True, eq=False)
class Element:
    """Blocks: paragraph, display, heading, bullet_list, ordered_list, list_item, blockquote,
    fence, hr, figure, table, tr, th, td. In a line: text, math, code_inline, em, strong, link,
    hardbreak.
    """

    kind: str
    children: list["Element"] = field(default_factory=list)
    text: str = (
        ""  # also a link's or figure's address, a list's first number, and a cell's l, c or r
    )
    formula: Row = field(default_factory=list)

    @property
    def words(self) -> str:
        """Its plain text, as a figure's text alternative needs it."""
        symbols = "".join(node.text for node in self.formula if isinstance(node, Atom))
        own = self.text if self.kind in ("text", "code_inline") else symbols
        return own + "".join(child.words for child in self.children)


def printable(text: str) -> str:
    """Text with its accents composed and a space for each control character but tab and newline."""
    return _UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def escape_markdown(text: str) -> str:
    """Plain text as one line of Markdown that prints it unchanged."""
    return _MARKUP.sub(lambda match: f"{match[0][:-1]}\\{match[0][-1]}", one_line(text))


def portable(markdown: str) -> str:
    """The same text for other Markdown readers, which would act on HTML, images and prices."""
    parse(markdown)  # refuses the TeX that the other formats refuse
    return _OR_ACTIVE.sub(
        lambda match: "\\" + match[0] if match["active"] else match[0], printable(markdown)
    )


def for_jupyter(markdown: str) -> str:
    """Jupyter reads a formula even between escaped dollar signs, but not across elements."""
    return CODE_OR_FORMULA.sub(
        lambda match: r"<span>\$</span>" if match[0] == r"\$" else match[0], markdown
    )


@lru_cache(maxsize=512)
def parse(markdown: str) -> list[Element]:
    """The blocks of a text. They are shared between callers, who must not change them."""
    formulas: list[re.Match[str]] = []

    def lift(match: re.Match[str]) -> str:
        if match["unclosed"]:
            start = one_line(match.string[match.start() : match.start() + 60])
            raise UserError(f"The formula that starts `{start}` has no closing $$.")
        if not (match["display"] or match["inline"]):
            return match[0]
        formulas.append(match)
        return f"\ue000{len(formulas) - 1}\ue001"

    return _elements(iter(_tokens(CODE_OR_FORMULA.sub(lift, printable(markdown)))), formulas)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "image"])


@lru_cache(maxsize=512)
def _tokens(skeleton: str) -> "list[Token]":
    return _parser().parse(skeleton)


def _elements(tokens: "Iterator[Token]", formulas: Sequence[re.Match[str]]) -> list[Element]:
    """The elements up to the token that closes their parent."""
    elements: list[Element] = []
    for token in tokens:
        kind = token.type.removesuffix("_open")
        if token.nesting < 0:
            break
        if token.nesting > 0:
            children = _elements(tokens, formulas)
            if kind == "paragraph":
                elements += _split_at_displays(children)
            elif kind in ("thead", "tbody"):
                elements += children
            else:
                if kind not in ("list_item", "blockquote"):
                    children = [_in_line(child) for child in children]
                text = _detail(kind, token)
                elements.append(
                    Element("figure" if text.startswith(FIGURE) else kind, children, text)
                )
        elif kind == "inline":
            elements += _elements(iter(token.children or ()), formulas)
        elif kind == "softbreak":
            elements.append(Element("text", text=" "))
        elif kind == "text":
            for place, piece in enumerate(_PLACEHOLDER.split(token.content)):
                if place % 2 and int(piece) < len(formulas):
                    display, inline = formulas[int(piece)].group("display", "inline")
                    elements.append(_formula((display or inline).strip("\n"), bool(display)))
                elif piece:
                    elements.append(Element("text", text=piece))
        else:
            code = _PLACEHOLDER.sub(lambda match: formulas[int(match[1])][0], token.content)
            elements.append(Element(kind, text=code.removesuffix("\n")))
    return elements


def _detail(kind: str, token: "Token") -> str:
    if kind == "link":
        return str(token.attrs.get("href"))
    if kind == "ordered_list":
        return str(token.attrs.get("start", 1))
    return str(token.attrs.get("style", "l")).removeprefix("text-align:")[0]


@lru_cache(maxsize=4096)
def _formula(source: str, is_display: bool) -> Element:
    """Most formulas are the same in every variant, and so are one element, which writers cache."""
    return Element("display" if is_display else "math", formula=tex.parse(source))


def _in_line(element: Element) -> Element:
    return Element("math", formula=element.formula) if element.kind == "display" else element


def _split_at_displays(line: list[Element]) -> list[Element]:
    blocks = [Element("paragraph")]
    for element in line:
        if element.kind in ("display", "figure"):
            blocks += [element, Element("paragraph")]
        elif blocks[-1].children or element.kind != "text":
            blocks[-1].children.append(element)
        elif element.text.strip():
            blocks[-1].children.append(Element("text", text=element.text.lstrip()))
    return [block for block in blocks if block.children or block.formula or block.text]
