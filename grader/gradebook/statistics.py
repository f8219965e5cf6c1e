"""Classical test statistics, from a table of students by parts in which NaN is "not given"."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

FEWEST_STUDENTS, ENOUGH_STUDENTS = 10, 30

_NO_SPREAD = 1e-7  # thirds of a point add up to totals that differ by rounding alone


class Reliability(NamedTuple):
    alpha: float | None
    error: float = 0.0  # the standard error of measurement, in points
    students: int = 0
    pooled: bool = False
    why_not: str = ""


def _varies(values: Floats) -> bool:
    return bool(np.ptp(values) > _NO_SPREAD)


def discriminations(scores: Floats, points: Floats) -> list[float | None]:
    """Each part's correlation with the share that its students earned on their other parts."""
    given = ~np.isnan(scores)
    earned, possible = np.nansum(scores, axis=1), given @ points
    found: list[float | None] = []
    for column, worth in enumerate(points):
        rows = given[:, column] & (possible - worth > _NO_SPREAD)
        own = scores[rows, column]
        rest = (earned[rows] - own) / (possible[rows] - worth)
        defined = len(own) >= FEWEST_STUDENTS and _varies(own) and _varies(rest)
        found.append(float(np.corrcoef(own, rest)[0, 1]) if defined else None)
    return found


def reliability(scores: Floats, points: Floats) -> Reliability:
    """Cronbach's alpha. The parts that only some were given count together, as one item."""
    scores = scores[:, points > 0]
    scores = scores[~np.isnan(scores).all(axis=1)]
    students = len(scores)
    if students < FEWEST_STUDENTS:
        return Reliability(None, why_not=f"it needs {FEWEST_STUDENTS} or more graded students")
    absent = np.isnan(scores)
    common, pooled = ~absent.any(axis=0), absent.any(axis=0) & ~absent.all(axis=0)
    items = scores[:, common]
    if pooled.any():
        items = np.column_stack([items, np.nansum(scores[:, pooled], axis=1)])
    count, totals = items.shape[1], items.sum(axis=1)
    if count < 2:
        return Reliability(
            None, why_not="it needs two or more parts, of which all students had one"
        )
    if not _varies(totals):
        return Reliability(None, why_not="every student has the same total")
    alpha = count / (count - 1) * (1 - items.var(axis=0).sum() / totals.var())
    error = totals.std(ddof=1) * np.sqrt(max(1 - alpha, 0))
    return Reliability(float(alpha), float(error), students, bool(pooled.any()))
