"""Notices that a run would only repeat the last one, without loading the rest of the grader."""

import hashlib
import os
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.batch.store import FOLDER, Store, has_store, open_store
from grader.batch.summary import BatchOptions, BatchSummary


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


def _installation(sources: list[str]) -> str:
    """Installing anything changes the date of a folder in which Python looks."""
    places = (each for each in sys.path if os.path.isdir(each))  # noqa: PTH112
    folders = [_state(each, os.stat(each)) for each in places]  # noqa: PTH116
    return repr((sys.version, folders, file_states(sources)))


class _Ended(Struct):
    download: str
    inputs: str
    sources: list[str]  # of the grader
    installation: str
    outputs: str
    summary: BatchSummary


_KEY = "2"  # the version of `_Ended`


class LastRun:
    def __init__(self, submissions: Path, release: Path, out: Path, options: BatchOptions) -> None:
        self._out = out.resolve()
        given = [path.resolve() for path in (submissions, options.worksheet) if path]
        self._download = repr((given, file_states(given)))
        asked = options._replace(jobs=None, regrade=False, worksheet=None)
        manifest = file_states([release.resolve() / "release.json"])
        self._inputs = repr((manifest, asked, os.environ.get("ORTHOGRADE_SANDBOX")))
        self._last = None if options.regrade else self._still_true()
        self._decisions, self._changes = "", 0

    def _still_true(self) -> _Ended | None:
        """The last run, if nothing that it read or wrote has changed, but perhaps the download."""
        if not has_store(self._out):
            return None
        with open_store(self._out) as store:
            last = store.table("last_run", _Ended).get(_KEY)
        if not last or last.inputs != self._inputs or time.time() >= last.summary.holds_until:
            return None
        is_same = last.installation == _installation(last.sources)
        return last if is_same and last.outputs == file_states([self._out]) else None

    def repeated(self) -> BatchSummary | None:
        return self._last.summary if self._last and self._last.download == self._download else None

    def begin(self, store: Store) -> None:
        from grader.batch.version import sources

        table = store.table("last_run", _Ended)
        if table.get(_KEY) != self._last:  # another run has come between
            self._last = None
        for key in table:
            del table[key]
        self._sources, self._installation = sources(), _installation(sources())
        self._decisions, self._changes = self._decision_states(), store.changes

    def unaffected(self, store: Store) -> BatchSummary | None:
        """The last run's summary, if the download has been taken in and has brought nothing new."""
        return self._last.summary if self._last and store.changes == self._changes else None

    def end(self, store: Store, summary: BatchSummary) -> None:
        outputs = file_states([self._out])
        # Someone may have edited a decision after the run had read it.
        if self._decisions == self._decision_states():
            again = replace(summary, newly_graded=0, changes=[], edited=[])
            store.table("last_run", _Ended)[_KEY] = _Ended(
                self._download, self._inputs, self._sources, self._installation, outputs, again
            )
        store.commit()

    def _decision_states(self) -> str:
        from grader.batch.decisions import FILES

        return file_states(self._out / name for name in FILES)
