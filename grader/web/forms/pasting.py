"""Puts pasted text into a grid's boxes. The reader of typed answers finds the entries."""

import re
from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct

from grader.answers import Decimal, Layout, Unreadable
from grader.answers.arithmetic import Array
from grader.answers.readings import readings, two_readings
from grader.answers.writing import source_numbers
from grader.web.forms.inputs import MOST_CHARACTERS, MOST_IN_A_CELL, MOST_IN_A_GRID

_Index = Annotated[int, Meta(ge=0, lt=MOST_IN_A_GRID)]
_LIST_OF_VECTORS = re.compile(r"[\])]\s*+[,;]\s*+[\[(]")
_LONGEST_DECIMAL, _LARGEST_DENOMINATOR = 12, 9999


class Paste(Struct, frozen=True, forbid_unknown_fields=True):
    part: str
    text: Annotated[str, Meta(max_length=MOST_CHARACTERS)]
    row: _Index = 0  # of the box that it was pasted into
    col: _Index = 0


class PastedBlock(Struct, frozen=True):
    """Entries for the boxes from `row` and `col` on. With none, the text is one box's own."""

    cells: tuple[tuple[str, ...], ...] = ()
    row: int = 0
    col: int = 0
    vectors_were: str = ""  # "rows" or "columns", where a square table may mean either
    refusal: str = ""


def place(paste: Paste, layout: Layout, decimal: Decimal) -> PastedBlock:
    try:
        arrays = _arrays(paste.text, decimal)
    except Unreadable as reason:
        fits_a_box = len(paste.text) <= MOST_IN_A_CELL and not re.search("[\t\n]", paste.text)
        return PastedBlock(refusal="" if fits_a_box else str(reason))
    if any(array.ndim == 0 for array in arrays):
        return PastedBlock()
    blocks = [(array, block) for array in arrays if (block := _block(array, paste, layout))]
    whole = [(array, block) for array, block in blocks if len(block.cells) == layout.rows]
    match whole or blocks:
        case [(_, block)]:
            return block
        case [(one, _), (other, _), *_]:
            return PastedBlock(refusal=str(two_readings(one, other)))
    size = " × ".join(map(str, arrays[0].shape))
    return PastedBlock(refusal=f"These {size} numbers do not fit the grid from this box.")


def _arrays(text: str, decimal: Decimal) -> list[Array]:
    """The usual reading for each thing that a comma between digits may part."""
    found = {each.commas: each.array for each in reversed(readings(text, decimal))}
    if decimal == "point" and len(found) > 1:
        found.pop("decimals", None)
    if decimal == "comma" and "decimals" in found:
        return [found["decimals"]]
    if "\t" in text and len(found) > 1:  # a spreadsheet's cells
        found.pop("entries", None)
    return list(found.values())


def _block(array: Array, paste: Paste, layout: Layout) -> PastedBlock | None:
    """A block that is as tall or as wide as the grid starts at its edge."""
    rows, cols = layout.rows or MOST_IN_A_GRID, layout.cols or MOST_IN_A_GRID
    for table in _ways_up(array, paste.text, layout):
        height, width = table.shape
        row = 0 if height == layout.rows else paste.row
        col = 0 if width == layout.cols else paste.col
        if row + height > rows or col + width > cols:
            continue
        vectors_were = ""
        if layout.control == "vectors" and height == width == rows and (table != table.T).any():
            vectors_were = "rows" if _LIST_OF_VECTORS.search(paste.text) else "columns"
        cells = tuple(tuple(map(_entry, line)) for line in table.tolist())
        return PastedBlock(cells, row, col, vectors_were)
    return None


def _ways_up(array: Array, text: str, layout: Layout) -> list[Array]:
    """The tables that the array may stand for, the likeliest first."""
    if array.ndim == 3 and array.shape[2] == 1:  # a list of columns
        array = array[:, :, 0]
    if array.ndim > 2 or not array.size:
        return []
    table = array.reshape(-1, array.shape[-1])
    height, width = table.shape
    if layout.control != "vectors":
        return [table, table.T] if 1 in table.shape else [table]
    lists_vectors = width == layout.rows and (height != width or _LIST_OF_VECTORS.search(text))
    return [table.T] if lists_vectors else [table]


def _entry(number: float) -> str:
    """Text that reads as exactly this number, such as 1/3."""
    text = source_numbers(number)
    if len(text) <= _LONGEST_DECIMAL:
        return text
    fraction = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
    return str(fraction) if fraction.denominator > 1 and float(fraction) == number else text
