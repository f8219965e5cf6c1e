import pytest

from grader.catalog import built_in_types
from tests.oracle.harness import compare


@pytest.mark.parametrize("type", built_in_types())
def test_the_grader_agrees_with_sympy(type):
    counts, false_verdicts = compare(type, variants=48, seed="slice")
    assert false_verdicts == []
    assert counts["exact"] == 48
    assert counts["perturbed"] + counts["impostor"] >= 48
