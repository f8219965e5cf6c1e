"""How a part depends on earlier ones: through a student's wrong answer, or their own choice."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice, product
from typing import Any

from grader.answers import is_numeric
from grader.expressions import (
    Expression,
    ExpressionError,
    Lettering,
    agrees,
    as_value,
    unmet,
    unrounded,
)
from grader.marking.rubric import Agrees, Flaw, Follow, Rubric, as_answer
from grader.marking.tolerance import matches
from grader.questions import kinds, up_to
from grader.questions.definition import Definition, PartDefinition, inlined
from grader.questions.lets import Values

_MOST_CHOICES_TRIED, _MOST_FOLLOWS = 128, 6
_NOT_RIGHT = Flaw("This is not right.")


class Links:
    """The dependencies between one variant's parts."""

    def __init__(
        self, rubric: Rubric[Any], definition: Definition, values: Values, lettering: Lettering
    ) -> None:
        self._rubric, self._definition, self._values = rubric, definition, values
        self._lettering = lettering

    def follows(self, part: PartDefinition) -> list[Follow | Agrees]:
        """From the parts that its key uses, and then from those that theirs use."""
        found: list[Follow | Agrees] = []
        parts = self._definition.parts
        expression = self._definition.in_parts(part.name)
        while len(found) < _MOST_FOLLOWS and (uses := self._parts_in(expression, part)):
            compute = partial(self._computed, part, expression, uses)
            if is_numeric(self._values[part.name]) and not part.keys.options:
                alone = expression.names <= set(uses)
                found.append(Follow(uses, compute, needs_no_givens=alone))
            elif len(uses) == 1:
                found.append(Agrees(uses[0], partial(_leads_to, compute)))
            deeper = {name: self._definition.in_parts(name) for name in uses}
            latest = [name for name in uses if self._parts_in(deeper[name], parts[name])][-1:]
            if not latest:
                break
            expression = inlined(expression, {latest[0]: deeper[latest[0]]})
        return found

    def _parts_in(self, expression: Expression, part: PartDefinition) -> tuple[str, ...]:
        return tuple(
            each.name
            for each in self._definition.before(part)
            if each.name in expression.names
            and is_numeric(self._values[each.name])
            and not each.keys.options
        )

    def _computed(
        self, part: PartDefinition, expression: Expression, uses: tuple[str, ...], *answers: Any
    ) -> Any:
        own = self._as_values(dict(zip(uses, answers, strict=True)))
        return kinds.as_key(part, expression.evaluate(self._values | own))

    def _as_values(self, answers: Mapping[str, Any]) -> Values:
        parts = self._definition.parts
        return {
            name: kinds.as_value_of(parts[name], answer, self._values[name])
            for name, answer in answers.items()
        }

    def depends_on_a_choice(self, part: PartDefinition, key: Any) -> bool:
        """Whether another right answer to an earlier part would change what is right here."""
        for free in self._definition.choices_before(part):
            if part.accept or free.accept or not free.keys.up_to:
                return True
            for example in self._rubric.part(free.name).examples():
                own = self._as_values({free.name: example})
                try:
                    value = self._written_out(part.key, part, own).evaluate(self._values | own)
                except ExpressionError:
                    return True
                if self._compare(part, as_answer(kinds.as_key(part, value)), key):
                    return True
        return False

    def verify(self, part: PartDefinition, value: Any, others: Mapping[str, Any]) -> Flaw | None:
        """On the student's own valid choices. Where they made none, any valid one will do."""
        free = self._definition.choices_before(part)
        own = {
            each.name: others[each.name]
            for each in free
            if others.get(each.name) is not None and self._is_valid(each.name, others)
        }
        open_choices = {
            each.name: list(islice(self._alternatives(each), _MOST_CHOICES_TRIED))
            for each in free
            if each.name not in own and not self._definition.choices_before(each)
        }
        flaws = []
        for chosen in islice(product(*open_choices.values()), _MOST_CHOICES_TRIED):
            assumed = self._as_values(dict(zip(open_choices, chosen, strict=True)))
            if (flaw := self._flaw(part, value, self._as_values(own), assumed)) is None:
                return None
            flaws.append(flaw)
        if own and self._flaw(part, value, {}, {}) is None:
            theirs = self._rubric.refer_to(next(iter(own)))
            return Flaw(
                f"This does not go with your {theirs}, which is right.", "other_choice", 0.5
            )
        return flaws[0]

    def _is_valid(self, name: str, others: Mapping[str, Any]) -> bool:
        verify = self._rubric.part(name).verify
        return verify is not None and verify(others[name], others) is None

    def _alternatives(self, free: PartDefinition) -> Iterator[Any]:
        key = self._rubric.part(free.name).key
        return (
            up_to.alternatives(str(free.keys.up_to), key) if self._is_counted(free) else iter([key])
        )

    def _is_counted(self, free: PartDefinition) -> bool:
        """Whether its right answers are the key with other signs, or in another order."""
        return (
            free.keys.up_to not in (None, *up_to.EQUATIONS)
            and not (free.accept or self._definition.choices_before(free))
            and self._values[free.name] is not None
        )

    def _premises(self, own: Values, assumed: Values) -> Iterator[Expression]:
        """What the true numbers behind the student's own choices meet."""
        for free in map(self._definition.parts.__getitem__, own):
            if free.accept:
                yield self._written_out(free.accept, free, own | assumed)
            if free.key and (equation := up_to.EQUATIONS.get(str(free.keys.up_to))):
                in_its_name = Expression.parse(equation.replace("answer", free.name))
                yield self._written_out(
                    inlined(in_its_name, {"key": free.key}), free, own | assumed
                )

    def _written_out(self, expression: Any, part: PartDefinition, chosen: Values) -> Expression:
        """In the chosen parts alone: those between them and this one are replaced by their keys."""
        for each in reversed(self._definition.before(part)):
            if each.key and each.name not in chosen and self._definition.choices_before(each):
                expression = inlined(expression, {each.name: each.key})
        written_out: Expression = expression
        return written_out

    def _flaw(self, part: PartDefinition, value: Any, own: Values, assumed: Values) -> Flaw | None:
        """`own` answers are rounded, and `assumed` ones exact."""
        assumed = assumed | {
            name: as_value(up_to.meant(str(free.keys.up_to), self._values[name], answer))
            for name, answer in own.items()
            if self._is_counted(free := self._definition.parts[name])
        }
        own = {name: answer for name, answer in own.items() if name not in assumed}
        scope, tolerance = self._values | assumed, self._rubric.tolerance
        expression = self._written_out(part.key, part, own | assumed)
        key, premises = self._rubric.part(part.name).key, list(self._premises(own, assumed))
        if own or assumed:
            true = unrounded(premises, scope, own, tolerance) if own else {}
            with suppress(ExpressionError):
                key = kinds.key_of(part, expression.evaluate(scope | true))
        if key is None or value is None:
            return None if key is value else _NOT_RIGHT
        # Other true numbers than the nearest may lie behind the rounded ones.
        is_near = own and not part.is_free and is_numeric(key)
        if is_near and agrees(expression, value, scope, own, tolerance, premises):
            return None
        if (part.keys.up_to or not part.accept) and (flaw := self._compare(part, value, key)):
            return flaw
        if part.accept:
            answers = own | self._as_values({part.name: value})
            condition = self._written_out(part.accept, part, own | assumed)
            with suppress(ExpressionError):
                hidden = set(self._definition.let_names) - set(self._definition.source.public)
                reason = unmet(
                    condition, scope, answers, tolerance, self._lettering, hidden, premises
                )
                return Flaw(reason) if reason else None
            return Flaw("This does not have the shape or the rank that a right answer has.")
        return None

    def _compare(self, part: PartDefinition, value: Any, key: Any) -> Flaw | None:
        if part.keys.up_to and key is not None:
            return up_to.verify(part.keys.up_to, key, self._rubric.tolerance)(value, {})
        return None if matches(value, as_answer(key), self._rubric.tolerance) else _NOT_RIGHT


def _leads_to(compute: Any, verdict: Any, answer: Any) -> bool:
    try:
        result = compute(answer)
    except ExpressionError:
        return False
    return type(result) is type(verdict) and not is_numeric(result) and result == verdict
