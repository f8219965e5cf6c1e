"""Cases (A, b) for least squares and projection, and (t, y) for a line."""

from random import Random

import numpy as np

from .drawing import Array, Groups, decimals, matrix, scalings, split, well_conditioned

DEPENDENT = "dependent columns"
ILL_CONDITIONED = "ill-conditioned matrices"

# Each group: fixed matrices [A b], and the shapes of A to draw.
_INDEPENDENT = {
    "one column": (
        ["3 2", "1 1; 2 0; 3 2", "0 5; -3 1; 2.5 -2; 1 4.5", "2 0; -1 0", "1 1; 1 -1"],
        [(5, 1)],
    ),
    "two columns": (
        [
            "2 0 1; -1 1 0; 0 2 -1",
            "0 1 6; 1 1 0; 2 1 0",
            "1 2 1; 2 3 0; 3 4.5 2.5; 0 0 2",
            "1 2 0; 0 1 0; 3 -1 0",  # b is 0
            "0 1 1; 1 1 -2; 2 1 1",  # b is orthogonal to the columns
            "0 0 4; 1 -2 -1; 1 -2 -1; 3 1 4",  # a zero row and a repeated one
            "1 1 3; 1 -1 1; 0 0 0",  # orthogonal columns, and an exact fit
        ],
        [(4, 2), (6, 2)],
    ),
    "square and nearly square": (
        [
            "0 3 1; 7 1 2",
            "2 3 1; 3 5 2",
            "1 2 3 1; 2 4 -1 0; 3 1 2 2",
            "1 1 0 2; 0 1 3 -1; 2 0 1.5 1.5; 1 -1 1 0",
        ],
        [(3, 3), (5, 4)],
    ),
    "many rows": (
        ["1 0 0 2; 1 1 1 1; 1 2 4 0; 1 3 9 1; 1 4 16 -1; 1 -0.5 0.25 1.5; 1 6 36 3"],
        [(12, 3), (20, 5)],
    ),
    "large and small numbers": (
        [
            "0.02 0 0.01; -0.01 0.01 0.02; 0 0.03 -0.01",
            "2000 100 700; -1000 3000 200; 500 2000 -900",
            "1 300 2; 2 -100 1; 4 500 -1; 3 200 1",
            "0.00002 0 1; -0.00001 0.00001 2; 0 0.00003 -1",
            "0.00003 2; -0.00004 1",
            "20000 10000 70000; -10000 90000 20000; 50000 20000 -90000",
            "0.01 300 2; 0.02 -100 1; -0.01 500 -1; 0.03 200 1",
            "2 1 0.0007; -1 3 0.0002; 5 2 -0.0009",
            "2 1 70000; -1 3 20000; 5 2 -90000",
        ],
        [],
    ),
    "nearly parallel columns": (
        ["1 1 2; 1 1.01 1; 1 0.98 4", "10 10.1 1; 20 19.9 0; 30 30.1 2; -40 -40 -1.5"],
        [],
    ),
}

_DEPENDENT = [
    "1 2 1; 1 2 3; 0 0 1",
    "0 1 2; 0 2 -1; 0 3 1",
    "1 2 1; 2 4 3",
    "1 1 2 3; 2 2 1 1",
    "1 2 -1 1; 2 4 -2 0",
    "0.0001 0.0002 0 1; 0.0001 0.0002 0.0003 0; 0 0 0.0001 2",
    "1000 2000 0 1000; 1000 2000 1 0; 0 0 1 2000",
    "1 2 0 1; 1 2 1 0; 0 0 1 2; 2 4 -1 1",
    "1 0 1 2; 2 1 3 -1; 0 3 3 1; -1 2 1 4; 3 1 4 0",
]


def independent(rng: Random) -> Groups:
    groups: Groups = {
        name: [
            *(split(matrix(text)) for text in texts),
            *((well_conditioned(rng, *shape), decimals(rng, shape[0])) for shape in shapes),
        ]
        for name, (texts, shapes) in _INDEPENDENT.items()
    }
    groups["large and small numbers"].append(
        (np.round(1000 * well_conditioned(rng, 5, 3)), np.round(100 * decimals(rng, 5)))
    )
    groups["nearly parallel columns"].append(_nearly_parallel(rng, 5, 2, gap=0.1))
    return groups


