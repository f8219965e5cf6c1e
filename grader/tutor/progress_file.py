"""A learner's progress file, which several quizzes may share at once."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec
from filelock import FileLock

from grader.support.errors import UserError
from grader.support.files import MEGABYTE, read_text, write_atomic
from grader.tutor.learner import FORMAT, Learner

_MOST_BYTES = 20 * MEGABYTE
_SECONDS_FOR_THE_LOCK = 10
_ELSEWHERE = "name another file with --progress"

T = TypeVar("T")


class _Versioned(msgspec.Struct):
    format: int = FORMAT


def default_path() -> Path:
    return Path(click.get_app_dir("orthograde")) / "progress.json"


def load(path: Path) -> Learner:
    if not path.exists():
        return Learner()
    if not path.is_file():
        raise UserError(f"{path} is not an ordinary file: {_ELSEWHERE}.")
    if not path.stat().st_size:
        return Learner()
    try:
        text = read_text(path, _MOST_BYTES)
        if msgspec.json.decode(text, type=_Versioned).format <= FORMAT:
            return msgspec.json.decode(text, type=Learner)
    except (UserError, msgspec.DecodeError, RecursionError) as error:
        raise UserError(
            f"{path} cannot be read as progress ({str(error).rstrip('.')}), and is left as it is. "
            f"Move it away to start afresh, or {_ELSEWHERE}."
        ) from error
    raise UserError(
        f"{path} comes from a newer Orthograde, and is left as it is. Upgrade, or {_ELSEWHERE}."
    )


class ProgressFile:
    """Each change is applied to the file as it then stands, so no quiz undoes another's work.

    While the file cannot be saved, changes wait in memory and `trouble` says why.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.learner = load(self.path)
        self.trouble: str | None = None
        self._unsaved: list[Callable[[Learner], Any]] = []

    def update(self, change: Callable[[Learner], T]) -> T:
        result = self._save(change)
        if result:
            return result[0]
        value = change(self.learner)
        self._unsaved.append(change)
        return value

    def sync(self) -> None:
        """Take in what other quizzes have saved, and save whatever is waiting."""
        self._save(lambda _: None)

    def _save(self, change: Callable[[Learner], T]) -> tuple[T] | None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self.path}.lock", timeout=_SECONDS_FOR_THE_LOCK):
                try:
                    learner = load(self.path)
                except UserError as error:
                    self.trouble = str(error)
                    return None
                for earlier in self._unsaved:
                    earlier(learner)
                value = change(learner)
                write_atomic(self.path, msgspec.json.encode(learner), private=True)
        except OSError as error:
            self.trouble = f"Cannot write {self.path}: {error.strerror or error}."
            return None
        self.learner, self.trouble, self._unsaved = learner, None, []
        return (value,)
