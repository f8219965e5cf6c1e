"""IPython's `%magic` and `!shell` lines as Python, with every line where it was."""

from grader.answers.patterns import lazy_pattern
from grader.answers.typed import quoted
from grader.submission.lines import logical_end
from grader.submission.model import place

RUNS_ITS_CODE = ("time", "capture", "prun")
WRITES_A_FILE = ("writefile", "file")

_CELL_MAGIC = lazy_pattern(r"((?>(?:[ \t]*+(?:#.*+)?\n)*))[ \t]*+%%(\w++)(.*+)")
_TARGET = r"([ \t]*+)((?:[\w.,()\[\] ]++= *+)?)"
_TIMED = lazy_pattern(rf"{_TARGET}%time[ \t]++")
_CALL = lazy_pattern(rf"{_TARGET}(?:%([A-Za-z]\w*+)|!(?!=)) *+(.*+)")
_IDLE = lazy_pattern(
    r"([ \t]*+)(%{1,2}[A-Za-z]|![^=]|\?{1,2}\w|[\w.*]++\?{1,2}$|(?:pip3?|conda) install )"
)
_SETS_NAMES = ("pylab", "run", "prun")
_TIMING_KEPT = lazy_pattern(r"%timeit(?: -\w++(?: \d++)?)*? -[tcq]*+o")  # in `_`
_PROMPT = lazy_pattern(r"(?m)^(?:>>>|\.\.\.|In \[\d++\]:| *+\.{3,}:)(?: |$)")


def without_cell_magic(source: str, cell: int | None, notes: list[str]) -> str:
    """The Python of a cell."""
    if source.lstrip().startswith((">>> ", "In [")):
        source = _PROMPT.sub("", source)
    above, position = "", 0
    while (magic := _CELL_MAGIC.match(source, position)) and magic[2] in RUNS_ITS_CODE:
        above, position = above + magic[1], magic.end()
    if not magic:
        return above + source[position:]
    above, name, options, body = above + magic[1], magic[2], magic[3], source[magic.end() :]
    if name in WRITES_A_FILE:
        arguments = name, options.strip(), body.removeprefix("\n") + "\n"
        return f"{above}get_ipython().run_cell_magic{arguments!r}" + "\n" * body.count("\n")
    where = "A cell" if cell is None else f"Cell {cell}"
    notes.append(f"{where} was skipped, as it starts with {quoted('%%' + name)}.")
    return "\n" * source.count("\n")


def without_line_magics(source: str, first_line: int, cell: int | None, notes: list[str]) -> str:
    """Only a statement can be a magic: a `%` that carries on a line is Python's own."""
    lines = source.split("\n")
    index = 0
    while index < len(lines):
        if timed := _TIMED.match(lines[index]):
            lines[index] = timed[1] + timed[2] + lines[index][timed.end() :]
        line, end = lines[index], logical_end(lines, index)
        call = _CALL.match(line)
        if call and (call[2] or call[3] in _SETS_NAMES or _TIMING_KEPT.match(line)):
            margin, target, name, rest = call.groups()
            method = f"run_line_magic{(name, rest)!r}" if name else f"getoutput({rest!r})"
            lines[index:end] = [f"{margin}{target}get_ipython().{method}"] + [""] * (
                end - index - 1
            )
        elif idle := _IDLE.match(line):
            lines[index:end] = [f"{idle[1]}pass" if idle[1] else ""] + [""] * (end - index - 1)
            where = place(first_line + index, cell)
            notes.append(f"{where} was skipped, as {quoted(line)} is not Python.")
        index = end
    return "\n".join(lines)
