"""Wording as LaTeX, for the preamble in templates/sheets/preamble.tex.j2."""

import re
from functools import lru_cache

from grader.typeset import measure, symbols
from grader.typeset.formula import Atom, Fraction, Row, Scripts, Tabular
from grader.typeset.latex_text import latex_text, math_symbol
from grader.typeset.markdown import Element, parse
from grader.typeset.tex_writer import TexWriter

_READ_AS_AN_OPTION = re.compile(r"^(\\hline |)(?=[\[*]|$)")  # by the `\\` before it
_FIGURE = (
    r"\nopagebreak\begin{center}\sbox0{\includegraphics{FILE}}"
    r"\ifdim\ht0>8cm \sbox0{\resizebox{!}{8cm}{\usebox0}}\fi\fit{\usebox0}\end{center}"
)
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
        written += gap + _element(block) if previous else _element(block)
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
        case "figure":
            return _FIGURE.replace("FILE", element.text)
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


class _Latex(TexWriter):
    atom, sign = staticmethod(_atom), staticmethod(math_symbol)

    def space(self, ems: float) -> str:
        return _SPACES[ems]

    def stacked(self, base: str, scripts: Scripts) -> str:
        command = "underset" if scripts.below else "overset"
        return f"\\{command}{{{self.row(scripts.below or scripts.above)}}}{{{base}}}"

    def table(self, table: Tabular) -> str:
        """Matrices are arrays, which take any number of columns and align each."""
        tall = any(isinstance(n, Fraction) for row in table.rows for cell in row for n in cell)
        guarded = (_READ_AS_AN_OPTION.sub(r"\1{}", row) for row in self.table_rows(table))
        rows = (" \\\\[4pt]\n" if tall else " \\\\\n").join(guarded)
        if table.kind in ("aligned", "gathered"):
            return f"\\begin{{{table.kind}}}\n{rows}\n\\end{{{table.kind}}}"
        return f"\\begin{{array}}{{@{{\\,}}{self.columns(table)}@{{\\,}}}}\n{rows}\n\\end{{array}}"


_row = _Latex().row
