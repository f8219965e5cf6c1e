"""Givens of a built-in type that are computed: `{from: …}`, with the problem's own `let`."""

from collections.abc import Mapping
from typing import Any

import msgspec

from grader.answers import is_numeric
from grader.expressions import Draws, awkwardness
from grader.generators import base
from grader.marking.rubric import Rubric
from grader.model import givens
from grader.questions.frozen import freeze
from grader.questions.lets import Lets, Unsuitable, Values, Verdicts, suits_hand_work
from grader.questions.source import QuestionSource


def is_derived(written: Any) -> bool:
    return isinstance(written, dict) and "from" in written


class Derivation:
    def __init__(self, source: QuestionSource, rubric_type: type[Rubric[Any]]) -> None:
        self._given, self._type = source.given, rubric_type
        self._names = {key: f"given {key}" for key in self._given if is_derived(self._given[key])}
        self.lets = Lets(source.let, shown=self._names.values())
        for key, name in self._names.items():
            self.lets.add(name, self._given[key]["from"], ("given", key))
        for index, condition in enumerate(source.require):
            self.lets.require(condition, ("require", index))

    def borrowing(self) -> set[str]:
        """The givens that are made from earlier problems' data."""
        borrowed = self.lets.borrowed.keys()
        return {key for key, name in self._names.items() if self.lets.needs[name] & borrowed}

    def draw(self, draws: Draws, borrowed: Mapping[str, Any]) -> base.BaseGiven:
        def weigh(values: Values) -> tuple[float, base.BaseGiven]:
            given = self._as_given(values)
            if not (self.lets.is_random and suits_hand_work(given.arrays().values())):
                return 0.0, given
            rubric = self._type(given, draws.request.ask)
            try:
                rubric.validate()
            except ValueError as error:
                raise Unsuitable(("given",), str(error)) from error
            keys = [part.key for part in rubric.parts.values()]
            settled.hold([key for key in keys if not is_numeric(key)])
            return sum(awkwardness(key, draws.difficulty) for key in keys), given

        settled = Verdicts()
        return self.lets.search(draws, borrowed, weigh)

    def _as_given(self, values: Values) -> base.BaseGiven:
        plain = dict(self._given)
        for key, name in self._names.items():
            plain[key] = freeze(self.lets.as_written(name, values[name]))
        try:
            return givens.decode(plain, self._type.Given)
        except msgspec.ValidationError as error:
            raise Unsuitable(("given",), f"{error}.") from error
