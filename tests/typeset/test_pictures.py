from itertools import combinations
from random import Random
from xml.etree import ElementTree

import numpy as np
import pytest

from grader.model.pictures import DataPlot, Picture, SpanPlot, SurfacePlot
from grader.typeset import svg
from grader.typeset.drawing import BLUE, GREEN, RED
from grader.typeset.plots import draw


def drawn(plot):
    return draw(Picture(plot, "A picture.", reveals_answer=False))


def arrow_tip(drawing, colour):
    return next(stroke.points[0] for stroke in drawing.strokes if stroke.fill == colour)


def random_plots():
    random = Random(0)

    def numbers(*shape):
        return np.reshape([random.randint(-4, 4) for _ in range(np.prod(shape))], shape).astype(
            float
        )

    for _ in range(25):
        for size, count in ((2, 1), (3, 1), (3, 2)):
            A, b = numbers(size, count), numbers(size)
            if np.linalg.matrix_rank(A) == count:
                foot = A @ np.linalg.lstsq(A, b)[0]
                yield SpanPlot(A.T, ["a₁", "a₂"][:count], b, "b", foot, "Ax̂")
        Q = numbers(2, 2)
        yield SurfacePlot(Q + Q.T)
        yield DataPlot(numbers(5) * 1000, numbers(5) / 100, "area (square feet)", "y", (0, 1e-5))
    yield DataPlot([2, 2], [0, 0], "t", "y", (0, 0))
    yield SpanPlot([[1, 0, 0], [0, 1, 1]], through=[0, 0, 1])


def test_labels_never_overlap_and_sizes_stay_sensible():
    for plot in random_plots():
        drawing = drawn(plot)
        low, high = drawing.bounds()
        assert 40 < (high - low).real < 260, plot
        assert 40 < (high - low).imag < 190, plot
        for one, other in combinations(drawing.labels, 2):
            gap, needed = one.centre - other.centre, one.reach + other.reach
            assert abs(gap.real) >= needed.real - 1 or abs(gap.imag) >= needed.imag - 1, plot


def test_a_plane_projection_is_drawn_to_scale():
    drawing = drawn(SpanPlot([[2, 1]], ["a"], [1, 8], "b", [4, 2], "p"))
    b, p = arrow_tip(drawing, RED), arrow_tip(drawing, GREEN)
    assert b / p == pytest.approx((1 + 8j) / (4 + 2j))


def test_residuals_run_from_each_point_to_the_line():
    drawing = drawn(DataPlot([0, 1, 2], [6, 0, 0], "t", "y", line=(5, -3)))
    residuals = [stroke.points for stroke in drawing.strokes if stroke.colour == RED]
    lengths = np.array([point - foot for point, foot in residuals])
    assert lengths / abs(lengths[0]) == pytest.approx([1j, -2j, 1j])


@pytest.mark.parametrize("sign", [1, -1])
def test_a_bowl_rises_and_a_cap_falls(sign):
    drawing = drawn(SurfacePlot(sign * np.array([[2, 1], [1, 3]])))
    heights = [p.imag for stroke in drawing.strokes if stroke.colour == BLUE for p in stroke.points]
    assert sign * np.mean(heights) > 15


def test_svg_has_a_text_alternative_and_keeps_labels_as_text():
    picture = Picture(DataPlot([0, 1], [1, 2], "<b>t</b>", "y"), "Two <points> & a line", False)
    root = ElementTree.fromstring(svg(picture))
    assert root.get("role") == "img"
    assert root[0].text == "Two <points> & a line"
    assert "<b>t</b>" in list(root.itertext())
