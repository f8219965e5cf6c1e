"""The format that the judge and a worker share.

Requests go in as marshalled data. The worker answers in its journal, one JSON array a line:

    ["step", n]               a statement, or the reading of a name, begins
    ["value", data]           of that name, or of the next call
    ["fault", failure]        in place of a value, or of a statement's success
    ["defined", place]        where the task's function is
    ["stop", failure]         the task ends early
    ["remark", sentence]      on a companion file
    ["import"], ["imported", seconds]
    ["late"]                  the step ran past its CPU limit
    ["full", place]           the memory ran out
    ["done"]                  the request is answered
"""

import marshal
from typing import Any, BinaryIO

# Bounds on one value.
MAX_NUMBERS = 250_000  # in its arrays
MAX_ITEMS = 50_000  # in its lists, tuples and dicts
MAX_KEYS = 1000
MAX_DEPTH = 12
MAX_TEXT = 100_000
MAX_BITS = 1000
MAX_LINE = 6 << 20

PIPE_BYTES = 1 << 16
END_WORKER = b"end"
BEAT = b"beat "  # then CPU seconds and the stack; from a worker that cannot be watched otherwise
BEAT_SECONDS = 0.05


def pack(request: Any) -> bytes:
    data = marshal.dumps(request)
    return len(data).to_bytes(8) + data


def unpack(stream: BinaryIO) -> Any:
    """The next request, or None when the judge has gone."""
    size = int.from_bytes(stream.read(8))
    return marshal.loads(stream.read(size)) if size else None
