"""Cases (A, b, x) and (Q, x) for the gradient tasks."""

from random import Random

from .drawing import Array, Groups, decimals, matrix, split

# Each group: fixed matrices [A b] with a point x, and the shapes of A to draw.
_LEAST_SQUARES = {
    "one column": ([("3 2", "1"), ("1 1; 2 0; -3.5 -2.5", "-0.5")], [(2, 1), (5, 1)]),
    "tall matrices": (
        [("2 0 1; -1 1 0; 0 2 -1", "1 2"), ("0 1 6.5; 1 1 0; 2.5 1 0", "0.125 -1.0625")],
        [(4, 2), (8, 3), (12, 5)],
    ),
    "square matrices": (
        [("1 2 1; 0 3 -1", "2 1"), ("1 2 3; -2.5 -5 -1.5", "0.5 -0.03125")],
        [(3, 3), (4, 4)],
    ),
    "wide matrices": (
        [("1 2 4", "1 -1"), ("1 0 2 -1.5; 3 -1.5 1 0", "0.03125 1 -1")],
        [(2, 4), (3, 5)],
    ),
    "special points": (
        [
            ("0 1 6; 1 1 0; 2 1 0", "-3 5"),
            ("0 1 6; 1 1 0; 2 1 0", "0 0"),
            ("1 2 0; 3 1 0", "1 0.5"),
            ("1.5 -2 -0.5; 0 1 1; 1 0 1", "1 1"),  # an exact fit
            ("0 0 1; 0 0 -2", "1 2"),
            ("0.00002 0.00001 3; -0.00001 0.00003 1", "1 2"),
            ("2000 100 700; -1000 3000 200", "0.5 -0.25"),
            ("2 1 0.0007; -1 3 0.0002", "0.0001 -0.0003"),
        ],
        [(3, 2)],
    ),
}

# Each group: fixed matrices [Q x], and the sizes to draw.
_QUADRATIC = {
    "symmetric matrices": (["3 2", "2 1 1; 1 3 -2", "1 0 0.5; 0 -4.5 0.03125"], [3, 5]),
    "triangular matrices": (["1 2 1; 0 3 1", "0 0 2; -5.5 0 -0.03125"], [3, 4]),
    "full matrices": (
        [
            "1 2 1; 3 4 -1",
            "1 2 0 0.5; -1 0 3.5 2; 4 1 1 -0.03125",
            "0.00002 0.00001 30; -0.00004 0.00003 10",
            "20000 1000 0.0005; -7000 30000 -0.0002",
            "2 1.0001 1; 1 -3 1",
        ],
        [2, 3, 6],
    ),
    "zero gradients": (
        ["0 1 2; -1 0 3", "1 2 0; 3 4 0", "1.5 3 -1; -3 1 0.03125", "0 0 1; 0 0 2"],
        [3],
    ),
    "large matrices": (["1 2 0 1 1; 0 1 3 1 -1; 2 0 -1.5 4 2; 1 1 0 2 0.03125"], [8, 12]),
}


def least_squares(rng: Random) -> Groups:
    return {
        name: [
            *((*split(matrix(system)), matrix(point)[0]) for system, point in fixed),
            *((decimals(rng, m, n), decimals(rng, m), decimals(rng, n)) for m, n in shapes),
        ]
        for name, (fixed, shapes) in _LEAST_SQUARES.items()
    }


def quadratic(rng: Random) -> Groups:
    def drawn(group: str, size: int) -> tuple[Array, Array]:
        Q = decimals(rng, size, size)
        for row in range(size):
            if group == "symmetric matrices":
                Q[row, :row] = Q[:row, row]
            elif group == "triangular matrices":
                Q[row, :row] = 0
        return Q, decimals(rng, size)

    return {
        name: [*(split(matrix(text)) for text in fixed), *(drawn(name, size) for size in sizes)]
        for name, (fixed, sizes) in _QUADRATIC.items()
    }
