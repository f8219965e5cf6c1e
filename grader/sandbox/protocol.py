"""What goes into the sandbox, and the plain data that comes out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from .inside.faults import FaultKind


class Statement(Struct, frozen=True):
    """One top-level statement of a submission, as valid Python."""

    source: str
    line: int  # where it starts in its file or cell
    cell: int | None = None  # counted from 1, in a notebook
    binds: frozenset[str] = frozenset()  # the names that it sets or changes
    broken: str | None = None  # why it does not parse; it is then not run, and counts as failed
    fallback: str | None = None  # what was meant, if Python fails on it as on an unquoted word
    output: tuple[int, ...] | None = None  # if it is a cell's output, its numbers in `Out`


class Program(Struct, frozen=True):
    statements: Sequence[Statement]
    files: Mapping[str, bytes] = {}  # companions, by relative path
    libraries: Sequence[str] | None = None  # if given, all it may import but NumPy and Python's own
    plots: bool = False  # whether to bring out the figures that it draws


class Calls(Struct, frozen=True, weakref=True):
    """A code task: one function, called with fresh copies of each tuple of float arrays."""

    function: str
    arguments: Sequence[tuple[Any, ...]]
    cpu_seconds: float = 2.0
    forbid: tuple[str, ...] = ()  # dotted names of functions or modules
    # Call the function that the name held when Python would have stopped at an exception, if that
    # is another than the final one. Otherwise the task is stopped before any call.
    as_left: bool = False


class Limits(Struct, frozen=True):
    cpu_seconds: float = 2.0  # for one top-level statement; a task has its own
    wall_seconds: float = 10.0  # spent asleep or blocked, in one statement or task
    top_level_seconds: float = 30.0  # for all statements together
    import_seconds: float = 15.0  # of loading libraries, which is not charged
    submission_seconds: float = 120.0  # for everything, on top of the tasks' own limits
    memory_bytes: int = 2 << 30
    disk_bytes: int = 256 << 20


@dataclass(frozen=True)
class Fault:
    """Why student code gave no value. `message` is a plain sentence that names the line."""

    kind: FaultKind
    message: str
    line: int | None = None  # in the submission itself
    cell: int | None = None
    exception: str | None = None  # a built-in one's name, LinAlgError, or else "Exception"
    # These three also pass to whatever needed a name that the failed statement did not set.
    missing_module: str | None = None
    missing_file: str | None = None
    cause: str | None = None  # only if the machine is at fault: "the temporary folder is full"


class Opaque(Struct, frozen=True):
    """A value that is not plain data, or is too large to bring out."""

    description: str  # such as "a function" or "an object of class Solver"


class Plot(Struct, frozen=True):
    """A figure that code drew. Only the PNG's header has been checked."""

    png: bytes
    line: int | None  # of the top-level statement that showed it, or else made it
    cell: int | None


class Returns(Struct, frozen=True):
    """One value or Fault for each call made, in order. A task ends at its first timeout, crash
    or forbidden call, and before any call if the function is absent: `stopped` then says why."""

    values: Sequence[Any]
    stopped: Fault | None = None


@dataclass(frozen=True)
class Outcome:
    """Plain data is None, bool, int, float, complex, str, a list, tuple or dict of plain data, a
    NumPy array of bool, float64 or complex128, an Opaque, or a Plot if those were asked for."""

    names: Mapping[str, Any]  # plain data or a Fault; a name that was never set is left out
    returns: Sequence[Returns]  # in the order of the tasks
    notes: Sequence[Fault]  # on the statements that were skipped
    # Where it differs, what a name held when Python would have stopped at an exception.
    left: Mapping[str, Any] = field(default_factory=dict)
    plots: Sequence[Plot] = ()


class SandboxError(Exception):
    """The sandbox itself failed, which is never the student's doing."""
