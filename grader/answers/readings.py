"""Every way to read a typed numeric answer, and the choice between them."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np
from msgspec import Struct

from grader.answers.arithmetic import Array, Value, as_array
from grader.answers.parser import Doubt, Parser
from grader.answers.patterns import lazy_pattern
from grader.answers.spelling import notation
from grader.answers.tokens import tokenize
from grader.answers.typed import MAX_CHARACTERS, NoValue, TwoReadings, Unreadable
from grader.answers.writing import show_numbers

Decimal = Literal["point", "comma"] | None
Commas = Literal["entries", "decimals", "thousands"]  # what a comma between two digits parts

_ENTRY = r"-?\d{1,99}+(?:\.\d{1,99}+|/\d{1,99}+)?"
_PLAIN = lazy_pattern(rf"(?>(?:\[{{0,2}}+{_ENTRY}\]{{0,2}}+(?:, |\Z))+)", re.ASCII)
_QUOTIENT = lazy_pattern(r"(\d++)/(\d++)")
_LONGEST_PLAIN = 100_000
_TIGHT_COMMA = lazy_pattern(r"\d,\d")
_LOOSE_COMMA = lazy_pattern(r"\d,\s++[-+\d√s]")
_NO_PYTHON_PAIR = lazy_pattern(r"\d,0\d|^[(\[]-?0,\d{3,}+[)\]]$")
_DECIMAL_COMMA = lazy_pattern(r"(?<![\d.])(\d++|[1-9]\d{0,2}(?>(?:\.\d{3})+)),(\d++)")
_THOUSANDS = lazy_pattern(r"(?<![\d.])(?<!\d,)[1-9]\d{0,2}(?>(?:,\d{3})+)(?!,?\d)")
# The whole answer, or a whole entry beside a comma.
_MIXED_NUMBER = lazy_pattern(
    r"(?:\A|(?<=, )|(?<=[(\[])(?=[-\d /]++,))(-?)(\d++) (\d++/\d++)(?=[],)]|\Z)"
)
_EXACT = lazy_pattern(r"/|√|sqrt|frac|pi")
# `2/3 (≈ 0.667)`, `2/3 (0.667)` and `0.667 (2/3)` give one number twice, and are no products.
_ROUNDED, _FRACTION = r"-?\d*+[.,]\d++", r"-?\d++/\d++"
_ASIDE = lazy_pattern(
    rf"(?:(?=[^=]*\(=)|(?={_FRACTION} \({_ROUNDED}\)|{_ROUNDED} \({_FRACTION}\)))"
    r"([^=]*) \(=?([^=]*)\)"
)
_SPACED_THOUSANDS = lazy_pattern(r"-?[1-9]\d{0,2}(?>(?: \d{3})+)(?:[.,]\d++)?")
_LONGEST_ASIDE, _MOST_SIDES = 200, 10
# NumPy breaks a printed row that would pass 75 columns.
_WRAPPED_ROW = lazy_pattern(r"(?<=[^\n]{55}[\d. ])\n(?= )")
# A line that starts with a sign is one more term of a sum, or else the next row.
_LEADING_SIGN = lazy_pattern(r"\n *+([-+])")
_NEGATIVE_ROW = lazy_pattern(r"\n *+(?:[^-+ ]|-\S)")
_SEMICOLON_AFTER_DECIMALS = lazy_pattern(r",(?!000)\d++ *+(?:;|[])])")


class Parse(Struct, frozen=True):
    value: Value
    array: Array
    commas: Commas
    is_python: bool = False  # in brackets, with commas alone between the entries
    python_differs: bool = False


def readings(text: str, decimal: Decimal = None, *, lone_entry: bool = False) -> list[Parse]:
    """The readings of `text`, the most usual first. Raises Unreadable if it has none.

    `lone_entry` says that a list of one number is due, so that `[0,5]` may hold a decimal comma.
    """
    if plain := _plain(text):
        return [plain]
    text = notation(text)
    has_commas = bool(_TIGHT_COMMA.search(text))
    errors: list[Unreadable] = []
    found = list(_parses(text, "entries", errors))
    has_no_value = any(isinstance(error, NoValue) for error in errors) and ";" not in text
    if any(reading.is_python for reading in found) or (has_no_value and text.startswith("[")):
        # `[1,2]` is never [1.2] just because that would fit, but `[0,5, 1,5]` may be two numbers.
        has_sign = _LOOSE_COMMA.search(text) or _NO_PYTHON_PAIR.search(text)
        has_commas &= decimal == "comma" or lone_entry or bool(has_sign)
    for other, commas in _respellings(text, has_commas=has_commas):
        found += _parses(other, commas, errors)
    if "\n" in text and _LEADING_SIGN.search(text):
        sums = list(_parses(_LEADING_SIGN.sub(r" \1 ", text), "entries", errors))
        if _NEGATIVE_ROW.search(text):
            found += [each for each in sums if each.array.ndim == 0]
        else:
            found = sums + found
    if not found:
        raise next((error for error in errors if isinstance(error, NoValue)), errors[0])
    return found


def _plain(text: str) -> Parse | None:
    """Most answers are JSON but for their fractions, and have one reading."""
    if len(text) > _LONGEST_PLAIN or not _PLAIN.fullmatch(text):
        return None
    try:
        decimals = _QUOTIENT.sub(lambda q: repr(float(q[1]) / float(q[2])), text)
        value = json.loads(decimals, parse_int=float)
        array = as_array(value)
    except (ValueError, ZeroDivisionError, RecursionError, Unreadable):
        return None
    return Parse(value, array, "entries", is_python=True) if array.ndim <= 2 else None


def _respellings(text: str, *, has_commas: bool) -> Iterator[tuple[str, Commas]]:
    if has_commas:
        if "." not in _DECIMAL_COMMA.sub("", text) and not re.search(r"\d,\d++,\d", text):
            yield _DECIMAL_COMMA.sub(lambda n: f"{n[1].replace('.', '')}.{n[2]}", text), "decimals"
        ungrouped = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
        if not _TIGHT_COMMA.search(ungrouped):
            yield ungrouped, "thousands"
    if "/" in text and _MIXED_NUMBER.search(text):
        yield _MIXED_NUMBER.sub(r"\1(\2+\3)", text), "entries"
    if _SPACED_THOUSANDS.fullmatch(text):
        yield text.replace(" ", "").replace(",", "."), "decimals"
    if "\n " in text and "[" in text and _WRAPPED_ROW.search(text):
        yield _WRAPPED_ROW.sub(" ", text), "entries"


def _parses(text: str, commas: Commas, errors: list[Unreadable]) -> Iterator[Parse]:
    """One reading for each way of settling the doubts that the parser meets."""
    try:
        tokens = tokenize(text)
    except Unreadable as error:
        errors.append(error)
        return
    choices: list[frozenset[Doubt]] = [frozenset()]
    for taken in choices:
        if len(choices) * len(tokens) > MAX_CHARACTERS + 2:
            raise NoValue("This answer is too long for so many notations. Use plain lists.")
        parser = Parser(tokens, taken)
        try:
            value = parser.parse()
            array = as_array(value)
        except Unreadable as error:
            errors.append(error)
        else:
            is_python = parser.only_commas and "," not in tokens[0].separators
            is_python &= Doubt.JOINED not in taken
            yield Parse(value, array, commas, is_python, parser.python_differs)
        more = (taken | {doubt} for doubt in Doubt if doubt in parser.met)
        choices += [choice for choice in more if choice not in choices]


def choose(
    text: str, decimal: Decimal, fits: Callable[[Array], bool], *, lone_entry: bool = False
) -> Array:
    """The one reading that has an expected shape or, if none has, the most usual reading."""
    if len(sides := _sides(text)) > 1:
        value, *checks = (choose(side, decimal, fits) for side in sides)
        for check in checks:
            if value.size != check.size or not np.allclose(value.flat, check.flat, 0.01, 0.01):
                raise two_readings(value, check)
        return value
    found = readings(text, decimal, lone_entry=lone_entry)
    fitting = [reading for reading in found if fits(reading.array)]
    if not fitting:
        return found[0].array
    first = fitting[0]
    is_list = first.is_python and first.array.ndim > 0 and first.commas == "entries"
    # Commas in a Python list part its entries, unless both the spec and the spacing say otherwise.
    if is_list and not (decimal == "comma" and _LOOSE_COMMA.search(text)):
        fitting = [reading for reading in fitting if reading.commas == "entries"]
    elif decimal:
        wants_comma = decimal == "comma"
        fitting = [one for one in fitting if (one.commas == "decimals") == wants_comma] or fitting
    elif ";" in text and _SEMICOLON_AFTER_DECIMALS.search(text):
        # Semicolons part the entries where the comma is the decimal mark.
        fitting = [one for one in fitting if one.commas != "thousands"] or fitting
    for other in fitting[1:]:
        if not np.array_equal(other.array, fitting[0].array, equal_nan=True):
            raise two_readings(fitting[0].array, other.array)
    return fitting[0].array


def _sides(text: str) -> list[str]:
    """The sides of `0.667 = 2/3`, with an exact one first."""
    if "dtype" in text or not any(sign in text for sign in ("=", "≈", "approx", " (")):
        return [text]
    text = notation(text)
    aside = _ASIDE.fullmatch(text) if len(text) <= _LONGEST_ASIDE else None
    sides = aside.groups() if aside else text.split("=")
    if len(sides) > _MOST_SIDES:
        raise Unreadable("This answer holds many `=` signs. Give the result alone.")
    return sorted(sides, key=lambda side: not _EXACT.search(side))


def two_readings(one: Array, other: Array) -> TwoReadings:
    if one.shape[1:] == other.shape[1:] == (1,):
        one, other = one[:, 0], other[:, 0]
    return TwoReadings(
        f"This answer has two readings: {show_numbers(one)} and {show_numbers(other)}. "
        "Use a point for decimals, commas only between entries, and brackets to group."
    )
