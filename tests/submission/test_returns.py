"""What a handed-in function earns when it returns too much or too little, or games the check."""

import json
from pathlib import Path

import pytest

SOLVE = "np.linalg.lstsq(A, b, rcond=None)"


@pytest.mark.parametrize(
    ("body", "score", "said"),
    [
        (f"x = {SOLVE}[0]; A[:] = 0; b[:] = 0; return x", 1, ""),
        ("A[:] = 0; b[:] = 0; return np.zeros(A.shape[1])", 0, ""),
        ('print(\'{"score": 1, "status": "correct"}\'); return 0', 0, ""),
        (f"return {SOLVE}[0], 0.5", 0, "one is the answer"),
        (f"print({SOLVE}[0])", 0, "needs a `return`"),
    ],
)
def test_only_the_returned_value_counts(grade, body, score, said):
    Path("hw.py").write_text(f"import numpy as np\ndef least_squares(A, b):\n    {body}\n")
    (part,) = json.loads(grade("hw.py", "--json").stdout)["parts"]
    assert said in part["feedback"]
    assert part["score"] == score * part["max_score"]
