"""Parts with many right answers, asked so that one is right and a platform can compare with it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from numbers import Rational
from typing import Any, NamedTuple

import numpy as np

from grader.answers import Matrix
from grader.generators import exact
from grader.marking.rubric import OneAnswer, Part
from grader.wording import PartWording, Wording

_NOISE = 1e-9
_DEMANDS = {
    "sign": "Choose the sign that makes its first nonzero entry positive.",
    "scale": "Scale it so that its first nonzero entry is $1$.",
    "order": "List the entries from the least to the greatest.",
    "column_signs": "Choose the signs that make each column's first nonzero entry positive.",
    "column_scales": "Scale each column so that its first nonzero entry is $1$.",
    "span": "Give the basis whose vectors are the rows of a reduced row echelon matrix, and fill "
    "any rows that are left with zeros.",
}


@dataclass(frozen=True)
class _Demanding(PartWording):
    original: PartWording
    demand: str

    @cached_property
    def prompt(self) -> str:
        return f"{self.original.prompt} {self.demand}"


class Narrowed(NamedTuple):
    wording: Wording
    padded: set[str]  # the parts whose 0s and 1s the form may have put there


def narrowed(wordings: Sequence[Wording]) -> list[Narrowed]:
    """Each variant of a problem in that form."""
    forms: list[dict[str, OneAnswer]] = [{} for _ in wordings]
    for name in wordings[0].rubric.ask:
        parts = [wording.rubric.part(name) for wording in wordings]
        found = list(map(_form, parts))
        demands = {form.demand for form in found if form}
        for own, part, form in zip(forms, parts, found, strict=True):
            if form:
                own[name] = form
            elif len(demands) == 1 and not part.verify:  # or the demand would tell which has many
                own[name] = OneAnswer(min(demands), part)
    return [
        Narrowed(_with_forms(wording, own), set(own))
        for wording, own in zip(wordings, forms, strict=True)
    ]


def _with_forms(wording: Wording, forms: dict[str, OneAnswer]) -> Wording:
    if not forms:
        return wording
    parts = {
        name: _with_mistakes(form.part, wording.rubric.part(name)) for name, form in forms.items()
    }
    keyed = copy(wording)
    keyed.rubric = wording.rubric.with_parts(parts)
    shown = copy(wording)  # its worked solution is still that of the part as it was set
    shown.parts = [
        _Demanding(keyed, part.id, part.name, part.points, part, forms[part.name].demand)
        if part.name in forms
        else part
        for part in wording.parts
    ]
    shown.rubric = keyed.rubric
    return shown


def _with_mistakes(form: Part, original: Part) -> Part:
    return form if form.slips else replace(form, mistakes=original.mistakes)


def _form(part: Part) -> OneAnswer | None:
    if part.one_answer:
        return part.one_answer()
    return _canonical(part, part.up_to) if part.up_to and part.key is not None else None


def _canonical(part: Part, up_to: str) -> OneAnswer | None:
    """Of an answer that is right up to its scale, signs, order or span."""
    key = np.array(part.key, dtype=object)
    if up_to == "span":
        size = part.kind.layout.rows
        basis = list(exact.rref(exact.array(list(map(_scaled, key))))[0]) if len(key) else []
        padded = exact.array([*basis, *np.zeros((size - len(basis), size), dtype=int)])
        return OneAnswer(_DEMANDS[up_to], Part(Matrix(size, size), padded))
    if up_to == "order":
        key = np.array(sorted(key, key=float), dtype=object)
    else:
        settle = _signed if "sign" in up_to else _scaled
        by_columns = up_to.startswith("column")
        settled = [settle(line) for line in (key.T if by_columns else [key.ravel()])]
        key = np.array(settled, dtype=object).T.reshape(key.shape)
    demand = _DEMANDS[up_to] if key.ndim else "Of the two signs, give the positive one."
    return OneAnswer(demand, Part(part.kind, key if key.ndim else key.item()))


def _first(line: exact.Array) -> Any:
    floats = exact.floats(line)
    return line[np.argmax(np.abs(floats) > _NOISE * np.abs(floats).max())] or 1


def _signed(line: exact.Array) -> list[Any]:
    return list(line if float(_first(line)) > 0 else -line)


def _scaled(line: exact.Array) -> list[Any]:
    first = _first(line)
    if all(isinstance(entry, Rational) for entry in line):
        return [Fraction(entry) / first for entry in line]
    ratios = exact.floats(line) / float(first)  # the roots of a unit vector cancel
    return [Fraction(ratio).limit_denominator(10**6) for ratio in ratios]
