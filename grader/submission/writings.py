"""What a file holds for its written parts, and which part each picture belongs to."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct, field

from grader.answers import Writing
from grader.answers.pictures import MAX_PICTURE_BYTES
from grader.answers.typed import MAX_CHARACTERS
from grader.sandbox.protocol import Plot
from grader.support.files import MEGABYTE

MAX_PICTURES = 40

Position = tuple[int, int]  # a cell and a line, with 0 for what does not apply


class Writings(Struct, frozen=True):
    """Names are in lower case."""

    places: Mapping[str, Position] = field(default_factory=dict)  # where each part is answered
    texts: Mapping[str, str] = field(default_factory=dict)  # for a name that holds no string
    pictures: Sequence[tuple[Position, bytes]] = ()
    unsaved_plots: frozenset[int | None] = frozenset()  # cells

    def of(self, name: str, value: object, plots: Iterable[Plot]) -> Writing | None:
        """`value` is what the file leaves in the name, and `plots` are what its code drew."""
        drawn = [
            ((plot.cell, 0) if plot.cell else (0, plot.line or 0), plot.png)
            for plot in plots
            if plot.cell in self.unsaved_plots
        ]
        placed = sorted([*self.pictures, *drawn], key=lambda each: each[0])
        pictures = [picture for where, picture in placed if self.belongs(where, name)]
        if isinstance(value, Plot):
            return Writing("", (value.png,))
        text = value if isinstance(value, str) and value.strip() else self.texts.get(name, "")
        return _within_limits(text.strip(), list(dict.fromkeys(pictures)))

    def belongs(self, where: Position, name: str) -> bool:
        """A plot may stand above its answer or below, so both its neighbours are offered it."""
        own = self.places.get(name)
        if own is None or own == where:
            return True
        if where in self.places.values():
            return False
        low, high = sorted([own, where])
        return not any(low < other < high for other in self.places.values())


def _within_limits(text: str, pictures: list[bytes]) -> Writing | None:
    if len(text) > MAX_CHARACTERS:
        text = f"{text[:MAX_CHARACTERS]}\n\n(The rest is only in the student's file.)"
    kept = [picture for picture in pictures if len(picture) <= MAX_PICTURE_BYTES][:MAX_PICTURES]
    if len(kept) < len(pictures):
        limit = f"{MAX_PICTURES} pictures of {MAX_PICTURE_BYTES // MEGABYTE} MB each"
        text += f"\n\n(Pictures past the limit of {limit} are only in the student's file.)"
    return Writing(text.strip(), tuple(kept)) if text or kept else None
