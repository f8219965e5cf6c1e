"""Estimates how wide a formula prints, and breaks those that are too wide for their line."""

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
    split_at,
    split_at_gaps,
)

LINE = 39.0  # ems: the text of a page, less the indent of a list
UNBROKEN = 18.0  # a formula in a paragraph stays on one line up to this width
_STUB = 3.5  # an ending this short, such as "= 0", never has a line to itself

_FIXED = {"bin": 1.22, "rel": 1.34, "open": 0.42, "close": 0.42, "punct": 0.45, "large": 1.6}
_SCRIPT = 0.75
# At which symbols a line may break, and whether between brackets, the best place first.
_BREAKS = (
    (("rel",), False),
    (("bin",), False),
    (("product",), False),
    (("text",), True),
    (("punct",), True),
    (("rel", "bin", "product"), True),
)


def width(row: Row) -> float:
    """In ems, to within about a tenth."""
    return sum([_atom_width(node) if type(node) is Atom else _node_width(node) for node in row])


@lru_cache(maxsize=4096)
def _atom_width(atom: Atom) -> float:
    return _FIXED.get(atom.kind) or 0.52 * len(atom.text) + (0 if atom.kind == "number" else 0.12)


def _node_width(node: Node) -> float:
    match node:
        case Space(ems):
            return ems
        case Group(body) | Decorated(_, body):
            return width(body)
        case Fraction(top, bottom):
            return max(width(top), width(bottom)) + 0.25
        case Root(body):
            return width(body) + 0.85
        case Scripts(base, below, above):
            return _node_width(base) + _SCRIPT * max(width(below), width(above))
        case Fenced(_, body):
            return width(body) + 1.3
        case Tabular(kind, rows):
            if not node.width:
                gaps = (len(node.align) - 1) // 2 * 2 if kind == "aligned" else len(node.align) - 1
                node.width = gaps + sum(max(map(width, cells)) for cells in zip(*rows, strict=True))
            return node.width
    return _atom_width(node)


def pieces(row: Row, limit: float, tried: int = 0) -> list[Row]:
    """A formula cut at the best places that leave each piece within `limit`, if any do."""
    if tried == len(_BREAKS) or width(row) <= limit:
        return [row]
    kinds, nested = _BREAKS[tried]
    if nested:
        row = [inner for node in row for inner in _opened(node, limit)]
    parts = split_at(row, kinds, nested=nested)
    cut = [piece for part in parts for piece in pieces(part, limit, tried + 1)]
    if not tried and len(cut) > 1 and width(cut[-1]) < _STUB:
        tail = cut.pop()
        cut[-1:] = split_at(cut[-1], ("bin",))
        cut[-1] = cut[-1] + tail
    return cut


def _opened(node: Node, limit: float) -> Row:
    """A long `\\left( … \\right)` with plain brackets, between which a line can break."""
    if isinstance(node, Group) and width(node.body) > limit:
        return node.body
    if not isinstance(node, Fenced) or width(node.body) <= limit or not (node.left and node.right):
        return [node]
    if any(isinstance(inner, Tabular) for inner in node.body):
        return [node]
    return [Atom("open", node.left), *node.body, Atom("close", node.right)]


def is_nearly_a_line(row: Row) -> bool:
    """Whether the typesetter should measure it, and shrink it if it is too wide."""
    return width(row) > 0.7 * LINE


def _fill(cut: list[Row], limit: float) -> list[Row]:
    lines: list[Row] = []
    used = 0.0
    for piece in cut:
        size = width(piece)
        gap = piece[-1].ems if piece and isinstance(piece[-1], Space) else 0
        if not lines or used + size - gap > limit:
            lines.append([])
            used = 0
        lines[-1] += piece
        used += size
    return [line[:-1] if line and isinstance(line[-1], Space) else line for line in lines]


def lines(row: Row, limit: float = LINE) -> list[Row]:
    """A displayed formula as lines of a page. A matrix that is too wide stays too wide."""
    if width(row) <= limit:
        return [row]
    match row:
        case [Tabular("aligned", rows, "rl"), *rest]:
            room = max(limit - max(width(left) for left, _ in rows), limit / 2)
            broken: list[list[Row]] = []
            for left, right in rows:
                first, *more = _fill(pieces(right, room), room)
                broken += [[left, first], *([[], line] for line in more)]
            broken[-1][1] = broken[-1][1] + rest
            return [[Tabular("aligned", broken, "rl")]]
    return _fill([piece for part in split_at_gaps(row) for piece in pieces(part, limit)], limit)
