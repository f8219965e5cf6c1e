"""Whether typed numbers meet a condition: whether true ones that do lie within their rounding."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from grader.expressions import spectra, values
from grader.expressions.clauses import ORDERS, alternatives, filled, forms
from grader.expressions.errors import ExpressionError
from grader.expressions.evaluation import Evaluation, Scope
from grader.expressions.expression import Expression
from grader.expressions.lettering import Lettering
from grader.expressions.linearising import (
    Function,
    Shortfall,
    can_close,
    closing,
    pivot_rows,
    sharpened,
)
from grader.expressions.pieces import as_text
from grader.expressions.tree import Node, apply, constant, name
from grader.expressions.writing import Writer
from grader.marking.ranges import Ranges, is_small_and_whole, shown_rounding
from grader.marking.tolerance import RELATIVE_NOISE, Floats, within
from grader.model.problems import Tolerance

# These jump, so they are taken at the numbers as typed.
_STEPPED = {"sign", "round", "denominator", "count_different", "argmin", "argmax", "//", "%"}
# These jump where a rank changes, and are smooth elsewhere.
_BY_RANK = {
    *("rref", "null_space", "column_space", "row_space", "gram_schmidt", "orthonormal"),
    *("pinv", "lstsq", "projector", "eigenvectors", "low_rank"),
}
_EXACTING = _BY_RANK | {"denominator", "primitive", "//", "%"}
_COUNTED = {"rank", "definiteness", "det"}
# With these, a condition may rule out the very numbers that the answer is a rounding of.
_EXCLUDING = _COUNTED | {"!=", "<", ">", "not"}
_LARGEST_DENOMINATOR = 100


def unmet(
    condition: Expression,
    scope: Scope,
    answers: Mapping[str, Any],
    tolerance: Tolerance | None,
    lettering: Lettering,
    hidden: Collection[str] = (),
    premises: Sequence[Expression] = (),
) -> str | None:
    """None if the condition holds, and otherwise a sentence on the clause that fails.

    The `premises` are what the true numbers behind earlier answers are known to meet.
    """
    failed = _failed_clause(condition.tree, scope, answers, tolerance, premises)
    if failed is None:
        return None
    text = as_text(Writer(lettering, Evaluation({**scope, **answers}))(failed))
    if failed.op not in ("==", "!=", *ORDERS) or failed.names & set(hidden) or "\n" in text:
        return "This does not have every property that is asked for."
    return f"This does not satisfy {text}."


def agrees(
    key: Expression,
    value: Any,
    scope: Scope,
    answers: Mapping[str, Any],
    tolerance: Tolerance | None,
    premises: Sequence[Expression] = (),
) -> bool:
    """Whether the value is the key, worked out from what the student's `answers` stand for."""
    equation = apply("==", name("this answer"), key.tree)
    try:
        if np.shape(value) != values.shape(key.evaluate({**scope, **answers})):
            return False
    except ExpressionError:
        return False
    answers = {**answers, "this answer": value}
    return _failed_clause(equation, scope, answers, tolerance, premises) is None


def unrounded(
    premises: Sequence[Expression],
    scope: Scope,
    answers: Mapping[str, Any],
    tolerance: Tolerance | None,
) -> dict[str, Any]:
    """The true numbers nearest to valid answers, which meet the premises without any room."""
    typed = _Typed(apply("and", *(each.tree for each in premises)), scope, answers, tolerance)
    with np.errstate(all="ignore"), suppress(ExpressionError):
        trial = _Trial(typed, typed.ranges, premises)
        return {**answers, **typed.at(closing(trial.gaps, typed.ranges))}
    return dict(answers)


