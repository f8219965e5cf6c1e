"""What a question shows on any platform: its statement, its solution, and the files they link."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from markupsafe import Markup

from grader.export.mathjax import plain_html, platform_html
from grader.marking import tolerance
from grader.model import datafiles
from grader.model.problems import Tolerance
from grader.release.sheets.handout import Figure, Section
from grader.support import templating
from grader.support.assets import Assets
from grader.typeset.markdown import one_line
from grader.wording import Wording

_PIXELS_PER_INCH = 144
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Attachment:
    name: str
    data: bytes
    description: str
    width: int = 0  # in CSS pixels; a picture has one


class Page:
    def __init__(self, wording: Wording) -> None:
        self.wording, self.rubric = wording, wording.rubric
        self._section = Section(0, wording)
        wording.data = {}  # so that the statement does not send students to a starter file

    @cached_property
    def question_files(self) -> list[Attachment]:
        return [*self._data(), *map(_picture, self._section.pictures(solution=False))]

    @cached_property
    def solution_files(self) -> list[Attachment]:
        figures = self._section.pictures(solution=True)
        return [_picture(figure) for figure in figures if figure.picture.reveals_answer]

    def _data(self) -> Iterator[Attachment]:
        for name, text in datafiles.csv_files(self.wording.givens).items():
            label = name.removeprefix(f"{self.wording.problem.id}_given_")
            yield Attachment(_unguessable(text.encode(), ".csv"), text.encode(), label)

    @property
    def tolerance(self) -> str:
        if self.rubric.tolerance == Tolerance():
            return "A number must be exact."
        return tolerance.describe(self.rubric.tolerance)

    @property
    def has_undefined_residual(self) -> bool:
        texts = [self.wording.statement, *(part.prompt for part in self.wording.parts)]
        return any("residual" in text and "$r =" not in text for text in texts)


def _unguessable(data: bytes, suffix: str) -> str:
    """Canvas keeps every attachment among the course's files, where a name must not tell."""
    return hashlib.sha256(data).hexdigest()[:20] + suffix


def _picture(figure: Figure) -> Attachment:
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


def render(name: str, assets: Assets, /, **context: Any) -> str:
    """A template of templates/export. Whatever it prints is escaped, so HTML can stand in XML."""
    environment = templating.environment(assets, autoescape=True)
    with templating.reporting(f"export/{name}"):
        text = environment.get_template(f"export/{name}.j2").render(
            typeset=lambda markdown, inline=False: Markup(platform_html(markdown, inline)),
            plain=lambda text: Markup(plain_html(one_line(text))),
            **context,
        )
    return _NOT_XML.sub(" ", text)
