"""An author's figures: `![description](figure.png)` in any wording.

Wording links each by a name made from its bytes, so that texts stay short and can be cached, and a
writer needs nothing but the text.
"""

import base64
import hashlib
import io
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

from grader.support.errors import UserError
from grader.typeset.markdown import CODE_OR_FORMULA, FIGURE

PIXELS_PER_INCH = 144

_MOST_PIXELS = 50_000_000
_SIGNATURES = {"png": b"\x89PNG", "jpeg": b"\xff\xd8\xff", "gif": b"GIF8"}
_IMAGE = re.compile(
    CODE_OR_FORMULA.pattern
    + r"""| !\[(?P<description>(?:[^][\\]|\\.)*+)\]
    \(\s*+(?!\w+://)(?:<(?P<spaced>[^<>\n]++)>|(?P<path>[^\s()]++))(?:\s++"[^"]*+")?\s*+\)""",
    CODE_OR_FORMULA.flags,
)
_NAME = rf"{FIGURE}([0-9a-f]{{20}})"
_LINK = re.compile(rf"\[((?:[^][\\]|\\.)*+)\]\({_NAME}\)")

_by_name: dict[str, "Figure"] = {}


@dataclass(frozen=True)
class Figure:
    data: bytes

    @cached_property
    def name(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:20]

    @cached_property
    def format(self) -> str:
        return next((f for f, start in _SIGNATURES.items() if self.data.startswith(start)), "svg")

    @property
    def file(self) -> str:
        return f"{self.name}.{self.format.replace('jpeg', 'jpg')}"

    @cached_property
    def address(self) -> str:
        media = self.format.replace("svg", "svg+xml")
        return f"data:image/{media};base64,{base64.b64encode(self.data).decode()}"

    @cached_property
    def raster(self) -> "Figure":
        """As PNG or JPEG, for pdflatex, and for platforms, which distrust SVG."""
        if self.format == "gif":
            from PIL import Image

            Image.open(io.BytesIO(self.data)).save(png := io.BytesIO(), "png")
            return Figure(png.getvalue())
        return Figure(as_png(self.data)) if self.format == "svg" else self


def figure_paths(markdown: str) -> list[str]:
    return [path for m in _IMAGE.finditer(markdown) if (path := m["spaced"] or m["path"])]


def check_figure(path: str, data: bytes) -> None:
    """So that a damaged one is refused by its name, and not by a typesetter."""
    from xml.etree import ElementTree

    from PIL import Image

    try:
        if Figure(data).format != "svg":
            with Image.open(io.BytesIO(data)) as picture:
                if picture.width * picture.height > _MOST_PIXELS:
                    raise UserError(f"{path} has more than {_MOST_PIXELS:,} pixels. Shrink it.")
                picture.load()
        elif not ElementTree.fromstring(data.decode()).tag.endswith("}svg"):
            raise ValueError("no SVG")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        advice = "Save it again as PNG, JPEG, GIF or SVG."
        raise UserError(f"{path} is damaged, or is no picture. {advice}") from error


def link_figures(markdown: str, figures: Mapping[str, bytes]) -> str:
    """`figures` are by path. An image that is not among them prints as a link."""

    def linked(match: re.Match[str]) -> str:
        data = figures.get(match["spaced"] or match["path"] or "")
        return f"[{match['description']}]({FIGURE}{_remembered(data)})" if data else match[0]

    return _IMAGE.sub(linked, markdown) if figures and "![" in markdown else markdown


@cache
def _remembered(data: bytes) -> str:
    figure = Figure(data)
    _by_name[figure.name] = figure
    return figure.name


def figures_in(text: str) -> list[Figure]:
    if FIGURE not in text:
        return []
    return [_by_name[n] for n in dict.fromkeys(re.findall(_NAME, text)) if n in _by_name]


def placed(text: str, address: Callable[[Figure], str]) -> str:
    """A writer's output, with each figure at the address where its reader will find it."""
    if FIGURE not in text:
        return text
    return re.sub(_NAME, lambda m: address(_by_name[m[1]]) if m[1] in _by_name else m[0], text)


def as_images(markdown: str) -> str:
    """For other Markdown readers."""
    return _LINK.sub(r"!\g<0>", markdown) if FIGURE in markdown else markdown


@cache
def _rasteriser() -> Any:
    import typst

    return typst.Compiler(ignore_system_fonts=True)


@lru_cache(maxsize=16)
def as_png(svg: bytes) -> bytes:
    page = b'#set page(width: auto, height: auto, margin: 0pt)\n#image("picture")'
    files = {"main.typ": page, "picture": svg}
    try:
        return bytes(_rasteriser().compile(files, format="png", ppi=PIXELS_PER_INCH))
    except RuntimeError as error:
        raise UserError(f"A figure is damaged: {error}.") from error
