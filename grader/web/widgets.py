"""The controls for each kind of answer. Nothing here looks at a key or at a problem's type."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from markupsafe import Markup

from grader.answers import Choice, Choices, Kind, Matrix, Number, Truth, Vector, VectorSet
from grader.answers.writing import show_numbers
from grader.typeset import to_html
from grader.web.entries import MOST_IN_A_GRID, Entry, hides_size

_FIRST_SIZE = 2  # of a grid that the student sizes, whatever the answer
_LARGEST_FRACTION, _LARGEST_DENOMINATOR = 1e4, 999
_TYPED_DIGITS = 10  # a decimal of no more digits is shown in full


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
        grid = Widget("grid", "vectors", kind.length, none=none or "No vectors: an empty list")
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
    # One entry such as 1/3 makes fractions of all that are simple, as 1/2 is.
    fractions = any(_fraction(x) and float(show_numbers(x)) != x for x in array.flat)
    is_set = isinstance(kind, VectorSet) and array.shape[1:] == (kind.length,)
    tex = r",\ ".join(_tex(each, fractions) for each in (array if is_set else [array]))
    return Markup(to_html(f"${tex}$", inline=True))


def _fraction(number: float) -> Fraction | None:
    """The simple fraction that this number is, not one that it is merely near."""
    if not abs(number) < _LARGEST_FRACTION:
        return None
    fraction = Fraction(number).limit_denominator(_LARGEST_DENOMINATOR)
    return fraction if fraction.denominator > 1 and float(fraction) == number else None


def _tex(array: Any, fractions: bool) -> str:
    if array.ndim:
        table = array.reshape(len(array), -1)
        rows = (" & ".join(_tex(entry, fractions) for entry in row) for row in table)
        return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
    if fractions and (fraction := _fraction(float(array))):
        return str(fraction)
    typed = f"{float(array) + 0.0:.{_TYPED_DIGITS}g}"
    text = typed if float(typed) == array else show_numbers(array)
    digits, _, power = text.replace("inf", r"\infty").partition("e")
    return rf"{digits} \times 10^{{{int(power)}}}" if power else digits
