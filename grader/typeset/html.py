"""Wording as HTML with MathML Core. templates/sheets/math.css styles it."""

from functools import lru_cache
from html import escape

from grader.typeset import measure, symbols
from grader.typeset.figures import placed
from grader.typeset.formula import (
    ALIGNMENTS,
    Atom,
    Decorated,
    Fenced,
    Fraction,
    Group,
    Node,
    Root,
    Row,
    Scripts,
    Space,
    Tabular,
    kind_of,
    split_at_gaps,
)
from grader.typeset.markdown import Element, parse

_PHONE_LINE = 16.0  # ems. Browsers do not break a <math>, so a longer formula becomes several.
_DISPLAY = ' displaystyle="true"'
_TAGS = {"paragraph": "p", "heading": "h3", "bullet_list": "ul", "list_item": "li"}
_DRAWN = {"[]": "square", "()": "round", "||": "bars"}  # by the style sheet, in any font
_OVER = {"overline": "‾", "overbrace": "⏞"}
_UNDER = {"underline": "_", "underbrace": "⏟"}


def to_html(markdown: str, inline: bool = False) -> str:
    """With `inline`, a text of one paragraph comes without its <p>. It holds its own figures."""
    return placed(_to_html(markdown, inline), lambda figure: figure.address)


def formula_html(formula: Row, is_display: bool) -> str:
    if not is_display:
        return _math(formula, "")
    match formula:
        case [Tabular("aligned" | "gathered", rows, "rl" | "c"), *rest] if (
            measure.width(formula) > _PHONE_LINE
        ):
            return _wrapping([*rows[:-1], [*rows[-1][:-1], rows[-1][-1] + rest]])
    formulas = (_math(row, _DISPLAY) for row in _formulas(formula))
    return f'<div class="display"><span>{"</span><span>".join(formulas)}</span></div>\n'


def _wrapping(rows: list[list[Row]]) -> str:
    """Lines that the style sheet aligns where there is room, since MathML's own cannot wrap."""
    lines = ("".join(f"<span>{_math(cell, _DISPLAY)}</span>" for cell in row) for row in rows)
    return f'<div class="display lines"><div>{"</div><div>".join(lines)}</div></div>\n'


@lru_cache(maxsize=512)
def _to_html(markdown: str, inline: bool) -> str:
    blocks = parse(markdown)
    return _unwrapped(blocks) if inline else _elements(blocks)


def _unwrapped(blocks: list[Element]) -> str:
    lone = len(blocks) == 1 and blocks[0].kind == "paragraph"
    return _elements(blocks[0].children if lone else blocks)


def _elements(elements: list[Element]) -> str:
    written = list(map(_element, elements))
    for place, element in enumerate(elements[:-1]):
        # A browser would break the line between a formula and its full stop.
        if element.kind == "math" and (stop := written[place + 1][:1]) in set(".,;:?!)"):
            start, gap, end = written[place].rpartition("<wbr>")
            written[place] = f'{start}{gap}<span class="unbroken">{end}{stop}</span>'
            written[place + 1] = written[place + 1][1:]
    return "".join(written)


def _element(element: Element) -> str:
    match element.kind:
        case "text":
            return escape(element.text, quote=False)
        case "math" | "display":
            return _formula(element)
        case "figure":
            return (
                f'<img class="figure" src="{escape(element.text)}" alt="{escape(element.words)}">'
            )
        case "code_inline":
            return f"<code>{escape(element.text)}</code>"
        case "fence":
            return f"<pre><code>{escape(element.text)}</code></pre>\n"
        case "hardbreak":
            return "<br>"
        case "hr":
            return "<hr>"
        case "list_item":
            return f"<li>{_unwrapped(element.children)}</li>"
    inner = _elements(element.children)
    match element.kind:
        case "link":
            return f'<a href="{escape(element.text)}">{inner}</a>'
        case "ordered_list":
            return f'<ol start="{element.text}">{inner}</ol>\n'
        case "table":
            return f'<div class="data"><table>{inner}</table></div>\n'
        case "th" | "td":
            return f'<{element.kind} class="{ALIGNMENTS[element.text]}">{inner}</{element.kind}>'
    tag = _TAGS.get(element.kind, element.kind)
    return f"<{tag}>{inner}</{tag}>"


@lru_cache(maxsize=4096)
def _formula(element: Element) -> str:
    return formula_html(element.formula, element.kind == "display")


def _formulas(row: Row) -> list[Row]:
    return [part[:-1] if isinstance(part[-1], Space) else part for part in split_at_gaps(row)]


def _math(row: Row, attributes: str) -> str:
    cut = measure.pieces(row, _PHONE_LINE)
    return "<wbr>".join(f"<math{attributes}>{_nodes(piece)}</math>" for piece in cut)


def _nodes(row: Row) -> str:
    written = []
    previous = "open"
    for node in row:
        kind = kind_of(node)
        if (previous in ("name", "limit") and kind in ("letter", "number", "ord")) or (
            kind in ("name", "limit") and previous in ("letter", "number", "close")
        ):
            written.append('<mspace width="0.17em"></mspace>')
        written.append(_node(node))
        previous = kind
    return "".join(written)


