"""A question as its author wrote it, checked and parsed once for all of its variants."""

from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from random import Random
from typing import Any

import msgspec
import numpy as np

from grader.expressions import Draws, Expression, awkwardness
from grader.expressions.expression import inlined as inlined_tree
from grader.generators import base
from grader.questions.frozen import freeze, thaw
from grader.questions.keys import PartKeys
from grader.questions.lets import Lets, Unsuitable, Values, Verdicts, check_name, suits_hand_work
from grader.questions.source import QuestionSource, check_part
from grader.questions.texts import mentioned
from grader.support.errors import Place, placing

_DRAWS_FOR_ANOTHER_KEY = 40


@dataclass(frozen=True)
class PartDefinition:
    name: str
    keys: PartKeys
    key: Expression | None  # of a part that has a value
    accept: Expression | None
    mistakes: dict[str, Expression]

    @property
    def place(self) -> Place:
        return "parts", self.name

    @property
    def is_free(self) -> bool:
        """Whether students choose among right answers."""
        return bool(self.keys.up_to or self.accept)


class QuestionGiven(base.BaseGiven, frozen=True, dict=True, forbid_unknown_fields=False):
    """Has a field for each name. Those that are drawn, borrowed or public hold plain data."""

    @cached_property
    def _values(self) -> Values:
        stored = {
            name: thaw(plain)
            for name in self._definition.stored
            if (plain := getattr(self, _field(name))) is not msgspec.UNSET
        }
        return self._definition.lets.values(stored)

    @property
    def _definition(self) -> "Definition":
        raise NotImplementedError

    def arrays(self) -> dict[str, Any]:
        lets, names = self._definition.lets, self._definition.source.public
        public = {name: lets.as_written(name, self._values[name]) for name in names}
        return {
            name: np.asarray(value)
            for name, value in public.items()
            if hasattr(value, "__float__") and not isinstance(value, bool) and np.size(value)
        }


def _field(name: str) -> str:
    return name.replace(".", "__")


