"""Notices that a run would only repeat the last one, without reading any student's work."""

import hashlib
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.batch.store import FOLDER, Store, Table, has_store, open_store
from grader.batch.summary import BatchOptions, BatchSummary
from grader.batch.version import grader_version


def file_states(paths: Iterable[str | Path]) -> str:
    """A digest that changes when any of these files does, or any file in these folders."""
    states = sorted(state for path in paths for state in _states(os.fspath(path)))
    return hashlib.sha256("\0".join(states).encode(errors="replace")).hexdigest()


def _states(path: str) -> Iterator[str]:
    try:
        if not os.path.isdir(path):  # noqa: PTH112
            yield _state(path, os.stat(path))  # noqa: PTH116
            return
        with os.scandir(path) as listing:
            for item in listing:
                if not item.is_dir(follow_symlinks=False):
                    yield _state(item.path, item.stat(follow_symlinks=False))
                elif item.name != FOLDER:
                    yield from _states(item.path)
    except (OSError, RecursionError):
        yield path


def _state(path: str, found: os.stat_result) -> str:
    return f"{path} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"


class _Ended(Struct):
    inputs: str
    outputs: str
    summary: BatchSummary


def _table(store: Store) -> Table[_Ended]:
    return store.table("last_run", _Ended)


class LastRun:
    def __init__(self, submissions: Path, release: Path, out: Path, options: BatchOptions) -> None:
        self._out, self._regrade = out.resolve(), options.regrade
        manifest = release / "release.json"
        given = [path.resolve() for path in (submissions, manifest, options.worksheet) if path]
        asked = options._replace(jobs=None, regrade=False)
        sandbox = os.environ.get("ORTHOGRADE_SANDBOX")
        self._inputs = repr((given, file_states(given), asked, sandbox, grader_version()))
        self._decisions = ""

    def repeated(self) -> BatchSummary | None:
        """The last run's summary, if nothing that it read or wrote has changed."""
        if self._regrade or not has_store(self._out):
            return None
        with open_store(self._out) as store:
            last = _table(store).get(grader_version())
        if not last or last.inputs != self._inputs or time.time() >= last.summary.holds_until:
            return None
        return last.summary if last.outputs == file_states([self._out]) else None

    def begin(self, store: Store) -> None:
        table = _table(store)
        for version in table:
            del table[version]
        self._decisions = self._decision_states()

    def end(self, store: Store, summary: BatchSummary) -> None:
        outputs = file_states([self._out])
        # Someone may have edited a decision after the run had read it.
        if self._decisions == self._decision_states():
            again = replace(summary, newly_graded=0, changes=[], edited=[])
            _table(store)[grader_version()] = _Ended(self._inputs, outputs, again)
        store.commit()

    def _decision_states(self) -> str:
        from grader.batch.decisions import FILES

        return file_states(self._out / name for name in FILES)
