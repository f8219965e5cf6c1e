"""Encodes what is sent to a worker. A task's inputs are sent only when its turn comes."""

import pickle
from collections.abc import Mapping, Sequence
from typing import Any
from weakref import finalize

import numpy as np

from .inside import wire
from .inside.faults import Failure
from .protocol import Calls, Program

_encoded: dict[int, bytes] = {}  # by the identity of a live Calls, as one serves a whole batch


def program_request(
    program: Program,
    names: Sequence[str],
    tasks: Sequence[Calls],
    barred: Mapping[int, Failure],
    cpu_seconds: float,
) -> bytes:
    job = wire.Job(
        [
            (s.source, s.line, s.cell, tuple(s.binds), s.fallback, s.output)
            for s in program.statements
        ],
        list(names),
        [task.function for task in tasks],
        {step: (kind, tuple(place), *rest) for step, (kind, place, *rest) in barred.items()},
        dict(program.files),
        sorted({name for task in tasks for name in task.forbid}),
        None if program.libraries is None else list(program.libraries),
        program.plots,
        cpu_seconds,
    )
    return wire.pack(tuple(job))


def task_request(task: Calls) -> bytes:
    if id(task) not in _encoded:
        calls = [[_argument(each) for each in arguments] for arguments in task.arguments]
        request = task.function, calls, task.cpu_seconds, tuple(task.forbid), task.as_left
        _encoded[id(task)] = wire.pack(request)
        finalize(task, _encoded.pop, id(task))
    return _encoded[id(task)]


def _argument(value: Any) -> tuple[tuple[int, ...] | None, bytes]:
    if type(value) is np.ndarray and value.dtype == np.float64:
        return value.shape, value.tobytes()
    return None, pickle.dumps(value)
