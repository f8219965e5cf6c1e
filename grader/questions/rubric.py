"""One variant of a question: its parts, and its words."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any, ClassVar

from grader.answers import Written
from grader.expressions import (
    Draws,
    Expression,
    FormulaKey,
    Lettering,
    Solution,
    Undefined,
    slips,
)
from grader.generators import base
from grader.marking.rubric import Mistake, Part, PartInfo, Rubric
from grader.model.numerals import Numerals, is_large
from grader.questions import kinds, texts, up_to
from grader.questions.definition import Definition, PartDefinition, QuestionGiven
from grader.questions.frozen import freeze
from grader.questions.lets import Values
from grader.questions.linking import Links
from grader.questions.normal_forms import one_answer
from grader.questions.source import QuestionSource
from grader.support.errors import Place, placing

_DIGITS_IN_A_MODEL_ANSWER = 6


class QuestionRubric(Rubric[QuestionGiven]):
    definition: ClassVar[Definition]
    _recent_formulas: ClassVar[dict[str, tuple[object, Part]]]
    summary = "Your own question."
    title = "Question"
    Options = base.BaseOptions

    @classmethod
    def draw(cls, options: base.BaseOptions, request: base.Draw) -> QuestionGiven:  # type: ignore[override]
        return cls.definition.draw(Draws(request, options.difficulty), {})

    @property
    def withheld(self) -> bool:
        return False

    @cached_property
    def values(self) -> Values:
        return self.definition.values(self.given)

    @cached_property
    def _lettering(self) -> Lettering:
        return Lettering.of(self.n) if self.definition.source.has_notation else Lettering()

    @cached_property
    def _links(self) -> Links:
        return Links(self, self.definition, self.values, self._lettering)

    def build(self, name: str) -> Part:
        part = self.definition.parts[name]
        with placing(*part.place):
            if part.keys.written:
                model = self._worked(Numerals(_DIGITS_IN_A_MODEL_ANSWER), [name])
                return Part(Written(), model or "There is no model answer.")
            if part.keys.formula:
                return self._formula_part(part)
            return self._valued(part)

    def _formula(self, name: str) -> FormulaKey:
        keys = self.definition.parts[name].keys
        with placing("parts", name, "formula"):
            formula = Expression.parse(keys.formula)
            scope = self._lets(keys.symbols)
            return FormulaKey(formula, keys.symbols, scope, self._lettering, without=keys.without)

    def _lets(self, but: Mapping[str, Any]) -> Values:
        return {name: value for name, value in self.values.items() if name not in but}

    def _formula_part(self, part: PartDefinition) -> Part:
        """Most formulas use no drawn value, and are then built once for a class."""
        mistakes = [
            (name, part.mistakes[name], self._said(part, name), keys.credit)
            for name, keys in part.keys.mistakes.items()
        ]
        sources = (Expression.parse(part.keys.formula), *part.mistakes.values())
        names = {name for each in sources for name in each.names} - part.keys.symbols.keys()
        used = {name: freeze(self.values[name]) for name in names & self.values.keys()}
        inputs, recent = (self.n, used, mistakes), self._recent_formulas.get(part.name)
        if recent is None or recent[0] != inputs:
            recent = inputs, self._formula(part.name).part(mistakes)
            self._recent_formulas[part.name] = recent
        return recent[1]

    def _valued(self, part: PartDefinition) -> Part:
        with placing(*part.place, "key"):
            key = kinds.key_of(part, self.values[part.name])
            kind = kinds.kind_of(part, key, self.definition, self.values)
        built = Part(kind, key, partial(self._mistakes, part), self._links.follows(part))
        if part.keys.up_to and key is not None and not part.accept:
            built = replace(built, examples=partial(up_to.examples, part.keys.up_to, key))
        if part.accept or self._links.depends_on_a_choice(part, key):
            chosen = tuple(each.name for each in self.definition.choices_before(part))
            return replace(built, verify=partial(self._links.verify, part), judged_with=chosen)
        if part.keys.up_to and key is not None:
            verify = up_to.verify(part.keys.up_to, key, self.tolerance)
            one = partial(one_answer, part.keys.up_to, built)
            return replace(built, verify=verify, up_to=part.keys.up_to, one_answer=one)
        return built

    def mistakes_to_keep_apart(self) -> Iterator[tuple[str, list[Mistake]]]:
        """The usual slips are named only where they stand apart, so no draw need mind them."""
        for name in self.ask:
            part = self.definition.parts[name]
            if part.key and part.mistakes:
                mistakes = list(self._authors_mistakes(part))
                for mistake in mistakes:
                    self._check_mistake(part, mistake)
                yield name, mistakes

    def _check_mistake(self, part: PartDefinition, mistake: Mistake) -> None:
        if mistake.value is None and part.mistakes[mistake.name].outermost == "if":
            return  # it does not arise on this variant
        kind = self.part(part.name).kind
        with placing(*part.place, "mistakes", mistake.name, "value"):
            message = f"no answer is ever read as this value. The part takes {kind.form}."
            base.require(kinds.can_be_typed(kind, mistake.value), message)

    def _authors_mistakes(self, part: PartDefinition) -> Iterator[Mistake]:
        for name, expression in part.mistakes.items():
            with placing(*part.place, "mistakes", name, "value"):
                try:
                    value = kinds.as_key(part, expression.evaluate(self.values))
                except Undefined:
                    continue
            is_verdict = value is None or isinstance(value, bool | str)
            credit = part.keys.mistakes[name].credit
            yield Mistake(name, value, self._said(part, name), credit, may_pass=is_verdict)

    def _mistakes(self, part: PartDefinition) -> Iterator[Mistake]:
        own = list(self._authors_mistakes(part))
        yield from own
        if part.key is None or part.keys.options:
            return
        built, workings = self.part(part.name), self.definition.workings
        hidden = self.definition.secrets
        taken = [mistake.value for mistake in own]
        for slip in slips(
            part.key, self.values, self.tolerance, self._lettering, workings, taken, hidden
        ):
            slip.value = kinds.as_key(part, slip.value)
            if slip.name in part.mistakes:
                continue
            if not (built.verify and built.kind.fits(slip.answer)) or built.verify(slip.answer, {}):
                yield slip

    def _said(self, part: PartDefinition, mistake: str) -> str:
        place = (*part.place, "mistakes", mistake, "say")
        return _as_plain_text(self._filled(part.keys.mistakes[mistake].say, place, Numerals()))

    def _filled(self, text: str, place: Place, f: Numerals, **more: str) -> str:
        with placing(*place):
            used = texts.mentioned(text) & self.values.keys()
            shown = {
                name: self.definition.lets.as_written(name, self.values[name]) for name in used
            }
            return texts.render(text, more | shown, self.n, f)

    def statement(self, f: Numerals) -> str:
        """Data that is given goes in a file if it is large, and otherwise below the text."""
        source = self.definition.source
        small = [
            f"{self._lettering.tex(name)} = {f.tex(value)}"
            for name, value in self.given.arrays().items()
            if name in source.unprinted and not is_large(value)
        ]
        data = r", \qquad ".join(small)
        text = self._filled(source.text, ("text",), f)
        return f"{text}\n\n$${data}$$" if small else text

    def prompt(self, name: str, f: Numerals) -> str:
        return self._filled(self.definition.parts[name].keys.ask, ("parts", name, "ask"), f)

    def may_show_hint(self, part: str) -> bool:
        printed = texts.mentioned(*self.definition.parts[part].keys.hints[:1]) & self.values.keys()
        return printed <= set(self.definition.source.public)

    def hints(self, name: str, f: Numerals) -> str:
        hints = self.definition.parts[name].keys.hints
        filled = (self._filled(hint, ("parts", name, "hints"), f) for hint in hints)
        return "\n\n".join("\n".join(filter(str.strip, hint.splitlines())) for hint in filled)

    def solution(self, f: Numerals) -> str:
        own = self.definition.source.solution
        steps = self._worked(f, self.ask) if not own or "steps" in own else ""
        return self._filled(own, ("solution",), f, steps=steps) if own else steps

    def _worked(self, f: Numerals, names: Any) -> str:
        solution = Solution(self.values, f, self._lettering, self.definition.workings)
        paragraphs = []
        for letter, name in zip("abcdefghijklmnopqrstuvwxyz", names, strict=False):
            part, text = self.definition.parts[name], ""
            own = part.keys.solution
            if not own or "steps" in own:
                text = self._steps(part, solution)
            if own:
                text = self._filled(own, (*part.place, "solution"), f, steps=text)
            if text and len(names) > 1:
                text = f"**({letter})**" + ("\n\n" if text[0] in "|-#" else " ") + text
            paragraphs.append(text)
        return "\n\n".join(filter(None, paragraphs))

    def _steps(self, part: PartDefinition, solution: Solution) -> str:
        if part.keys.formula:
            return self._formula(part.name).solution()
        return solution.part(part.name, part.key) if part.key else ""


@lru_cache(maxsize=1024)
def _as_plain_text(markdown: str) -> str:
    if not any(sign in markdown for sign in "$*_`\\"):
        return " ".join(markdown.split())
    from grader.typeset import to_text

    return to_text(markdown, width=10_000).strip()


def rubric_type(
    name: str, source: QuestionSource, parent: type[QuestionRubric]
) -> type[QuestionRubric]:
    definition = Definition(source)
    blocks = {"statement": "r.statement(f)", "solution": "r.solution(f)"}
    blocks["title"] = "r.title"
    members: dict[str, Any] = {}
    for part, keys in source.parts:
        blocks[f"ask_{part}"] = f"r.prompt('{part}', f)"
        blocks[f"hints_{part}"] = f"r.hints('{part}', f)"
        total = sum(keys.rubric.values())
        weight = (total or 1.0) if keys.points is None else keys.points
        items = tuple((text, worth * weight / total) for text, worth in keys.rubric.items())
        build = partial(QuestionRubric.build, name=part)
        members[f"part {part}"] = PartInfo(part, part, weight, (), build, keys.written, items)
    members |= {
        "name": name,
        "definition": definition,
        "_recent_formulas": {},
        "Given": definition.given_type,
        "default_ask": tuple(definition.parts),
        "wording": "".join(
            f"{{% block {block} %}}{{{{ {call} }}}}{{% endblock %}}"
            for block, call in blocks.items()
        ),
    }
    return type(name, (parent,), members)
