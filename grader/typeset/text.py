"""Wording as Unicode text, for terminals and the comments of a starter."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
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
from grader.typeset.markdown import Element, parse

# The top, middle and bottom of each tall delimiter.
_TALL = {"[": "⎡⎢⎣", "]": "⎤⎥⎦", "(": "⎛⎜⎝", ")": "⎞⎟⎠", "{": "⎧⎨⎩", "}": "⎫⎬⎭", "|": "│││"}
_NO_BREAK = "\ue000"  # stands for a space within a short formula while a paragraph is wrapped


@dataclass(slots=True)
class _Box:
    """Lines of equal width. The text beside them runs along the line numbered `axis`."""

    lines: list[str]
    axis: int = 0

    @property
    def width(self) -> int:
        return _width(self.lines[0])


@lru_cache(maxsize=512)
def to_text(markdown: str, width: int = 80) -> str:
    """Paragraphs and formulas are wrapped at `width`; matrices, tables and code never are."""
    return "\n".join(line.rstrip() for line in _blocks(parse(markdown), width))


@lru_cache(maxsize=4096)
def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(character) == "W" for character in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def _pad(text: str, width: int, align: str) -> str:
    spare = width - _width(text)
    left = {"l": 0, "c": spare // 2, "r": spare}[align]
    return " " * left + text + " " * (spare - left)


def _beside(boxes: list[_Box]) -> _Box:
    if all(len(box.lines) == 1 for box in boxes):
        return _Box(["".join(box.lines[0] for box in boxes)])
    axis = max(box.axis for box in boxes)
    lines = [""] * (axis + max(len(box.lines) - box.axis for box in boxes))
    for box in boxes:
        blank = " " * box.width
        for place in range(len(lines)):
            own = place - axis + box.axis
            lines[place] += box.lines[own] if 0 <= own < len(box.lines) else blank
    return _Box(lines, axis)


def _row(row: Row) -> _Box:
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
                boxes.append(_Box([" "]))
        elif boxes and len(box.lines) > 1 and previous in ("letter", "number"):
            boxes.append(_Box([" "]))
        if isinstance(node, Fraction | Root) and _touches_a_factor(row, place):
            box = _beside([_Box(["("]), box, _Box([")"])])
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


def _operand(row: Row) -> _Box:
    """A row that reads as one thing, in brackets if it needs them."""
    box = _row(row)
    is_single = len(row) == 1 and not isinstance(row[0], Fraction | Group)
    if is_single or re.fullmatch(r"−?[0-9.]+|‖[^‖]*‖²?", box.lines[0]):
        return box
    return _beside([_Box(["("]), box, _Box([")"])])


def _script(row: Row, small: dict[str, str], mark: str) -> str:
    text = "".join(_row(row).lines).replace(" ", "")
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    return mark + (text if len(row) == 1 else f"({text})")


@lru_cache(maxsize=4096)
def _atom(atom: Atom) -> _Box:
    text = atom.text
    if atom.font == "mathbb":
        text = "".join(symbols.styled(character, atom.font) for character in text)
    return _Box([text.replace("⋅", "·").replace("⟂", "⊥")])


def _node(node: Node) -> _Box:
    if isinstance(node, Atom):
        return _atom(node)
    match node:
        case Space(ems):
            return _Box([" " * (0 if ems < 0.2 else 1 if ems < 1 else 3)])
        case Group([Atom("punct" | "rel", text)]):
            return _Box([text])
        case Group(body):
            return _row(body)
        case Fraction(top, bottom):
            is_sum = any(kind_of(part) in ("bin", "rel", "large", "name") for part in top)
            is_nested = any(isinstance(part, Fraction | Group) for part in top)
            numerator = _operand(top) if is_sum or is_nested else _row(top)
            return _beside([numerator, _Box(["/"]), _operand(bottom)])
        case Root(body, index):
            return _beside([_Box([_script(index, symbols.SUPERSCRIPTS, "") + "√"]), _operand(body)])
        case Scripts(base, below, above):
            box = _operand([base]) if isinstance(base, Fraction) else _node(base)
            scripts = _script(below, symbols.SUBSCRIPTS, "_")
            scripts += _script(above, symbols.SUPERSCRIPTS, "^")
            return _raise(box, scripts)
        case Decorated(command, body):
            box = _row(body)
            if command == "phantom":
                return _Box([" " * box.width])
            accent = symbols.ACCENTS.get("bar" if command == "overline" else command)
            if accent and len(box.lines) == 1:
                text = box.lines[0]
                return _Box([unicodedata.normalize("NFC", text[:1] + accent[0] + text[1:])])
            return box
        case Fenced(left, body, right):
            box = _row(body)
            gap = _Box([" " if any(isinstance(inner, Tabular) for inner in body) else ""])
            return _beside([_delimiter(left, box), gap, box, gap, _delimiter(right, box)])
        case Tabular():
            return _table(node)


def _raise(box: _Box, scripts: str) -> _Box:
    first, *rest = box.lines
    return _Box([first + scripts, *(line + " " * _width(scripts) for line in rest)], box.axis)


def _delimiter(symbol: str, around: _Box) -> _Box:
    height = len(around.lines)
    if height == 1:
        return _Box([symbol])
    top, middle, bottom = list(_TALL[symbol]) if symbol in _TALL else [symbol] * 3
    return _Box([top, *[middle] * (height - 2), bottom], around.axis)


@lru_cache(maxsize=512)
def _table(table: Tabular) -> _Box:
    cells = [[_row(cell) for cell in row] for row in table.rows]
    widths = [max(cell.width for cell in column) for column in zip(*cells, strict=True)]
    lines: list[str] = []
    for number, row in enumerate(cells):
        boxes = []
        for column, cell in enumerate(row):
            if column in table.column_rules:
                boxes.append(_Box([" │ "]))
            elif column and (table.kind != "aligned" or column % 2 == 0):
                boxes.append(_Box(["  "]))
            padded = [_pad(line, widths[column], table.align[column]) for line in cell.lines]
            boxes.append(_Box(padded, cell.axis))
        joined = _beside(boxes)
        if number in table.row_rules:
            lines.append("─" * joined.width)
        lines += joined.lines
    return _Box(lines, (len(lines) - 1) // 2)


def _display(row: Row, width: int) -> list[str]:
    """A formula on lines of its own, broken where it is too long."""
    pieces: list[_Box] = []
    for formula in split_at_gaps(row):
        whole = _row(formula)
        cut = split_at(formula, ("rel", "bin")) if whole.width > width else []
        pieces += map(_row, cut) if cut else [whole]
    rows: list[list[_Box]] = [[]]
    for piece in pieces:
        if rows[-1] and sum(box.width for box in rows[-1]) + piece.width > width:
            rows.append([])
        rows[-1].append(piece)
    lines: list[str] = []
    for box in map(_beside, rows):
        lines += ["", *box.lines] if lines and len(box.lines) > 1 else box.lines
    return lines


@lru_cache(maxsize=4096)
def _boxed(element: Element) -> _Box:
    return _row(element.formula)


def _spans(line: Iterable[Element]) -> Iterator[str | Row]:
    """The text of a paragraph, and between it the formulas that take several lines."""
    for element in line:
        if element.kind == "math":
            box = _boxed(element)
            if len(box.lines) > 1:
                yield element.formula
            else:
                text = box.lines[0].strip()
                yield text.replace(" ", _NO_BREAK) if box.width < 30 else text
        elif element.kind == "figure":
            yield f"[Figure: {element.words}]" if element.words else "[Figure]"
        elif element.kind == "hardbreak":
            yield []
        elif element.kind in ("text", "code_inline"):
            yield element.text
        else:
            yield from _spans(element.children)
            if element.kind == "link" and [c.text for c in element.children] != [element.text]:
                yield f" ({element.text})"


@lru_cache(maxsize=1024)
def _wrap(text: str, width: int) -> list[str]:
    lines: list[str] = []
    used = 0
    for word in text.split():
        size = _width(word)
        if lines and used + 1 + size <= width:
            lines[-1] += " " + word
            used += 1 + size
        else:
            lines.append(word)
            used = size
    return [line.replace(_NO_BREAK, " ") for line in lines]


def _paragraph(line: list[Element], width: int) -> list[str]:
    lines: list[str] = []
    text = ""
    for span in _spans(line):
        if isinstance(span, str):
            text += span if text or not lines else span.lstrip(".,; ")
        else:
            lines += _wrap(text, width) + (_display(span, width) if span else [])
            text = ""
    return lines + _wrap(text, width)


def _grid(table: Element) -> list[str]:
    rows = [
        [" ".join(_paragraph(c.children, 1000)) for c in row.children] for row in table.children
    ]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    aligns = [cell.text for cell in table.children[0].children]
    rows.insert(1, ["─" * width for width in widths])
    return ["  ".join(map(_pad, row, widths, aligns)) for row in rows]


def _blocks(blocks: list[Element], width: int) -> list[str]:
    lines: list[str] = []
    for block in blocks:
        lines += [""] if lines else []
        match block.kind:
            case "display":
                lines += ["    " + line for line in _display(block.formula, width - 4)]
            case "fence":
                lines += ["    " + line for line in block.text.split("\n")]
            case "blockquote":
                lines += ["│ " + line for line in _blocks(block.children, width - 2)]
            case "bullet_list" | "ordered_list":
                for place, item in enumerate(block.children):
                    mark = "• " if block.kind == "bullet_list" else f"{int(block.text) + place}. "
                    for line in _blocks(item.children, width - len(mark)):
                        lines.append(mark + line)
                        mark = " " * len(mark)
            case "table":
                lines += _grid(block)
            case "figure":
                lines += _paragraph([block], width)
            case "hr":
                lines.append("─" * min(width, 40))
            case _:
                lines += _paragraph(block.children, width)
    return lines
