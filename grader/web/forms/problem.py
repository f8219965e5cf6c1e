"""One variant as a page needs it: typeset, with its controls, and able to read what they hold."""

from copy import deepcopy
from functools import cached_property
from itertools import cycle
from string import ascii_lowercase

from markupsafe import Markup
from msgspec.structs import replace

from grader.answers.writing import source_numbers
from grader.catalog import Catalog
from grader.judge.sheet import mark_problem
from grader.model.problems import Conventions, Problem
from grader.model.result import PartResult
from grader.support.errors import UserError
from grader.typeset import svg, to_html
from grader.typeset.figures import link_figures
from grader.web.forms.fields import AnswerField
from grader.web.forms.inputs import Answers, PartInput, ReadAs, raw_answers
from grader.web.forms.pasting import Paste, PastedBlock, place
from grader.wording import ground_rules, word


def instructions(conventions: Conventions, catalog: Catalog) -> Markup:
    return Markup(to_html(link_figures(conventions.instructions, catalog.assets.figures)))


class ProblemForm:
    def __init__(self, problem: Problem, conventions: Conventions, catalog: Catalog) -> None:
        self.problem, self.conventions, self._catalog = problem, conventions, catalog
        self.wording = word(problem, conventions, catalog)
        self.id, self.runs_code = problem.id, self.wording.rubric.runs_code
        self._latest: dict[str, tuple[PartInput, ReadAs]] = {}

    @cached_property
    def fields(self) -> list[AnswerField]:
        parts = self.wording.parts
        letters = cycle(ascii_lowercase if len(parts) > 1 else [""])
        return [AnswerField(part, letter) for part, letter in zip(parts, letters, strict=False)]

    def read(self, answers: Answers) -> dict[str, ReadAs]:
        """An answer is read once, though it is saved, handed in, marked and shown again."""
        readings = {}
        for field in self.fields:
            entered, latest = answers.get(field.name, PartInput()), self._latest.get(field.name)
            if latest is None or latest[0] != entered:
                latest = self._latest[field.name] = entered, field.read(entered)
            readings[field.name] = latest[1]
        return readings

    def filled(self, answers: Answers) -> Answers:
        """Without what was left blank, and what is no part of this problem."""
        return {
            field.name: answers[field.name]
            for field in self.fields
            if field.name in answers and not field.is_untouched(answers[field.name])
        }

    def unchanged(self, answers: Answers, earlier: Answers) -> list[str]:
        """The parts that say what they said before, however it is spelt, or are blank in both."""
        before, now = self.read(earlier), self.read(answers)
        return [
            name
            for field, name in zip(self.fields, now, strict=True)
            if answers.get(name) == earlier.get(name) or field.same(now[name], before[name])
        ]

    def repeats(self, answers: Answers, earlier: Answers) -> bool:
        return len(self.unchanged(answers, earlier)) == len(self.fields)

    def values(self, answers: Answers) -> dict[str, object]:
        """What the judge is given. It is a copy, which an author's rubric may change."""
        return deepcopy(raw_answers(self.read(answers)))

    def mark(self, answers: Answers) -> list[PartResult]:
        """For a problem whose answers are values. Nothing is run."""
        marked = mark_problem(self.problem, self.conventions, self._catalog, self.values(answers))
        entered = (answers.get(field.name, PartInput()) for field in self.fields)
        return [
            replace(part, typed=each.as_text or part.typed, pictures=each.pictures)
            for part, each in zip(marked, entered, strict=True)
        ]

    def items_of(self, field: AnswerField) -> tuple[tuple[str, float], ...]:
        """What a marker looks for in a written part, and what each is worth."""
        return self._catalog.outline(self.problem)[self.fields.index(field)].rubric_items

    def place(self, paste: Paste) -> PastedBlock:
        for field in self.fields:
            if field.name == paste.part and field.control == "grid":
                return place(paste, field.kind.layout, self.conventions.decimal)
        raise UserError("This part has no grid.")

    @cached_property
    def files(self) -> dict[str, bytes]:
        """Its own data, and those of the set's files that it names."""
        own = {name: text.encode() for name, text in self.wording.data.items()}
        words = " ".join([self.wording.statement, *(part.prompt for part in self.wording.parts)])
        shared = self._catalog.assets.files.items()
        return own | {name: data for name, data in shared if name in words}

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
    def loading(self) -> str:
        """Python that loads the givens."""
        lines = []
        for name, array in self.wording.givens.items():
            value = f"np.array({source_numbers(array)}, dtype=float)"
            if (file := f"{name}.csv") in self.wording.data:
                value = f'np.loadtxt("{file}", delimiter=",", ndmin={array.ndim})'
            lines.append(f"{name.removeprefix(f'{self.id}_given_')} = {value}")
        return "\n".join(["import numpy as np", "", *lines]) if lines else ""
