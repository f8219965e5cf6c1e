"""Every example in the students' manual is read as the kind under which it is listed."""

import re
from pathlib import Path

import numpy as np
import pytest

from grader.answers import Matrix, Number, Typed, Vector
from grader.submission import read_submission

MANUAL = (Path(__file__).parents[2] / "docs" / "answers.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("heading", "kind", "shape"),
    [
        ("Numbers", Number(infinite=True), ()),
        ("Vectors", Vector(2), (2,)),
        ("Matrices", Matrix(2, 2), (2, 2)),
    ],
)
def test_examples_are_readable(heading, kind, shape):
    section = MANUAL.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    table = "\n".join(line for line in section.splitlines() if line.startswith("|"))
    examples = re.findall(r"`([^`]+)`", table)
    assert {np.shape(kind.read(Typed(example))) for example in examples} == {shape}
    for example in examples:
        for name, line in (("a.py", "p_x = "), ("a.txt", "p_x = "), ("a.yaml", "p_x: ")):
            typed = read_submission(name, f"{line}{example}\np_y = 1".encode()).typed["p_x"]
            assert np.array_equal(kind.read(typed), kind.read(example)), (name, example)
