"""Random expressions, each built twice: as text for the evaluator, and as a value by SymPy."""

from fractions import Fraction
from random import Random

import numpy as np
import sympy as sp

from grader.expressions import Expression, Undefined
from grader.generators import exact

ROWS, COLS = 3, 2


class NoValue(Exception):
    pass


def as_sympy(value):
    if isinstance(value, np.ndarray):
        return sp.Matrix(*(*value.shape, 1)[:2], [as_sympy(entry) for entry in value.flat])
    if isinstance(value, exact.Surd):
        return as_sympy(value.rational) + as_sympy(value.coefficient) * sp.sqrt(value.radicand)
    return (
        sp.Rational(*value.as_integer_ratio()) if isinstance(value, Fraction) else sp.Float(value)
    )


def _inverse(matrix):
    if matrix.det() == 0:
        raise NoValue
    return matrix.inv()


def _pinv(matrix):
    return matrix.T if matrix.is_zero_matrix else matrix.pinv()


def _eigenvalues(symmetric):
    return sp.Matrix(symmetric.charpoly().real_roots())


def _orthogonal(matrix, unit):
    if matrix.rank() < matrix.cols:
        return None
    return sp.Matrix.hstack(*sp.GramSchmidt([matrix[:, j] for j in range(matrix.cols)], unit))