def _failed_clause(
    tree: Node,
    scope: Scope,
    answers: Mapping[str, Any],
    tolerance: Tolerance | None,
    premises: Sequence[Expression],
) -> Node | None:
    choices, failures = alternatives(tree), []
    for clauses in choices:
        whole = apply("and", *clauses, *(each.tree for each in premises))
        typed = _Typed(whole, scope, answers, tolerance)
        with np.errstate(all="ignore"):
            for ranges in typed.readings(clauses):
                if (failed := _Trial(typed, ranges, premises).failed_clause(clauses)) is None:
                    return None
                failures.append(failed)
    if any(node.op in _EXACTING and node.names & answers.keys() for node in tree.walk()):
        with suppress(ExpressionError):
            meant = {word: _as_meant(value, tolerance) for word, value in answers.items()}
            if values.truth(Evaluation({**scope, **meant})(tree)):
                return None
    return failures[0] if len(choices) == 1 else tree


def _as_meant(answer: Any, tolerance: Tolerance | None) -> Any:
    """In the simplest fractions that the answer is a rounding of."""

    def simplest(typed: float) -> Fraction:
        near = (Fraction(round(typed * n), n) for n in range(1, _LARGEST_DENOMINATOR + 1))
        return next((f for f in near if within(typed, float(f), tolerance)), Fraction(repr(typed)))

    if not values.is_numeric(answer) or not np.isfinite(typed := np.asarray(answer, float)).all():
        return answer
    entries = np.array([simplest(entry) for entry in typed.ravel().tolist()], dtype=object)
    return entries.reshape(typed.shape)[()]


def _uses(node: Node, ops: set[str]) -> bool:
    return any(each.op in ops for each in node.walk())


class _Typed:
    """The student's numbers, as the unknowns of a condition."""

    def __init__(
        self, tree: Node, scope: Scope, answers: Mapping[str, Any], tolerance: Tolerance | None
    ) -> None:
        self.value, self._tolerance = Evaluation({**scope, **answers}), tolerance
        self.unknowns = {
            word: np.asarray(value, dtype=np.float64)
            for word, value in answers.items()
            if word in tree.names and values.is_numeric(value)
        }

    @cached_property
    def ranges(self) -> Ranges:
        return Ranges.of(_joined(list(self.unknowns.values())), self._tolerance)

    def at(self, point: Floats) -> dict[str, Floats]:
        ends = np.cumsum([each.size for each in self.unknowns.values()], dtype=int)
        pieces = zip(self.unknowns.items(), np.split(point, ends), strict=False)
        return {word: piece.reshape(typed.shape)[()] for (word, typed), piece in pieces}

    def function(self, node: Node) -> Function:
        def in_floats(piece: Node) -> Node:
            is_data = piece.op == "constant" and values.is_array(piece.value)
            return constant(values.as_floats(piece.value)) if is_data else piece

        tree = node.rewritten(in_floats)
        return lambda point: np.ravel(
            values.as_floats(values.numeric(Evaluation(self.at(point))(tree)))
        )

    def readings(self, clauses: Sequence[Node]) -> Iterator[Ranges]:
        """What is ruled out must be so for all that the numbers stand for. The whole tolerance
        would doubt an exact answer, so they are also read as no rougher than they look."""
        excluding = apply("and", *(each for each in clauses if _uses(each, _EXCLUDING)))
        if not excluding.args:
            yield self.ranges
            return
        reaches = [self._reach(word, excluding) for word in self.unknowns]
        yield (ranges := self.ranges.within(_joined(reaches)))
        yield ranges.within(_joined([_shown(each) for each in self.unknowns.values()]))

    def _reach(self, word: str, excluding: Node) -> Floats:
        """An answer or a column that must not be zero must gain nothing by being tiny."""
        answer = self.unknowns[word]
        reach = np.full(answer.shape, np.inf)
        columns = range(answer.shape[1]) if answer.ndim == 2 and _uses(excluding, _COUNTED) else ()
        places: list[Any] = [..., *((..., column) for column in columns)]
        for place in places:
            without = answer.copy()
            without[place] = 0
            with suppress(ExpressionError):
                if Evaluation({**self.value.scope, word: without[()]})(excluding):
                    continue
            slack = Ranges.of_direction(answer[place], self._tolerance).slack
            reach[place] = slack.reshape(answer[place].shape)
        return reach


def _joined(arrays: Sequence[Floats]) -> Floats:
    return np.concatenate([[], *map(np.ravel, arrays)])


