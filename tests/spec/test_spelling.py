"""Specs as people type them."""

import pytest

from grader.spec.loader import parse_spec
from grader.support.errors import UserError


def problem(keys):
    return parse_spec(f"problems:\n- id: p\n  {keys}\n").entries[0].problem


@pytest.mark.parametrize(
    "text", [r"$5,\nor $6", r"$5.\nthen $x$", r"$$\nx = 1\n$$", r"\\$a\nor \\$b", r"$x$\nor $y$"]
)
def test_a_new_line_in_double_quotes_is_not_taken_for_tex(text):
    assert "\n" in problem(f'type: projection\n  text: "{text}"').text


@pytest.mark.parametrize(
    "text", [r"$$\nabla f$$", r"$x \ne 0$", r"$5 for $\beta$", r"$2 \times 2 $ case", r"$\nu$"]
)
def test_tex_in_double_quotes_is_refused(text):
    with pytest.raises(UserError, match="is not read as TeX"):
        problem(f'type: projection\n  text: "{text}"')


def test_a_list_of_names_needs_no_brackets():
    assert problem("type: least_squares\n  ask: gram, x").ask == ("gram", "x")
    task = problem("type: code\n  function: rank\n  forbid: numpy.linalg.svd, scipy")
    assert list(task.given["forbid"]) == ["numpy.linalg.svd", "scipy"]
