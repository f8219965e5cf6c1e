"""One part's controls. They come from its kind, and never from a key or a problem's type."""

from functools import cached_property

import numpy as np
from markupsafe import Markup

from grader.answers import Writing, is_numeric
from grader.typeset import to_html
from grader.typeset.students import to_safe_html
from grader.web.forms import code
from grader.web.forms.inputs import MOST_IN_A_GRID, PartInput, ReadAs, read_input
from grader.wording import PartWording

_FIRST_SIZE = 2  # of a grid that the student sizes, whatever the answer
_EMPTY = {"vectors": "No vectors: an empty list", "several": "None of these"}


class AnswerField:
    def __init__(self, wording: PartWording, letter: str) -> None:
        self.wording, self.name, self.letter = wording, wording.name, letter
        rubric = wording.wording.rubric
        self.kind, self._decimal = rubric.part(self.name).kind, rubric.conventions.decimal
        self.starter = code.starter(wording.wording.signature) if self.control == "code" else ""

    @property
    def variable(self) -> str:
        """The answer's name in a file."""
        return self.name if self.control == "code" else self.wording.id

    @cached_property
    def prompt(self) -> Markup:
        return Markup(to_html(self.wording.prompt or "Your code"))

    @cached_property
    def model(self) -> Markup:
        """A written part's model answer."""
        return Markup(to_html(self.wording.wording.rubric.part(self.name).key or ""))

    @cached_property
    def control(self) -> str:
        layout = self.kind.layout
        if self.kind.by_hand or self.kind.symbolic:
            return "written" if self.kind.by_hand else "formula"
        if not layout.is_array:
            return layout.control
        return "grid" if max(layout.rows, layout.cols) <= MOST_IN_A_GRID else "text"

    @property
    def options(self) -> list[tuple[str, str]]:
        """Each one's value and label."""
        return [
            (option, f"({option})" if len(option) == 1 else option.replace("_", " "))
            for option in self.kind.layout.options
        ]

    @property
    def none(self) -> str:
        """The label of "no such thing", where that is an answer."""
        layout = self.kind.layout
        if self.kind.optional:
            return "None" if layout.is_choice else "None: there is no such thing"
        return _EMPTY.get(layout.control, "")

    def cells(self, entered: PartInput) -> list[list[str]]:
        """The saved entries, in a grid of a size that this answer may have."""
        layout, saved = self.kind.layout, entered.cells or ((),)
        rows = layout.rows or (len(saved) if saved[0] else _FIRST_SIZE)
        cols = layout.cols or len(saved[0]) or (1 if layout.control == "vectors" else _FIRST_SIZE)
        padded = [*saved, *[()] * rows][:rows]
        return [[*row, *[""] * cols][:cols] for row in padded]

    def is_untouched(self, entered: PartInput) -> bool:
        is_starter = bool(self.starter) and entered.text.split() == self.starter.split()
        return entered.blank or is_starter

    def read(self, entered: PartInput) -> ReadAs:
        if self.is_untouched(entered):
            return ReadAs("blank")
        if self.control == "code":
            return code.read_code(entered.text, self.name)
        if self.control == "written":
            text = entered.text.strip()
            return ReadAs("read", PartInput(text, pictures=entered.pictures), Writing(text))
        return read_input(self.kind, entered, self._decimal)

    def same(self, one: ReadAs, other: ReadAs) -> bool:
        if one.status != "read" or other.status != "read":
            return one.status == other.status == "blank"
        if one.remark or other.remark:  # of a shape that cannot be compared
            return self.kind.show(one.value) == self.kind.show(other.value)
        return self.kind.matches(one.value, other.value, np.array_equal)

    def shown(self, reading: ReadAs) -> Markup:
        """An answer as it was read."""
        if self.control == "code":
            return Markup.escape(f"Python that defines {self.name}")
        kind, value = self.kind, reading.value
        if self.control == "written":
            return Markup(to_safe_html(value.text))
        if tex := kind.value_tex(value):
            return Markup(to_html(f"${tex}$", inline=True))
        if not is_numeric(value):
            return Markup.escape(kind.show(value).replace("_", " "))
        if not np.size(value):
            return Markup("no vectors" if kind.layout.control == "vectors" else "an empty list")
        return Markup.escape(f"{' × '.join(map(str, np.shape(value)))} numbers: {kind.show(value)}")
