"""The letters that a formula may use, with their shapes and properties."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from grader.support.errors import suggest

ONE = "1"
MOST_SYMBOLS, MOST_SIZE_LETTERS, LARGEST_SIZE = 12, 4, 8

_NEEDS = {
    "symmetric": "a square matrix",
    "positive_definite": "a square matrix",
    "independent_columns": "a matrix with at least as many rows as columns",
    "orthonormal_columns": "a matrix with at least as many rows as columns",
    "positive": "",
    "unit": "a vector",
}


class Shape(NamedTuple):
    """Each size is a letter or digits. A vector is a column, and a number is 1×1."""

    rows: str = ONE
    cols: str = ONE

    @property
    def axes(self) -> int:
        return (self.rows != ONE) + (self.cols != ONE)

    @property
    def is_column(self) -> bool:
        return self.rows != ONE and self.cols == ONE

    @property
    def is_row(self) -> bool:
        return self.rows == ONE and self.cols != ONE

    @property
    def turned(self) -> "Shape":
        return Shape(self.cols, self.rows)

    def __str__(self) -> str:
        if self.axes == 2 and not all(size.isalnum() for size in self):
            return "a square matrix"
        if self.axes == 2:
            article = "an" if self.rows[0] in "aefhilmnorsxAEFHILMNORSX8" else "a"
            return f"{article} {self.rows}×{self.cols} matrix"
        length = self.rows if self.is_column else self.cols
        entries = f" of {length} entries" if length.isalnum() else ""
        return f"a {'column' if self.is_column else 'row'}{entries}" if self.axes else "a number"


NUMBER = Shape()


@dataclass(frozen=True)
class Symbol:
    name: str
    shape: Shape = NUMBER
    properties: tuple[str, ...] = ()


def size_letters(symbols: Iterable[Symbol]) -> list[str]:
    sizes = (size for symbol in symbols for size in symbol.shape)
    return list(dict.fromkeys(size for size in sizes if not size.isdigit()))


def read_symbols(written: object) -> tuple[Symbol, ...]:
    """From a spec's `symbols`. Raises ValueError."""
    if not isinstance(written, Mapping) or not 0 < len(written) <= MOST_SYMBOLS:
        raise ValueError(
            f"`symbols` must give the shapes of 1 to {MOST_SYMBOLS} letters, "
            "as in {A: [m, n], x: [n], t: []}"
        )
    symbols = tuple(_symbol(str(name), entry) for name, entry in written.items())
    sizes = size_letters(symbols)
    if len(sizes) > MOST_SIZE_LETTERS:
        raise ValueError(f"`symbols` is limited to {MOST_SIZE_LETTERS} letters for sizes")
    for symbol in symbols:
        if symbol.name in sizes:
            raise ValueError(
                f"`{symbol.name}` is both a symbol and a size. Any formula may use a size"
            )
    return symbols


def _symbol(name: str, entry: object) -> Symbol:
    if not name.isidentifier():
        raise ValueError(f"`{name}` cannot be a symbol. Write a name such as `x`, `lam` or `x_0`")
    properties: object = []
    if isinstance(entry, Mapping):
        for key in entry.keys() - {"shape", "is"}:
            raise ValueError(
                f"`{name}` has the unknown key `{key}`. {suggest(str(key), ['shape', 'is'])[:-1]}"
            )
        entry, properties = entry.get("shape", []), entry.get("is", [])
    shape = _shape(name, entry)
    words = tuple(map(str, properties if isinstance(properties, list) else [properties]))
    for word in words:
        if word not in _NEEDS:
            raise ValueError(f"`{name}` cannot be `{word}`. {suggest(word, _NEEDS)[:-1]}")
        if not _suits(word, shape):
            raise ValueError(f"`{name}` is {shape}, but `{word}` needs {_NEEDS[word]}")
    if len(words) > 1 and set(words) not in (
        {"symmetric", "positive_definite"},
        {"symmetric", "positive"},
    ):
        raise ValueError(f"`{name}` can have only one of {' and '.join(words)}")
    return Symbol(name, shape, words)


def _shape(name: str, entry: object) -> Shape:
    sizes = [str(size) for size in entry] if isinstance(entry, list) else None
    if (
        sizes is None
        or len(sizes) > 2
        or not all(re.fullmatch("[A-Za-z]|[1-9][0-9]*", s) for s in sizes)
    ):
        raise ValueError(f"the shape of `{name}` must be like [], [n], [3] or [m, n]")
    if any(size.isdigit() and int(size) > LARGEST_SIZE for size in sizes):
        raise ValueError(f"a size of `{name}` is past the limit of {LARGEST_SIZE}. Use a letter")
    return Shape(*sizes)


def _suits(word: str, shape: Shape) -> bool:
    if word in ("symmetric", "positive_definite"):
        return shape.axes == 2 and shape.rows == shape.cols
    if word.endswith("columns"):
        is_wide = (
            shape.rows.isdigit() and shape.cols.isdigit() and int(shape.rows) < int(shape.cols)
        )
        return shape.axes == 2 and not is_wide
    return word == "positive" or shape.axes == 1
