"""An author's figures: `![description](figure.png)` in any wording.

Wording links each by a name made from its bytes, so that texts stay short and can be cached, and a
writer needs nothing but the text.
"""

import base64
import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import PurePosixPath

from grader.support.errors import UserError
from grader.typeset.markdown import CODE_OR_FORMULA, FIGURE

PIXELS_PER_INCH = 144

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
        return self if self.format in ("png", "jpeg") else Figure(as_png(self.data))


def figure_paths(markdown: str) -> list[str]:
    return [path for m in _IMAGE.finditer(markdown) if (path := m["spaced"] or m["path"])]


def check_figure(path: str, data: bytes) -> None:
    if Figure(data).format == "svg" and not (
        PurePosixPath(path.lower()).suffix == ".svg" and b"<svg" in data
    ):
        raise UserError(f"{path} is not a PNG, JPEG, GIF or SVG picture. Save it as one of those.")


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
    return [_by_name[n] for n in dict.fromkeys(re.findall(_NAME, text)) if n in _by_name]


def placed(text: str, address: Callable[[Figure], str]) -> str:
    """A writer's output, with each figure at the address where its reader will find it."""
    if FIGURE not in text:
        return text
    return re.sub(_NAME, lambda m: address(_by_name[m[1]]) if m[1] in _by_name else m[0], text)


def as_images(markdown: str) -> str:
    """For other Markdown readers."""
    return _LINK.sub(r"!\g<0>", markdown) if FIGURE in markdown else markdown


@lru_cache(maxsize=16)
def as_png(picture: bytes) -> bytes:
    import typst

    source = '#set page(width: auto, height: auto, margin: 0pt)\n#image("picture")'
    try:
        png = typst.compile(
            {"main.typ": source.encode(), "picture": picture},  # type: ignore[call-overload]
            format="png",
            ppi=PIXELS_PER_INCH,
            ignore_system_fonts=True,
        )
    except typst.TypstError as error:
        raise UserError(f"A figure is damaged: {error.message}.") from error
    assert isinstance(png, bytes)
    return png