class Definition:
    """Raises Misplaced for a fault that shows without a draw."""

    def __init__(self, source: QuestionSource) -> None:
        self.source = source
        self.lets = lets = Lets(source.let, source.public)
        self.let_names = [name for name, _ in source.let]
        self.parts: dict[str, PartDefinition] = {}
        self._other_keys: Values = {}
        self._in_parts: dict[str, Expression] = {}
        for name, keys in source.parts:
            self.parts[name] = self._part(name, keys)
        for index, condition in enumerate(source.require):
            lets.require(condition, ("require", index))
        names = [*lets.borrowed, *self.let_names]
        kept = {*lets.borrowed, *lets.drawn, *source.public}  # the rest is worked out from these
        self.stored = [name for name in names if name in kept]
        self.given_type: Any = msgspec.defstruct(
            "Given",
            [(_field(name), Any, msgspec.UNSET) for name in names],
            bases=(QuestionGiven,),
            namespace={
                "_definition": self,
                "private": tuple(_field(n) for n in names if n not in source.public),
            },
            frozen=True,
        )

    def _part(self, name: str, keys: PartKeys) -> PartDefinition:
        place, lets = ("parts", name), self.lets
        with placing(*place):
            check_name(name)
            check_part(name, keys)
            for other in self.parts:
                base.require(other.casefold() != name.casefold(), _same_but_for_case(name, other))
        mistakes = {}
        for mistake, written in keys.mistakes.items():
            source, at = self._quoted(written.value, keys), (*place, "mistakes", mistake, "value")
            mistakes[mistake] = lets.parse(source, at, has_symbols=bool(keys.formula))
        if keys.formula:
            lets.parse(keys.formula, (*place, "formula"), has_symbols=True)
        if keys.key is None:
            return PartDefinition(name, keys, None, None, mistakes)
        source = self._quoted(keys.key, keys)
        with placing(*place, "key"):
            below = {other for other, _ in self.source.parts} - {*self.parts, *lets.needs}
            for other in sorted(Expression.parse(source).names & below):
                raise ValueError(f"a key can use only the parts above it, and `{other}` is not.")
        if name not in lets.needs:
            key = lets.add(name, source, (*place, "key"))
        else:
            key = lets.parse(source, (*place, "key"))
            with placing(*place):
                message = f"`{name}` is also under `let`. Rename one, or write `key: {name}`."
                base.require(key.text == name, message)
        accept = lets.parse(keys.accept, (*place, "accept")) if keys.accept else None
        if accept:
            with placing(*place, "accept"):
                base.require(name in accept.names, f"this says nothing of the answer, `{name}`.")
        return PartDefinition(name, keys, key, accept, mistakes)

    def _quoted(self, source: Any, keys: PartKeys) -> Any:
        """YAML takes the quotes off an option."""
        if isinstance(source, list) and keys.options:
            return [self._quoted(item, keys) for item in source]
        is_option = source in keys.options and source not in self.lets.needs
        return (f"'{source}'" if '"' in source else f'"{source}"') if is_option else source

    @cached_property
    def workings(self) -> dict[str, Expression]:
        """The private names that a student could work out, which a solution has to explain."""
        known = {*self.source.public, *self.lets.borrowed}
        found = {}
        for name in self.let_names:
            expression = self.lets.expressions.get(name)
            is_private = name not in known and name not in self.lets.drawn
            if is_private and expression and expression.names <= known:
                found[name] = expression
                known.add(name)
        return found

    @cached_property
    def secrets(self) -> set[str]:
        """The names that mean nothing to a student, which feedback must not mention."""
        return set(self.let_names) - {*self.source.public, *self.workings}

    def behind(self, expression: Expression) -> Expression:
        """What a bare name stands for."""
        while expression.text in self.lets.expressions:
            expression = self.lets.expressions[expression.text]
        return expression

    def before(self, part: PartDefinition) -> list[PartDefinition]:
        """The earlier parts that have a value."""
        earlier = takewhile(lambda each: each is not part, self.parts.values())
        return [each for each in earlier if each.key]

    def choices_before(self, part: PartDefinition) -> list[PartDefinition]:
        """The parts with many right answers that this one uses, directly or through others."""
        used = set().union(*(each.names for each in (part.key, part.accept) if each))
        found = []
        for each in reversed(self.before(part)):
            if each.name in used and each.key:
                used |= each.key.names | (each.accept or each.key).names
                found += [each] if each.is_free else []
        return found[::-1]

    def in_parts(self, name: str) -> Expression:
        """A key in terms of earlier parts, even where it names the lets that they ask for."""
        if name not in self._in_parts:
            part = self.parts[name]
            asked = {
                each.key.text: Expression.parse(each.name)
                for each in self.before(part)
                if each.key and each.key.text in self.let_names and not each.is_free
                if each.key.text not in self.source.public
            }
            for let, expression in self.workings.items():
                if let not in asked and not expression.names.isdisjoint(asked):
                    asked[let] = inlined(expression, asked)
            assert part.key is not None
            self._in_parts[name] = inlined(part.key, asked)
        return self._in_parts[name]

    def unseen(self, names: Set[str]) -> Iterator[tuple[PartDefinition, str]]:
        """Each part that needs one of these names, though nothing on the sheet is made from it."""
        named = mentioned(self.source.text, *(part.keys.ask for part in self.parts.values()))
        seen = self.lets.all_needed({*named, *self.source.public})
        for part in self.parts.values():
            formula = Expression.parse(part.keys.formula) if part.keys.formula else None
            sources = (part.key, part.accept, formula)
            needed = self.lets.all_needed(name for each in sources if each for name in each.names)
            yield from ((part, name) for name in sorted(needed & names - seen))

    def values(self, given: QuestionGiven) -> Values:
        """A variant's lets and keys."""
        return given._values

    def other_key(self, name: str, values: Values) -> Any:
        """The first key of this part that is not None, among some draws that never change."""
        borrowed = {each: values[each] for each in self.lets.borrowed}
        for seed in range(_DRAWS_FOR_ANOTHER_KEY if name not in self._other_keys else 0):
            draws = Draws(base.Draw(Random(seed), Random(-seed), ()), "normal")
            with suppress(Unsuitable):
                self._other_keys[name] = self.lets.search(draws, borrowed, lambda v: (0, v[name]))
            if self._other_keys.get(name) is not None:
                break
        return self._other_keys.get(name)

    def draw(self, draws: Draws, borrowed: Mapping[str, Any]) -> QuestionGiven:
        settled = Verdicts()

        def weigh(values: Values) -> tuple[float, Values]:
            for part in self.parts.values():
                _check_accepted(part, values)
            keys = (values[name] for name, part in self.parts.items() if part.key)
            settled.hold([key for key in keys if isinstance(key, bool | str | None)])
            return self._cost(values, draws.difficulty), values

        values = self.lets.search(draws, borrowed, weigh)
        given: QuestionGiven = self.given_type(
            **{_field(n): freeze(values[n]) for n in self.stored}
        )
        return given

    def _cost(self, values: Values, difficulty: base.Difficulty) -> float:
        if not suits_hand_work(values[name] for name in self.source.public):
            difficulty = "computer"
        computed = (name for name in self.source.public if name not in self.lets.drawn)
        keys = (name for name, part in self.parts.items() if part.key)
        varying = filter(self.lets.varies, (*computed, *keys))
        return sum(awkwardness(values[name], difficulty) for name in varying)


def inlined(expression: Expression, meanings: Mapping[str, Expression]) -> Expression:
    """With these names written out."""
    return Expression(expression.text, inlined_tree(expression.tree, meanings))


def _check_accepted(part: PartDefinition, values: Values) -> None:
    if part.accept is None or values[part.name] is None:
        return
    with placing(*part.place, "accept"):
        holds = part.accept.holds(values)
    if not holds:
        raise Unsuitable((*part.place, "accept"), "the key does not meet this condition.")


def _same_but_for_case(name: str, other: str) -> str:
    return f"`{name}` and `{other}` differ only in letter case, which answers' names ignore."
