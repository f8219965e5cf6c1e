"""A problem's given arrays, as a student's code receives them."""

from collections.abc import Mapping

import numpy as np

from grader.generators import base, exact
from grader.model import numerals
from grader.model.problems import Problem


def arrays(problem: Problem, given: base.BaseGiven) -> dict[str, exact.Array]:
    """By their names in a starter file."""
    return {f"{problem.id}_given_{name}": value for name, value in given.arrays().items()}


def files(problem: Problem, tables: Mapping[str, str]) -> dict[str, str]:
    return {f"{problem.id}_given_{name}.csv": text for name, text in tables.items()}


def as_csv(named: Mapping[str, exact.Array]) -> dict[str, str]:
    return {
        name: "".join(",".join(map(numerals.decimal, np.atleast_1d(row))) + "\n" for row in value)
        for name, value in named.items()
        if numerals.is_previewed(value)
    }
