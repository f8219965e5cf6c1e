"""One variant as a page needs it: typeset, with its controls, and able to read their entries."""

from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_lowercase

from markupsafe import Markup

from grader.answers import Kind
from grader.answers.writing import source_numbers
from grader.catalog import Catalog
from grader.judge.sheet import mark_problem
from grader.marking.marks import fits
from grader.model.problems import Conventions, Problem
from grader.model.result import PartResult
from grader.typeset import svg, to_html
from grader.web import code
from grader.web.entries import Answers, Entry, Reading, hides_size, raw_answers, read_entry
from grader.web.widgets import Widget, typeset_value, widget_for
from grader.wording import PartWording, ground_rules, word


@dataclass(frozen=True)
class Field:
    """One part, and the controls that answer it. A code task has no `kind`."""

    letter: str
    wording: PartWording
    kind: Kind | None
    widget: Widget

    @property
    def name(self) -> str:
        return self.wording.name

    @cached_property
    def prompt(self) -> Markup:
        return Markup(to_html(self.wording.prompt))

    def shown(self, reading: Reading) -> Markup:
        if reading.status != "read":
            return Markup()
        if self.kind is None:
            return Markup.escape(reading.value)
        return typeset_value(self.kind, reading.value)


class Question:
    def __init__(
        self,
        problem: Problem,
        conventions: Conventions,
        catalog: Catalog,
    ) -> None:
        self.problem, self.conventions, self._catalog = problem, conventions, catalog
        self.wording = word(problem, conventions, catalog)
        self.id, self.is_code = problem.id, self.wording.rubric.runs_code
        self._latest: dict[str, tuple[Entry, Reading]] = {}

    @cached_property
    def fields(self) -> list[Field]:
        parts, rubric = self.wording.parts, self.wording.rubric
        if self.is_code:
            return [Field("", parts[0], None, Widget("code"))]
        letters = ascii_lowercase * len(parts) if len(parts) > 1 else [""]
        return [
            Field(letter, part, kind, widget_for(kind))
            for letter, part in zip(letters, parts, strict=False)
            for kind in [rubric.part(part.name).kind]
        ]

    def read(self, answers: Answers) -> dict[str, Reading]:
        """An entry is read once, though it is saved, handed in, marked and shown again."""
        readings = {}
        for field in self.fields:
            entry, latest = answers.get(field.name, Entry()), self._latest.get(field.name)
            if latest is None or latest[0] != entry:
                latest = self._latest[field.name] = entry, self._read(field, entry)
            readings[field.name] = latest[1]
        return readings

    def _read(self, field: Field, entry: Entry) -> Reading:
        kind, rubric = field.kind, self.wording.rubric
        if kind is None:
            return code.read_code(entry.text, field.name, self.wording.signature)
        reading = read_entry(kind, entry, self.conventions.decimal)
        checkable = reading.status == "read" and not hides_size(kind)
        if checkable and not fits(rubric.part(field.name), reading.value):
            return replace(reading, remark=f"The answer should be {kind.form}.")
        return reading

    def filled(self, answers: Answers) -> Answers:
        """Without what was left blank, and what is no part of this problem."""
        untouched = code.starter(self.wording.signature).split() if self.is_code else None
        return {
            field.name: entry
            for field in self.fields
            if not (entry := answers.get(field.name, Entry())).blank
            if entry.text.split() != untouched
        }

    def mark(self, answers: Answers) -> list[PartResult]:
        """For a problem whose answers are values. Nothing is run."""
        raw = deepcopy(raw_answers(self.read(answers)))  # an author's rubric may change it
        return mark_problem(self.problem, self.conventions, self._catalog, raw)

    @cached_property
    def statement(self) -> Markup:
        return Markup(to_html(self.wording.statement))

    @cached_property
    def rules(self) -> Markup:
        return Markup(to_html(ground_rules(self.conventions)))

    @cached_property
    def figures(self) -> list[tuple[Markup, str]]:
        return self._figures(revealing=False)

    @cached_property
    def solution_figures(self) -> list[tuple[Markup, str]]:
        return self._figures(revealing=True)

    def _figures(self, revealing: bool) -> list[tuple[Markup, str]]:
        pictures = (each for each in self.wording.pictures if each.reveals_answer == revealing)
        return [(Markup(svg(picture)), picture.description) for picture in pictures]

    @cached_property
    def starter(self) -> str:
        """A code task's first lines, or else Python that loads the givens."""
        if self.is_code:
            return code.starter(self.wording.signature)
        lines = []
        for name, array in self.wording.givens.items():
            value = f"np.array({source_numbers(array)}, dtype=float)"
            if (file := f"{name}.csv") in self.wording.data:
                value = f'np.loadtxt("{file}", delimiter=",", ndmin={array.ndim})'
            lines.append(f"{name.removeprefix(f'{self.id}_given_')} = {value}")
        return "\n".join(["import numpy as np", "", *lines]) if lines else ""
