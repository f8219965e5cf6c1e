"""Pieces of TeX that know when they need brackets."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

from grader.expressions import values
from grader.generators import exact
from grader.model.numerals import Numerals
from grader.typeset import escape_markdown, to_text
from grader.typeset.tex import parse
from grader.typeset.text_boxes import box_of


class Binding(IntEnum):
    """How tightly a piece of TeX holds together."""

    CLAUSE = 0
    SUM = 1
    NEGATIVE = 2
    PRODUCT = 3
    FRACTION = 4
    POWER = 5
    ATOM = 6


class Tex(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM

    def at_least(self, binding: Binding) -> str:
        return self.text if self.binding >= binding else bracketed(self.text)

    def as_factor(self) -> str:
        return self.at_least(Binding.PRODUCT)


_LARGEST_COMMON_FACTOR = 999


def bracketed(text: str, opening: str = "(", closing: str = ")") -> str:
    if re.search(r"\\frac|\\begin", text):
        return rf"\left{opening} {text} \right{closing}"
    return _joined(opening, text) + closing


def _joined(left: str, right: str) -> str:
    return f"{left} {right}" if re.search(r"\\[A-Za-z]+$", left) else left + right


@lru_cache(maxsize=512)
def as_text(tex: str) -> str:
    """One line of Unicode, for feedback."""
    lines = box_of(parse(tex)).lines  # without loading the reader of Markdown
    return lines[0].strip() if len(lines) == 1 else to_text(f"${tex}$", 10_000)


def written_value(value: Any, numerals: Numerals) -> Tex:
    if not values.is_numeric(value):
        if isinstance(value, tuple):
            return Tex(bracketed(", ".join(written_value(item, numerals).text for item in value)))
        return Tex(r"\text{" + re.sub(r"[\W_]+", " ", str(value)) + "}")
    if values.is_array(value):
        if not value.size:
            return Tex(r"\varnothing")
        array = values.numeric(value)
        is_plain = array.ndim == 1 or numerals.measured or not values.is_rational(array)
        common = 1 if is_plain else exact.denominator(array)
        if not 1 < common <= _LARGEST_COMMON_FACTOR:
            return Tex(numerals.tex(array))
        return Tex(rf"\frac{{1}}{{{common}}} {numerals.tex(array * common)}", Binding.PRODUCT)
    text = numerals.tex(value)
    if " + " in text or " - " in text:
        return Tex(text, Binding.SUM)
    if text.startswith("-"):
        return Tex(text, Binding.NEGATIVE)
    return Tex(text, Binding.FRACTION if "\\" in text else Binding.ATOM)


def in_words(value: Any) -> str:
    """A verdict or a class, in Markdown."""
    return escape_markdown(str(value).replace("_", " "))


def times(left: Tex, right: Tex) -> Tex:
    first, second = left.at_least(Binding.NEGATIVE), right.at_least(Binding.PRODUCT)
    binding = Binding.NEGATIVE if left.binding == Binding.NEGATIVE else Binding.PRODUCT
    ends_in_number = re.search(r"(?<![_^{\w])[0-9.]+$|^-?\\frac\{\d+\}\{\d+\}$", first)
    if re.match(r"[0-9]|\\frac", second) or (ends_in_number and re.match(r"\(-[0-9]", second)):
        return Tex(rf"{first} \cdot {second}", binding)
    return Tex(f"{first} {second}", binding)
