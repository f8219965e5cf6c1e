"""Reads the common subset of TeX mathematics, strictly: what passes prints in every format."""

import re
import unicodedata
from functools import lru_cache

from grader.support.errors import UserError, nearest
from grader.typeset import symbols
from grader.typeset.atoms import atom_of, settle_kinds
from grader.typeset.commands import DECORATIONS, ENVIRONMENTS, FONTS, FRACTIONS, IGNORED, TEXTS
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
    Tabular,
)

MAX_DEPTH = 30

_TOKEN = re.compile(r"\s*(\\[a-zA-Z]+|\\.|[0-9]+(?:\.[0-9]+)?|\S|$)", re.DOTALL)
_ROW_GAP = re.compile(r"\[-?[0-9.]+ ?(?:pt|em|ex|mm|cm)\]")
_NUMBERS = re.compile(
    r"bmatrix\} *+((?:[-0-9.& ]++|\\\\|\\frac\{[0-9]+\}\{[0-9]+\})++)\\end\{bmatrix\}"
)
_ENDS = {"", "}", "&", "\\\\", "\\end", "\\right"}


@lru_cache(maxsize=2048)
def parse(source: str) -> Row:
    """The tree of a formula. It is shared between callers, who must not change it."""
    parser = _Parser(source)
    table = parser.table("aligned")
    parser.expect("")
    if len(table.align) == 1:
        if len(table.rows) == 1:
            return table.rows[0][0]
        return [Tabular("gathered", table.rows, "c")]
    return [table]


@lru_cache(maxsize=512)
def _matrix_of_numbers(body: str) -> Tabular:
    """A solution shows the same few matrices in many formulas."""
    rows = [[_cell(cell.strip()) for cell in row.split("&")] for row in body.split("\\\\")]
    if len({len(row) for row in rows}) > 1 or not rows[-1][-1]:
        return _Parser(body).table("matrix")
    return Tabular("matrix", rows, "r" * len(rows[0]))


