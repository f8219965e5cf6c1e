"""Whether typed numbers meet a condition: whether true ones that do lie within their rounding."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import Any

import numpy as np

from grader.expressions import matrices, values
from grader.expressions.errors import ExpressionError
from grader.expressions.evaluation import Evaluation, Scope
from grader.expressions.expression import Expression
from grader.expressions.lettering import Lettering
from grader.expressions.linearising import Function, Shortfall, can_close
from grader.expressions.pieces import as_text
from grader.expressions.tree import Node, apply, constant, name
from grader.expressions.writing import Writer
from grader.marking.ranges import Ranges
from grader.marking.spans import independent_rows
from grader.marking.tolerance import Floats, within
from grader.model.problems import Tolerance

_MOST_ALTERNATIVES = 64
# These jump, so they are taken at the numbers as typed.
_STEPPED = {"sign", "round", "denominator", "count_different", "argmin", "argmax", "//", "%"}
# These jump where a rank changes, and are smooth elsewhere.
_BY_RANK = {
    *("rref", "null_space", "column_space", "row_space", "gram_schmidt", "orthonormal"),
    *("pinv", "lstsq", "projector", "eigenvectors", "low_rank"),
}
_EXACTING = _BY_RANK | {"denominator", "primitive", "definiteness", "//", "%"}
_LARGEST_DENOMINATOR = 100


def unmet(
    condition: Expression,
    scope: Scope,
    answers: Mapping[str, Any],
    tolerance: Tolerance | None,
    lettering: Lettering,
    hidden: Collection[str] = (),
) -> str | None:
    """None if the condition holds, and otherwise a sentence on the clause that fails."""
    failed = _failed_clause(condition.tree, scope, answers, tolerance)
    if failed is None:
        return None
    text = as_text(Writer(lettering, Evaluation({**scope, **answers}))(failed))
    if (
        failed.op not in ("==", "!=", "<", "<=", ">", ">=")
        or failed.names & set(hidden)
        or "\n" in text
    ):
        return "This does not have every property that is asked for."
    return f"This does not satisfy {text}."


def agrees(
    key: Expression,
    value: Any,
    scope: Scope,
    answers: Mapping[str, Any],
    tolerance: Tolerance | None,
) -> bool:
    """Whether the value is the key, worked out from what the student's `answers` stand for."""
    equation = apply("==", name("this answer"), key.tree)
    try:
        if np.shape(value) != values.shape(key.evaluate({**scope, **answers})):
            return False
    except ExpressionError:
        return False
    return _failed_clause(equation, scope, {**answers, "this answer": value}, tolerance) is None


def _failed_clause(
    tree: Node, scope: Scope, answers: Mapping[str, Any], tolerance: Tolerance | None
) -> Node | None:
    alternatives = list(islice(_alternatives(tree), _MOST_ALTERNATIVES))
    for clauses in alternatives:
        with np.errstate(all="ignore"):
            failed = _Trial(clauses, scope, answers, tolerance).failed_clause()
        if failed is None:
            return None
    if not _EXACTING.isdisjoint(node.op for node in tree.walk()):
        with suppress(ExpressionError):
            meant = {word: _as_meant(value, tolerance) for word, value in answers.items()}
            if values.truth(Evaluation({**scope, **meant})(tree)):
                return None
    return failed if len(alternatives) == 1 else tree


def _as_meant(answer: Any, tolerance: Tolerance | None) -> Any:
    """In the simplest fractions that the answer is a rounding of."""

    def simplest(typed: float) -> Fraction:
        near = (Fraction(round(typed * n), n) for n in range(1, _LARGEST_DENOMINATOR + 1))
        return next((f for f in near if within(typed, float(f), tolerance)), Fraction(repr(typed)))

    if not values.is_numeric(answer) or not np.isfinite(typed := np.asarray(answer, float)).all():
        return answer
    entries = np.array([simplest(entry) for entry in typed.ravel().tolist()], dtype=object)
    return entries.reshape(typed.shape)[()]


def _alternatives(node: Node) -> Iterator[list[Node]]:
    """Lists of clauses. The condition holds when all in one list do."""
    first = node.args[0] if node.args else node
    if node.op == "and":
        branches = (islice(_alternatives(each), _MOST_ALTERNATIVES) for each in node.args)
        for chosen in product(*branches):
            yield [clause for clauses in chosen for clause in clauses]
    elif node.op == "or":
        for branch in node.args:
            yield from _alternatives(branch)
    elif node.op == "if":
        yield from _alternatives(apply("and", first, node.args[1]))
        yield from _alternatives(apply("and", apply("not", first), node.args[2]))
    elif node.op == "in" and node.args[1].op == "list" and node.args[1].args:
        yield from ([apply("==", first, item)] for item in node.args[1].args)
    elif node.op == "all":
        yield from _alternatives(first)
    elif node.op == "not" and first.op in ("==", "!="):
        yield [apply("!=" if first.op == "==" else "==", *first.args)]
    elif node.op == "not" and first.op in ("and", "or"):
        opposites = (apply("not", each) for each in first.args)
        yield from _alternatives(apply("or" if first.op == "and" else "and", *opposites))
    else:
        yield [node]


