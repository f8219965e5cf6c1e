"""The kind of answer that a key calls for."""

from typing import Any

import numpy as np

from grader import answers
from grader.expressions import Expression, as_value
from grader.generators import base
from grader.marking.rubric import as_answer
from grader.model.classes import ALIASES, CLASSES
from grader.questions import up_to
from grader.questions.definition import Definition, PartDefinition

# The size of what these give is a rank.
_BASES = ("null_space", "column_space", "row_space")
_ORTHOGONALISED = (
    "gram_schmidt",
    "orthonormal",
)  # as wide as their argument, if that has full rank
_INDEPENDENT_COLUMNS = Expression.parse("column_space(key)")


def as_key(part: PartDefinition, value: Any) -> Any:
    """An expression's value as the part's kind holds it: a basis by rows, options as a set."""
    if isinstance(value, tuple):
        are_options = part.keys.options and all(isinstance(item, str) for item in value)
        base.require(are_options, "this list is no vector, no matrix and no list of `options`.")
    if part.keys.options and not isinstance(value, str | None):
        return frozenset(value) if isinstance(value, tuple) or np.size(value) == 0 else value
    if isinstance(value, np.ndarray) and value.dtype == bool:
        value = as_value(value.astype(int))
    if part.keys.up_to == "span" and isinstance(value, np.ndarray):
        return value.T if value.ndim == 2 else value[None, :]
    return value


def as_value_of(part: PartDefinition, answer: Any, like: Any) -> Any:
    """The reverse of `as_key`, for a part whose own key is `like`."""
    if part.keys.up_to == "span" and answer is not None:
        return answer[0] if np.ndim(like) == 1 and len(answer) == 1 else answer.T
    return tuple(sorted(answer)) if isinstance(answer, frozenset) else answer


def key_of(part: PartDefinition, value: Any) -> Any:
    if part.keys.up_to and value is not None:
        is_numeric = answers.is_numeric(value) and not isinstance(value, tuple)
        fits = is_numeric and np.ndim(value) in up_to.AXES[part.keys.up_to]
        base.require(fits, f"`up_to: {part.keys.up_to}` does not suit a key of this shape.")
        if part.keys.up_to == "span" and np.size(value):
            value = _INDEPENDENT_COLUMNS.evaluate({"key": value})
    return as_key(part, value)


def can_be_typed(kind: answers.Kind, value: Any) -> bool:
    """Whether some answer is read as this value. One of the wrong shape may be."""
    if answers.is_numeric(value) and not np.size(value):
        return kind.numeric
    answer = as_answer(value)
    plain = sorted(answer) if isinstance(answer, frozenset) else np.asarray(answer).tolist()
    try:
        return kind.matches(kind.read(plain), answer, np.array_equal)
    except answers.Unreadable:
        return False


def kind_of(part: PartDefinition, key: Any, definition: Definition, values: Any) -> answers.Kind:
    """What a sheet says of it gives nothing of this variant's key away."""
    assert part.key is not None
    expression = definition.behind(part.key)
    optional = expression.may_be_none
    if part.keys.options or isinstance(key, str):
        return _choice(part, key, expression)
    if key is None:
        base.require(optional, "a key of None needs another branch: `x if … else None`.")
        key = key_of(part, _other_branch(part, expression, definition, values))
    if isinstance(key, bool):
        return answers.Truth(optional=optional)
    if part.keys.up_to == "span":
        return answers.VectorSet(key.shape[1], optional=optional)
    if np.ndim(key) == 0:
        return answers.Number(optional=optional, infinite="inf" in expression.text)
    if not np.size(key):
        raise ValueError("this key is empty. For a basis that may be, write `up_to: span`.")
    hidden = part.keys.hide_size
    if hidden is None:
        hidden = _size_tells(expression, key, definition, values)
    if np.ndim(key) == 1:
        return answers.Vector(*(() if hidden else key.shape), optional=optional)
    return answers.Matrix(key.shape[0], key.shape[1], hidden, optional=optional)


def _other_branch(
    part: PartDefinition, expression: Expression, definition: Definition, values: Any
) -> Any:
    """What the key is like where it is not None."""
    if (found := definition.other_key(part.name, values)) is not None:
        return found
    if expression.functions & {"inv", "pinv"}:
        return np.zeros((1, 1))
    return np.zeros(1) if expression.functions & {"solve", "lstsq", *_BASES} else 0.0


def _choice(part: PartDefinition, key: Any, expression: Expression) -> answers.Kind:
    optional = expression.may_be_none
    if not part.keys.options and expression.outermost == "definiteness":
        return answers.Choice(CLASSES, ALIASES)
    options = part.keys.options or tuple(sorted(expression.words))
    base.require(len(options) > 1, "list the words to choose from, under `options`.")
    for word in key if isinstance(key, frozenset) else [key]:
        is_listed = word is None or (isinstance(word, str) and word in options)
        base.require(is_listed, f"the key `{word}` is not among the `options`.")
    if isinstance(key, frozenset):
        return answers.Choices(options)
    return answers.Choice(options, optional=optional)


def _size_tells(expression: Expression, key: Any, definition: Definition, values: Any) -> bool:
    if expression.outermost in _ORTHOGONALISED:
        keys = (definition.behind(part.key) for part in definition.parts.values() if part.key)
        if expression.tree.op == "T" or any("rank" in each.functions for each in keys):
            return True
        argument = Expression(expression.text, expression.tree.args[0])
        return bool(np.shape(argument.evaluate(values)) != key.shape)
    return expression.outermost in (*_BASES, "if") or "rank" in expression.functions
