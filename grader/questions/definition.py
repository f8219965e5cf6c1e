"""A question as its author wrote it, checked and parsed once for all of its variants."""

import re
from collections.abc import Iterator, Mapping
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
from grader.model.numerals import is_large, is_measured
from grader.questions.frozen import freeze, thaw
from grader.questions.keys import PartKeys
from grader.questions.lets import Lets, Unsuitable, Values, check_name
from grader.support.errors import Place, placing

_DRAWS_FOR_ANOTHER_KEY = 40
_ONLY_WITH = {
    "key": ("up_to", "accept", "options", "hide_size"),
    "formula": ("symbols", "without"),
    "written": ("rubric",),
}


class Source(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`Problem.definition`. What has an order is a list of pairs."""

    let: list[tuple[str, Any]] = []
    require: tuple[str, ...] = ()
    text: str = ""
    parts: list[tuple[str, PartKeys]] = []
    solution: str = ""
    public: tuple[str, ...] = ()  # the names that students receive
    has_notation: bool = False  # its letters follow the set's `notation`
    given: dict[str, Any] = {}  # for a built-in type: data, or {from: an expression}

    @classmethod
    def of(cls, definition: Mapping[str, Any]) -> "Source":
        return msgspec.convert(definition, cls)

    def plain(self) -> dict[str, Any]:
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return plain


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
    """Has a field of plain data for each name that is drawn, borrowed or public."""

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
        public = {name: self._values[name] for name in self._definition.source.public}
        return {
            name: np.asarray(value)
            for name, value in public.items()
            if hasattr(value, "__float__") and not isinstance(value, bool) and np.size(value)
        }


def _field(name: str) -> str:
    return name.replace(".", "__")


class Definition:
    """Raises Misplaced for a fault that shows without a draw."""

    def __init__(self, source: Source) -> None:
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
        self.stored = [*lets.borrowed, *(n for n in self.let_names if self._is_stored(n))]
        self.given_type: Any = msgspec.defstruct(
            "Given",
            [(_field(name), Any, msgspec.UNSET) for name in self.stored],
            bases=(QuestionGiven,),
            namespace={
                "_definition": self,
                "private": tuple(_field(n) for n in self.stored if n not in source.public),
            },
            frozen=True,
        )

    def _is_stored(self, name: str) -> bool:
        return name in self.lets.drawn or name in self.source.public

    def _part(self, name: str, keys: PartKeys) -> PartDefinition:
        place, lets = ("parts", name), self.lets
        with placing(*place):
            check_name(name)
            _check_keys(name, keys)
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
                used |= each.key.names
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

    def unseen(self) -> Iterator[tuple[str, str]]:
        """Each part that needs a draw which nothing on the sheet is made from, with that draw."""
        words = " ".join([self.source.text, *(part.keys.ask for part in self.parts.values())])
        named = re.findall(r"\w+", " ".join(re.findall(r"(?s)\{[{%].*?[%}]\}", words)))
        seen = self.lets.all_needed({*named, *self.source.public})
        for part in self.parts.values():
            if part.key and not part.is_free:
                needed = self.lets.all_needed(part.key.names) & self.lets.drawn
                yield from ((part.name, name) for name in sorted(needed - seen))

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
        first_verdicts: list[list[Any]] = []

        def weigh(values: Values) -> tuple[float, Values]:
            # The first draw settles the verdicts, or those that leave less to compute would win.
            verdicts = list(self._verdicts(values))
            if first_verdicts and verdicts != first_verdicts[0]:
                raise Unsuitable((), "")
            for part in self.parts.values():
                _check_accepted(part, values)
            first_verdicts.append(verdicts)
            return self._cost(values, draws.difficulty), values

        values = self.lets.search(draws, borrowed, weigh)
        given: QuestionGiven = self.given_type(
            **{_field(n): freeze(values[n]) for n in self.stored}
        )
        return given

    def _verdicts(self, values: Values) -> Iterator[Any]:
        for name, part in self.parts.items():
            if part.key and (values[name] is None or isinstance(values[name], bool | str)):
                yield name, values[name]

    def _cost(self, values: Values, difficulty: base.Difficulty) -> float:
        shown = [values[name] for name in self.source.public]
        arrays = [value for value in shown if isinstance(value, np.ndarray)]
        if any(map(is_large, arrays)) or any(is_measured(array.ravel()) for array in arrays):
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


def _check_keys(name: str, keys: PartKeys) -> None:
    forms = [form for form in _ONLY_WITH if getattr(keys, form) not in (None, False)]
    if keys.accept and not forms:
        raise ValueError("`accept` needs a `key` too: one right answer, for the solution.")
    if len(forms) != 1:
        raise ValueError(f"`{name}` needs just one of `key`, `formula` and `written: true`.")
    for form, own in _ONLY_WITH.items():
        for key in own:
            with placing("parts", name, key):
                base.require(form in forms or not getattr(keys, key), f"`{key}` needs `{form}`.")
    with placing("parts", name, "mistakes"):
        base.require(not (keys.written and keys.mistakes), "a written part has no `mistakes`.")


def _same_but_for_case(name: str, other: str) -> str:
    return f"`{name}` and `{other}` differ only in letter case, which answers' names ignore."
