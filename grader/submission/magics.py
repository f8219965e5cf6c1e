"""IPython's `%magic` and `!shell` lines, which are not Python."""

import re

from grader.answers.typed import quoted
from grader.submission.model import place

_CELL_MAGIC = re.compile(r"((?>(?:[ \t]*+(?:#.*+)?\n)*))[ \t]*+%%(\w++).*+")
_LINE_MAGIC = re.compile(
    r"([ \t]*+)(%{1,2}[A-Za-z]|![^=]|\?{1,2}\w|[\w.]++\?{1,2}$|pip3? install )"
)
_TIMED = re.compile(r"^([ \t]*+(?:\w++ *+= *+)?)%time[ \t]++")
_RUNS_ITS_CELL = ("time", "capture", "prun")


def without_cell_magic(source: str, cell: int | None, notes: list[str]) -> str:
    """The Python of a cell, with its lines where they were."""
    if cell is None or not (magic := _CELL_MAGIC.match(source)):
        return source
    if magic[2] in _RUNS_ITS_CELL:
        return magic[1] + source[magic.end() :]
    notes.append(f"Cell {cell} was skipped, as it starts with {quoted('%%' + magic[2])}.")
    return ""


def without_line_magics(source: str, first_line: int, cell: int | None, notes: list[str]) -> str:
    lines = source.split("\n")
    for index, line in enumerate(lines):
        lines[index] = line = _TIMED.sub(r"\1", line)
        if magic := _LINE_MAGIC.match(line):
            lines[index] = f"{magic[1]}pass" if magic[1] else ""
            where = place(first_line + index, cell)
            notes.append(f"{where} was skipped, as {quoted(line)} is not Python.")
    return "\n".join(lines)