@lru_cache(maxsize=4096)
def _cell(number: str) -> Row:
    return _Parser(number).row()


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.end = 0
        self.token = ""
        self.font = ""
        self.depth = 0
        self.take()

    def error(self, reason: str) -> UserError:
        formula = " ".join(self.source.split())
        shown = formula if len(formula) <= 120 else formula[:119] + "…"
        return UserError(f"Cannot typeset the formula ${shown}$: {reason}")

    def take(self) -> str:
        taken = self.token
        match = _TOKEN.match(self.source, self.end)
        assert match is not None
        self.token, self.end = match[1], match.end()
        return taken

    def expect(self, token: str) -> None:
        if self.token != token:
            if self.token and not token:
                raise self.error(f"`{self.token}` closes something that was never opened.")
            raise self.error(f"`{token}` is missing.")
        self.take()

    def row(self, *, until: str = "", continues: bool = False) -> Row:
        nodes: Row = []
        while self.token not in _ENDS and self.token != until:
            if atom := atom_of(self.token, self.font):
                nodes.append(atom)
                self.take()
            elif self.token in ("^", "_", "'"):
                nodes.append(self.scripts(nodes.pop() if nodes else Group([])))
            elif self.token[1:] in IGNORED and self.token[0] == "\\":
                self.take()
            else:
                nodes.append(self.node())
        settle_kinds(nodes, continues)
        return nodes

    def argument(self) -> Row:
        if self.token in _ENDS or self.token in ("^", "_", "'"):
            raise self.error("a command, `^` or `_` lacks its argument.")
        if self.token[0].isdigit():  # TeX takes one digit: \frac12 is a half
            self.end -= len(self.token) - 1
            self.token = self.token[0]
        node = self.node()
        row: Row = node.body if isinstance(node, Group) else [node]
        if len(row) == 1:
            settle_kinds(row, continues=False)
        return row

    def scripts(self, base: Node) -> Scripts:
        found: dict[str, Row] = {}
        primes: Row = []
        while self.token in ("^", "_", "'"):
            mark = self.take()
            if mark == "'":
                primes.append(Atom("ord", "′"))
            elif mark in found:
                raise self.error(f"two `{mark}` in a row need braces, as in {{x{mark}a}}{mark}b.")
            else:
                found[mark] = self.argument()
        brace = isinstance(base, Decorated) and base.command.endswith("brace")
        return Scripts(base, found.get("_", []), primes + found.get("^", []), brace)

    def verbatim(self) -> str:
        """What stands between the next braces, unparsed."""
        if self.token != "{":
            raise self.error("`{` is missing.")
        start, depth = self.end, 0
        while depth := depth + (self.token == "{") - (self.token == "}"):
            if not self.take():
                raise self.error("`}` is missing.")
        text = self.source[start : self.end - 1]
        self.take()
        return text

    def node(self) -> Node:
        token = self.take()
        if atom := atom_of(token, self.font):
            return atom
        if token in symbols.SPACES:
            return Space(symbols.SPACES[token])
        if token in ("%", "#", "$", "\\"):
            raise self.error(f"`{token}` cannot stand alone. Write \\%, \\#, \\$ or \\backslash.")
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.error(f"it is nested more than {MAX_DEPTH} deep.")
        if token == "{":
            node: Node = Group(self.row())
            self.expect("}")
        else:
            node = self.command(token[1:])
        self.depth -= 1
        return node

    def command(self, name: str) -> Node:
        if name in FRACTIONS:
            return Fraction(self.argument(), self.argument(), FRACTIONS[name])
        if name in DECORATIONS:
            return Decorated(name, self.argument())
        if name in TEXTS:
            return self.text(TEXTS[name])
        if name in FONTS:
            outer, self.font = self.font, FONTS[name]
            body = self.argument()
            self.font = outer
            return body[0] if len(body) == 1 else Group(body)
        match name:
            case "begin":
                is_plain = self.token == "{" and not self.font
                if is_plain and (numbers := _NUMBERS.match(self.source, self.end)):
                    self.end = numbers.end()
                    self.take()
                    return Fenced("[", [_matrix_of_numbers(numbers[1])], "]")
                return self.environment(self.verbatim())
            case "left":
                left, body = self.delimiter(), self.row()
                self.expect("\\right")
                return Fenced(left, body, self.delimiter())
            case "sqrt":
                index: Row = []
                if self.token == "[":
                    self.take()
                    index = self.row(until="]")
                    self.expect("]")
                return Root(self.argument(), index)
            case "operatorname":
                kind = "limit" if self.token == "*" and self.take() else "name"
                return Atom(kind, re.sub(r"\\[,; ]", " ", self.verbatim()))
            case "binom":
                return Fenced(
                    "(", [Tabular("matrix", [[self.argument()], [self.argument()]], "c")], ")"
                )
            case "overset" | "stackrel" | "underset":
                label, base = self.argument(), self.operator()
                below, above = (label, []) if name == "underset" else ([], label)
                return Scripts(base, below, above, stacked=True)
            case "xrightarrow":
                return Scripts(Atom("rel", "⟶"), [], self.argument(), stacked=True)
            case "not":
                negated = self.operator()
                if not isinstance(negated, Atom) or negated.kind != "rel":
                    raise self.error("`\\not` goes before a relation, as in \\not\\in.")
                return Atom("rel", unicodedata.normalize("NFC", negated.text + "\u0338"))
        known = [*FRACTIONS, *DECORATIONS, *TEXTS, *FONTS, "sqrt", "left", "operatorname"]
        close = nearest(name, [*known, *(command[1:] for command in symbols.COMMANDS)], 0.75)
        advice = f"Did you mean `\\{close}`?" if close else "docs/sheets.md lists those that are."
        raise self.error(f"`\\{name}` is not a supported command. {advice}")

    def operator(self) -> Node:
        body = self.argument()
        return body[0] if len(body) == 1 else Group(body)

    def text(self, font: str) -> Node:
        nodes: Row = []
        for place, piece in enumerate(re.split(r"(?<!\\)\$", self.verbatim())):
            if place % 2:
                nodes += parse(piece)
                continue
            if command := re.search(r"\\[a-zA-Z]+", piece):
                raise self.error(f"`{command[0]}` cannot stand inside \\text.")
            piece = re.sub(r"\\[,;:]|[\s~]+", " ", piece)
            if piece := re.sub(r"\\(.)|[{}]", lambda match: match[1] or "", piece):
                nodes.append(Atom("text", piece, font))
        return nodes[0] if len(nodes) == 1 else Group(nodes)

    def delimiter(self) -> str:
        token = self.take()
        token = {"<": "⟨", ">": "⟩"}.get(token, token)
        kind, symbol = symbols.COMMANDS.get(token) or symbols.CHARACTERS.get(token) or ("", "")
        if token != "." and kind not in ("open", "close", "bar"):
            raise self.error("`\\left` and `\\right` each need a bracket, a bar or a full stop.")
        return "" if token == "." else symbol

    def environment(self, name: str) -> Node:
        if name.rstrip("*") not in ENVIRONMENTS:
            raise self.error(f"`{name}` is not among {', '.join(ENVIRONMENTS)}.")
        kind, left, right = ENVIRONMENTS[name.rstrip("*")]
        columns = "".join(self.verbatim().split()) if name == "array" else ""
        table = self.table(kind)
        if self.take() != "\\end" or self.verbatim() != name:
            raise self.error(f"`\\end{{{name}}}` is missing.")
        if name == "array":
            align = columns.replace("|", "")
            if set(align) - set("lcr") or len(align) < len(table.align):
                raise self.error("an array needs one of l, c and r for each of its columns.")
            table.align = align[: len(table.align)]
            rules = {
                len(columns[: bar.start()].replace("|", "")) for bar in re.finditer("[|]", columns)
            }
            table.column_rules = tuple(sorted(rules & set(range(1, len(table.align)))))
        return Fenced(left, [table], right) if left else table

    def table(self, kind: str) -> Tabular:
        rows: list[list[Row]] = [[]]
        rules = set()
        while True:
            while self.token == "\\hline":
                self.take()
                rules.add(len(rows) - 1)
            rows[-1].append(self.row(continues=kind == "aligned" and len(rows[-1]) % 2 == 1))
            if self.token == "\\\\":
                if gap := _ROW_GAP.match(self.source, self.end):
                    self.end = gap.end()
                rows.append([])
            elif self.token != "&":
                break
            self.take()
        if kind == "aligned" and len(rows) == len(rows[0]) == 1:  # as most formulas are
            return Tabular(kind, rows, "r")
        if len(rows) > 1 and rows[-1] == [[]]:
            rows.pop()
        width = max(map(len, rows))
        if kind == "gathered" and width > 1:
            raise self.error("`&` belongs in a matrix, in cases or in aligned.")
        rows = [row + [[] for _ in range(width - len(row))] for row in rows]
        if kind == "matrix":  # digits line up, and signs hang to their left
            numeric = all(_is_numeric(cell) for row in rows for cell in row)
            align = ("r" if numeric else "c") * width
        else:
            align = ({"aligned": "rl", "cases": "l", "gathered": "c"}[kind] * width)[:width]
        return Tabular(kind, rows, align, (), tuple(sorted(rules & set(range(1, len(rows))))))


def _is_numeric(cell: Row) -> bool:
    return all(
        isinstance(node, Fraction | Root | Group)
        or (isinstance(node, Atom) and node.kind != "letter")
        for node in cell
    )
