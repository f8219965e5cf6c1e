"""One of a part's many right answers, singled out for a platform that can only compare numbers."""

from typing import Any

import numpy as np

from grader.answers import Matrix
from grader.expressions import Expression
from grader.marking.rubric import OneAnswer, Part

_POSITIVE, _ONE = "its first nonzero entry is positive", "its first nonzero entry is $1$"
_ECHELON = Expression.parse("rref(key)")


def one_answer(up_to: str, part: Part) -> OneAnswer | None:
    key, kind = part.key, part.kind
    if up_to == "span":
        length = key.shape[1]
        demand = (
            "Give the reduced echelon basis, one vector a row, and fill any rows left with $0$."
        )
        padded = np.vstack([key, np.zeros((length - len(key), length), dtype=int).astype(object)])
        return OneAnswer(demand, Part(Matrix(length, length), _ECHELON.evaluate({"key": padded})))
    if kind.hides_size:
        return None
    if up_to == "order":
        return OneAnswer("List them from the smallest up.", Part(kind, np.array(sorted(key))))
    scaling = up_to in ("scale", "column_scales")
    goal = _ONE if scaling else _POSITIVE
    if up_to.startswith("column"):
        columns = np.column_stack([_normalised(column, scaling) for column in key.T])
        return OneAnswer(f"Choose each column so that {goal}.", Part(kind, columns))
    demand = f"Choose the one for which {goal}." if np.ndim(key) else "Give the positive one."
    return OneAnswer(demand, Part(kind, _normalised(key, scaling)))


def _normalised(key: Any, scaling: bool) -> Any:
    first = next((entry for entry in np.ravel(key) if entry), 1)
    if scaling:
        return key / first
    return -key if first < 0 else key
