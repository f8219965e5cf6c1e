"""A formula's tree as TeX. LaTeX and MathJax differ in the details that are left open."""

from abc import ABC, abstractmethod
from functools import lru_cache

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


class TexWriter(ABC):
    @abstractmethod
    def atom(self, atom: Atom) -> str: ...
    @abstractmethod
    def sign(self, character: str) -> str: ...
    @abstractmethod
    def space(self, ems: float) -> str: ...
    @abstractmethod
    def stacked(self, base: str, scripts: Scripts) -> str: ...
    @abstractmethod
    def table(self, table: Tabular) -> str: ...

    def __init__(self) -> None:
        self._table = lru_cache(maxsize=512)(self.table)  # a solution repeats its matrices

    def row(self, row: Row) -> str:
        written = "".join(map(self.node, row))
        continues = row and isinstance(row[0], Atom) and row[0].kind == "bin"
        return "{}" + written if continues else written

    def scripts(self, scripts: Scripts) -> str:
        marked = (("_", scripts.below), ("^", scripts.above))
        return "".join(f"{mark}{{{self.row(script)}}}" for mark, script in marked if script)

    def table_rows(self, table: Tabular) -> list[str]:
        rows = [" & ".join(map(self.row, row)) for row in table.rows]
        return [rf"\hline {row}" if n in table.row_rules else row for n, row in enumerate(rows)]

    def columns(self, table: Tabular) -> str:
        return "".join(f"|{a}" if n in table.column_rules else a for n, a in enumerate(table.align))

    def node(self, node: Node) -> str:
        if isinstance(node, Atom):
            return self.atom(node)
        match node:
            case Space(ems):
                return self.space(ems)
            case Group(body):
                return f"{{{self.row(body)}}}"
            case Fraction(top, bottom, command):
                return rf"\{command}{{{self.row(top)}}}{{{self.row(bottom)}}}"
            case Root(body, []):
                return rf"\sqrt{{{self.row(body)}}}"
            case Root(body, index):
                return rf"\sqrt[{{{self.row(index)}}}]{{{self.row(body)}}}"
            case Scripts(base):
                written = f"{{{self.node(base)}}}" if isinstance(base, Scripts) else self.node(base)
                if node.stacked and not isinstance(base, Decorated):
                    return self.stacked(written, node)
                return written + self.scripts(node)
            case Decorated(command, body):
                return rf"\{command}{{{self.row(body)}}}"
            case Fenced(left, body, right):
                left, right = (self.sign(side) if side else "." for side in (left, right))
                return rf"\left{left}{self.row(body)}\right{right}"
            case Tabular():
                return self._table(node)
