"""A slip has one name, so that the class report adds it up across sheets and code."""

from collections import defaultdict

import numpy as np
import pytest

from grader.catalog import built_in_types
from grader.tasks import NAMES, load
from tests.types.helpers import draw, mark

A, b = np.array([[1.0, 1], [1, 2], [2, 1], [1, 3]]), np.array([6.0, 0, 1, 2])


def test_no_two_names_are_the_same_words_in_another_order():
    names = {mistake.name for name in NAMES for mistake in load(name).mistakes}
    for type in set(built_in_types()) - {"choice"}:
        names |= {slip.name for r in draw(type, 3) for p in r.parts.values() for slip in p.slips}
    spellings = defaultdict(set)
    for name in names:
        # The order of `this_for_that` and `this_as_that` is their meaning.
        if "_for_" not in name and "_as_" not in name:
            spellings[frozenset(name.split("_"))].add(name)
    assert [same for same in spellings.values() if len(same) > 1] == []


@pytest.mark.parametrize(
    ("task", "type", "part"),
    [
        ("least_squares", "least_squares", "x"),
        ("pseudo_inverse", "least_squares", "pinv"),
        ("project", "projection", "projection"),
        ("projection_matrix", "projection", "matrix"),
    ],
)
def test_a_bug_in_code_and_its_value_on_a_sheet_have_one_name(task, type, part):
    pairs = []
    for mistake in load(task).mistakes:
        if mistake.name != "square_only":
            value = mistake.function(*(A, b)[: len(load(task).parameters)]).tolist()
            named = mark(type, {"A": A.tolist(), "b": b.tolist()}, {part: value})[part].mistake
            pairs += [(mistake.name, named)] if named else []
    assert len(pairs) >= 3
    assert [pair for pair in pairs if pair[0] != pair[1]] == []
