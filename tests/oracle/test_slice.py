import pytest

from grader.catalog import built_in_types
from tests.oracle import scaled
from tests.oracle.harness import compare


@pytest.mark.parametrize("type", built_in_types())
def test_the_grader_agrees_with_sympy(type):
    counts, false_verdicts = compare(type, variants=48, seed="slice")
    assert false_verdicts == []
    assert counts["exact"] == 48
    assert counts["perturbed"] + counts["impostor"] >= 48


@pytest.mark.parametrize("case", scaled.CASES)
def test_badly_scaled_data_is_held_to_the_sheets_tolerance(case):
    counts, false_verdicts = scaled.compare(case, problems=2, seed="slice")
    assert false_verdicts == []
    assert counts == {"inside": 240, "outside": 240}
