"""A formula as a box of Unicode text."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from grader.typeset import symbols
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
    kind_of,
    split_at,
    split_at_gaps,
)

# The top, middle and bottom of each tall delimiter.
_TALL = {"[": "⎡⎢⎣", "]": "⎤⎥⎦", "(": "⎛⎜⎝", ")": "⎞⎟⎠", "{": "⎧⎨⎩", "}": "⎫⎬⎭", "|": "│││"}


@dataclass(slots=True)
class Box:
    """Lines of equal width. The text beside them runs along the line numbered `axis`."""

    lines: list[str]
    axis: int = 0

    @property
    def width(self) -> int:
        return width_of(self.lines[0])


@lru_cache(maxsize=4096)
def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(character) == "W" for character in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def pad(text: str, width: int, align: str) -> str:
    spare = width - width_of(text)
    left = {"l": 0, "c": spare // 2, "r": spare}[align]
    return " " * left + text + " " * (spare - left)


def _beside(boxes: list[Box]) -> Box:
    if len(flat := [line for box in boxes for line in box.lines]) == len(boxes):
        return Box(["".join(flat)])
    axis = max([box.axis for box in boxes])
    depth = max([len(box.lines) - box.axis for box in boxes])
    columns = []
    for box in boxes:
        blank, below = [" " * box.width], depth - len(box.lines) + box.axis
        columns.append(blank * (axis - box.axis) + box.lines + blank * below)
    return Box(list(map("".join, zip(*columns, strict=True))), axis)


def box_of(row: Row) -> Box:
    if len(row) == 1 and isinstance(row[0], Atom):
        return _atom(row[0])
    boxes = []
    previous = ""
    for place, node in enumerate(row):
        kind, box = kind_of(node), _node(node)
        named = kind in ("name", "limit", "large") and previous not in ("", "open", "space", "ord")
        after_name = previous in ("name", "limit", "large") and kind != "open"
        if {kind, previous} & {"bin", "rel"} or previous == "punct" or named or after_name:
            if "space" not in (kind, previous) and (kind, previous) != ("rel", "rel"):
                boxes.append(Box([" "]))
        elif boxes and len(box.lines) > 1 and previous in ("letter", "number"):
            boxes.append(Box([" "]))
        if isinstance(node, Fraction | Root) and _touches_a_factor(row, place):
            box = _beside([Box(["("]), box, Box([")"])])
        boxes.append(box)
        previous = kind
    return _beside(boxes)


def _touches_a_factor(row: Row, place: int) -> bool:
    """Whether the fraction or root at this place needs brackets, as in (1/2)x and (√3)x."""
    before = row[place - 1] if place else None
    if before and isinstance(row[place], Fraction):
        is_divided = isinstance(before, Atom) and before.text in ("/", "÷")
        if is_divided or kind_of(before) in ("letter", "number", "close"):
            return True
    for node in row[place + 1 : place + 3]:
        if not isinstance(node, Space) or node.ems >= 1:
            apart = ("bin", "rel", "close", "punct", "space", "text")
            return kind_of(node) not in apart and node not in (Atom("ord", "."), Atom("ord", "/"))
    return False


def _operand(row: Row) -> Box:
    """A row that reads as one thing, in brackets if it needs them."""
    box = box_of(row)
    is_single = len(row) == 1 and not isinstance(row[0], Fraction | Group)
    if is_single or re.fullmatch(r"−?[0-9.]+|‖[^‖]*‖²?", box.lines[0]):
        return box
    return _beside([Box(["("]), box, Box([")"])])


def _script(row: Row, small: dict[str, str], mark: str) -> str:
    text = "".join(box_of(row).lines).replace(" ", "")
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    return mark + (text if len(row) == 1 else f"({text})")


@lru_cache(maxsize=4096)
def _atom(atom: Atom) -> Box:
    text = atom.text
    if atom.font == "mathbb":
        text = "".join(symbols.styled(character, atom.font) for character in text)
    return Box([text.replace("⋅", "·").replace("⟂", "⊥")])


def _node(node: Node) -> Box:
    if isinstance(node, Atom):
        return _atom(node)
    match node:
        case Space(ems):
            return Box([" " * (0 if ems < 0.2 else 1 if ems < 1 else 3)])
        case Group([Atom("punct" | "rel", text)]):
            return Box([text])
        case Group(body):
            return box_of(body)
        case Fraction(top, bottom):
            is_sum = any(kind_of(part) in ("bin", "rel", "large", "name") for part in top)
            is_nested = any(isinstance(part, Fraction | Group) for part in top)
            numerator = _operand(top) if is_sum or is_nested else box_of(top)
            return _beside([numerator, Box(["/"]), _operand(bottom)])
        case Root(body, index):
            return _beside([Box([_script(index, symbols.SUPERSCRIPTS, "") + "√"]), _operand(body)])
        case Scripts(base, below, above):
            box = _operand([base]) if isinstance(base, Fraction) else _node(base)
            scripts = _script(below, symbols.SUBSCRIPTS, "_")
            scripts += _script(above, symbols.SUPERSCRIPTS, "^")
            return _raise(box, scripts)
        case Decorated(command, body):
            box = box_of(body)
            if command == "phantom":
                return Box([" " * box.width])
            accent = symbols.ACCENTS.get("bar" if command == "overline" else command)
            if accent and len(box.lines) == 1:
                text = box.lines[0]
                return Box([unicodedata.normalize("NFC", text[:1] + accent[0] + text[1:])])
            return box
        case Fenced(left, body, right):
            box = box_of(body)
            gap = Box([" " if any(isinstance(inner, Tabular) for inner in body) else ""])
            return _beside([_delimiter(left, box), gap, box, gap, _delimiter(right, box)])
        case Tabular():
            return _table(node)


def _raise(box: Box, scripts: str) -> Box:
    first, *rest = box.lines
    return Box([first + scripts, *(line + " " * width_of(scripts) for line in rest)], box.axis)


def _delimiter(symbol: str, around: Box) -> Box:
    height = len(around.lines)
    if height == 1:
        return Box([symbol])
    top, middle, bottom = list(_TALL[symbol]) if symbol in _TALL else [symbol] * 3
    return Box([top, *[middle] * (height - 2), bottom], around.axis)


def _gap(table: Tabular, column: int) -> Box:
    if column in table.column_rules:
        return Box([" │ "])
    return Box(["  " if column and (table.kind != "aligned" or column % 2 == 0) else ""])


@lru_cache(maxsize=512)
def _table(table: Tabular) -> Box:
    cells = [[box_of(cell) for cell in row] for row in table.rows]
    widths = [max(cell.width for cell in column) for column in zip(*cells, strict=True)]
    gaps = [_gap(table, column) for column in range(len(widths))]
    lines: list[str] = []
    for number, row in enumerate(cells):
        boxes: list[Box] = []
        for gap, cell, width, align in zip(gaps, row, widths, table.align, strict=True):
            boxes += gap, Box([pad(line, width, align) for line in cell.lines], cell.axis)
        joined = _beside(boxes)
        if number in table.row_rules:
            lines.append("─" * joined.width)
        lines += joined.lines
    return Box(lines, (len(lines) - 1) // 2)


def display_lines(row: Row, width: int) -> list[str]:
    """A formula on lines of its own, broken where it is too long."""
    pieces: list[Box] = []
    for formula in split_at_gaps(row):
        whole = box_of(formula)
        cut = split_at(formula, ("rel", "bin")) if whole.width > width else []
        pieces += map(box_of, cut) if cut else [whole]
    rows: list[list[Box]] = [[]]
    for piece in pieces:
        if rows[-1] and sum(box.width for box in rows[-1]) + piece.width > width:
            rows.append([])
        rows[-1].append(piece)
    lines: list[str] = []
    for box in map(_beside, rows):
        lines += ["", *box.lines] if lines and len(box.lines) > 1 else box.lines
    return lines
