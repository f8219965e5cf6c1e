"""What a student put into one part's controls, and how it is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct

from grader.answers import Decimal, Kind, Number, Typed, Unreadable

MOST_IN_A_GRID = 12  # rows or columns; a larger answer is typed or pasted as text
MOST_CHARACTERS = 100_000
MOST_IN_A_CELL = 200
MOST_PICTURES = 6

_Cell = Annotated[str, Meta(max_length=MOST_IN_A_CELL)]
_PictureId = Annotated[str, Meta(pattern=r"\A[0-9a-f-]{1,64}\Z")]
_Row = Annotated[tuple[_Cell, ...], Meta(max_length=MOST_IN_A_GRID)]


class PartInput(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    text: Annotated[str, Meta(max_length=MOST_CHARACTERS)] = ""
    cells: Annotated[tuple[_Row, ...], Meta(max_length=MOST_IN_A_GRID)] = ()  # as on the screen
    picked: Annotated[tuple[_Cell, ...], Meta(max_length=100)] = ()
    none: bool = False  # no such thing, no vectors, or none of the options
    pictures: Annotated[tuple[_PictureId, ...], Meta(max_length=MOST_PICTURES)] = ()

    def __post_init__(self) -> None:
        if len({len(row) for row in self.cells}) > 1:
            raise ValueError("the rows of a grid must be equally long")

    @property
    def blank(self) -> bool:
        typed = self.text + "".join(cell for row in self.cells for cell in row)
        return not (self.none or self.picked or self.pictures or typed.strip())

    @property
    def as_text(self) -> str:
        """What was typed, with a grid's boxes lined up."""
        if self.none:
            return ""
        boxes = [[cell.strip() or "□" for cell in row] for row in self.cells if not self.blank]
        width = max((len(cell) for row in boxes for cell in row), default=0)
        return self.text or "\n".join("  ".join(cell.rjust(width) for cell in row) for row in boxes)


Answers = dict[str, PartInput]  # by part name


@dataclass(frozen=True)
class ReadAs:
    status: Literal["blank", "read", "unfinished", "unreadable"]
    value: Any = None  # what the student is shown
    raw: object = None  # what the judge is given
    remark: str = ""
    cell: tuple[int, int] | None = None  # the one at fault

    @property
    def faulty(self) -> bool:
        return self.status in ("unfinished", "unreadable")


def fault(message: str, cell: tuple[int, int] | None = None, *, unfinished: bool = False) -> ReadAs:
    return ReadAs(
        "unfinished" if unfinished else "unreadable", None, Typed("", message), message, cell
    )


def read_input(kind: Kind, entered: PartInput, decimal: Decimal) -> ReadAs:
    if entered.blank:
        return ReadAs("blank")
    control = kind.layout.control
    raw: object = Typed(entered.text)
    if entered.none:
        raw = [] if control in ("vectors", "several") and not kind.optional else None
    elif entered.picked:
        raw = list(entered.picked) if control == "several" else Typed(" ".join(entered.picked))
    elif entered.cells and kind.numeric:
        raw = _read_grid(kind, entered.cells, decimal)
        if isinstance(raw, ReadAs):
            return raw
    try:
        value = kind.public.read(raw, decimal)
    except Unreadable as reason:
        return fault(str(reason))
    if kind.hides_size:
        return ReadAs("read", value, value)
    return ReadAs("read", value, raw, "" if kind.fits(value) else kind.misfit(value))


def raw_answers(readings: Mapping[str, ReadAs]) -> dict[str, object]:
    return {name: reading.raw for name, reading in readings.items() if reading.status != "blank"}


def _read_grid(kind: Kind, cells: Sequence[Sequence[str]], decimal: Decimal) -> Any:
    """The array, or the ReadAs that says which entry is at fault. Each is read on its own."""
    filled = np.array([[bool(cell.strip()) for cell in row] for row in cells])
    if not filled.any():
        return ReadAs("blank")
    layout, (rows, cols) = kind.layout, filled.shape
    # Spare rows and columns at the end of a grid that the student sized are not part of it.
    if not layout.rows:
        rows = np.flatnonzero(filled.any(axis=1))[-1] + 1
    if not layout.cols:
        cols = np.flatnonzero(filled.any(axis=0))[-1] + 1
    array = np.zeros((rows, cols))
    for row, col in np.argwhere(filled).tolist():
        try:
            number = Number().read(Typed(cells[row][col]), decimal)
            if np.ndim(number):
                raise Unreadable("Write one number in each box.")
        except Unreadable as reason:
            return fault(f"{cell_name(layout.control, row, col)}: {reason}", (row, col))
        array[row, col] = number
    for row, col in np.argwhere(~filled[:rows, :cols]).tolist():
        return fault(
            f"{cell_name(layout.control, row, col)} is empty.", (row, col), unfinished=True
        )
    return array.T if layout.control == "vectors" else array


def cell_name(control: str, row: int, col: int) -> str:
    if control == "vectors":
        return f"Vector {col + 1}, entry {row + 1}"
    return f"Entry {row + 1}" if control == "vector" else f"Row {row + 1}, column {col + 1}"
