"""Every way to read a typed numeric answer, and the choice between them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from grader.answers.arithmetic import Array, Value, as_array
from grader.answers.parser import Doubt, Parser
from grader.answers.spelling import notation
from grader.answers.tokens import tokenize
from grader.answers.typed import NoValue, Unreadable
from grader.answers.writing import show_numbers

Decimal = Literal["point", "comma"] | None

_TIGHT_COMMA = re.compile(r"\d,\d")
_LOOSE_COMMA = re.compile(r"[\d)],\s++[-+\d√s]|\d,-\d|\d,0\d")
_DECIMAL_COMMA = re.compile(r"(?<![\d.])(\d++|[1-9]\d{0,2}(?:\.\d{3})++),(\d++)")
_THOUSANDS = re.compile(r"(?<![\d.])(?<!\d,)[1-9]\d{0,2}(?:,\d{3})++(?!,?\d)")
_MIXED_NUMBER = re.compile(r"(-?)(\d++) (\d++/\d++)")
_SPACED_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?: \d{3})++(?:[.,]\d++)?")
# NumPy breaks a printed row that would pass 75 columns.
_WRAPPED_ROW = re.compile(r"(?<=[^\n]{55}[\d. ])\n(?= )")


@dataclass(frozen=True)
class Reading:
    value: Value
    array: Array
    decimal: Decimal = None  # the decimal mark that it takes a comma between digits to imply
    only_commas: bool = True
    python_differs: bool = False
    doubts: frozenset[Doubt] = frozenset()  # where it takes the less usual reading


def readings(text: str, decimal: Decimal = None, *, lone_entry: bool = False) -> list[Reading]:
    """The readings of `text`, the most usual first. Raises Unreadable if it has none.

    `lone_entry` says that a list of one number is due, so that `[0,5]` may hold a decimal comma.
    """
    text = notation(text)
    has_commas = bool(_TIGHT_COMMA.search(text))
    errors: list[Unreadable] = []
    found = list(_parses(text, "point" if has_commas else None, errors))
    is_python = text[:1] in "[(nam" and any(reading.only_commas for reading in found)
    if is_python and not (decimal == "comma" or lone_entry or _LOOSE_COMMA.search(text)):
        has_commas = False
    for other, mark in _respellings(text, has_commas=has_commas):
        found += _parses(other, mark, errors)
    if not found:
        raise next((error for error in errors if isinstance(error, NoValue)), errors[0])
    return found


def _respellings(text: str, *, has_commas: bool) -> Iterator[tuple[str, Decimal]]:
    if has_commas:
        if "." not in _DECIMAL_COMMA.sub("", text) and not re.search(r"\d,\d++,\d", text):
            yield _DECIMAL_COMMA.sub(lambda n: f"{n[1].replace('.', '')}.{n[2]}", text), "comma"
        ungrouped = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
        if not _TIGHT_COMMA.search(ungrouped):
            yield ungrouped, "point"
    if mixed := _MIXED_NUMBER.fullmatch(text):
        yield mixed.expand(r"\1(\2+\3)"), None
    if _SPACED_THOUSANDS.fullmatch(text):
        yield text.replace(" ", "").replace(",", "."), None
    if "\n " in text and "[" in text and _WRAPPED_ROW.search(text):
        yield _WRAPPED_ROW.sub(" ", text), None


def _parses(text: str, decimal: Decimal, errors: list[Unreadable]) -> Iterator[Reading]:
    """One reading for each way of settling the doubts that the parser meets."""
    try:
        tokens = tokenize(text)
    except Unreadable as error:
        errors.append(error)
        return
    choices: list[frozenset[Doubt]] = [frozenset()]
    for taken in choices:
        parser = Parser(tokens, taken)
        try:
            value = parser.parse()
            array = as_array(value)
        except Unreadable as error:
            errors.append(error)
        else:
            yield Reading(value, array, decimal, parser.only_commas, parser.python_differs, taken)
        more = (taken | {doubt} for doubt in Doubt if doubt in parser.met)
        choices += [choice for choice in more if choice not in choices]


def choose(
    text: str, decimal: Decimal, fits: Callable[[Array], bool], *, lone_entry: bool = False
) -> Array:
    """The one reading that has an expected shape or, if none has, the most usual reading."""
    found = readings(text, decimal, lone_entry=lone_entry)
    fitting = [reading for reading in found if fits(reading.array)]
    if not fitting:
        return found[0].array
    first = fitting[0]
    is_python = first is found[0] and first.only_commas and first.decimal == "point"
    if is_python and "[" in text + "[" * text.lstrip().startswith("("):
        # Commas in a bracketed list part its entries, unless the spec and the spacing both differ.
        decimal = "comma" if decimal == "comma" and _LOOSE_COMMA.search(text) else "point"
    fitting = [reading for reading in fitting if reading.decimal == decimal] or fitting
    for other in fitting[1:]:
        if not np.array_equal(other.array, fitting[0].array, equal_nan=True):
            raise two_readings(fitting[0].array, other.array)
    return fitting[0].array


def two_readings(one: Array, other: Array) -> Unreadable:
    return Unreadable(
        f"This answer has two readings: {show_numbers(one)} and {show_numbers(other)}. "
        "Write the one that you mean, with a point for decimals and a comma between entries."
    )
