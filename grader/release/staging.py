"""Changes to a release folder happen whole or not at all.

Everything new is first written under `.pending`. Its journal, written last, is the point of no
return: a run that finds one finishes the move, and a run that finds none discards the rest.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from grader.release.manifest import FILE
from grader.support.errors import UserError
from grader.support.files import write_atomic

_PENDING, _JOURNAL, _LOCK = ".pending", ".journal", ".lock"


class Staging:
    def __init__(self, release: Path) -> None:
        self.release = release
        self.folder = release / _PENDING

    def latest(self, name: str) -> Path:
        """Where a file of the release is, as it will be once the change is made."""
        return self.folder / name if (self.folder / name).exists() else self.release / name

    def commit(self, manifest: bytes, obsolete: Iterable[str]) -> None:
        write_atomic(self.folder / FILE, manifest, private=True)
        if hasattr(os, "sync"):
            os.sync()  # the journal must not reach the disk before what it vouches for
        write_atomic(self.folder / _JOURNAL, msgspec.json.encode(list(obsolete)))

    def settle(self) -> None:
        """Finish a committed change, or discard one that is not."""
        journal = self.folder / _JOURNAL
        if journal.exists():
            # The record goes first, so that no sheet is ever in place without it.
            for path in sorted(self.folder.iterdir(), key=lambda path: path.name != FILE):
                if path != journal:
                    _move(path, self.release / path.name)
            for name in msgspec.json.decode(journal.read_bytes(), type=list[str]):
                if (path := self.release / name).resolve().is_relative_to(self.release.resolve()):
                    path.unlink(missing_ok=True)
        if self.folder.exists():
            shutil.rmtree(self.folder)


def _move(source: Path, target: Path) -> None:
    if source.is_dir() and target.is_dir():
        for child in list(source.iterdir()):
            _move(child, target / child.name)
    else:
        source.replace(target)


@contextmanager
def staged(release: Path) -> Iterator[Staging]:
    if release.exists() and not release.is_dir():
        raise UserError(f"{release} is a file. Give a folder for --out.")
    is_new = not release.exists()
    release.mkdir(parents=True, exist_ok=True)
    lock = FileLock(release / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UserError(f"Another run is writing to {release}. Wait for it to end.") from None
    staging = Staging(release)
    try:
        staging.settle()
        staging.folder.mkdir(mode=0o700)
        yield staging
    finally:
        staging.settle()
        lock.release()
        if is_new and not (release / FILE).exists():
            with suppress(OSError):
                (release / _LOCK).unlink(missing_ok=True)
                release.rmdir()