class Builder:
    """Each method returns the text and SymPy's value. Only the outermost step takes a root."""

    def __init__(self, rng):
        self.rng, self.scope = rng, {}

    def _given(self, rows, cols=None):
        shape = (rows,) if cols is None else (rows, cols)
        bottom = self.rng.choice((1, 1, 1, 2, 10))
        entries = [Fraction(self.rng.randint(-3, 3), bottom) for _ in range(np.prod(shape))]
        name = f"g{len(self.scope)}"
        self.scope[name] = np.array(entries, dtype=object).reshape(shape)
        if bottom == 10:  # as an author types them
            self.scope[name] = Expression.parse(exact.floats(self.scope[name]).tolist()).evaluate(
                {}
            )
        return name, sp.Matrix(rows, cols or 1, [sp.Rational(str(entry)) for entry in entries])

    def size(self):
        return self.rng.choice((ROWS, COLS))

    def number(self, depth):
        if depth <= 0:
            text = self.rng.choice(("2", "3", "0.5", "(-1)", "0.1", "(2/3)"))
            return text, sp.Rational(text.strip("()"))
        n = self.size()
        (u, U), (a, A) = self.vector(n, depth - 1), self.matrix(n, n, depth - 1)
        s, S = self.number(depth - 1)
        choice = self.rng.choice
        return choice(
            (
                lambda: (f"({u} @ {a} @ {u})", (U.T * A * U)[0]),
                lambda: (f"det({a})", A.det()),
                lambda: (f"trace({a})", A.trace()),
                lambda: (f"rank({a})", sp.Integer(A.rank())),
                lambda: (f"(norm({u}) ** 2)", U.dot(U)),
                lambda: (f"(sum({a}) - {s})", sum(A) - S),
                lambda: (f"mean({u})", sum(U) / n),
                lambda: (f"(max({u}) * abs({s}))", max(U) * abs(S)),
                lambda: (f"min({s}, {u}[-1])", min(S, U[-1])),
                lambda: (
                    f"({s} ^ 2 if {u}[0] > 0 else sign({s}))",
                    S**2 if U[0] > 0 else sp.sign(S),
                ),
            )
        )()

    def vector(self, n, depth):
        if depth <= 0:
            return self._given(n)
        k = self.size()
        (v, V), (s, S) = self.vector(k, depth - 1), self.number(depth - 2)
        u, U = self._given(n)
        choice = self.rng.randrange(7)
        if choice == 0:
            return f"({s} * {u} - {u} * {u})", S * U - U.multiply_elementwise(U)
        if choice == 1:
            a, A = self.matrix(n, n, depth - 1)
            return f"solve({a}, {u})", _inverse(A) * U
        if choice < 4:
            a, A = self.matrix(k, n, depth - 1)
            return (f"lstsq({a}, {v})", _pinv(A) * V) if choice == 2 else (f"({v} @ {a})", A.T * V)
        a, A = self.matrix(n, k, depth - 1)
        if choice == 4:
            return f"({a}[:, 1] + mean({a}, axis=1))", A[:, 1] + A * sp.ones(k, 1) / k
        return f"({a} @ {v})", A * V

    def matrix(self, m, n, depth):
        if depth <= 0:
            return self._given(m, n)
        k, choice = self.size(), self.rng.randrange(9 if m == n else 6)
        if choice == 0:
            (a, A), (b, B) = self.matrix(m, k, depth - 1), self.matrix(k, n, depth - 1)
            return f"({a} @ {b})", A * B
        if choice == 1:
            (u, U), (v, V) = self.vector(m, depth - 1), self.vector(n, depth - 1)
            return f"outer({u}, {v})", U * V.T
        if choice == 2:
            columns = [self.vector(m, depth - 2) for _ in range(n)]
            texts, values = zip(*columns, strict=True)
            return f"column_stack([{', '.join(texts)}])", sp.Matrix.hstack(*values)
        (a, A), (s, S) = self.matrix(n, m, depth - 1), self.number(depth - 2)
        return (
            lambda: (f"({s} * {a}.T)", S * A.T),
            lambda: (f"pinv({a})", _pinv(A)),
            lambda: (f"rref({a}.T)", A.T.rref()[0]),
            lambda: (f"inv({a} + {s} * eye({n}))", _inverse(A + S * sp.eye(n))),
            lambda: (f"projector({a}[:, :2])", A[:, :2] * _pinv(A[:, :2])),
            lambda: (f"matrix_power({a}, 3)", A**3),
        )[choice - 3]()

    def rooted(self):
        """With whether the result must be exact."""
        (a, A), (u, U) = self.matrix(ROWS, COLS, 1), self.vector(ROWS, 1)
        choice = self.rng.randrange(7)
        if choice == 0:
            return f"norm({u}) * {u}", sp.sqrt(U.dot(U)) * U, True
        if choice == 1:
            return (
                f"eigenvalues({a}.T @ {a} - 3 * eye(2))",
                _eigenvalues(A.T * A - 3 * sp.eye(2)),
                True,
            )
        if choice == 2:
            return f"singular_values({a})", _eigenvalues(A.T * A)[::-1, :].applyfunc(sp.sqrt), False
        if (Q := _orthogonal(A, choice > 3)) is None:
            return f"rank({a})", sp.Integer(A.rank()), True
        return (
            (f"gram_schmidt({a})", Q, True),
            (f"orthonormal({a})", Q, True),
            (f"orthonormal({a}).T @ {a}", Q.T * A, True),
            (f"solve(orthonormal({a}).T @ {a}, {u} @ orthonormal({a}))", _pinv(A) * U, True),
        )[choice - 3]

    def any(self):
        choice, depth = self.rng.randrange(4), self.rng.randint(1, 3)
        if choice == 0:
            return self.rooted()
        if choice == 1:
            return *self.number(depth), True
        if choice == 2:
            return *self.vector(self.size(), depth), True
        return *self.matrix(self.size(), self.size(), depth), True


def _differs(got, truth, digits):
    got, truth = (sp.Matrix([v]) if not v.is_Matrix else v for v in (as_sympy(got), truth))
    size = max(1, *(abs(entry.evalf(20)) for entry in truth))
    return got.shape != truth.shape or any(
        abs(a.evalf(60) - b.evalf(60)) > size * sp.Float(10) ** -digits
        for a, b in zip(got, truth, strict=True)
    )


def compare(count, seed):
    """The expressions whose value is not SymPy's, exactly and again from floats."""
    rng, wrong = Random(seed), []
    while count:
        builder = Builder(rng)
        try:
            text, truth, is_exact = builder.any()
        except NoValue:
            continue
        count -= 1
        expression = Expression.parse(text)
        got = expression.evaluate(builder.scope)
        if _differs(got, truth, 45 if is_exact else 9):
            wrong.append(f"{text} with {builder.scope}")
        if not {"sign", "if"} & {node.op for node in expression.tree.walk()}:
            floats = {name: exact.floats(value) for name, value in builder.scope.items()}
            try:
                if _differs(expression.evaluate(floats), truth, 6):
                    wrong.append(f"in floats, {text} with {floats}")
            except Undefined:
                wrong.append(f"no value in floats, {text} with {floats}")
    return wrong