def _row(row: Row) -> str:
    return _node(row[0]) if len(row) == 1 else f"<mrow>{_nodes(row)}</mrow>"


@lru_cache(maxsize=4096)
def _atom(atom: Atom) -> str:
    text = atom.text
    if atom.font and atom.kind != "text":
        text = "".join(symbols.styled(character, atom.font) for character in text)
    text = escape(text, quote=False)
    match atom.kind:
        case "number":
            return f"<mn>{text}</mn>"
        case "letter" if atom.font != "mathrm":
            return f"<mi>{text}</mi>"
        case "text":
            font = f' class="{atom.font}"' if atom.font else ""
            return f"<mtext{font}>{text.replace(' ', '&#160;')}</mtext>"
        case "bin" | "rel":
            return f'<mo form="infix" stretchy="false">{text}</mo>'
        case "open" | "close":
            return f'<mo stretchy="false" lspace="0" rspace="0">{text}</mo>'
        case "punct" | "large":
            return f"<mo>{text}</mo>"
        case "limit":
            return f'<mo movablelimits="true" lspace="0" rspace="0">{text}</mo>'
        case "ord" if text in "−+±":
            return f'<mo form="prefix">{text}</mo>'
    return f'<mi mathvariant="normal">{text}</mi>'


def _node(node: Node) -> str:
    if isinstance(node, Atom):
        return _atom(node)
    match node:
        case Space(ems):
            return f'<mspace width="{max(ems, 0):g}em"></mspace>'
        case Group([Atom("punct" | "rel", text)]):
            return _atom(Atom("ord", text))
        case Group(body):
            return _row(body)
        case Fraction(top, bottom, command):
            style = {"tfrac": ' displaystyle="false"', "dfrac": ' displaystyle="true"'}
            return f"<mfrac{style.get(command, '')}>{_row(top)}{_row(bottom)}</mfrac>"
        case Root(body, []):
            return f"<msqrt>{_nodes(body)}</msqrt>"
        case Root(body, index):
            return f"<mroot>{_row(body)}{_row(index)}</mroot>"
        case Scripts(base, below, above, stacked):
            limits = kind_of(base) in ("large", "limit") and base != Atom("large", "∫")
            low, high = ("under", "over") if stacked or limits else ("sub", "sup")
            sides = "".join(side for side, script in ((low, below), (high, above)) if script)
            tag = f"m{sides or 'row'}"
            scripts = "".join(_row(script) for script in (below, above) if script)
            scripts = scripts.replace('form="infix"', 'lspace="0" rspace="0"')  # as TeX does
            return f"<{tag}>{_node(base)}{scripts}</{tag}>"
        case Decorated(command, body):
            return _decorated(command, _row(body))
        case Fenced(left, body, right) if all(isinstance(n, Atom | Space) for n in _bases(body)):
            # Chromium pads a bracket that may stretch, even where it does not.
            return _row([Atom("open", left), *body, Atom("close", right)])
        case Fenced(left, body, right):
            drawn = (
                _DRAWN.get(left + right) if len(body) == 1 and isinstance(body[0], Tabular) else ""
            )
            tag = "<mo>" if drawn else '<mo stretchy="true" symmetric="true" lspace="0" rspace="0">'
            opening, closing = (f"{tag}{side}</mo>" if side else "" for side in (left, right))
            marked = f' class="{drawn}"' if drawn else ""
            return f"<mrow{marked}>{opening}{_nodes(body)}{closing}</mrow>"
        case Tabular():
            return _table(node)


def _bases(row: Row) -> Row:
    return [node.base if isinstance(node, Scripts) else node for node in row]


def _decorated(command: str, body: str) -> str:
    if command == "phantom":
        return f"<mphantom>{body}</mphantom>"
    if command == "boxed":
        return f'<mrow class="boxed">{body}</mrow>'
    if command in _UNDER:
        return (
            f'<munder accentunder="true">{body}<mo stretchy="true">{_UNDER[command]}</mo></munder>'
        )
    stretchy = "true" if command in _OVER else "false"
    accent = _OVER.get(command) or symbols.ACCENTS[command][1]
    is_raised = command not in ("bar", "overline", "vec")  # by the font, within its glyph
    mark = f'<mo stretchy="{stretchy}">{accent}</mo>'
    return f'<mover accent="{str(is_raised).lower()}">{body}{mark}</mover>'


@lru_cache(maxsize=512)
def _table(table: Tabular) -> str:
    same = len(set(table.align)) == 1
    openings = [
        "<mtd"
        + ("" if same else f' columnalign="{ALIGNMENTS[align]}"')
        + (' class="ruled">' if column in table.column_rules else ">")
        for column, align in enumerate(table.align)
    ]
    rows = "".join(
        ('<mtr class="ruled">' if number in table.row_rules else "<mtr>")
        + "".join(f"{tag}{_nodes(cell)}</mtd>" for tag, cell in zip(openings, row, strict=True))
        + "</mtr>"
        for number, row in enumerate(table.rows)
    )
    attributes = f' columnalign="{ALIGNMENTS[table.align[0]]}"' if same else ""
    if table.kind in ("aligned", "gathered"):
        attributes += ' displaystyle="true"'
    return f'<mtable class="{table.kind}"{attributes}>{rows}</mtable>'
