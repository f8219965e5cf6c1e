"""The file that a student fills in, as a script or as plain text, and the same filled in."""

from fractions import Fraction
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from grader.generators import exact
from grader.model.numerals import decimal, decimals_needed
from grader.release.sheets.handout import STARTER_WIDTH, Handout, Section
from grader.release.sheets.markup import render

IMPORTS = "from math import inf, sqrt\n\nimport numpy as np"


def _number(entry: Fraction | exact.Surd) -> str:
    if isinstance(entry, Fraction) and entry.denominator == 1:
        return str(entry.numerator)
    return decimal(entry) if decimals_needed(exact.number(entry)) is not None else str(entry)


def _entries(vector: exact.Array) -> str:
    return f"[{', '.join(map(_number, vector))}]"


def _value(name: str, array: exact.Array, section: Section) -> str:
    if np.ndim(array) == 0:
        return _number(np.asarray(array).item())
    if (file := f"{name}.csv") in section.wording.data:
        return f'np.loadtxt("{file}", delimiter=",", ndmin={array.ndim})'
    rows = [_entries(row) for row in array] if array.ndim == 2 else []
    listed = f"[{', '.join(rows)}]" if rows else _entries(array)
    if rows and len(name) + len(listed) + 26 > STARTER_WIDTH:
        listed = "[\n" + "".join(f"    {row},\n" for row in rows) + "]"
    return f"np.array({listed}, dtype=float)"


@lru_cache(maxsize=64)  # for the other starters, and the solutions
def _values(section: Section) -> dict[str, str]:
    return {name: _value(name, array, section) for name, array in section.wording.givens.items()}


def given_lines(section: Section, handout: Handout) -> list[Markup]:
    """A line of Python for each given."""
    lines = []
    for name, value in _values(section).items():
        while name in handout.answer_names:
            name += "_"
        lines.append(Markup(f"{name} = {value}"))
    return lines


def script(handout: Handout) -> str:
    givens = {section.number: given_lines(section, handout) for section in handout.sections}
    return _stamped("submission.py", handout, givens=givens, imports=Markup(IMPORTS))


def plain_text(handout: Handout) -> str:
    return _stamped("submission.txt", handout)


def _stamped(template: str, handout: Handout, **context: object) -> str:
    """An instructor's own template need not know of the stamp."""
    text = render(template, handout.assets, sheet=handout, **context)
    if handout.stamp and handout.stamp.line not in text:
        return f"{text}\n{handout.stamp.line}\n"
    return text
