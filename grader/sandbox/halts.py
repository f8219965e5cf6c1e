"""Says why and where a worker was halted, from the stack that it printed as it died."""

import ast
import re
import signal
import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .inside.faults import Failure, Place, filename, locate
from .protocol import Statement
from .watch import Halt

KILLED = -9
_FRAME = re.compile(rb'File "([^"\n]{1,500})", line (\d{1,9}) in (\S+)')


class _Frame(NamedTuple):
    file: str
    line: int
    function: bytes


def explain(
    halt: Halt, status: int, trace: bytes, statements: Sequence[Statement], fallback: Place
) -> Failure:
    """`fallback` is the place to name if no line is known."""
    if halt.place and halt.predicate:
        return Failure(halt.kind, halt.place, halt.predicate)
    frames = [
        _Frame(file.decode(errors="replace"), int(line), function)
        for file, line, function in _FRAME.findall(trace)
    ]
    frames = [frame for frame in frames if locate(frame.file, frame.line)][:100]  # inmost first
    where = (frames and locate(frames[0].file, frames[0].line)) or fallback
    if halt.predicate is None:
        return Failure(halt.kind, where, _death(status))
    # Just where a long computation is interrupted is chance, and feedback should not be.
    for frame in reversed(frames):
        if (line := _loop_around(frame, statements)) and (loop := locate(frame.file, line)):
            where = loop._replace(words=f"the loop at {loop.words}")
            return Failure(halt.kind, where, halt.predicate)
    recursive = len({(frame.file, frame.function) for frame in frames}) < len(frames)
    return Failure(halt.kind, fallback if recursive else where, halt.predicate)


def _death(status: int) -> str:
    if status == KILLED:
        return "was killed by the system, probably for using too much memory"
    if status < 0:
        return f"crashed Python ({(signal.strsignal(-status) or 'a signal').lower()})"
    return f"ended Python (exit code {status})"


def _loop_around(frame: _Frame, statements: Sequence[Statement]) -> int | None:
    """The line of the outermost `while` around a frame's line, or else of the outermost `for`."""
    earlier = [s for s in statements if filename(s.cell) == frame.file and s.line <= frame.line]
    if not earlier:
        return None
    statement = max(earlier, key=lambda each: each.line)
    offset = statement.line - 1
    lines = [
        first for _, first, last in _loops(statement.source) if first <= frame.line - offset <= last
    ]
    return lines[0] + offset if lines else None


@lru_cache(8)
def _loops(source: str) -> list[tuple[bool, int, int]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    return sorted(
        (isinstance(node, ast.For), node.lineno, node.end_lineno or 0)
        for node in ast.walk(tree)
        if isinstance(node, ast.While | ast.For)
    )
