from io import BytesIO

import numpy as np
from matplotlib.image import imread
from msgspec.structs import replace

from grader.sandbox import Opaque, Program, Statement
from tests.sandbox.helpers import program

RED, BLUE = (1, 0, 0), (0, 0, 1)


def drawn(box, source, names=()):
    source = f"import matplotlib.pyplot as plt\n{source}"
    return box.run(replace(program(source), plots=True), names, [])


def colours(plot):
    pixels = imread(BytesIO(plot.png))[..., :3]
    return [colour for colour in (RED, BLUE) if np.all(pixels == colour, axis=-1).any()]


def test_each_figure_comes_out_as_it_was_shown(box):
    source = (
        "plt.plot([1, 2], 'r')\nplt.show()\n"
        "plt.figure()\nplt.close()\n"
        "plt.plot([1, 2], 'b')\nplt.savefig('b.png')\nplt.clf()\n"
        "x = plt.plot([1, 2], 'r', [2, 1], 'b')"
    )
    outcome = drawn(box, source, ["x"])
    assert [colours(plot) for plot in outcome.plots] == [[RED], [BLUE], [RED, BLUE]]
    assert [plot.line for plot in outcome.plots] == [3, 6, 9]
    assert outcome.names["x"] == outcome.plots[2]


def test_a_cell_ends_its_figures(box):
    cells = ["import matplotlib.pyplot as plt", "plt.plot([1, 2], 'r')", "plt.plot([1, 2], 'b')"]
    statements = [Statement(source, 1, cell) for cell, source in enumerate(cells, 1)]
    plots = box.run(Program(statements, plots=True), [], []).plots
    assert [(plot.cell, colours(plot)) for plot in plots] == [(2, [RED]), (3, [BLUE])]
    assert not box.run(Program(statements), [], []).plots


def test_plots_are_bounded_in_size_and_number(box):
    source = "plt.figure(figsize=(100, 2)).gca()\n"
    source += "for _ in range(15): plt.figure(figsize=(1, 1)).figimage([[1]])"
    plots = drawn(box, source).plots
    assert len(plots) == 12 and 1000 < imread(BytesIO(plots[0].png)).shape[1] <= 1600


def test_a_figure_that_cannot_be_drawn_costs_only_itself(box):
    source = "x = plt.title(r'$\\fraq$')\nplt.show()\nplt.plot([1, 2], 'r')\ny = 1"
    outcome = drawn(box, source, ["x", "y"])
    assert outcome.names == {"x": Opaque("a figure that cannot be drawn"), "y": 1}
    assert [colours(plot) for plot in outcome.plots] == [[RED]]
