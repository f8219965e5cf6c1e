"""The controls for each kind of answer. Nothing here looks at a key or at a problem's type."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from markupsafe import Markup

from grader.answers import Choice, Choices, Kind, Matrix, Number, Truth, Vector, VectorSet
from grader.answers.writing import show_numbers
from grader.typeset import to_html
from grader.web.entries import MOST_IN_A_GRID, Entry, hides_size

_FIRST_SIZE = 2  # of a grid that the student sizes, whatever the answer


@dataclass(frozen=True)
class Widget:
    control: Literal["line", "text", "grid", "one", "several", "code"]
    layout: Literal["vector", "matrix", "vectors"] = "matrix"
    rows: int = 0  # 0: the student chooses
    cols: int = 0
    options: tuple[tuple[str, str], ...] = ()  # value and label
    none: str = ""  # the label of "no such thing", where that is an answer

    def cells(self, entry: Entry) -> list[list[str]]:
        """The saved entries, in a grid of a size that this answer may have."""
        saved = entry.cells or ((),)
        rows = self.rows or (len(saved) if saved[0] else _FIRST_SIZE)
        cols = self.cols or len(saved[0]) or (1 if self.layout == "vectors" else _FIRST_SIZE)
        padded = [*saved, *[()] * rows][:rows]
        return [[*row, *[""] * cols][:cols] for row in padded]


def widget_for(kind: Kind) -> Widget:
    none = "None: there is no such thing" if kind.optional else ""
    if isinstance(kind, Truth):
        return Widget("one", options=(("True", "True"), ("False", "False")), none=none and "None")
    if isinstance(kind, Choice | Choices):
        options = tuple((option, _label(option)) for option in kind.options)
        if isinstance(kind, Choice):
            return Widget("one", options=options, none=none and "None")
        return Widget("several", options=options)
    if isinstance(kind, Vector):
        grid = Widget("grid", "vector", 0 if hides_size(kind) else kind.lengths[0], 1, none=none)
    elif isinstance(kind, Matrix):
        rows, cols = (0, 0) if kind.hidden else (kind.rows, kind.cols)
        grid = Widget("grid", "matrix", rows, cols, none=none)
    elif isinstance(kind, VectorSet):
        grid = Widget("grid", "vectors", kind.length, none=none or "No vectors: the set is empty")
    else:
        return Widget("line" if isinstance(kind, Number) else "text", none=none)
    return grid if max(grid.rows, grid.cols) <= MOST_IN_A_GRID else Widget("text", none=grid.none)


def _label(option: str) -> str:
    return f"({option})" if len(option) == 1 else option.replace("_", " ")


def typeset_value(kind: Kind, value: Any) -> Markup:
    """An answer as it was read."""
    if not isinstance(value, float | np.ndarray):
        return Markup.escape(kind.show(value).replace("_", " "))
    array = np.asarray(value)
    if not array.size:
        return Markup("no vectors" if isinstance(kind, VectorSet) else "an empty list")
    if max(array.shape, default=0) > MOST_IN_A_GRID:
        size = " × ".join(map(str, array.shape))
        return Markup.escape(f"{size} numbers: {kind.show(value)}")
    if isinstance(kind, VectorSet) and array.shape[1:] == (kind.length,):
        tex = r",\ ".join(map(_tex, array))
    else:
        tex = _tex(array)
    return Markup(to_html(f"${tex}$", inline=True))


def _tex(array: Any) -> str:
    if array.ndim == 0:
        digits, _, power = show_numbers(array).replace("inf", r"\infty").partition("e")
        return rf"{digits} \times 10^{{{int(power)}}}" if power else digits
    rows = (" & ".join(map(_tex, row)) for row in array.reshape(len(array), -1))
    return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
