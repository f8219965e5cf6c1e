"""One part's controls. They come from its kind, and never from a key or a problem's type."""

from functools import cached_property

import numpy as np
from markupsafe import Markup

from grader.answers import Decimal, Kind, Writing, is_numeric
from grader.typeset import to_html
from grader.typeset.students import to_safe_html
from grader.web.forms import code
from grader.web.forms.inputs import MOST_IN_A_GRID, PartInput, ReadAs, read_input
from grader.wording import PartWording

_FIRST_SIZE = 2  # of a grid that the student sizes, whatever the answer
_EMPTY = {"vectors": "No vectors: an empty list", "several": "None of these"}


class FieldReader:
    """Reads what the controls hold, which takes no wording."""

    def __init__(self, name: str, kind: Kind, decimal: Decimal, starter: str = "") -> None:
        self.name, self.kind, self._decimal, self.starter = name, kind, decimal, starter

    @cached_property
    def control(self) -> str:
        layout = self.kind.layout
        if self.kind.by_hand or self.kind.symbolic:
            return "written" if self.kind.by_hand else "formula"
        if not layout.is_array:
            return layout.control
        return "grid" if max(layout.rows, layout.cols) <= MOST_IN_A_GRID else "text"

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
        kind, value = self.kind, reading.value
        if self.control == "code":
            return Markup.escape(f"Python that defines {self.name}")
        if self.control == "written":
            return Markup(to_safe_html(value.text))
        if tex := kind.value_tex(value):
            return Markup(to_html(f"${tex}$", inline=True))
        if not is_numeric(value):
            return Markup.escape(kind.show(value).replace("_", " "))
        if not np.size(value):
            return Markup("no vectors" if kind.layout.control == "vectors" else "an empty list")
        return Markup.escape(f"{' × '.join(map(str, np.shape(value)))} numbers: {kind.show(value)}")


class AnswerField(FieldReader):
    """With all that a page needs to show them."""

    def __init__(self, wording: PartWording, letter: str) -> None:
        rubric, signature = wording.wording.rubric, wording.wording.signature
        self.wording, self.letter, self._part = wording, letter, rubric.part(wording.name)
        starter = code.starter(signature) if signature else ""
        super().__init__(wording.name, self._part.kind, rubric.conventions.decimal, starter)

    @property
    def variable(self) -> str:
        """The answer's name in a file."""
        return self.name if self.control == "code" else self.wording.id

    @cached_property
    def prompt(self) -> Markup:
        return Markup(to_html("Your code" if self.control == "code" else self.wording.prompt))

    @cached_property
    def model(self) -> Markup:
        """A written part's model answer."""
        return Markup(to_html(self.wording.model_answer))

    @property
    def has_many_keys(self) -> bool:
        part = self._part
        return bool(part.verify) and not part.unique and not self.kind.layout.is_choice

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
