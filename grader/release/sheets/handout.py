"""What a sheet's templates are given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from msgspec import Struct

from grader.catalog import Catalog
from grader.generators import exact
from grader.model.numerals import decimal
from grader.model.pictures import Picture
from grader.model.problems import ProblemSet
from grader.support.assets import Assets
from grader.typeset import svg, to_text
from grader.wording import PartWording, Wording, ground_rules, word

FORMATS = ("pdf", "html", "tex", "md", "ipynb")
STARTER_WIDTH = 86

# Heights in centimetres, to plan page breaks. The page is the lower of A4 and Letter.
_PAGE, _HEADING, _LINE, _PICTURE = 23.0, 5.0, 0.5, 5.2
_ROOM_TO_WORK = 1.0  # the least under each box, for two problems to share a page
_STACKED = re.compile(r"\\(?:[dt]?frac|binom|sum|over|under)")


def _height(markdown: str) -> float:
    return _LINE * len(to_text(markdown, STARTER_WIDTH).splitlines())


class Style(Struct, frozen=True, kw_only=True):
    formats: tuple[str, ...] = ("pdf", "html")
    paper: Literal["a4", "letter"] = "a4"
    exam: bool = False


@dataclass(frozen=True)
class DrawnPicture:
    """A picture, drawn once for all formats."""

    picture: Picture

    @property
    def description(self) -> str:
        return self.picture.description

    @cached_property
    def svg(self) -> str:
        return svg(self.picture)

    @cached_property
    def svg_file(self) -> str:
        return svg(self.picture, backdrop=True)


@dataclass(frozen=True)
class SheetPart:
    """One part of a problem."""

    letter: str  # empty if it is the only part
    wording: PartWording
    box: float  # an exam's answer box, in centimetres; the kind of answer alone decides it

    @property
    def has_many_answers(self) -> bool:
        part = self.wording.wording.rubric.part(self.wording.name)
        if part.verify is None or part.key is None or part.unique:
            return False
        return part.kind.layout.is_array or any(other != part.key for other in part.examples())

    @cached_property
    def key(self) -> str:
        """A root comes with its decimals, which a student may have written instead."""
        key, rubric = self.wording.key, self.wording.wording.rubric
        value = rubric.part(self.wording.name).key
        if isinstance(value, exact.Surd) and r"\sqrt" in key:
            return rf"{key.removesuffix('$')} \approx {decimal(value, 4)}$"
        return key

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
    def questions(self) -> list[SheetPart]:
        parts, rubric = self.wording.parts, self.wording.rubric
        if rubric.runs_code:
            return []
        questions = []
        for place, part in enumerate(parts):
            is_array = rubric.part(part.name).kind.layout.is_array
            letter = chr(ord("a") + place % 26) * (place // 26 + 1) if len(parts) > 1 else ""
            questions.append(SheetPart(letter, part, 2.6 if is_array else 1.2))
        return questions

    @cached_property
    def _figures(self) -> list[DrawnPicture]:
        return list(map(DrawnPicture, self.wording.pictures))

    def pictures(self, solution: bool) -> list[DrawnPicture]:
        """A solution leaves out a picture that it shows again with the answer drawn in."""
        telling = [figure for figure in self._figures if figure.picture.reveals_answer]
        plain = [figure for figure in self._figures if not figure.picture.reveals_answer]
        if not solution:
            return plain
        redrawn = {type(figure.picture.plot) for figure in telling}
        return [figure for figure in plain if type(figure.picture.plot) not in redrawn] + telling

    @cached_property
    def height(self) -> float:
        """Of the statement, pictures and prompts: an estimate that errs on the tall side."""
        texts = [self.wording.statement, *(q.wording.prompt for q in self.questions)]
        pictures = len(self.pictures(solution=False)) * _PICTURE
        return sum(_height(text) + 1.5 * _LINE for text in texts) + pictures

    @property
    def surely_fits_a_page(self) -> bool:
        """Spares Typst from measuring most problems, which takes as long as setting them."""
        stacked = len(_STACKED.findall(self.wording.statement))  # text sets these on one line
        return self.height + stacked * _LINE < 0.85 * _PAGE


@dataclass(frozen=True)
class Handout:
    """One student's sheet, or its solution."""

    problem_set: ProblemSet
    assets: Assets
    sections: list[Section]
    paper: str
    exam: bool
    solution: bool = False

    @classmethod
    def of(cls, problem_set: ProblemSet, catalog: Catalog, style: Style) -> "Handout":
        sections = [
            Section(number, word(problem, problem_set, catalog))
            for number, problem in enumerate(problem_set.problems, 1)
        ]
        return cls(problem_set, catalog.assets, sections, style.paper, style.exam)

    @property
    def title(self) -> str:
        title = self.problem_set.title
        return f"{title}: solutions" if self.solution else title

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
        used = _HEADING + _height(self.problem_set.instructions)
        for section in self.sections:
            height = section.height + (sum(q.box for q in section.questions) or 9.0)
            height += _ROOM_TO_WORK * len(section.questions)
            fresh = section.number > 1 and used + height > _PAGE
            used = height if fresh else used + height
            yield section, fresh
