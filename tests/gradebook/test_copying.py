import random

import pytest

from grader.gradebook.copying import Evidence, KeyIndex, Numbers


def index_of(values):
    return KeyIndex(dict(enumerate(map(Numbers.of, values))))


def fit(index, value):
    return index.fit(Evidence("x", "shown"), Numbers.of(value))


def owners(index, value):
    found = fit(index, value)
    return set(found.owners) if found else set()


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ([0.3333, -1.857], {0, 1}),
        ([0.335, -1.857], set()),
        ([-1.857, 0.3333], set()),
        ([[0.3333], [-1.857]], set()),
        ([12346, 2e-07], {2}),
    ],
)
def test_an_answer_fits_as_closely_as_it_would_be_marked(answer, expected):
    right = [[1 / 3, -13 / 7], [0.3333, -1.8571], [12345.7, 2e-07], None, True, ["an option"]]
    assert owners(index_of(right), answer) == expected


def test_the_index_finds_what_comparing_every_pair_finds():
    rng = random.Random(3)
    keys = [[rng.randint(-30, 30) / 7 for _ in range(2)] for _ in range(1000)]
    index = index_of(keys)
    for a, b in keys[:100]:
        same = {n for n, key in enumerate(keys) if key == [a, b]}
        assert owners(index, [round(a, 3), round(b, 3)]) == same


def test_simple_and_shared_answers_are_put_down_to_chance():
    right = [[1.0, 0], [2.71429, -5.14286], *[[[14.0, 9], [9, 22]]] * 3]
    index = index_of(right + [[n, 50.0] for n in range(95)])
    simple, telling, shared = (fit(index, answer).chance for answer in right[:3])
    assert min(simple, shared) >= 0.02
    assert telling < 0.001