class _Trial:
    """The student's numbers are the unknowns, and each clause is linearised at them."""

    def __init__(
        self,
        clauses: Sequence[Node],
        scope: Scope,
        answers: Mapping[str, Any],
        tolerance: Tolerance | None,
    ) -> None:
        self.clauses, whole = clauses, apply("and", *clauses)
        self.typed = Evaluation({**scope, **answers})
        self.unknowns = {
            word: np.asarray(value, dtype=np.float64)
            for word, value in answers.items()
            if word in whole.names and values.is_numeric(value)
        }
        arrays = list(self.unknowns.values())
        self.ranges = Ranges.of(np.concatenate([[], *map(np.ravel, arrays)]), tolerance)
        ops = {node.op for node in whole.walk()}
        if arrays and ops & {"!=", "rank"}:
            reaches = [_reach(each, tolerance, by_column="rank" in ops) for each in arrays]
            self.ranges = self.ranges.within(np.concatenate(reaches))

    def failed_clause(self) -> Node | None:
        gaps: list[Shortfall] = []
        for clause in self.clauses:
            try:
                settled = clause.rewritten(self._settled)
                if (gap := self._gap(settled)) is None:
                    holds = values.truth(self.typed(settled))
                else:
                    holds = can_close([gap], self.ranges) != (clause.op == "!=")
            except ExpressionError:
                return clause
            if not holds:
                return clause
            if gap and clause.op != "!=":
                gaps.append(gap)
        if len(gaps) > 1 and not can_close(gaps, self.ranges):
            return apply("and", *self.clauses)
        return None

    def _settled(self, node: Node) -> Node:
        """A constant in place of all that rounding does not move."""
        if node.op == "name" and node.value in self.unknowns:
            return node
        if node.op == "rank" and node.names:
            return constant(self._rank(node.args[0]))
        if node.op == "name" or node.op in _STEPPED:
            return constant(self.typed(node))
        if node.op in _BY_RANK and (not node.names or self._jumps(node)):
            return constant(self.typed(node))
        if node.op == "in" and values.is_array(among := self.typed(node.args[1])):
            member = self.typed(node.args[0])
            if among.ndim == 1 and among.size and values.is_numeric(member) and not np.ndim(member):
                nearest = np.abs(values.as_floats(among) - float(member)).argmin()
                return apply(
                    "==", node.args[0], apply("index", node.args[1], constant(int(nearest)))
                )
        if node.op == "==" and node.args[0].op == "norm" and node.args[1].is_number(0):
            return node.with_args(node.args[0].args[0], node.args[1])
        return node

    def _jumps(self, node: Node) -> bool:
        try:
            return Shortfall(self._function(node), self.ranges).jumps
        except ExpressionError:
            return True

    def _function(self, node: Node) -> Function:
        def in_floats(piece: Node) -> Node:
            is_data = piece.op == "constant" and values.is_array(piece.value)
            return constant(values.as_floats(piece.value)) if is_data else piece

        tree = node.rewritten(in_floats)
        ends = np.cumsum([each.size for each in self.unknowns.values()])

        def at(point: Floats) -> Floats:
            pieces = zip(self.unknowns.items(), np.split(point, ends), strict=False)
            scope = {word: piece.reshape(typed.shape) for (word, typed), piece in pieces}
            return np.asarray(values.numeric(Evaluation(scope)(tree)), dtype=np.float64).ravel()

        return at

    def _gap(self, clause: Node) -> Shortfall | None:
        """Left side minus right; None for a clause that the numbers must meet as typed."""
        if clause.op not in ("==", "!=", "<=", ">=") or not clause.names:
            return None
        if not all(values.is_numeric(self.typed(side)) for side in clause.args):
            return None
        self.typed(clause)  # raises if the shapes do not fit
        sides = clause.args[::-1] if clause.op == ">=" else clause.args
        return Shortfall(self._function(apply("-", *sides)), self.ranges, clause.op in ("<=", ">="))

    def _rank(self, node: Node) -> int:
        """The least that rounding allows, so that it makes no columns independent."""
        matrix = values.columns(values.as_floats(self.typed(node)))
        change = Shortfall(self._function(node), self.ranges)
        room = change.reach.reshape(matrix.shape)
        places = np.arange(matrix.size).reshape(matrix.shape)
        if matrix[~room.any(axis=1)].any() and not matrix[:, ~room.any(axis=0)].any():
            matrix, room, places = matrix.T, room.T, places.T  # the author's data is in rows
        moving = room.any(axis=0)
        frame = values.as_floats(matrices.orthonormal(matrix[:, ~moving]))
        away = np.eye(len(matrix)) - frame @ frame.T
        entries = self._function(node)
        offset = Shortfall(lambda at: (away @ entries(at)[places[:, moving]]).ravel(), self.ranges)
        if not moving.any() or can_close([offset], self.ranges):
            return int(frame.shape[1])
        scales = room[:, moving].max(axis=0)
        sizes = np.linalg.svd(away @ matrix[:, moving] / scales, compute_uv=False)
        clear = np.count_nonzero(sizes > np.linalg.norm(room[:, moving] / scales, 2))
        # Singular values overlook a small row beside large ones, which the other test sees.
        order = np.argsort(moving, kind="stable")
        apart = max(
            len(independent_rows(matrix.T[order], room.T[order])),
            len(independent_rows(matrix, room)),
        )
        return int(max(frame.shape[1] + max(clear, 1), apart))


def _reach(answer: Floats, tolerance: Tolerance | None, by_column: bool) -> Floats:
    """The room of an answer that must not be zero, which must gain nothing by being tiny."""
    if by_column and answer.ndim == 2:
        return np.array([_reach(column, tolerance, False) for column in answer.T]).T.ravel()
    return Ranges.of_direction(answer, tolerance).slack
