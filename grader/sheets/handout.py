"""What a sheet's templates are given."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.answers import Matrix, Vector, VectorSet
from grader.catalog import Catalog
from grader.pictures import Picture
from grader.problems import ProblemSet
from grader.typeset import to_text
from grader.wording import PartWording, Wording, ground_rules, word

FORMATS = ("pdf", "html", "tex", "md", "ipynb")
STARTER_WIDTH = 86

# Heights in centimetres, to plan page breaks. The page is the lower of A4 and Letter.
_PAGE, _HEADING, _LINE, _PICTURE = 23.0, 5.0, 0.5, 5.2


class Layout(Struct, frozen=True, kw_only=True):
    formats: tuple[str, ...] = ("pdf", "html")
    paper: Literal["a4", "letter"] = "a4"
    exam: bool = False
    templates: Path | None = None  # an instructor's own, which come before the built-in ones


@dataclass(frozen=True)
class Question:
    """One part of a problem."""

    letter: str  # empty if it is the only part
    wording: PartWording
    box: float  # an exam's answer box, in centimetres; the kind of answer alone decides it

    @property
    def has_many_answers(self) -> bool:
        rubric = self.wording.wording.rubric
        return rubric is not None and rubric.part(self.wording.name).verify is not None

    @property
    def form_on_paper(self) -> str:
        return (
            self.wording.form.replace(", as a list of rows", "").replace('"', "").replace("_", " ")
        )


@dataclass(frozen=True)
class Section:
    """One problem."""

    number: int
    wording: Wording

    @cached_property
    def questions(self) -> list[Question]:
        parts, rubric = self.wording.parts, self.wording.rubric
        if rubric is None:
            return []
        questions = []
        for place, part in enumerate(parts):
            is_array = isinstance(rubric.part(part.name).kind, Matrix | Vector | VectorSet)
            letter = chr(ord("a") + place % 26) * (place // 26 + 1) if len(parts) > 1 else ""
            questions.append(Question(letter, part, 2.6 if is_array else 1.2))
        return questions

    def pictures(self, solution: bool) -> list[Picture]:
        """A solution leaves out a picture that it shows again with the answer drawn in."""
        pictures = self.wording.pictures
        if not solution:
            return [picture for picture in pictures if not picture.reveals_answer]
        redrawn = {type(picture.plot) for picture in pictures if picture.reveals_answer}
        return [p for p in pictures if p.reveals_answer or type(p.plot) not in redrawn]

    @cached_property
    def height(self) -> float:
        """Of the statement, pictures and prompts: an estimate that errs on the tall side."""
        texts = [self.wording.statement, *(q.wording.prompt for q in self.questions)]
        lines = sum(to_text(text, STARTER_WIDTH).count("\n") + 2.5 for text in texts)
        return lines * _LINE + len(self.pictures(solution=False)) * _PICTURE


@dataclass(frozen=True)
class Handout:
    """One student's sheet, or its solution."""

    problem_set: ProblemSet
    sections: list[Section]
    paper: str
    exam: bool
    solution: bool = False

    @classmethod
    def of(cls, problem_set: ProblemSet, catalog: Catalog, layout: Layout) -> "Handout":
        sections = [
            Section(number, word(problem, problem_set, catalog, layout.templates))
            for number, problem in enumerate(problem_set.problems, 1)
        ]
        return cls(problem_set, sections, layout.paper, layout.exam)

    @property
    def title(self) -> str:
        return self.problem_set.title + ": solutions" * self.solution

    @property
    def student(self) -> str:
        name, student = self.problem_set.name, self.problem_set.student or ""
        return f"{name} ({student})" if name and student and name != student else name or student

    @property
    def points(self) -> float:
        return sum(section.wording.points for section in self.sections)

    @property
    def has_pictures(self) -> bool:
        return any(section.pictures(self.solution) for section in self.sections)

    @cached_property
    def rules(self) -> str:
        return ground_rules(self.problem_set)

    def with_page_breaks(self) -> Iterator[tuple[Section, bool]]:
        """Each problem, and whether an exam starts a page to keep it with its answer boxes."""
        if not self.exam:
            yield from ((section, False) for section in self.sections)
            return
        used = _HEADING + _LINE * to_text(self.problem_set.instructions).count("\n")
        for section in self.sections:
            height = section.height + (sum(q.box for q in section.questions) or 9.0)
            fresh = section.number > 1 and used + height > _PAGE
            used = height if fresh else used + height
            yield section, fresh
