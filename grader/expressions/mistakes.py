"""The usual slips of a numeric key, as a part's mistakes."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from grader.expressions import values, work
from grader.expressions.altering import Alterations, Slip, opposite, telling
from grader.expressions.evaluation import Evaluation, Scope
from grader.expressions.expression import Expression, inlined
from grader.expressions.lettering import Lettering
from grader.expressions.writing import Writer
from grader.marking.rubric import Mistake
from grader.marking.tolerance import Floats, close
from grader.model.problems import Tolerance

_MOST_ALTERATIONS, _MOST_EXACT_ENTRIES = 60, 200


def slips(
    key: Expression,
    scope: Scope,
    tolerance: Tolerance | None,
    lettering: Lettering,
    definitions: Mapping[str, Expression] = MappingProxyType({}),
    taken: Iterable[Any] = (),
    hidden: Collection[str] = (),
) -> list[Mistake]:
    """Those that give neither the key nor one of the values `taken` by the author's mistakes."""
    tree = inlined(key.tree, definitions)
    data = {word: scope[word] for word in tree.names if word in scope}
    if any(values.is_array(each) and each.size > _MOST_EXACT_ENTRIES for each in data.values()):
        data = {word: values.as_floats(value) for word, value in data.items()}
    evaluation = Evaluation(data)
    writer = Writer(lettering, evaluation)
    truth = writer.value(tree)
    if not values.is_numeric(truth) or not data or tree.op in ("rank", "len"):
        return []

    def valued(candidates: Iterable[Slip]) -> Iterator[tuple[Slip, Floats]]:
        spent = 0.0
        for _, slip in zip(range(_MOST_ALTERATIONS), candidates, strict=False):
            value = writer.value(slip.tree)
            if (spent := spent + evaluation.spent) > work.MOST_WORK:
                return
            is_small = values.is_numeric(value) and np.size(value) <= max(np.size(truth), 900)
            if is_small and (floats := _floats(value)).any():
                yield slip, floats

    def same(value: Floats, other: Floats) -> bool:
        return close(value, other, tolerance)

    found = list(valued(Alterations(tree, writer, writer.axes, set(data) - set(hidden))))
    known = [_floats(value) for value in (truth, *taken) if values.is_numeric(value)]
    copies = [_floats(value) for value in data.values() if values.is_numeric(value)]
    return [
        Mistake(
            slip.name,
            evaluation(slip.tree),
            slip.lesson,
            0.0 if any(same(value, copy) for copy in copies) else slip.credit,
            may_pass=True,
        )
        for slip, value in telling(found, valued([opposite(tree)]), known, same)
    ]


def _floats(value: Any) -> Floats:
    try:
        return np.asarray(value, dtype=np.float64)
    except OverflowError:
        return np.zeros(())
