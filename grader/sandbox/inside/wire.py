"""The format that the judge and a worker share.

Requests go in as marshalled data. The worker answers in its journal, one JSON array a line:

    ["step", n]               a statement, the reading of a name or the drawing of a plot begins
    ["value", data]           of that name or plot, or of the next call
    ["left", event]           the name's value where Python would have stopped, if it differs
    ["fault", failure]        in place of a value, or of a statement's success
    ["defined", place]        where the task's function is
    ["stop", failure]         the task ends early
    ["remark", sentence]      on a companion file
    ["import"], ["imported", seconds]
    ["late"]                  the step ran past its CPU limit
    ["full", place]           the memory ran out
    ["excess", what]          too many "files" or "bytes" were written, in WebAssembly
    ["done"]                  the request is answered
"""

import marshal
from typing import Any, BinaryIO, NamedTuple

# Bounds on one value.
MAX_NUMBERS = 250_000  # in its arrays
MAX_ITEMS = 50_000  # in its lists, tuples and dicts
MAX_KEYS = 1000
MAX_DEPTH = 12
MAX_TEXT = 100_000
MAX_BITS = 1000
MAX_LINE = 6 << 20
MAX_PLOTS = 12
MAX_PLOT_PIXELS = 1600  # along a side
MAX_PLOT_BYTES = 1 << 20

MAX_FILES = 5000
WASM_SLOWNESS = 3  # code needs about this many times its native CPU time, and is charged for less
PIPE_BYTES = 1 << 16
END_WORKER = b"end"
BEAT = b"beat "  # then CPU seconds and the stack; from a worker that cannot be watched otherwise
STACK = b"Stack"  # begins a stack that replaces any before it, as faulthandler's does
BEAT_SECONDS = 0.05


class Source(NamedTuple):
    """A statement, as a worker needs it."""

    source: str
    line: int
    cell: int | None
    binds: tuple[str, ...]
    fallback: str | None = None
    output: tuple[int, ...] | None = None


class Job(NamedTuple):
    """The first request. Marshal takes only plain tuples, so these are made again on arrival."""

    statements: list[tuple[Any, ...]]  # each a Source
    names: list[str]
    functions: list[str]  # that the tasks will call
    barred: dict[int, tuple[Any, ...]]  # by step, the Failure for which it is not to be run
    files: dict[str, bytes]
    bans: list[str]
    libraries: list[str] | None
    plots: bool
    cpu_seconds: float


def is_small_png(data: bytes) -> bool:
    sides = int.from_bytes(data[16:20]), int.from_bytes(data[20:24])
    is_png = data.startswith(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    return is_png and len(data) <= MAX_PLOT_BYTES and max(sides) <= MAX_PLOT_PIXELS


def pack(request: Any) -> bytes:
    data = marshal.dumps(request)
    return len(data).to_bytes(8) + data


def unpack(stream: BinaryIO) -> Any:
    """The next request, or None when the judge has gone."""
    size = int.from_bytes(stream.read(8))
    return marshal.loads(stream.read(size)) if size else None
