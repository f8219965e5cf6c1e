"""Keeps the figures that a submission draws with Matplotlib, and renders them as PNG."""

import sys
from binascii import b2a_base64
from collections.abc import Callable
from functools import wraps
from io import BytesIO
from typing import Any

from . import wire
from .faults import Place
from .imports import Imports
from .journal import encode

_DPI = 100
_MAX_KEPT = 200  # some will prove to be empty


class Plots:
    """Nothing is rendered until the top level has run, so that it costs no statement its time."""

    def __init__(self, imports: Imports) -> None:
        self.place = Place("")  # of the statement that is running
        self._places: dict[Any, Place] = {}  # where each figure was put away, or else made
        self._pyplot: Any = None
        imports.when_loaded("matplotlib.figure", self._adapt_figures)
        imports.when_loaded("matplotlib.pyplot", self._adapt_pyplot)

    def _adapt_figures(self, module: Any) -> None:
        make = module.Figure.__init__

        @wraps(make)
        def make_and_keep(figure: Any, *args: Any, **kwargs: Any) -> None:
            make(figure, *args, **kwargs)
            if len(self._places) < _MAX_KEPT:
                self._places[figure] = self.place

        module.Figure.__init__ = make_and_keep

    def _adapt_pyplot(self, pyplot: Any) -> None:
        self._pyplot = pyplot
        # On a screen, what is drawn after either of these is a new picture.
        pyplot.show = _in_place_of(pyplot.show, self.put_away)
        pyplot.clf = _in_place_of(pyplot.clf, pyplot.close)

    def put_away(self) -> None:
        """Close the open figures, as `show` and the end of a notebook's cell do."""
        if self._pyplot:
            for manager in sys.modules["matplotlib._pylab_helpers"].Gcf.get_all_fig_managers():
                if manager.canvas.figure in self._places:
                    self._places[manager.canvas.figure] = self.place
            self._pyplot.close("all")

    def drawn(self) -> list[tuple[Any, Place]]:
        kept = self._places.items()
        return [(f, where) for f, where in kept if f.axes or f.images][: wire.MAX_PLOTS]

    def figure_of(self, value: Any) -> Any:
        """The figure that a value is or belongs to, as what `plt.plot` returns does."""
        artists = sys.modules.get("matplotlib.artist")
        first = value[0] if type(value) in (list, tuple) and value else value
        return first.figure if artists and isinstance(first, artists.Artist) else None

    def place_of(self, figure: Any) -> Place:
        return self._places.get(figure, self.place)

    def event(self, figure: Any, where: Place) -> str:
        try:
            png = _render(figure)
        except Exception:  # such as bad TeX in a label, which would have failed on a screen too
            return encode(["value", ["opaque", "a figure that cannot be drawn"]])
        return encode(["value", ["plot", b2a_base64(png, newline=False).decode(), *where[1:]]])


def _in_place_of(original: Any, action: Callable[[], None]) -> Any:
    return wraps(original)(lambda *args, **kwargs: action())


def _render(figure: Any) -> bytes:
    dpi = min(_DPI, wire.MAX_PLOT_PIXELS / max(figure.get_size_inches()))
    while True:
        stream = BytesIO()
        # A tight box keeps labels and legends that stick out, as a notebook does.
        figure.savefig(
            stream, format="png", dpi=dpi, bbox_inches="tight", metadata={"Software": None}
        )
        if wire.is_small_png(stream.getvalue()):
            return stream.getvalue()
        dpi *= 0.7
