"""What a problem's picture shows, as data. `grader.typeset` draws it."""

from collections.abc import Sequence
from dataclasses import dataclass

Point = Sequence[float]


@dataclass(frozen=True)
class DataPlot:
    """Data points, with the fitted line (intercept, slope) and its residuals if one is given."""

    t: Point
    y: Point
    t_label: str
    y_label: str
    line: tuple[float, float] | None = None


@dataclass(frozen=True)
class SpanPlot:
    """A line or plane in 2 or 3 dimensions, spanned by independent `directions`.

    A `vector` is drawn as an arrow; its `projection` comes with the perpendicular and the right
    angle. Labels are plain text.
    """

    directions: Sequence[Point]
    direction_labels: Sequence[str] = ()
    vector: Point | None = None
    vector_label: str = ""
    projection: Point | None = None
    projection_label: str = ""
    through: Point | None = None  # a point of the line or plane, if it misses the origin


@dataclass(frozen=True)
class SurfacePlot:
    """The graph of xᵀQx for a symmetric 2×2 Q."""

    Q: Sequence[Point]
    variable: str = "x"


@dataclass(frozen=True)
class Picture:
    plot: DataPlot | SpanPlot | SurfacePlot
    description: str  # the text alternative, in plain text
    reveals_answer: bool  # then only the solution shows it
