"""A sum of squares as text, such as (2x1 - 1)^2 + (3 - x1 + x2)^2, read and written."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from .base import require

MOST_SQUARES, MOST_UNKNOWNS, MOST_CHARACTERS = 200, 12, 50_000

_SPELLINGS = str.maketrans({"²": "^2"} | dict(zip("−–·₀₁₂₃₄₅₆₇₈₉", "--*0123456789", strict=True)))
_UNKNOWN = r"[xw]_?(?P<index>\d{1,3})"
_SQUARE = re.compile(r"(?:\((?P<inside>[^()]+)\)|(?P<bare>[xw]_?\d+))(?:\^|\*\*)2(?:\+(?!$)|$)")
_TERM = re.compile(
    r"(?P<sign>[-+]|^)(?P<factor>\d{1,15}/[1-9]\d{0,14}|\d{0,15}\.\d{1,15}|\d{1,15})?"
    rf"(?:(?(factor)\*?){_UNKNOWN}(?:/(?P<divisor>[1-9]\d{{0,14}}))?|(?(factor)|(?!)))(?=[-+]|$)"
)


class LinearTerm(NamedTuple):
    factor: Fraction
    unknown: int  # counted from 1; 0 for the constant


def read(objective: str) -> list[list[LinearTerm]]:
    """The terms inside each square, in the order written. Raises ValueError."""
    require(len(objective) <= MOST_CHARACTERS, f"`objective` is past {MOST_CHARACTERS} characters")
    text = objective.translate(_SPELLINGS).replace("{", "").replace("}", "")
    require(not re.search(r"[\d.]\s+[\d.]", text), "`objective` has two numbers side by side")
    text = "".join(text.split())
    squares: list[list[LinearTerm]] = []
    position = 0
    while position < len(text) or not squares:
        if (square := _SQUARE.match(text, position)) is None:
            raise ValueError(
                f"`objective` cannot be read from `{text[position : position + 30]}` on. Write a "
                "sum such as (2x1 - 1)^2 + (x1 + x2)^2, with any factor inside its bracket"
            )
        squares.append(_terms(square["inside"] or square["bare"]))
        position = square.end()
    require(len(squares) <= MOST_SQUARES, f"`objective` is past {MOST_SQUARES} squares")
    return squares


def _terms(text: str) -> list[LinearTerm]:
    terms, position = [], 0
    while position < len(text):
        if (term := _TERM.match(text, position)) is None:
            raise ValueError(
                f"`{text[:40]}` in `objective` is not a sum of numbers and multiples of x1, x2, …"
            )
        unknown = int(term["index"] or 0)
        require(
            not term["index"] or 1 <= unknown <= MOST_UNKNOWNS,
            f"the unknowns in `objective` must be among x1 to x{MOST_UNKNOWNS}",
        )
        factor = _factor(term["sign"] + (term["factor"] or "1"), term["divisor"])
        terms.append(LinearTerm(factor, unknown))
        position = term.end()
    return terms


@lru_cache(maxsize=1024)
def _factor(written: str, divisor: str | None) -> Fraction:
    return Fraction(written) / int(divisor or 1)


def write(squares: Iterable[Iterable[LinearTerm]]) -> str:
    """The factors must be whole or short decimals."""
    return " + ".join(f"({_sum(terms)})^2" for terms in squares)


def _sum(terms: Iterable[LinearTerm]) -> str:
    text = ""
    for factor, unknown in terms:
        if factor:
            size = Decimal(abs(factor.numerator)) / factor.denominator
            sign = (" - " if text else "-") if factor < 0 else (" + " if text else "")
            text += sign + (f"{'' if size == 1 else size}x{unknown}" if unknown else str(size))
    return text
