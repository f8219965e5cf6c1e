"""Holds the grader to SymPy. Each module beside this one solves one type, and imports no part of
the product. It defines:

SETTINGS                  spec keys to draw variants with, used in turn
solve(given)              an exact right answer to every part
MANY                      parts with many right answers, where a nudged entry may still be right
alternatives(given, rng)  optional: other right answers, as dicts by part
impostors(given, rng)     optional: wrong answers, as dicts by part; not all of a dict may pass
EXACT_ONLY                optional: parts whose right answers need not survive rounding
"""

from collections import Counter
from decimal import ROUND_HALF_EVEN, Decimal
from importlib import import_module
from random import Random

import sympy

from grader.answers import Typed
from grader.marking.marks import mark_answers
from grader.spec.issuer import Issuer
from tests.types.helpers import spec_of


def plain(value):
    """A SymPy matrix as nested lists, and a column as a flat list."""
    if isinstance(value, sympy.MatrixBase):
        return list(value) if value.cols == 1 else value.tolist()
    return [plain(entry) for entry in value] if isinstance(value, list | tuple) else value


def is_number(value):
    return not (value is None or isinstance(value, bool | str | list | set | frozenset))


def last_place(number):
    """The unit that the default tolerance allows, worked out in decimals."""
    exponent = number.adjusted() if number else 0
    return Decimal(10) ** (exponent - 2 if exponent < -2 else max(exponent, 0) - 3)


def as_decimal(value):
    value = sympy.sympify(value)
    if value.is_Rational:
        return Decimal(value.p) / Decimal(value.q)
    return Decimal(str(value.evalf(25)))


def exactly(value):
    return str(value).replace("oo", "inf")


def rounded(value):
    if abs(value) == sympy.oo:
        return exactly(value)
    number = as_decimal(value)
    return f"{number.quantize(last_place(number), ROUND_HALF_EVEN):f}"


def nudged(value, rng):
    if abs(value) == sympy.oo:
        return "1000"
    number = as_decimal(value)
    return f"{number + rng.choice((-1, 1)) * Decimal('1.01') * last_place(number):.20f}"


def written(value, number=exactly):
    value = plain(value)
    if isinstance(value, list | set | frozenset):
        return f"[{', '.join(written(entry, number) for entry in value)}]"
    return number(value) if is_number(value) else str(value)


def count_numbers(value):
    value = plain(value)
    return sum(map(count_numbers, value)) if isinstance(value, list) else int(is_number(value))


def perturbed(value, rng):
    """The answer with one entry just past the tolerance, or the opposite verdict."""
    if isinstance(value, bool):
        return str(not value)
    if not (count := count_numbers(value)):
        return None
    chosen = iter([index == target for target in [rng.randrange(count)] for index in range(count)])
    return written(value, lambda entry: nudged(entry, rng) if next(chosen) else exactly(entry))


def attempts(oracle, given, ask, rng):
    """(kind, answers as typed, whether they should all pass)"""
    key = {name: value for name, value in oracle.solve(given).items() if name in ask}
    assert set(key) == set(ask), f"the oracle does not answer {set(ask) - set(key)}"
    others = getattr(oracle, "alternatives", lambda *_: ())(given, rng)
    for kind, answers in [("exact", key), *(("alternative", other) for other in others)]:
        yield kind, {name: written(value) for name, value in answers.items()}, True
        if short := {
            k: v for k, v in answers.items() if k not in getattr(oracle, "EXACT_ONLY", ())
        }:
            yield "rounded", {name: written(value, rounded) for name, value in short.items()}, True
    for name, value in key.items():
        if name not in oracle.MANY and (text := perturbed(value, rng)):
            yield "perturbed", {name: text}, False
    for answers in getattr(oracle, "impostors", lambda *_: ())(given, rng):
        yield "impostor", {name: written(value) for name, value in answers.items()}, False


def compare(type, variants, seed):
    """Counts of verdicts by kind, and a line for each false one."""
    oracle = import_module(f"tests.oracle.{type}")
    specs = [spec_of(type, **keys) for keys in oracle.SETTINGS]
    rng, counts, false = Random(seed), Counter(), []
    for index in range(variants):
        spec = specs[index % len(specs)]
        issuer = Issuer(spec.catalog, spec.conventions, seed)
        problem = issuer.variant(spec.entries[0], f"s{index}")
        rubric = spec.catalog.rubric(problem, spec.conventions)
        for kind, answers, should_pass in attempts(oracle, problem.given, problem.ask, rng):
            asked = {name: Typed(text) for name, text in answers.items() if name in problem.ask}
            if not asked or (not should_pass and len(asked) < len(answers)):
                continue
            marks = mark_answers(rubric, asked)
            counts[kind] += 1
            if all(marks[name].status == "correct" for name in asked) != should_pass:
                verdicts = {name: (marks[name].status, marks[name].feedback) for name in asked}
                false.append(f"{type} {kind}: {problem.given} {answers} -> {verdicts}")
    return counts, false
