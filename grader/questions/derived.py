"""Givens of a built-in type that are computed: `{from: …}`, with the problem's own `let`."""

from collections.abc import Mapping
from typing import Any

import msgspec

from grader.expressions import Draws
from grader.generators import base
from grader.model import givens
from grader.questions.definition import Source
from grader.questions.frozen import freeze
from grader.questions.lets import Lets, Unsuitable, Values


def is_derived(written: Any) -> bool:
    return isinstance(written, dict) and "from" in written


class Derivation:
    def __init__(self, source: Source, given_type: type[base.BaseGiven]) -> None:
        self._given, self._type = source.given, given_type
        self._names = {key: f"given {key}" for key in self._given if is_derived(self._given[key])}
        self.lets = Lets(source.let, shown=self._names.values())
        for key, name in self._names.items():
            self.lets.add(name, self._given[key]["from"], ("given", key))
        for index, condition in enumerate(source.require):
            self.lets.require(condition, ("require", index))

    def draw(self, draws: Draws, borrowed: Mapping[str, Any]) -> base.BaseGiven:
        return self.lets.search(draws, borrowed, lambda values: (0.0, self._as_given(values)))

    def _as_given(self, values: Values) -> base.BaseGiven:
        plain = self._given | {key: freeze(values[name]) for key, name in self._names.items()}
        try:
            return givens.decode(plain, self._type)
        except msgspec.ValidationError as error:
            raise Unsuitable(("given",), f"{error}.") from error