def dependent(rng: Random) -> Groups:
    members = [split(matrix(text)) for text in _DEPENDENT]
    for A, _ in members[-2:]:
        rows, columns = A.shape
        scaled = scalings(rng, rows)[:, None] * A * scalings(rng, columns) + 0.0
        members.append((scaled, decimals(rng, rows)))
    return {DEPENDENT: list(members)}


def ill_conditioned(rng: Random) -> Groups:
    """Condition numbers from about 1e7 to 1e8, of which AᵀA keeps hardly a digit."""
    fixed = ["1 1 1; 1e-7 0 2; 0 1e-7 -1", "1 1 1; 1 1.0000001 0; 1 1.0000003 2; 1 0.9999998 -1"]
    drawn = [_nearly_parallel(rng, *shape, gap=2e-7) for shape in ((5, 2), (7, 3))]
    return {ILL_CONDITIONED: [*(split(matrix(text)) for text in fixed), *drawn]}


def _nearly_parallel(rng: Random, rows: int, columns: int, gap: float) -> tuple[Array, Array]:
    A = well_conditioned(rng, rows, columns)
    # b leans along the difference of the two columns, which is where accuracy is lost.
    b = np.round(A[:, -1] + decimals(rng, rows) / 100, 3)
    A[:, -1] = np.round(A[:, 0] + gap * A[:, -1], 9)
    return A, b


def lines(rng: Random) -> Groups:
    def points(text: str) -> tuple[Array, Array]:
        t, y = matrix(text)
        return t, y

    def drawn(count: int, centre: float = 0) -> tuple[Array, Array]:
        # The points are never bunched together, and no t repeats by chance.
        ends = [-rng.randint(11, 60), rng.randint(11, 60)]
        rest = rng.sample([tenths for tenths in range(-50, 51) if tenths not in ends], count - 2)
        t, y = np.array(ends + rest) / 10, decimals(rng, count)
        y[1] += y[0] == y[1]  # nor are they level by chance
        return np.round(t + centre, 1), np.round(y, 1)

    fixed = {
        "points on a line": [
            "0 1; 1 3",
            "1 4; 2 1",
            "-1.5 2 4; 2.5 -4.5 -8.5",
            "1 2 4; 3 3 3",
            "-1 3; 0 0",
        ],
        "scattered points": [
            "0 1 2; 6 0 0",
            "1 2 4; 1 3 2",
            "-0.5 1 2 5; -1.5 0 2 2",
            "-1 0 1; 2 -4 2",
            "0.0001 0.0002 0.0004; 1 3 2",
            "-20000 10000 40000; 30000 -10000 20000",
            "1 2 4; 0.001 0.003 0.002",
        ],
        "unsorted and repeated t": [
            "2 0 2; 1 3 2",
            "3 -1.5 0 3; 1 2.5 0 -2",
            "1 1 4 4 1; 0 -1 3 2 1",
        ],
        "many points": ["-3 -2 -1 0 1 2 3; 2 1 1 0 1 -1 -1", "1 2 3 4 5 6 8.5; -2 0 -1 -1 1 0 0.5"],
        "t far from zero": [
            "50 51 53; 2 1 4",
            "-40 -38 -37.5 -33; 2 2 -0.5 1",
            "20 25 30; 3 1 3",
            "300 301 303; 2 1 4",
        ],
    }
    groups: Groups = {name: [points(text) for text in texts] for name, texts in fixed.items()}
    groups["points on a line"].append(drawn(2))
    groups["scattered points"] += [drawn(4), drawn(5)]
    t, y = drawn(6)
    t[-1] = t[0]
    groups["unsorted and repeated t"].append((t, y))
    groups["many points"] += [drawn(12), drawn(30)]
    groups["t far from zero"].append(drawn(6, centre=40))
    return groups
