"""Every example in the students' manual is read as the kind under which it is listed."""

import re
from pathlib import Path

import numpy as np
import pytest

from grader.answers import Matrix, Number, Typed, Vector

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
