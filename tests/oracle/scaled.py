"""Fixed data whose rows and columns are scaled by 1e-4 to 1e4, with answers on either side of
the tolerance. Each verdict is known by construction, from SymPy and the sheet's rule alone.

Just inside: each entry of a true answer moves by up to 0.99 of its unit.
Just outside: for a y with yᵀx the same on all true x, each entry moves with the sign of y until
all that it can stand for lies beyond the truth, by 0.01 of a unit. No true answer is then near.
"""

from collections import Counter
from decimal import Decimal
from functools import lru_cache
from random import Random

import numpy as np
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from grader.marking.marks import is_right
from tests.oracle.harness import last_place
from tests.types.helpers import spec_of

VERDICTS_FOR_A_TRUTH, TRUTHS = 40, 6


@lru_cache(4096)
def unit(truth):
    return float(last_place(Decimal(f"{truth:.14e}")))


def beyond(truth, sign):
    """The nearest number, on that side, that stands for nothing at or behind the truth."""
    behind = [t for t in (0.0, *POWERS) if (t - truth) * sign < 0]
    return sign * max(sign * t + 1.01 * unit(t) for t in (truth, *behind))


POWERS = [sign * 10.0**power for power in range(-24, 25) for sign in (1, -1)]


def domain(rows):
    return DomainMatrix(rows.tolist(), rows.shape, QQ)


def reduced(rows, rng):
    """The nonzero rows of a reduced echelon form, with the columns taken in a random order."""
    order = rng.sample(range(rows.shape[1]), rows.shape[1])
    form, pivots = domain(rows[:, order]).rref()
    result = np.empty_like(rows)
    result[:, order] = form.to_list()
    return result[: len(pivots)], [order[pivot] for pivot in pivots]


def null_space(rows, rng):
    form, pivots = reduced(rows, rng)
    free = [column for column in range(rows.shape[1]) if column not in pivots]
    basis = np.full((len(free), rows.shape[1]), QQ(0))
    for vector, column in zip(basis, free, strict=True):
        vector[column], vector[pivots] = QQ(1), -form[:, column]
    return basis


def solution(rows, target, rng):
    """A point on the line through two solutions that have few nonzero entries."""
    ends = []
    for _ in range(2):
        _, pivots = reduced(rows, rng)
        form, _ = domain(np.column_stack([rows[:, pivots], target])).rref()
        ends.append(np.full(rows.shape[1], QQ(0)))
        ends[-1][pivots] = [row[-1] for row in form.to_list()[: len(pivots)]]
    return ends[0] + (ends[1] - ends[0]) * QQ(rng.randint(-7, 14), 7)


def whole(rng, rows, cols, rank):
    while True:
        left, right = (
            np.array([[QQ(rng.randint(-3, 3)) for _ in range(b)] for _ in range(a)])
            for a, b in ((rows, rank), (rank, cols))
        )
        M = left @ right
        if domain(M).rank() == rank and (M != 0).any(axis=0).all() and (M != 0).any(axis=1).all():
            return M


def scales(rng, count):
    return np.array([QQ(10) ** rng.randint(-4, 4) for _ in range(count)])


def scaled(rng, M):
    return scales(rng, len(M))[:, None] * M * scales(rng, M.shape[1])


def resized(vectors, rng):
    """Each at a scale of its own, with a largest entry from 0.1 to 10,000."""
    sizes = (
        QQ(rng.choice((-1, 1)) * rng.randint(7, 69), 7) * QQ(10) ** rng.randint(-1, 3)
        for _ in vectors
    )
    return np.array([v / abs(v).max() * size for v, size in zip(vectors, sizes, strict=True)])


# Each of these gives a type, its data, a part, equations that each vector of a true answer
# meets, and a way to draw a true answer.


def minimiser(rng):
    M = scaled(rng, np.column_stack([whole(rng, 5, 4, rng.randint(2, 3)), whole(rng, 5, 1, 1)]))
    A, b = M[:, :-1], M[:, -1]
    return "least_squares", {"A": A, "b": b}, "x", A, lambda: solution(A.T @ A, A.T @ b, rng)


def left_inverse(rng):
    A = scaled(rng, whole(rng, rng.randint(3, 5), 2, 2))
    units = np.array([[QQ(1), QQ(0)], [QQ(0), QQ(1)]])

    def truth():
        return np.array([solution(A.T, target, rng) for target in units])

    return "least_squares", {"A": A, "b": A[:, 0]}, "left_inverse", A.T, truth


def weights(rng):
    M = scaled(rng, whole(rng, 3, 5, 2))
    A, v = M[:, :-1], M[:, -1]
    if domain(A).rank() < 2:
        return weights(rng)
    return "membership", {"A": A, "v": v}, "certificate", A, lambda: solution(A, v, rng)


def separator(rng):
    M = scaled(rng, whole(rng, 4, 3, 3))
    A, v = M[:, :-1], M[:, -1]

    def truth():
        return resized([z for z in null_space(A.T, rng) if z @ v][:1], rng)[0]

    return "membership", {"A": A, "v": v}, "certificate", A.T, truth


def stationary(rng):
    B, sizes = whole(rng, 2, 4, 2), scales(rng, 4)
    Q = sizes[:, None] * (B.T * np.array([QQ(1), QQ(rng.choice((-1, 2)))]) @ B) * sizes
    c = Q @ (whole(rng, 4, 1, 1)[:, 0] / sizes)
    given = {"Q": Q, "c": c, "point": c}
    return "gradient", given, "stationary", Q, lambda: solution(2 * Q, -c, rng)


