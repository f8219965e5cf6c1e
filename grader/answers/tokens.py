"""Splits plain notation into tokens, and matches its brackets."""

import math
import re

from msgspec import Struct

from grader.answers.patterns import lazy_pattern
from grader.answers.typed import MAX_DEPTH, NoValue, Unreadable, quoted

NUMBER, NAME, END = "number", "name", "end"
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
MODULES = ("np", "numpy", "math", "sp", "sym", "sympy", "fractions", "decimal")

TOO_DEEP = f"This answer is nested more than {MAX_DEPTH} deep."
TOO_LARGE = "A number in this answer is too large to work with."
IMAGINARY = "This answer has an imaginary part, but every answer here is real."

# Atomic groups stand in for `(?:...)*+` throughout, as Python before 3.11.5 gets that wrong.
_DIGITS = r"\d++(?>(?:_\d++)*)"
_TOKEN = lazy_pattern(
    rf"""([^\S\n]*+)(?:
        ((?:{_DIGITS}(?:\.(?!T)(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?\d++)?)([ij]\b)?
      | (?:(?:{"|".join(MODULES)})\.)?((?:float|int)\d\d|[A-Za-z_]++)
      | (\*\*|\.T\b|\.transpose\(\)|\^[ ]?(?:[Tt]\b|\{{[Tt]\}})|.|\n)
    )""",
    re.VERBOSE,
)
# A line break next to one of these only continues the line.
_CONTINUES_AFTER = frozenset(",;+-*/^=([{<\n")
_CONTINUES_BEFORE = frozenset(",;*/^)]}>")


class Token(Struct):
    kind: str  # NUMBER, NAME, END, or the symbol itself
    text: str
    space: str  # what stands before it
    value: float = 0.0
    separators: str = ""  # for an opening bracket: which of `,`, `;` and line break it holds


def tokenize(text: str) -> list[Token]:
    """The tokens, after one that stands for the brackets that the whole answer may leave out."""
    tokens = [Token("\n", "", "")]
    opened = [tokens[0]]
    for space, number, imaginary, name, symbol in _TOKEN.findall(text.rstrip()):
        if number:
            tokens.append(Token(NUMBER, number, space, _number(number, imaginary)))
            continue
        if name:
            tokens.append(Token(NAME, name, space))
            continue
        token = Token(_kind(symbol), symbol, space)
        if token.kind == "\n" and tokens[-1].kind in _CONTINUES_AFTER:
            continue
        if token.kind in _CONTINUES_BEFORE and tokens[-1].kind == "\n" and len(tokens) > 1:
            tokens.pop()
        tokens.append(token)
        if token.kind in CLOSERS:
            opened.append(token)
            if len(opened) > MAX_DEPTH + 1:
                raise NoValue(TOO_DEEP)
        elif token.kind in ")]}>":
            if CLOSERS.get(opened.pop().kind) != token.kind:
                raise Unreadable(f"The bracket {quoted(symbol)} has no partner before it.")
        elif token.kind in ",;\n" and token.kind not in opened[-1].separators:
            opened[-1].separators += token.kind
    if len(opened) > 1:
        raise Unreadable(f"The bracket {quoted(opened[-1].text)} is never closed.")
    tokens.append(Token(END, "", ""))
    return tokens


def _kind(symbol: str) -> str:
    if len(symbol) == 1:
        return symbol
    if symbol == "**":
        return "^"
    return ".T" if symbol[0] == "." else "'"


def _number(digits: str, imaginary: str) -> float:
    value = float(digits)
    if value == math.inf:
        raise NoValue(TOO_LARGE)
    if imaginary and value:
        raise NoValue(IMAGINARY)
    return value
