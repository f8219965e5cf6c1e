"""Works out the value of a tree."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from grader.expressions import values, work
from grader.expressions.draws import DRAWS, Draws
from grader.expressions.errors import ExpressionError, TooMuchWork, Undefined
from grader.expressions.functions import FUNCTIONS
from grader.expressions.operators import OPERATORS
from grader.expressions.tree import Node
from grader.support.errors import did_you_mean, nearest
from grader.support.phrases import some

Scope = Mapping[str, Any]

_STEPS = OPERATORS | FUNCTIONS
_ADVICE = {"I": "Write `eye(n)` for an identity.", "T": "Write `A.T` for a transpose."}


def unknown(node: Node, known: Iterable[str]) -> ExpressionError:
    names = sorted(known)
    advice = did_you_mean(nearest(node.value, names))
    if node.value in _ADVICE:
        advice = f" {_ADVICE[node.value]}"
    elif node.value in FUNCTIONS:
        advice = f" It is a function: write `{node.value}(…)`."
    elif len(set(node.value)) > 1 and set(node.value) <= set(names):
        advice = f" For a product, write `{' @ '.join(node.value)}`."
    elif not advice and names:
        advice = f" The names here are {some(names)}."
    return ExpressionError(f"`{node.value}` is not defined.{advice}", node.place)


class Evaluation:
    """Remembers every node's value, so that a worked solution or a slip costs little more."""

    def __init__(
        self, scope: Scope, draws: Draws | None = None, most_work: int = work.MOST_WORK
    ) -> None:
        self.scope, self._draws, self._most_work = scope, draws, most_work
        self._known: dict[Node, tuple[Any, int]] = {}  # with the length of its numbers
        self.spent = 0.0

    def __call__(self, tree: Node) -> Any:
        """Each call has the whole allowance of work."""
        self.spent = 0.0
        if known := self._known.get(tree):
            return known[0]
        with np.errstate(all="ignore"):
            return self._measured(tree)[0]

    def _measured(self, node: Node) -> tuple[Any, int]:
        if (known := self._known.get(node)) is not None:
            return known
        try:
            value = values.settled(self._work_out(node))
            length = self._known[node.args[0]][1] if node.op == "T" else work.bits(value)
            if node.args and work.needs_floats(value, length):
                value, length = values.as_floats(value), 0
        except ExpressionError as error:
            if not error.text:
                error.text, error.start, error.end = node.place
            raise
        except (OverflowError, np.linalg.LinAlgError):
            raise Undefined("The numbers here grow too large.", node.place) from None
        except ZeroDivisionError:
            raise Undefined("This divides by zero.", node.place) from None
        is_computed = node.op not in ("name", "constant", "negate", "if")
        if is_computed and values.is_float(value) and not np.isfinite(value).all():
            raise Undefined("This is not a finite, real number.", node.place)
        self._known[node] = value, length
        return value, length

    def _holds(self, node: Node) -> bool:
        try:
            return values.truth(self._measured(node)[0])
        except ExpressionError as error:
            raise error if error.text else ExpressionError(error.reason, node.place) from None

    def _work_out(self, node: Node) -> Any:
        match node.op:
            case "constant":
                return node.value
            case "name":
                if node.value not in self.scope:
                    raise unknown(node, self.scope)
                return self.scope[node.value]
            case "and":
                return all(map(self._holds, node.args))
            case "or":
                return any(map(self._holds, node.args))
            case "if":
                condition, then, otherwise = node.args
                return self._measured(then if self._holds(condition) else otherwise)[0]
        return self._step(node)

    def _step(self, node: Node) -> Any:
        measured = [self._measured(argument) for argument in node.args]
        args = [value for value, _ in measured]
        if (
            node.op == "@"
            and node.args[1].op == "T"
            and all(len(values.shape(a)) == 1 for a in args)
        ):
            raise ExpressionError(
                "`.T` does nothing to a vector. Write `outer(u, v)` for the matrix uvᵀ, "
                "or `u @ v` for the inner product."
            )
        length = max((length for _, length in measured), default=0)
        cost, is_exact = work.estimate(node.op, args, length)
        self._spend(cost)
        if node.op in DRAWS:
            if self._draws is None:
                raise ExpressionError(f"`{node.op}` draws at random, which only `let` may do.")
            result = DRAWS[node.op](self._draws, *args)
            self._spend(500 + 8 * np.size(result) if values.is_array(result) else 10)
            return result
        result = _STEPS[node.op](*(args if is_exact else map(values.as_floats, args)))
        if values.is_array(result):
            self._spend(result.size / (2 if result.dtype == object else 100))
        return result

    def _spend(self, cost: float) -> None:
        self.spent += cost
        if self.spent > self._most_work:
            raise TooMuchWork(
                "This is past the limit of work for one expression. Use less data, "
                "or give its steps names of their own."
            )
