"""What a question shows on any platform: its statement, its solution, and the files they link."""

import hashlib
from collections.abc import Iterator
from functools import cached_property, lru_cache

from grader.marking import tolerance
from grader.model.problems import Tolerance
from grader.platforms.quiz import Attachment
from grader.release.sheets.handout import DrawnPicture, Section
from grader.wording import Wording

_PIXELS_PER_INCH = 144


class Page:
    def __init__(self, wording: Wording) -> None:
        self.wording, self.rubric, self.problem = wording, wording.rubric, wording.problem
        self._section = Section(0, wording)

    @cached_property
    def statement(self) -> str:
        return self.wording.stated(data_files=False)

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
    png = _as_png(figure.svg_file)
    pixels = int.from_bytes(png[16:20])  # the width, in the PNG's header
    width = round(pixels * 96 / _PIXELS_PER_INCH)
    return Attachment(_unguessable(png, ".png"), png, figure.description, width)


@lru_cache(maxsize=16)
def _as_png(svg: str) -> bytes:
    """Platforms distrust SVG, which can hold scripts: Moodle serves it as a download."""
    import typst

    source = b"#set page(width: auto, height: auto, margin: 0pt)\n"
    source += b'#image(bytes(sys.inputs.svg), format: "svg")'
    png = typst.compile(
        source,
        format="png",
        ppi=_PIXELS_PER_INCH,
        sys_inputs={"svg": svg},
        ignore_system_fonts=True,
    )
    assert isinstance(png, bytes)
    return png