def span(rng):
    A = scaled(rng, whole(rng, rng.randint(3, 5), 3, 2))
    equations = null_space(A.T, rng)
    return "basis", {"A": A}, "basis", equations, lambda: resized(null_space(equations, rng), rng)


def solution_set(rng):
    C = scaled(rng, whole(rng, 2, rng.randint(3, 4), rng.randint(1, 2)))
    return "basis", {"C": C}, "basis", C, lambda: resized(null_space(C, rng), rng)


def dependence(rng):
    A = scaled(rng, whole(rng, 3, 4, rng.randint(2, 3)))
    return "basis", {"A": A}, "dependence", A, lambda: resized(null_space(A, rng), rng)[0]


def frame(C, rng):
    vectors = []
    for v in null_space(C, rng):
        vectors.append(v - sum((u * (u @ v) / (u @ u) for u in vectors), 0 * v))
    return np.array(vectors)


def orthonormal(rng):
    C = scaled(rng, whole(rng, 2, 4, rng.randint(1, 2)))

    def truth():
        return np.array([v.astype(float) / float(v @ v) ** 0.5 for v in frame(C, rng)])

    return "basis", {"C": C}, "orthonormal", C, truth


def orthogonal(rng):
    C = scaled(rng, whole(rng, 2, 4, rng.randint(1, 2)))
    return "basis", {"C": C}, "orthogonal", C, lambda: resized(frame(C, rng), rng)


def projector_range(rng):
    sizes = scales(rng, 4)
    P = sizes[:, None] * whole(rng, 4, 4, 2) / sizes
    equations = null_space(P.T, rng)

    def truth():
        return resized(null_space(equations, rng), rng)

    return "projector", {"P": P}, "range", equations, truth


def witness(rng):
    B = whole(rng, rng.randint(2, 3), 4, 2) * scales(rng, 4)
    return "definiteness", {"Q": B.T @ B}, "witness", B, lambda: resized(null_space(B, rng), rng)[0]


def factors(rng):
    """Each vector is a column of T, and then the row of W that goes with it."""
    X = scaled(rng, whole(rng, 4, 3, 2))
    left, right = null_space(X.T, rng), null_space(X, rng)
    equations = np.block([[left, np.full((2, 3), QQ(0))], [np.full((1, 4), QQ(0)), right]])

    def truth():
        W = resized(null_space(right, rng), rng)
        return np.hstack([np.array([solution(W.T, row, rng) for row in X]).T, W])

    return "low_rank", {"X": X}, "T", equations, truth


def rubric_for(type, given, part):
    spec = spec_of(type, given=given, ask=["T", "W"] if part == "T" else [part])
    return spec.catalog.rubric(spec.entries[0].problem, spec.conventions)


def is_accepted(rubric, part, typed):
    if part != "T":
        return is_right(rubric, part, typed)
    return is_right(rubric, part, typed[:, :4].T, {"W": typed[:, 4:]})


CASES = [
    *(minimiser, left_inverse, weights, separator, stationary, span, solution_set),
    *(dependence, orthonormal, orthogonal, projector_range, witness, factors),
]


def answers(truth, equations, rng):
    """(an answer, whether it is right)"""
    vectors = np.atleast_2d(truth).astype(float)
    units = np.reshape([unit(entry) for entry in vectors.flat], vectors.shape)
    form, _ = reduced(equations, rng)
    signs = [np.sign(y.astype(float)) for y in (*form, form.sum(axis=0))]
    far = {s: np.reshape([beyond(t, s) for t in vectors.flat], vectors.shape) for s in (1, -1)}
    for _ in range(VERDICTS_FOR_A_TRUTH // 2):
        shares = [rng.choice((-0.99, 0.99, 0, rng.uniform(-0.99, 0.99))) for _ in vectors.flat]
        moves = np.reshape(shares, vectors.shape)
        row, y = rng.randrange(len(vectors)), rng.choice(signs) * rng.choice((-1, 1))
        if rng.random() < 0.5:  # the twin of the answer outside
            moves[row] = np.where(y, 0.99 * y, moves[row])
        typed = vectors + moves * units
        yield typed.reshape(truth.shape), True
        typed = typed.copy()
        typed[row] = np.where(y > 0, far[1][row], np.where(y < 0, far[-1][row], typed[row]))
        yield typed.reshape(truth.shape), False


def compare(case, problems, seed):
    """Counts of verdicts by side, and a line for each false one."""
    rng, counts, false = Random(f"{seed}/{case.__name__}"), Counter(), []
    for _ in range(problems):
        type, given, part, equations, truth = case(rng)
        plain = {name: np.vectorize(str)(array).tolist() for name, array in given.items()}
        rubric = rubric_for(type, plain, part)
        for true in (truth() for _ in range(TRUTHS)):
            for typed, right in answers(true, equations, rng):
                counts["inside" if right else "outside"] += 1
                if is_accepted(rubric, part, typed) != right:
                    verdict, truths = (
                        "refused" if right else "accepted",
                        true.astype(float).tolist(),
                    )
                    false.append(f"{verdict}: {plain} {typed.tolist()} of {truths}")
    return counts, false