def _shown(answer: Floats) -> Floats:
    if is_small_and_whole(answer):
        return np.asarray(RELATIVE_NOISE * np.abs(answer))
    table = np.atleast_2d(answer)
    by_row = np.array([shown_rounding(row) for row in table])
    by_column = np.array([shown_rounding(column) for column in table.T]).T
    return np.minimum(by_row, by_column) if answer.ndim == 2 else by_row


class _Trial:
    """Each clause is linearised at the typed numbers, and one point must meet them all."""

    def __init__(self, typed: _Typed, ranges: Ranges, premises: Sequence[Expression]) -> None:
        self.typed, self.ranges = typed, ranges
        self.gaps: list[Shortfall] = []
        for premise in premises:
            for clauses in alternatives(premise.tree):
                before = list(self.gaps)
                if not self.failed_clause([c for c in clauses if c.op not in ("!=", "<", ">")]):
                    break
                self.gaps = before

    def failed_clause(self, clauses: Sequence[Node]) -> Node | None:
        # A rank is the least that the other clauses allow, so it comes after them.
        for clause in sorted(clauses, key=lambda each: _uses(each, _COUNTED)):
            try:
                if not any(map(self._hold, forms(clause, self.typed.value))):
                    return clause
            except ExpressionError:
                return clause
        with suppress(ExpressionError):
            if len(self.gaps) < 2 or can_close(self.gaps):
                return None
        return apply("and", *clauses)

    def _hold(self, clauses: Sequence[Node]) -> bool:
        before = list(self.gaps)
        if not (holds := all(self._holds(each.rewritten(self._settled)) for each in clauses)):
            self.gaps = before
        return holds

    def _holds(self, clause: Node) -> bool:
        value = self.typed.value
        is_comparison = clause.op in ("==", "!=", "<", "<=") and clause.names
        if not is_comparison or not all(values.is_numeric(value(side)) for side in clause.args):
            return values.truth(value(clause))
        value(clause)  # raises if the shapes do not fit
        difference = self.typed.function(apply("-", *clause.args))
        if clause.op == "!=":
            return not can_close([Shortfall(difference, self.ranges)])
        self.gaps.append(sharpened(Shortfall(difference, self.ranges, clause.op)))
        return can_close(self.gaps[-1:])

    def _settled(self, node: Node) -> Node:
        """A constant in place of all that rounding does not move."""
        if node.op == "name" and node.value in self.typed.unknowns:
            return node
        if node.op == "rank" and node.names:
            return constant(len(self._independent_rows(node.args[0])))
        if node.op == "definiteness" and node.names:
            return constant(self._definiteness(node.args[0]))
        if node.op in ("name", "len", "shape") or node.op in _STEPPED:
            return constant(self.typed.value(node))
        if node.args and not node.names and node.op != "slice":
            with suppress(ExpressionError):  # as in a branch that is not taken
                return constant(self.typed.value(node))
        if node.op == "eigenvalues" and self.typed.value(filled("X == X.T", X=node.args[0])):
            # Moving one entry alone could make two of them complex.
            return filled("eigenvalues((X + X.T) / 2)", X=node.args[0])
        if node.op in _BY_RANK and self._jumps(node):
            return constant(self.typed.value(node))
        return node

    def _jumps(self, node: Node) -> bool:
        try:
            return Shortfall(self.typed.function(node), self.ranges).jumps
        except ExpressionError:
            return True

    def _independent_rows(self, node: Node) -> list[int]:
        shape = values.columns(self.typed.value(node)).shape
        rows, rest = pivot_rows(Shortfall(self.typed.function(node), self.ranges), shape, self.gaps)
        self.gaps.append(rest)
        return rows

    def _definiteness(self, node: Node) -> str:
        values.square(self.typed.value(node))
        form = apply("+", node, apply("T", node))
        matrix, rows = values.as_floats(self.typed.value(form)), self._independent_rows(form)
        sizes, weights = np.sqrt(np.abs(matrix.diagonal())), np.zeros(len(matrix))
        weights[rows] = 1 / np.where(sizes, sizes, 1)[rows]
        return spectra.definiteness(matrix * np.outer(weights, weights))
