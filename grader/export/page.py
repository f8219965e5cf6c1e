"""What a question shows on any platform: its statement, its solution, and the files they link."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from grader.marking import tolerance
from grader.model.problems import Problem, Tolerance
from grader.platforms.quiz import Attachment
from grader.release.sheets.handout import DrawnPicture, Section, SheetPart
from grader.support.assets import Assets
from grader.support.files import MEGABYTE
from grader.typeset.figures import PIXELS_PER_INCH, as_png
from grader.wording import Wording

MOST_ATTACHED_BYTES = MEGABYTE  # Moodle stores a copy with each question

_POINTS_BACK = re.compile(r"(?<!\S)\([a-z]\)")


class _Worded(NamedTuple):
    problem: Problem


class _Named(NamedTuple):
    wording: _Worded


class Page:
    def __init__(self, wording: Wording, assets: Assets, marked: Wording | None) -> None:
        """`marked` is the problem without its essays, unless its solution cannot be parted."""
        self._marked = marked
        self.wording, self.rubric, self.problem = wording, wording.rubric, wording.problem
        self._section, self._files = Section(0, wording), assets.files
        self.parts = {part.wording.name: part for part in self._section.questions}

    def __reduce__(self) -> tuple[Any, ...]:
        """Once its texts are written, only its problem need travel to another process."""
        return _Named, (_Worded(self.problem),)

    @cached_property
    def statement(self) -> str:
        return self.wording.stated(data_files=False)

    def solution(self, parts: Iterable[str]) -> str:
        """A platform may show it while the essays are still being answered."""
        if self._marked and set(parts) <= set(self._marked.rubric.ask):
            return self._marked.solution
        kinds = (self.rubric.part(name).kind for name in parts)
        return self.wording.solution if any(k.by_hand or k.symbolic for k in kinds) else ""

    def part_id(self, name: str) -> str:
        return self.parts[name].wording.id

    def lead_up(self, name: str) -> list[SheetPart]:
        """The earlier parts, if this one cannot be understood alone."""
        part = self.parts[name]
        needs_them = part.is_written or _POINTS_BACK.search(part.wording.prompt)
        return list(self.parts.values())[: list(self.parts).index(name)] if needs_them else []

    @cached_property
    def question_files(self) -> list[Attachment]:
        return [*self._data(), *map(_picture, self._section.pictures(solution=False))]

    @cached_property
    def solution_files(self) -> list[Attachment]:
        figures = self._section.pictures(solution=True)
        return [_picture(figure) for figure in figures if figure.picture.reveals_answer]

    def _data(self) -> Iterator[Attachment]:
        for name, text in self.wording.data.items():
            label = name.removeprefix(f"{self.problem.id}_given_")
            yield Attachment(_unguessable(text.encode(), ".csv"), text.encode(), label)
        texts = (
            [self.statement, *(part.prompt for part in self.wording.parts)] if self._files else []
        )
        for name, data in self._files.items():
            if len(data) <= MOST_ATTACHED_BYTES and any(name in text for text in texts):
                yield Attachment(name, data, name, is_authors=True)

    @property
    def tolerance(self) -> str:
        if self.rubric.tolerance == Tolerance():
            return "A number must be exact."
        return tolerance.describe(self.rubric.tolerance)

    @property
    def has_undefined_residual(self) -> bool:
        texts = [self.statement, *(part.prompt for part in self.wording.parts)]
        return any("residual" in text and "$r =" not in text for text in texts)


def _unguessable(data: bytes, suffix: str) -> str:
    """Canvas keeps every attachment among the course's files, where a name must not tell."""
    return hashlib.sha256(data).hexdigest()[:20] + suffix


def _picture(figure: DrawnPicture) -> Attachment:
    png = as_png(figure.svg_file.encode())
    pixels = int.from_bytes(png[16:20])  # the width, in the PNG's header
    width = round(pixels * 96 / PIXELS_PER_INCH)
    return Attachment(_unguessable(png, ".png"), png, figure.description, width)
