"""What a sheet's templates are given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.answers import Kind
from grader.catalog import Catalog
from grader.generators import exact
from grader.model.numerals import decimal
from grader.model.pictures import Picture
from grader.model.problems import Problem, ProblemSet
from grader.model.result import format_points
from grader.model.stamp import Stamp
from grader.support import templating
from grader.support.assets import Assets
from grader.typeset import svg, to_text
from grader.typeset.figures import link_figures
from grader.typeset.markdown import FIGURE
from grader.wording import PartWording, Wording, ground_rules, word

FORMATS = ("pdf", "html", "tex", "md", "ipynb", "txt")
STARTER_WIDTH = 86

_ANSWERING = "sheets/answering.md.j2"
# Heights in centimetres, to plan page breaks. The page is the lower of A4 and Letter.
_PAGE, _HEADING, _LINE, _PICTURE, _FIGURE = 23.0, 5.5, 0.5, 5.2, 8.5
_ROOM_TO_WORK = 1.0  # the least under each box, for two problems to share a page
_STACKED = re.compile(r"\\(?:[dt]?frac|binom|sum|over|under)")


def _height(markdown: str) -> float:
    lines = to_text(markdown, STARTER_WIDTH).splitlines()
    return _LINE * len(lines) + _FIGURE * markdown.count(f"]({FIGURE}")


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


@dataclass(eq=False)
class SheetPart:
    """One part of a problem."""

    letter: str  # empty if it is the only part
    wording: PartWording

    @cached_property
    def _kind(self) -> Kind:
        return self.wording.wording.rubric.part(self.wording.name).kind

    @cached_property
    def name(self) -> str:
        """What answers it in a student's file."""
        wording = self.wording.wording
        return wording.rubric.names_of(wording.problem, self.wording.name)[1]

    @cached_property
    def lettered_prompt(self) -> str:
        return f"({self.letter}) {self.wording.prompt}" if self.letter else self.wording.prompt

    @property
    def is_written(self) -> bool:
        return self._kind.layout.control == "text"

    @property
    def box(self) -> float:
        """Its height in centimetres, which gives no verdict away."""
        if self.is_written:
            return round(min(3 + self.wording.points, 11), 1)
        return 2.6 if self._kind.layout.is_array else 1.2

    @property
    def model_answer(self) -> str:
        return self.wording.model_answer

    @property
    def rubric_items(self) -> list[str]:
        """In Markdown, each with its points."""
        declared = self.wording.wording.rubric.declared[self.wording.name]
        scale = self.wording.points / declared.weight if declared.weight else 0
        return [f"{text} ({format_points(worth * scale)})" for text, worth in declared.rubric_items]

    @property
    def has_many_answers(self) -> bool:
        part = self.wording.wording.rubric.part(self.wording.name)
        if part.verify is None or part.key is None or part.unique:
            return False
        return part.kind.layout.is_array or any(other != part.key for other in part.examples())

    @cached_property
    def key(self) -> str:
        """A root comes with its decimals, which a student may have written instead."""
        if self.is_written:
            is_worked = self.model_answer and self.model_answer in self.wording.wording.solution
            said = ["See the solution below." if is_worked else self.model_answer]
            if items := self.rubric_items:
                said += ["**Rubric**", "\n".join(f"- {item}" for item in items)]
            return "\n\n".join(said)
        key, rubric = self.wording.key, self.wording.wording.rubric
        value = rubric.part(self.wording.name).key
        if isinstance(value, exact.Surd) and r"\sqrt" in key:
            return rf"{key.removesuffix('$')} \approx {decimal(value, 4)}$"
        return key

    @property
    def form(self) -> str:
        return "text, with any TeX between $ signs" if self.is_written else self.wording.form

    @property
    def form_on_paper(self) -> str:
        return (
            self.wording.form.replace(", as a list of rows", "").replace('"', "").replace("_", " ")
        )


@dataclass(eq=False)
class Section:
    """One problem."""

    number: int
    wording: Wording

    @cached_property
    def questions(self) -> list[SheetPart]:
        parts, rubric = self.wording.parts, self.wording.rubric
        if rubric.runs_code:
            return []
        if len(parts) == 1:
            return [SheetPart("", parts[0])]
        return [SheetPart(chr(ord("a") + n % 26) * (n // 26 + 1), p) for n, p in enumerate(parts)]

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
        room = sum(part.box for part in self.questions if part.is_written)
        return self.height + room + stacked * _LINE < 0.85 * _PAGE


_latest: dict[str, Section] = {}  # by problem id


def _section(number: int, problem: Problem, problem_set: ProblemSet, catalog: Catalog) -> Section:
    """Fixed data keeps its rubric from student to student, and so is worded once."""
    known = _latest.get(problem.id)
    rubric = catalog.rubric(problem, problem_set)
    if not (known and known.number == number and known.wording.rubric is rubric):
        _latest[problem.id] = Section(number, word(problem, problem_set, catalog))
    return _latest[problem.id]


@dataclass(frozen=True)
class Handout:
    """One student's sheet, or its solution."""

    problem_set: ProblemSet
    assets: Assets
    sections: list[Section]
    paper: str
    exam: bool
    formats: tuple[str, ...]
    stamp: Stamp | None
    solution: bool = False

    @classmethod
    def of(
        cls, problem_set: ProblemSet, catalog: Catalog, style: Style, stamp: Stamp | None = None
    ) -> "Handout":
        sections = [
            _section(number, problem, problem_set, catalog)
            for number, problem in enumerate(problem_set.problems, 1)
        ]
        instructions = link_figures(problem_set.instructions, catalog.assets.figures)
        shown = replace(problem_set, instructions=instructions)
        return cls(shown, catalog.assets, sections, style.paper, style.exam, style.formats, stamp)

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

    @cached_property
    def controls(self) -> set[str]:
        """The sorts of answer that it asks for."""
        rubrics = (section.wording.rubric for section in self.sections)
        return {part.kind.layout.control for rubric in rubrics for part in rubric.parts.values()}

    @cached_property
    def answering(self) -> str:
        """How to answer, and what to hand in."""
        with templating.reporting(_ANSWERING):
            template = templating.for_files(self.assets).get_template(_ANSWERING)
            return template.render(sheet=self, formats=self.formats).strip()

    @cached_property
    def answer_names(self) -> set[str]:
        return {part.name for section in self.sections for part in section.questions}

    @cached_property
    def data_files(self) -> dict[str, bytes]:
        own = (item for section in self.sections for item in section.wording.data.items())
        return self.assets.files | {name: text.encode() for name, text in own}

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
