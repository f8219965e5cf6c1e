import random

import pytest

from grader.gradebook.copying import Evidence, _Index


def owners(index, answer):
    fit = index.fit(Evidence("x", answer))
    return set(fit.owners) if fit else set()


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("[0.3333, -1.857]", {0, 1}),
        ("[0.335, -1.857]", set()),
        ("[-1.857, 0.3333]", set()),
        ("[[0.3333], [-1.857]]", set()),
        ("[12346, 2e-07]", {2}),
    ],
)
def test_an_answer_fits_as_closely_as_it_would_be_marked(answer, expected):
    right = ["[0.333333, -1.85714]", "[0.3333, -1.8571]", "[12345.7, 2e-07]", "None", "True"]
    assert owners(_Index(dict(enumerate(right))), answer) == expected


def test_the_index_finds_what_comparing_every_pair_finds():
    rng = random.Random(3)
    keys = [[rng.randint(-30, 30) / 7 for _ in range(2)] for _ in range(1000)]
    index = _Index({n: f"[{a:.6g}, {b:.6g}]" for n, (a, b) in enumerate(keys)})
    for a, b in keys[:100]:
        same = {n for n, key in enumerate(keys) if key == [a, b]}
        assert owners(index, f"[{a:.3f}, {b:.3f}]") == same


def test_simple_and_shared_answers_are_put_down_to_chance():
    right = ["[1, 0]", "[2.71429, -5.14286]", *["[[14, 9], [9, 22]]"] * 3]
    index = _Index(dict(enumerate(right + [f"[{n}, 50]" for n in range(95)])))
    simple, telling, shared = (index.fit(Evidence("x", answer)).chance for answer in right[:3])
    assert min(simple, shared) >= 0.02
    assert telling < 0.001
