"""A picture as strokes and labels, and those as SVG and as TikZ. Units are points; y runs up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from itertools import pairwise

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.typeset.latex_text import latex_text
from grader.typeset.markdown import one_line

Points = NDArray[np.complex128]  # a point is a complex number, which makes plane geometry short
Colour = tuple[int, int, int] | None  # None is the colour of the text

# Mid-tones, legible on white and on black.
BLUE, RED, GREEN, GREY = (47, 120, 200), (214, 82, 60), (36, 148, 106), (134, 140, 148)

_AROUND = np.array([1, 1j, -1, -1j, 0.9 + 0.9j, -0.9 + 0.9j, 0.9 - 0.9j, -0.9 - 0.9j])
_GAPS = (2.5, 9)  # between a point and its label
_STEPS = np.linspace(0, 1, 20)


def _corners(reach: complex) -> Points:
    """Eight points around a box."""
    return np.asarray(_AROUND.real * reach.real + 1j * _AROUND.imag * reach.imag)


def _clearance(offsets: Points, reach: complex) -> NDArray[np.float64]:
    """How far each offset from a box's centre lies outside the box."""
    return np.maximum(np.abs(offsets.real) - reach.real, np.abs(offsets.imag) - reach.imag)


class Stroke(Struct, frozen=True):
    points: Sequence[complex]
    colour: Colour = None
    width: float = 0.8
    dashed: bool = False
    fill: Colour = None  # set for a closed shape
    opacity: float = 1.0  # of the fill


class Label(Struct, frozen=True):
    centre: complex
    text: str
    colour: Colour = None
    size: float = 11.0
    italic: bool = True
    upwards: bool = False

    @property
    def reach(self) -> complex:
        """From the centre to the upper right corner."""
        across, up = 0.26 * self.size * len(self.text) + 1, 0.55 * self.size
        return complex(up, across) if self.upwards else complex(across, up)


@dataclass
class Drawing:
    strokes: list[Stroke] = field(default_factory=list)
    dots: list[tuple[complex, Colour]] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    @property
    def dot_radius(self) -> float:
        return 2.1 if len(self.dots) < 30 else 1.0  # or a cloud of them hides the line

    def arrow(self, tail: complex, tip: complex, colour: Colour, width: float = 1.3) -> None:
        length = abs(tip - tail)
        if length < 1:
            return
        back = (tail - tip) / length * min(3 + 3 * width, length)
        self.strokes.append(Stroke([tail, tip + 0.8 * back], colour, width))
        head = [tip, tip + back * (1 + 0.36j), tip + back * (1 - 0.36j)]
        self.strokes.append(Stroke(head, colour, 0.2, fill=colour))

    def label_near(self, point: complex, text: str, colour: Colour, size: float = 11.0) -> None:
        """Put a label beside a point, where it is furthest from the lines and other labels."""
        if not text:
            return
        text = one_line(text)
        reach = Label(0, text, size=size).reach
        places = point + np.concatenate([_corners(reach + gap * (1 + 1j)) for gap in _GAPS])
        room = _clearance(places[:, None] - self._ink(), reach).min(axis=1)
        for other in self.labels:
            room = np.minimum(room, _clearance(places - other.centre, reach + other.reach) - 1)
        distance = _clearance(places - point, reach)
        merit = 3 * np.minimum(room, 1) + 0.3 * np.minimum(room, 4) - 0.25 * distance
        self.labels.append(Label(complex(places[np.argmax(merit.round(6))]), text, colour, size))

    def _ink(self) -> Points:
        """Points along the lines. A small closed shape counts as one point."""
        lines = [pair for s in self.strokes if not s.fill for pair in pairwise(s.points)]
        starts, ends = np.array(lines, dtype=complex).T
        along = starts + np.outer(_STEPS, ends - starts)
        return np.append(along, [stroke.points[0] for stroke in self.strokes if stroke.fill])

    def bounds(self) -> tuple[complex, complex]:
        points = [point for stroke in self.strokes for point in stroke.points]
        points += [label.centre + side * label.reach for label in self.labels for side in (1, -1)]
        across, up = [point.real for point in points], [point.imag for point in points]
        return complex(min(across) - 3, min(up) - 3), complex(max(across) + 3, max(up) + 3)


