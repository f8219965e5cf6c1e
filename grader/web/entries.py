"""What a student put into one answer's controls, and how it is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct

from grader.answers import (
    Choices,
    Decimal,
    Kind,
    Matrix,
    Number,
    Numeric,
    Typed,
    Unreadable,
    Vector,
    VectorSet,
)

MOST_IN_A_GRID = 12  # rows or columns; a larger answer is typed or pasted as text
MOST_CHARACTERS = 100_000
MOST_IN_A_CELL = 200

_Cell = Annotated[str, Meta(max_length=MOST_IN_A_CELL)]
_Row = Annotated[tuple[_Cell, ...], Meta(max_length=MOST_IN_A_GRID)]


class Entry(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    text: Annotated[str, Meta(max_length=MOST_CHARACTERS)] = ""
    cells: Annotated[tuple[_Row, ...], Meta(max_length=MOST_IN_A_GRID)] = ()  # as on the screen
    picked: Annotated[tuple[_Cell, ...], Meta(max_length=100)] = ()
    none: bool = False  # no such thing, no vectors, or none of the options

    def __post_init__(self) -> None:
        if len({len(row) for row in self.cells}) > 1:
            raise ValueError("the rows of a grid must be equally long")

    @property
    def blank(self) -> bool:
        typed = self.text + "".join(cell for row in self.cells for cell in row)
        return not (self.none or self.picked or typed.strip())


Answers = dict[str, Entry]  # by part name


@dataclass(frozen=True)
class Reading:
    status: Literal["blank", "read", "unfinished", "unreadable"]
    value: Any = None  # what the student is shown
    raw: object = None  # what the judge is given
    remark: str = ""
    cell: tuple[int, int] | None = None  # the one at fault

    @property
    def faulty(self) -> bool:
        return self.status in ("unfinished", "unreadable")


def fault(
    message: str, cell: tuple[int, int] | None = None, *, unfinished: bool = False
) -> Reading:
    status: Any = "unfinished" if unfinished else "unreadable"
    return Reading(status, raw=Typed("", message), remark=message, cell=cell)


def hides_size(kind: Kind) -> bool:
    if isinstance(kind, Vector):
        return len(kind.lengths) != 1
    return isinstance(kind, Matrix) and kind.hidden


def read_entry(kind: Kind, entry: Entry, decimal: Decimal) -> Reading:
    if entry.blank:
        return Reading("blank")
    raw: object = Typed(entry.text)
    if entry.none:
        raw = [] if isinstance(kind, VectorSet | Choices) and not kind.optional else None
    elif entry.picked:
        raw = list(entry.picked) if isinstance(kind, Choices) else Typed(" ".join(entry.picked))
    elif entry.cells and isinstance(kind, Numeric):
        raw = _read_grid(kind, entry.cells, decimal)
        if isinstance(raw, Reading):
            return raw
    try:
        value = _sizeless(kind).read(raw, decimal)
    except Unreadable as reason:
        return fault(str(reason))
    return Reading("read", value, value if hides_size(kind) else raw)


def raw_answers(readings: Mapping[str, Reading]) -> dict[str, object]:
    return {name: reading.raw for name, reading in readings.items() if reading.status != "blank"}


def _sizeless(kind: Kind) -> Kind:
    """A hidden size helps to choose between readings, so a free preview could be asked for it."""
    if not hides_size(kind):
        return kind
    if isinstance(kind, Vector):
        return Vector(optional=kind.optional)
    return Matrix(0, 0, hidden=True, optional=kind.optional)


def _read_grid(kind: Kind, cells: Sequence[Sequence[str]], decimal: Decimal) -> Any:
    """The array, or the Reading that says which entry is at fault. Each is read on its own."""
    filled = np.array([[bool(cell.strip()) for cell in row] for row in cells])
    if not filled.any():
        return Reading("blank")
    rows, cols = filled.shape
    # Spare rows and columns at the end of a grid that the student sized are not part of it.
    if hides_size(kind):
        rows = np.flatnonzero(filled.any(axis=1))[-1] + 1
    if hides_size(kind) or isinstance(kind, VectorSet):
        cols = np.flatnonzero(filled.any(axis=0))[-1] + 1
    array = np.zeros((rows, cols))
    for row, col in np.argwhere(filled).tolist():
        try:
            number = Number().read(Typed(cells[row][col]), decimal)
            if np.ndim(number):
                raise Unreadable("Write one number in each box.")
        except Unreadable as reason:
            return fault(f"{cell_name(kind, row, col)}: {reason}", (row, col))
        array[row, col] = number
    for row, col in np.argwhere(~filled[:rows, :cols]).tolist():
        return fault(f"{cell_name(kind, row, col)} is empty.", (row, col), unfinished=True)
    return array.T if isinstance(kind, VectorSet) else array


def cell_name(kind: Kind, row: int, col: int) -> str:
    if isinstance(kind, VectorSet):
        return f"Vector {col + 1}, entry {row + 1}"
    return f"Entry {row + 1}" if isinstance(kind, Vector) else f"Row {row + 1}, column {col + 1}"
