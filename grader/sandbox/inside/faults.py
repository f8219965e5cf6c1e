"""Says what went wrong in student code, with the line of their own at which it did."""

import builtins
import errno
import re
from collections.abc import Iterable, Mapping
from types import FrameType
from typing import Literal, NamedTuple

from .scratch import PREFIX

FaultKind = Literal["error", "timeout", "forbidden", "missing"]
EXCEPTIONS = frozenset(
    name for name, value in vars(builtins).items() if BaseException in getattr(value, "__mro__", ())
) | {"LinAlgError"}
NO_PROCESSES = "starts a process, and processes are not allowed during grading"

_FILE = "<submission>"
_OWN = rf"<cell (\d{{1,9}})>|.*[/\\]{PREFIX}\w+[/\\](.+)"
_SCRATCH = rf"""[^\s'"(]*[/\\]{PREFIX}\w+[/\\]?"""
_MAX_DETAIL = 300
_MAX_STACK = 4000
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_SHORT_WRITE = r"\d+ requested and \d+ written"  # from NumPy, with no errno


class NotWhileGrading(EOFError):
    """Something that cannot be done while grading. The message follows "line 3"."""


class NotAllowed(ModuleNotFoundError):
    """An import that the assignment rules out. Code may catch it and manage without."""

    def __init__(self, package: str, libraries: Iterable[str]) -> None:
        allowed = ", ".join(dict.fromkeys(libraries))
        super().__init__(
            f"imports `{package}`, but only these are allowed: the standard library, {allowed}",
            name=package,
        )


class Place(NamedTuple):
    words: str  # such as "line 3", "line 2 of tools.py" or "the loop at line 3"
    line: int | None = None  # only in the submission itself
    cell: int | None = None


class Failure(NamedTuple):
    """A Fault in the making, in a form that passes between the judge and a worker."""

    kind: FaultKind
    place: Place
    predicate: str  # completes the place, as "raised ValueError" does
    exception: str | None = None
    missing_module: str | None = None
    missing_file: str | None = None
    # What the machine seems to lack. The judge does not take a worker's word for it.
    lack: Literal["library", "room", "native"] | None = None
    first: str | None = None  # the clause of the earlier failure that this one follows from

    @property
    def clause(self) -> str:
        return f"{self.place.words} {self.predicate}"


def filename(cell: int | None) -> str:
    return _FILE if cell is None else f"<cell {cell}>"


def place(cell: int | None, line: int) -> Place:
    return Place(f"line {line}" if cell is None else f"line {line} of cell {cell}", line, cell)


def locate(file: str, line: int) -> Place | None:
    """A place in the submission or one of its companions; None for any other file."""
    if file == _FILE:
        return place(None, line)
    if match := re.fullmatch(_OWN, file):
        return Place(f"line {line} of {match[2]}") if match[2] else place(int(match[1]), line)
    return None


def current_place(frame: FrameType | None) -> Place | None:
    while frame:
        if where := locate(frame.f_code.co_filename, frame.f_lineno or frame.f_code.co_firstlineno):
            return where
        frame = frame.f_back
    return None


def stack(frame: FrameType | None) -> str:
    """On one line, in faulthandler's words."""
    words = ""
    while frame and len(words) < _MAX_STACK:
        code = frame.f_code
        if locate(code.co_filename, 1):
            words += f'File "{code.co_filename}", line {frame.f_lineno} in {code.co_name} '
        frame = frame.f_back
    return words


def origin(error: BaseException, fallback: Place) -> Place:
    """The innermost line of the student's own in the traceback."""
    trace, lines = error.__traceback__, []
    while trace:
        lines.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno or 0))
        trace = trace.tb_next
    return next(filter(None, (locate(*line) for line in reversed(lines))), fallback)


def describe(error: BaseException, where: Place, lost: Mapping[str, Failure]) -> Failure:
    """`lost` holds the names that failed statements would have set."""
    name, detail = type(error).__name__, _detail(error)
    failure = Failure("error", where, f"raised {name}{detail}", name)
    match error:
        case NotWhileGrading():
            return Failure("error", where, str(error))
        case NotAllowed():
            return Failure("error", where, str(error), missing_module=error.name)
        case SystemExit():
            return Failure("error", where, "called exit(), which would end the program")
        case RecursionError():
            predicate = "raised RecursionError: the recursion never ends, or goes too deep"
            return failure._replace(predicate=predicate)
        case NameError(name=str(unset)) | KeyError(name=str(unset)) if (  # type: ignore[misc]
            earlier := lost.get(unset) or lost.get("*")
        ):
            first = earlier.first or earlier.clause
            predicate = f"needs `{unset}`, which is not set because {first}"
            return earlier._replace(
                kind="error", place=where, predicate=predicate, exception=None, first=first
            )
        case FileNotFoundError():
            return failure._replace(missing_file=_missing_file(error))
        case OSError() if error.errno in _NO_ROOM or re.search(_SHORT_WRITE, detail):
            return failure._replace(lack="room")
        case OSError() if _is_in(error, "subprocess"):
            return Failure("error", where, NO_PROCESSES)
        case RuntimeError() if _is_in(error, "threading") and "start new thread" in detail:
            return failure._replace(lack="native")
        case TypeError() if "from dtype('int64') to dtype('int32')" in detail:  # see integers.py
            return failure._replace(lack="native")
    if "could not be broadcast together" in detail:
        advice = "`*` works entry by entry; the matrix product is `@`"
        return failure._replace(predicate=f"{failure.predicate.rstrip()}. {advice}")
    return failure


def _is_in(error: BaseException, module: str) -> bool:
    """Whether a module of the standard library raised it."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return trace is not None and trace.tb_frame.f_globals.get("__name__") == module


def _missing_file(error: FileNotFoundError) -> str | None:
    """NumPy's readers give the name only in their text."""
    name = error.filename or _detail(error).removeprefix(": ").removesuffix(" not found.")
    return re.sub(_SCRATCH, "", name) if type(name) is str else None


def _detail(error: BaseException) -> str:
    try:
        text = re.sub(_SCRATCH, "", str(error)[: 2 * _MAX_DETAIL])
    except BaseException:  # the student's own __str__
        return ""
    if len(text) > _MAX_DETAIL:
        text = text[:_MAX_DETAIL] + "…"
    return f": {text}" if text else ""
