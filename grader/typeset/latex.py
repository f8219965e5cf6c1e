"""Wording as LaTeX, for the preamble in templates/sheets/preamble.tex.j2."""

import re
from functools import lru_cache

from grader.typeset import measure, symbols
from grader.typeset.formula import (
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
    Table,
)
from grader.typeset.latex_text import latex_text, math_symbol
from grader.typeset.markdown import Element, parse

_WRAPPERS = {"em": "emph", "strong": "textbf", "heading": "subsubsection*"}
_SPACES = {-0.17: r"\!", 0.17: r"\,", 0.22: r"\:", 0.28: r"\;", 0.33: "\\ ", 0.5: r"\enspace "}
_SPACES |= {1.0: r"\quad ", 2.0: r"\qquad "}
_BARS = {("open", "|"): "lvert", ("close", "|"): "rvert"}
_BARS |= {("open", "‖"): "lVert", ("close", "‖"): "rVert"}


@lru_cache(maxsize=512)
def to_latex(markdown: str) -> str:
    return _blocks(parse(markdown))


def _blocks(blocks: list[Element]) -> str:
    written = ""
    previous = ""
    for block in blocks:
        gap = "\n" if "display" in (block.kind, previous) else "\n\n"
        written += gap * bool(previous) + _element(block)
        previous = block.kind
    return written


def _line(elements: list[Element]) -> str:
    return "".join(map(_element, elements))


def _code(text: str) -> str:
    straight = latex_text(text).replace(" ", "\\ ")
    return re.sub(r"(?<!\\)'", r"\\textquotesingle{}", straight)


def _element(element: Element) -> str:
    match element.kind:
        case "text":
            return latex_text(re.sub(r'"(?=\w)', "“", element.text).replace('"', "”"))
        case "math":
            pieces = measure.pieces(element.formula, measure.UNBROKEN)
            if any(map(measure.is_nearly_a_line, pieces)):
                return "\n".join(map(_display, measure.lines(element.formula)))
            return "\\(" + "\\allowbreak ".join(map(_row, pieces)) + "\\)"
        case "display":
            return "\n".join(map(_display, measure.lines(element.formula)))
        case "code_inline":
            return f"\\texttt{{{_code(element.text)}}}"
        case "fence":
            lines = "\\\\\n".join(f"\\mbox{{{_code(line)}}}" for line in element.text.split("\n"))
            return f"\\begin{{code}}\n{lines}\n\\end{{code}}"
        case "hardbreak":
            return "\\leavevmode\\newline "
        case "hr":
            return "\\noindent\\hrulefill"
        case "em" | "strong" | "heading":
            return f"\\{_WRAPPERS[element.kind]}{{{_line(element.children)}}}"
        case "link" if [child.text for child in element.children] != [element.text]:
            return f"{_line(element.children)} (\\texttt{{{_code(element.text)}}})"
        case "blockquote":
            return f"\\begin{{quote}}\n{_blocks(element.children)}\n\\end{{quote}}"
        case "bullet_list" | "ordered_list":
            items = ""
            for place, item in enumerate(element.children):
                mark = "" if element.kind == "bullet_list" else f"[{int(element.text) + place}.]"
                items += f"\\item{mark} {_blocks(item.children)}\n"
            return f"\\begin{{itemize}}\n{items}\\end{{itemize}}"
        case "table":
            return _data(element)
    return _line(element.children)


def _data(table: Element) -> str:
    header, *rows = (" & ".join(map(_element, row.children)) + " \\\\\n" for row in table.children)
    align = "".join(cell.text for cell in table.children[0].children)
    body = f"{{{align}}}\n\\toprule\n{header}\\midrule\n{''.join(rows)}\\bottomrule\n"
    if len(rows) > 30:
        return f"\\begin{{longtable}}{body}\\end{{longtable}}"
    return f"\\begin{{center}}\\fit{{\\begin{{tabular}}{body}\\end{{tabular}}}}\\end{{center}}"


def _display(row: Row) -> str:
    if measure.is_nearly_a_line(row):
        return f"\\[ \\fit{{$\\displaystyle {_row(row)}$}} \\]"
    return f"\\[ {_row(row)} \\]"


def _row(row: Row) -> str:
    continues = row and isinstance(row[0], Atom) and row[0].kind == "bin"
    return "{}" * bool(continues) + "".join(map(_node, row))


@lru_cache(maxsize=4096)
def _atom(atom: Atom) -> str:
    if atom.kind == "text":
        return f"\\{atom.font or 'text'}{{{latex_text(atom.text)}}}"
    if atom.kind in ("name", "limit"):
        if (
            symbols.COMMANDS.get(f"\\{atom.text}") == (atom.kind, atom.text)
            and "arg" not in atom.text
        ):
            return f"\\{atom.text} "
        star = "*" if atom.kind == "limit" else ""
        return f"\\operatorname{star}{{\\textnormal{{{latex_text(atom.text)}}}}}"
    if bar := _BARS.get((atom.kind, atom.text)):
        return f"\\{bar} "
    if atom.text.endswith("\u0338"):
        return "\\not" + math_symbol(atom.text[0]).rjust(2)
    text = "".join(map(math_symbol, atom.text))
    return f"\\{atom.font}{{{text}}}" if atom.font else text


def _delimiter(symbol: str) -> str:
    return math_symbol(symbol) if symbol else "."


def _node(node: Node) -> str:
    if isinstance(node, Atom):
        return _atom(node)
    match node:
        case Space(ems):
            return _SPACES[ems]
        case Group(body):
            return f"{{{_row(body)}}}"
        case Fraction(top, bottom, command):
            return f"\\{command}{{{_row(top)}}}{{{_row(bottom)}}}"
        case Root(body, index):
            return "\\sqrt" + f"[{{{_row(index)}}}]" * bool(index) + f"{{{_row(body)}}}"
        case Scripts(base, below, above, stacked):
            written = f"{{{_node(base)}}}" if isinstance(base, Scripts) else _node(base)
            if stacked and not isinstance(base, Decorated):
                command = "underset" if below else "overset"
                return f"\\{command}{{{_row(below or above)}}}{{{written}}}"
            return (
                written + f"_{{{_row(below)}}}" * bool(below) + f"^{{{_row(above)}}}" * bool(above)
            )
        case Decorated(command, body):
            return f"\\{command}{{{_row(body)}}}"
        case Fenced(left, body, right):
            return f"\\left{_delimiter(left)}{_row(body)}\\right{_delimiter(right)}"
        case Table():
            return _table(node)


def _table(table: Table) -> str:
    """Matrices are arrays, which take any number of columns and align each."""
    tall = any(isinstance(node, Fraction) for row in table.rows for cell in row for node in cell)
    rows = (" \\\\[4pt]\n" if tall else " \\\\\n").join(
        "\\hline " * (number in table.row_rules)
        + re.sub(r"^(?=[\[*]|$)", "{}", " & ".join(map(_row, row)))
        for number, row in enumerate(table.rows)
    )
    if table.kind in ("aligned", "gathered"):
        return f"\\begin{{{table.kind}}}\n{rows}\n\\end{{{table.kind}}}"
    columns = "".join(
        "|" * (n in table.column_rules) + align for n, align in enumerate(table.align)
    )
    return f"\\begin{{array}}{{@{{\\,}}{columns}@{{\\,}}}}\n{rows}\n\\end{{array}}"
