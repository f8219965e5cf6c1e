"""A failing call and what came back, as text."""

import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.sandbox.protocol import Fault, Opaque
from grader.tasks.checks import numbers, shape_in_words

_LONGEST = 600


def call(function: str, arguments: Sequence[Any]) -> str:
    """Python that repeats the call exactly."""
    return f"{function}({', '.join(_literal(argument) for argument in arguments)})"


def outcome(value: Any) -> str:
    """A comment to go under the call."""
    text = f"failed: {value.message}" if isinstance(value, Fault) else f"returned {_show(value)}"
    text = " ".join(text.split())
    return f"# {text if len(text) <= _LONGEST else text[:_LONGEST] + '…'}"


def describe(value: Any) -> str:
    """What kind of thing a value is, as a phrase."""
    if isinstance(value, Opaque):
        return value.description
    if isinstance(value, bool | str):
        return _show(value)
    if (array := numbers(value, kinds="biuf")) is not None:
        return shape_in_words(array.shape) if array.ndim else f"the number {_show(value)}"
    if isinstance(value, complex | np.ndarray):
        return "complex numbers"
    return f"a {type(value).__name__} of mixed or uneven items"


def _literal(argument: Any) -> str:
    if not isinstance(argument, np.ndarray):
        return repr(argument)
    return f"np.array({argument.tolist()})" if argument.ndim else repr(float(argument))


class _Short(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = 8
        self.maxlevel = 4
        self.maxstring = 60

    def repr_float(self, value: float, level: int) -> str:
        return repr(float(f"{value:.8g}"))

    def repr_ndarray(self, value: Any, level: int) -> str:
        corner = value[(slice(self.maxlist + 1),) * value.ndim] if value.ndim else value
        return f"array({self.repr1(corner.tolist(), level)})"

    def repr_Opaque(self, value: Opaque, level: int) -> str:
        return value.description


_show = _Short().repr
