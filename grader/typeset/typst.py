"""Wording as Typst markup."""

import re
from functools import lru_cache

from grader.typeset import measure, symbols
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
)
from grader.typeset.markdown import Element, parse, printable

_MARKUP = re.compile(r"[\\#$*_`<@\[\]~/]|-(?=[-?])|^\s*+[0-9]*+[-+=.]")
_SHORT_PARAGRAPH = 600  # characters of markup
_CLASSES = {"open": "opening", "close": "closing", "bin": "binary", "rel": "relation"}
_FONTS = {
    "mathrm": "upright({})",
    "mathit": "italic({})",
    "mathbf": "upright(bold({}))",
    "boldsymbol": "bold({})",
    "mathbb": "bb({})",
    "mathcal": "cal({})",
    "mathfrak": "frak({})",
    "mathsf": "upright(sans({}))",
    "mathtt": "mono({})",
    "textbf": "bold({})",
    "textit": "italic({})",
    "texttt": "mono({})",
}
_SHRINK_TO_FIT = (
    "#layout(room => {{ let body = [{}]; let ratio = room.width / measure(body).width\n"
    "align(center, scale(calc.min(ratio, 1) * 100%, reflow: true, "
    "box(width: measure(body).width + 0.1pt, body))) }})"
)
_FIGURE = (
    "#layout(room => {{ let size = measure(image({0}))\n"
    "let ratio = calc.min(1, room.width / size.width, 8cm / size.height)\n"
    "align(center, image({0}, alt: {1}, width: ratio * size.width)) }});"
)


@lru_cache(maxsize=512)
def to_typst(markdown: str, leads_on: bool = False) -> str:
    """With `leads_on`, its end stays on the page of what follows."""
    return _blocks(parse(markdown), leads_on)


def typst_string(text: str) -> str:
    return literal(printable(text))


def literal(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'


def _blocks(blocks: list[Element], leads_on: bool = False) -> str:
    written = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        markup = _element(block)
        if following is None and leads_on:
            markup = f"#block(sticky: true, width: 100%)[{markup}]"
        elif (
            block.kind == "paragraph"
            and following
            and following.kind in ("display", "table", "figure")
        ):
            # It stays with what it introduces. Unbroken, it is set once for any place on a page.
            breakable = len(markup) > _SHORT_PARAGRAPH or "linebreak" in markup
            markup = f"#block(sticky: true, breakable: {str(breakable).lower()})[{markup}]"
        written.append(markup)
    return "\n\n".join(written)


def _line(elements: list[Element]) -> str:
    return "".join(map(_element, elements))


def _element(element: Element) -> str:
    match element.kind:
        case "text":
            return _escaped(element.text)
        case "math" | "display":
            return _formula(element)
        case "figure":
            return _FIGURE.format(typst_string(element.text), typst_string(element.words))
        case "code_inline":
            return f"#raw({typst_string(element.text)});"
        case "fence":
            return f"#raw(block: true, {typst_string(element.text)})"
        case "hardbreak":
            return "#linebreak();"
        case "hr":
            return "#line(length: 100%, stroke: 0.4pt)"
        case "em" | "strong":
            return f"#{'emph' if element.kind == 'em' else 'strong'}[{_line(element.children)}];"
        case "link" if element.text:
            return f"#link({typst_string(element.text)})[{_line(element.children)}];"
        case "heading":
            return f"#block(sticky: true, strong[{_line(element.children)}])"
        case "blockquote":
            return f"#pad(left: 1.5em)[{_blocks(element.children)}]"
        case "bullet_list" | "ordered_list":
            items = ", ".join(f"[{_blocks(item.children)}]" for item in element.children)
            opening = "list(" if element.kind == "bullet_list" else f"enum(start: {element.text}, "
            return f"#{opening}{items})"
        case "table":
            return _data(element)
    return _line(element.children)


@lru_cache(maxsize=4096)
def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda match: f"{match[0][:-1]}\\{match[0][-1]}", text)


def _data(table: Element) -> str:
    header, *rows = ("".join(f"[{_element(c)}], " for c in row.children) for row in table.children)
    align = "".join(f"{ALIGNMENTS[cell.text]}, " for cell in table.children[0].children)
    markup = (
        f"#align(center, block(breakable: {str(len(rows) > 20).lower()}, "
        f"table(columns: {len(table.children[0].children)}, align: ({align}), stroke: none, "
        f"inset: (x: 0.6em, y: 0.38em), table.hline(stroke: 0.8pt), table.header({header}), "
        f"table.hline(stroke: 0.4pt), {''.join(rows)}table.hline(stroke: 0.8pt))))"
    )
    return _SHRINK_TO_FIT.format(markup) if len(table.children[0].children) > 8 else markup


@lru_cache(maxsize=4096)
def _formula(element: Element) -> str:
    if element.kind == "math":
        return _inline(element.formula)
    return "\n".join(map(_display, measure.lines(element.formula)))


