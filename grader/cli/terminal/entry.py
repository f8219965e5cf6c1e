"""Tells when an answer that is typed line by line is complete."""

import re

import numpy as np

from grader.answers import Decimal, Kind, Typed, Unreadable
from grader.answers.typed import MAX_CHARACTERS

_OPENING = re.compile(r"[\[({⟨⎡⎛]|\\begin\b")
_CLOSING = re.compile(r"[\])}⟩⎣⎝]|\\end\b")
_NESTED = re.compile(r"[\[({⟨<]\s*[\[({⟨<].*[,\s]|[\[({]{2}|\{|\\begin\b")
_UNFINISHED = (";", ",", "=", "\\")


class LineEntry:
    """An empty line always ends an answer. Without one, it ends as soon as it can be whole."""

    def __init__(self, kind: Kind, decimal: Decimal) -> None:
        self._kind, self._decimal = kind, decimal
        self._lines: list[str] = []
        self._depth = self._length = self._rows = 0
        self._lines_due: int | None = 1  # None: only an empty line can tell

    @property
    def text(self) -> str:
        return "\n".join(self._lines).strip("\n")

    @property
    def needs_an_empty_line(self) -> bool:
        return self._lines_due is None or self._depth > 0

    def add(self, line: str) -> bool:
        """Whether the answer is complete with this line."""
        if not line.strip():
            return True
        self._lines.append(line)
        self._length += len(line) + 1
        if not self._kind.numeric or self._length > MAX_CHARACTERS:
            return True
        written = line.partition("#")[0].rstrip()
        if not self._rows and (not written or written.endswith("=")):  # a comment or a label
            return False
        self._rows += 1
        self._depth += len(_OPENING.findall(written)) - len(_CLOSING.findall(written))
        if self._rows == 1 and self._depth <= 0:
            self._lines_due = self._count_lines(written.rstrip(";,"))
            if self._lines_due == 1 and written.endswith(("];", ");")):  # a habit from MATLAB
                return True
        if self._depth > 0 or written.endswith(_UNFINISHED):
            return False
        return self._lines_due is not None and self._rows >= self._lines_due

    def _count_lines(self, first: str) -> int | None:
        """How many lines an answer has that begins so. A size that is secret is never used."""
        kind, layout = self._kind, self._kind.layout
        try:
            value = kind.read(Typed(first), self._decimal)
        except Unreadable:
            return 1
        shape = np.shape(value)
        if value is None:
            return 1
        if layout.control == "vectors":
            is_one_vector = len(shape) < 2 or (shape[0] == 1 and not _NESTED.search(first))
            return None if is_one_vector else 1
        if layout.control == "matrix":
            if kind.hides_size:
                return 1 if len(shape) == 2 and (";" in first or _NESTED.search(first)) else None
            if len(shape) == 2:
                return 1
            return layout.rows if np.size(value) == layout.cols else None
        if layout.control == "vector" and not shape:
            return layout.rows or None
        return 1
