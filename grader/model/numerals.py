"""Exact numbers, vectors and matrices written as TeX, for templates."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from grader.generators import exact

MOST_ROWS_SHOWN, MOST_COLUMNS_SHOWN = 12, 12
_KEPT_WHEN_ELIDED = 4
_LARGEST_PLAIN_DENOMINATOR, _LARGEST_EXACT_TERM = 30, 9999
_LARGEST_COPIED, _DIGITS_IN_A_PREVIEW = 10**8, 4


class Decimals(Fraction):
    """A number that an author wrote in decimals, and that is shown so."""

    __slots__ = ()


def is_large(value: Any) -> bool:
    """Whether an array is too large to print whole."""
    rows, cols = (*np.shape(value), 0, 0)[:2]
    return rows > MOST_ROWS_SHOWN or cols > MOST_COLUMNS_SHOWN


def has_many_digits(entries: Any) -> bool:
    """Whether decimals hold more digits than anyone would copy, as a program writes them."""
    return any(
        abs(entry.numerator) > _LARGEST_COPIED and decimals_needed(entry)
        for entry in (entries if isinstance(entries, list) else np.ravel(entries).tolist())
        if type(entry) in (Fraction, Decimals)
    )


def is_previewed(value: Any) -> bool:
    """Whether a sheet shows only a preview of this array, which then comes in a file."""
    return is_large(value) or has_many_digits(value)


def places_for(value: Any, digits: int = _DIGITS_IN_A_PREVIEW) -> int:
    """The decimals that show about so many significant digits."""
    return max(digits - 1 - math.floor(math.log10(abs(float(value)) or 1)), 1)


def decimals_needed(value: Fraction) -> int | None:
    """How many decimals write the number exactly, if a sensible number of them does."""
    return _places_of(value.denominator)


@lru_cache(maxsize=1024)
def _places_of(denominator: int) -> int | None:
    return next((k for k in range(31) if 10**k % denominator == 0), None)


def decimal(value: Any, places: int | None = None) -> str:
    """A number in decimals: exact where that is possible, and to 17 digits where not."""
    number = exact.number(float(value) if isinstance(value, exact.Surd) else value)
    if places is None and (places := decimals_needed(number)) is None:
        return np.format_float_positional(float(number))
    top, bottom = number.as_integer_ratio()
    scaled, rest = divmod(top * 10**places, bottom)
    digits = round(number * 10**places) if rest else scaled
    return format(Decimal(f"{digits}e{-places}"), "f")


def _are_short_decimals(entries: Any) -> bool:
    return all(
        (type(entry) is Decimals and abs(entry.numerator) <= _LARGEST_COPIED)
        or (type(entry) in (Fraction, Decimals, int) and 10**6 % entry.denominator == 0)
        for entry in entries
    )


def is_measured(entries: Any) -> bool:
    """Measured data reads better as decimals, and hand work as fractions."""
    if Decimals in map(type, entries):
        return True
    if not _are_short_decimals(entries):
        return False
    largest_numerator = max((abs(entry.numerator) for entry in entries), default=0)
    return exact.denominator(entries) > _LARGEST_PLAIN_DENOMINATOR or largest_numerator > 999


class Numerals:
    """With `digits`, unwieldy fractions are rounded to that many. Without, only a preview rounds.

    Where the givens are `measured`, all that short decimals can write is written so.
    """

    def __init__(self, digits: int | None = None, measured: bool = False) -> None:
        self.digits, self.measured = digits, measured
        self.has_rounded = False

    def like(self, written: object) -> "Numerals":
        """For numbers read from an author's text: in decimals, if that is how it has them."""
        return Numerals(self.digits, measured=True) if "." in str(written) else self

    def tex(self, value: Any) -> str:
        """A number, a column vector or a matrix."""
        if not isinstance(value, np.ndarray | list | tuple):
            return self._scalars([value])[0]
        table = np.array(value, dtype=object)
        if table.ndim == 0:
            return self.tex(table.item())
        cells = self._cells(table.reshape(len(table), -1))
        body = r" \\ ".join(" & ".join(row) for row in cells)
        return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"

    def row(self, vector: Any) -> str:
        """A vector on one line, as (1, 2, 3)."""
        entries = ", ".join(self._cells(np.array([list(vector)], dtype=object))[0])
        return rf"\left({entries}\right)" if "frac" in entries else f"({entries})"

    def factored(self, value: Any) -> str:
        """An array as one fraction times whole numbers, where that is simpler."""
        common = exact.denominator(value)
        if common == 1 or common > _LARGEST_EXACT_TERM or self._as_decimals(np.ravel(value)):
            return self.tex(value)
        return rf"\frac{{1}}{{{common}}}{self.tex(value * common)}"

    def augmented(self, matrix: Any, extra: int = 1) -> str:
        """A matrix with a rule before its last `extra` columns."""
        cells = self._cells(np.array(matrix, dtype=object))
        layout = "r" * (len(cells[0]) - extra) + "|" + "r" * extra
        body = r" \\ ".join(" & ".join(row) for row in cells)
        return rf"\left[\begin{{array}}{{{layout}}} {body} \end{{array}}\right]"

    def paren(self, value: Any) -> str:
        """A number as a factor or a base: in brackets if it is negative or a fraction."""
        return _bracketed(self.tex(value))

    def linear(self, coefficients: Iterable[Any], symbols: Iterable[str], constant: Any = 0) -> str:
        """A sum such as 2x_1 - x_2 + 3, without zero terms or factors of 1."""
        text = ""
        for factor, symbol in [*zip(coefficients, symbols, strict=True), (constant, "")]:
            if factor:
                size = "" if abs(factor) == 1 and symbol else self.tex(abs(factor))
                sign = (" - " if text else "-") if factor < 0 else (" + " if text else "")
                text += f"{sign}{size}{symbol}"
        return text or "0"

    def dot(self, left: Sequence[Any], right: Sequence[Any]) -> str:
        """An inner product written out term by term."""
        pairs = zip(self._factors(left), self._factors(right), strict=True)
        return self._sum([rf"{a} \cdot {b}" for a, b in pairs])

    def squares(self, vector: Iterable[Any]) -> str:
        return self._sum([f"{factor}^2" for factor in self._factors(vector)])

    def _factors(self, vector: Iterable[Any]) -> list[str]:
        """All as decimals or all as fractions, as the vector itself is shown."""
        return [_bracketed(text) for text in self._scalars(list(vector))]

    @staticmethod
    def _sum(terms: list[str]) -> str:
        return " + ".join(terms if len(terms) <= 6 else [*terms[:2], r"\dots", terms[-1]])

    def _cells(self, table: exact.Array) -> list[list[str]]:
        tall, wide = table.shape[0] > MOST_ROWS_SHOWN, table.shape[1] > MOST_COLUMNS_SHOWN
        shown = table[: _KEPT_WHEN_ELIDED if tall else None, : _KEPT_WHEN_ELIDED if wide else None]
        entries, width = shown.ravel().tolist(), shown.shape[1]
        if not (texts := _as_whole(entries)):
            is_rounded = not self.digits and has_many_digits(entries)
            texts = list(map(_previewed, entries)) if is_rounded else self._scalars(entries)
        cells = [texts[n * width : (n + 1) * width] + [r"\dots"] * wide for n in range(len(shown))]
        return [*cells, [r"\vdots"] * len(cells[0])] if tall else cells

    def _as_decimals(self, entries: Any) -> bool:
        return _are_short_decimals(entries) and (self.measured or is_measured(entries))

    def _scalars(self, entries: list[Any]) -> list[str]:
        if whole := _as_whole(entries):
            return whole
        if self._as_decimals(entries):
            return [decimal(entry) for entry in entries]
        return [self._scalar(entry) for entry in entries]

    def _scalar(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, float) and math.isinf(value):
            return r"\infty" if value > 0 else r"-\infty"
        radicand = value.radicand if isinstance(value, exact.Surd) else 1
        factor = value.coefficient if isinstance(value, exact.Surd) else exact.number(value)
        top, bottom = factor.as_integer_ratio()
        if self.digits and max(bottom, radicand) > _LARGEST_EXACT_TERM:
            self.has_rounded = True
            return decimal(value, places_for(value, self.digits))
        if type(value) is Decimals or (self.measured and _are_short_decimals([value])):
            return decimal(value)
        if isinstance(value, exact.Surd) and value.rational:
            term = self._scalar(exact.Surd(abs(factor), radicand))
            return f"{self._scalar(value.rational)} {'-' if top < 0 else '+'} {term}"
        root = rf"\sqrt{{{radicand}}}" if radicand > 1 else ""
        numerator = root if root and abs(top) == 1 else f"{abs(top)}{root}"
        sign = "-" if top < 0 else ""
        return sign + (numerator if bottom == 1 else rf"\frac{{{numerator}}}{{{bottom}}}")


def _as_whole(entries: list[Any]) -> list[str]:
    """Nothing, unless all are whole, as most are."""
    pairs = [entry.as_integer_ratio() for entry in entries if type(entry) is Fraction]
    texts = [str(top) for top, bottom in pairs if bottom == 1]
    return texts if len(texts) == len(entries) else []


def _previewed(value: Fraction) -> str:
    return decimal(value, places_for(value) if has_many_digits(value) else None)


def _bracketed(text: str) -> str:
    if "frac" in text:
        return rf"\left({text}\right)"
    return f"({text})" if text.startswith("-") else text


def variables(letter: str, count: int) -> list[str]:
    return [f"{letter}_{{{index}}}" for index in range(1, count + 1)]
