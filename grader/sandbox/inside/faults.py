"""Words an exception for the student, with the line of their own code that raised it."""

import re
from collections.abc import Mapping
from types import FrameType

from .scratch import PREFIX

_FILE = "<submission>"
_OWN = rf"<submission>|<cell (\d+)>|.*[/\\]{PREFIX}\w+[/\\](.+)"
_SCRATCH = rf"""[^\s'"(]*[/\\]{PREFIX}\w+[/\\]?"""
_MAX_DETAIL = 300


class Refusal(EOFError):
    """Something that cannot be done while grading. The message follows "line 3"."""


def filename(cell: int | None) -> str:
    return _FILE if cell is None else f"<cell {cell}>"


def place(cell: int | str | None, line: int) -> str:
    return f"line {line}" if cell is None else f"line {line} of cell {cell}"


def locate(file: str, line: int) -> str | None:
    """A place in the submission or one of its companions; None for any other file."""
    if file == _FILE:
        return place(None, line)
    match = re.fullmatch(_OWN, file)
    if match is None:
        return None
    return f"line {line} of {match[2]}" if match[2] else place(match[1], line)


def current_place(frame: FrameType | None) -> str | None:
    while frame:
        if where := locate(frame.f_code.co_filename, frame.f_lineno or frame.f_code.co_firstlineno):
            return where
        frame = frame.f_back
    return None


def origin(error: BaseException, fallback: str) -> str:
    """The innermost line of the student's own in the traceback."""
    trace, lines = error.__traceback__, []
    while trace:
        lines.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno or 0))
        trace = trace.tb_next
    return next(filter(None, (locate(*line) for line in reversed(lines))), fallback)


def describe(error: BaseException, where: str, lost: Mapping[str, tuple[str, str]]) -> str:
    """`lost` holds the names that failed statements would have set."""
    match error:
        case Refusal():
            return f"{where} {error}"
        case SystemExit():
            return f"{where} called exit(), which would end the program"
        case RecursionError():
            return f"{where} raised RecursionError: the recursion never ends, or goes too deep"
        case NameError(name=str(name)) if name in lost:
            cause = lost[name][1].rpartition(", which is not set because ")[2]
            return f"{where} needs `{name}`, which is not set because {cause}"
    detail = _detail(error)
    if "could not be broadcast together" in detail:
        detail = f"{detail.rstrip()}. `*` works entry by entry; the matrix product is `@`"
    return f"{where} raised {type(error).__name__}{detail}"


def _detail(error: BaseException) -> str:
    try:
        text = re.sub(_SCRATCH, "", str(error)[: 2 * _MAX_DETAIL])
    except BaseException:  # the student's own __str__
        return ""
    if len(text) > _MAX_DETAIL:
        text = text[:_MAX_DETAIL] + "…"
    return f": {text}" if text else ""