def _inline(row: Row) -> str:
    """Each piece is a box, or Typst would end a line after any operator."""
    written = []
    for piece in measure.pieces(row, measure.UNBROKEN):
        markup = f"${_row(piece, display=False)}$"
        if measure.is_nearly_a_line(piece):
            markup = _display(piece) + ";"
        elif "mat(" in markup:  # it would overlap the lines around it
            markup = f'#text(top-edge: "bounds", bottom-edge: "bounds", {markup});'
        elif any(kind_of(node) in ("bin", "rel") for node in piece):
            markup = f"#box({markup});"
        written.append(markup)
    return " ".join(written)


def _display(row: Row) -> str:
    match row:
        case [Tabular("aligned" | "gathered", rows), *rest] if len(rest) < 2:
            lines = (" & ".join(_row(cell, display=True) for cell in cells) for cells in rows)
            math = " \\\n".join(lines) + " " + _row(rest, display=True)
        case _:
            math = _row(row, display=True)
    markup = f"$ {math} $"
    return _SHRINK_TO_FIT.format(markup) if measure.is_nearly_a_line(row) else markup


def _row(row: Row, display: bool) -> str:
    """Spaces part the tokens, but not beside text, where Typst would print them."""
    written: list[str] = []
    for node in row:
        token = _node(node, display)
        if not written and kind_of(node) == "bin":
            token = f'class("binary", {token})'
        joined = not written or token.startswith('"') or written[-1].endswith('"')
        written.append(token if joined else " " + token)
    return "".join(written) or '""'


def _symbol(text: str) -> str:
    return "\\" + text if text.isascii() and not text.isalnum() and len(text) == 1 else text


@lru_cache(maxsize=4096)
def _atom(atom: Atom) -> str:
    if atom.kind in ("name", "limit"):
        limits = ", limits: #true" if atom.kind == "limit" else ""
        return f"op({typst_string(atom.text)}{limits})"
    token = typst_string(atom.text) if atom.kind == "text" else _symbol(atom.text)
    if atom.text in ("|", "‖") or (atom.kind == "rel" and atom.text in ("∣", ":")):
        return f'class("{_CLASSES.get(atom.kind, "normal")}", {token})'
    if atom.kind == "ord" and atom.text in "⊤⊥†/!.⋮⋱":
        return f'class("normal", {token})'
    if atom.kind == "rel" and len(atom.text) > 1:
        return f'class("relation", cancel({_symbol(atom.text[0])}))'
    return _FONTS[atom.font].format(token) if atom.font else token


def _node(node: Node, display: bool) -> str:
    if isinstance(node, Atom):
        return _atom(node)
    match node:
        case Space(ems):
            return f"#h({ems:g}em);"
        case Group([Atom("punct" | "rel", text)]):
            return f'class("normal", {_symbol(text)})'
        case Group(body):
            return _row(body, display)
        case Fraction(top, bottom, command):
            fraction = f"frac({_row(top, False)}, {_row(bottom, False)})"
            if command == "dfrac":
                return f"display({fraction})"
            return f"inline({fraction})" if command == "tfrac" and display else fraction
        case Root(body, index):
            radicand = _row(body, display)
            return f"root({_row(index, False)}, {radicand})" if index else f"sqrt({radicand})"
        case Scripts(base, below, above, stacked):
            token = f"limits({_node(base, display)})" if stacked else _node(base, display)
            low = f", b: {_row(below, False)}" if below else ""
            high = f", t: {_row(above, False)}" if above else ""
            return f"attach({token}{low}{high})"
        case Decorated(command, body):
            inner = _row(body, display)
            if command in symbols.ACCENTS:
                return f'std.math.accent({inner}, "{symbols.ACCENTS[command][0]}")'
            if command == "boxed":
                return f"#box(stroke: 0.5pt, inset: (x: 0.3em), outset: (y: 0.35em), ${inner}$);"
            return f"#hide(${inner}$);" if command == "phantom" else f"{command}({inner})"
        case Fenced(left, [Tabular() as table], right):
            return _table(table, left, right, display)
        case Fenced(left, body, right):
            return f"lr({_symbol(left)} {_row(body, display)} {_symbol(right)})"
        case Tabular():
            return _table(node, "", "", display)


@lru_cache(maxsize=512)
def _table(table: Tabular, left: str, right: str, display: bool) -> str:
    delimiters = ", ".join(f'"{symbol}"' if symbol else "none" for symbol in (left, right))
    options = f"delim: #({delimiters})"
    cells = [[_row(cell, display=False) for cell in row] for row in table.rows]
    if table.kind == "aligned":
        cells = [[" & ".join(row)] for row in cells]
    elif len(set(table.align)) == 1:
        options += f", align: #{ALIGNMENTS[table.align[0]]}"
    else:
        sides = [{"l": "& {}", "c": "{}", "r": "{} &"}[align] for align in table.align]
        cells = [list(map(str.format, sides, row)) for row in cells]
    if table.column_rules or table.row_rules:
        options += (
            f", augment: #(vline: {table.column_rules}, hline: {table.row_rules}, stroke: 0.4pt)"
        )
    if any(isinstance(node, Fraction) for row in table.rows for cell in row for node in cell):
        options += ", row-gap: #0.45em"
    matrix = f"mat({options}, {'; '.join(', '.join(row) for row in cells)})"
    return matrix if display else f"display({matrix})"  # or its entries would shrink