_RAISED_T = '<tspan baseline-shift="3.5" font-size="7">T</tspan>'  # few fonts have the character


@lru_cache(maxsize=1024)
def _hex(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour) if colour else "currentColor"


def as_svg(drawing: Drawing, description: str, backdrop: bool) -> str:
    low, high = drawing.bounds()
    width, height = math.ceil((high - low).real), math.ceil((high - low).imag)
    left, top = low.real, high.imag

    def at(point: complex) -> tuple[str, str]:
        return f"{point.real - left:.1f}", f"{top - point.imag:.1f}"

    shapes = ['<rect width="100%" height="100%" fill="#fff"/>'] if backdrop else []
    for stroke in drawing.strokes:
        path = "M" + "L".join([f"{p.real - left:.1f} {top - p.imag:.1f}" for p in stroke.points])
        paint = f'stroke="{_hex(stroke.colour)}" stroke-width="{stroke.width:g}"'
        paint += ' stroke-dasharray="3 2"' if stroke.dashed else ""
        paint += f' fill-opacity="{stroke.opacity:g}"' if stroke.opacity < 1 else ""
        if stroke.fill:
            shapes.append(f'<path d="{path}Z" fill="{_hex(stroke.fill)}" {paint}/>')
        else:
            shapes.append(f'<path d="{path}" fill="none" {paint}/>')
    for centre, colour in drawing.dots:
        x, y = at(centre)
        shapes.append(f'<circle cx="{x}" cy="{y}" r="{drawing.dot_radius}" fill="{_hex(colour)}"/>')
    for label in drawing.labels:
        x, y = at(label.centre + 0.28 * label.size * (1 if label.upwards else -1j))
        look = f'font-size="{label.size:g}" fill="{_hex(label.colour)}"'
        look += ' font-style="italic"' if label.italic else ""
        look += f' transform="rotate(-90 {x} {y})"' if label.upwards else ""
        text = escape(label.text).replace("ᵀ", _RAISED_T)
        shapes.append(f'<text x="{x}" y="{y}" {look}>{text}</text>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="picture" role="img" width="{width}pt" '
        f'height="{height}pt" viewBox="0 0 {width} {height}" stroke-linejoin="round" '
        f'text-anchor="middle" font-family="Libertinus Serif, Georgia, serif">'
        f"<title>{escape(one_line(description))}</title>{''.join(shapes)}</svg>"
    )


def _xcolor(colour: Colour) -> str:
    return "{{rgb,255:red,{};green,{};blue,{}}}".format(*colour) if colour else "black"


def as_tikz(drawing: Drawing) -> str:
    def at(point: complex) -> str:
        return f"({point.real:.1f},{point.imag:.1f})"

    lines = [r"\begin{tikzpicture}[x=1pt, y=1pt, line join=round]"]
    for stroke in drawing.strokes:
        paint = f"draw={_xcolor(stroke.colour)}, line width={stroke.width:g}pt"
        paint += ", dashed" if stroke.dashed else ""
        path = " -- ".join(map(at, stroke.points))
        if stroke.fill:
            paint += f", fill={_xcolor(stroke.fill)}, fill opacity={stroke.opacity:g}"
            path += " -- cycle"
        lines.append(f"\\path[{paint}] {path};")
    for centre, colour in drawing.dots:
        lines.append(f"\\path[fill={_xcolor(colour)}] {at(centre)} circle ({drawing.dot_radius});")
    for label in drawing.labels:
        font = r"\small" if label.size > 9.5 else r"\scriptsize"
        font += r"\itshape" if label.italic else ""
        look = f"text={_xcolor(label.colour)}, font={font}"
        look += ", rotate=90" if label.upwards else ""
        lines.append(f"\\node[{look}] at {at(label.centre)} {{{latex_text(label.text)}}};")
    return "\n".join([*lines, r"\end{tikzpicture}"])
