"""A formula as a tree, which every output format is written from."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias


class Atom(NamedTuple):
    """`kind` is letter, number, ord, bin, rel, open, close, punct, large, name, limit or text."""

    kind: str
    text: str
    font: str = ""  # a TeX font command without its backslash


@dataclass(slots=True)
class Space:
    ems: float


@dataclass(slots=True)
class Group:
    body: "Row"


@dataclass(slots=True)
class Fraction:
    top: "Row"
    bottom: "Row"
    command: str  # frac, tfrac or dfrac


@dataclass(slots=True)
class Root:
    body: "Row"
    index: "Row"


@dataclass(slots=True)
class Scripts:
    base: "Node"
    below: "Row"
    above: "Row"
    stacked: bool = False  # under and over the base, not beside it


@dataclass(slots=True)
class Decorated:
    command: str  # an accent, overline, underline, overbrace, underbrace, boxed or phantom
    body: "Row"


@dataclass(slots=True)
class Fenced:
    """Delimiters that grow with what they hold. A missing one is empty."""

    left: str
    body: "Row"
    right: str


@dataclass(slots=True, eq=False)  # so that a writer can cache it by identity
class Tabular:
    kind: str  # matrix, cases, aligned or gathered
    rows: "list[list[Row]]"  # all of one length
    align: str  # l, c or r for each column
    column_rules: tuple[int, ...] = ()  # how many columns stand before each rule
    row_rules: tuple[int, ...] = ()
    width: float = 0.0  # kept here by `measure`, which is asked for it many times


Node: TypeAlias = Atom | Space | Group | Fraction | Root | Scripts | Decorated | Fenced | Tabular
Row: TypeAlias = list[Node]

ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}  # in CSS, MathML and Typst alike
_DEPTH = {"open": 1, "close": -1}


def kind_of(node: Node) -> str:
    if isinstance(node, Atom):
        return node.kind
    if isinstance(node, Scripts):
        return kind_of(node.base)
    return "space" if isinstance(node, Space) else "ord"


def split_at_gaps(row: Row) -> list[Row]:
    """The formulas that stand side by side in a row. Each but the last ends with its `\\quad`."""
    formulas: list[Row] = [[]]
    depth = 0
    for node in row:
        formulas[-1].append(node)
        depth += _DEPTH.get(kind_of(node), 0)
        if isinstance(node, Space) and node.ems >= 1 and depth <= 0:
            formulas.append([])
    return [formula for formula in formulas if formula]


def split_at(row: Row, kinds: tuple[str, ...], *, nested: bool = False) -> list[Row]:
    """Cut a row before each operator, or after each "punct", of these kinds.

    A "product" is a kind apart from other "bin". Between brackets it is cut only if `nested`.
    """
    pieces: list[Row] = [[]]
    depth = 0
    for node in row:
        kind = "product" if isinstance(node, Atom) and node.text in ("⋅", "×") else kind_of(node)
        cut = kind in kinds and (nested or depth <= 0)
        if cut and kind != "punct":
            pieces.append([])
        pieces[-1].append(node)
        if cut and kind == "punct":
            pieces.append([])
        depth += _DEPTH.get(kind, 0)
    return [piece for piece in pieces if piece]
