"""The files of a terminal quiz: data that is too large to print, and the learner's own."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import asdict

from grader.model.problems import ProblemSet
from grader.model.result import Result
from grader.support.errors import UserError
from grader.support.files import MEGABYTE, read_bytes, read_text
from grader.tutor.round import Round

if TYPE_CHECKING:
    from grader.sandbox import Sandbox


def _path(typed: str) -> Path:
    """A path as it is typed, or dragged into a terminal."""
    name = typed.strip().strip("'\"")
    try:
        path = Path(name).expanduser()
        path = path if path.exists() else Path(str(path).replace("\\ ", " "))
        if path.is_file():
            return path
    except (OSError, RuntimeError, ValueError):  # too long, or the home of an unknown user
        pass
    raise UserError(f"There is no file `{name[:200]}`.")


def answer_in(typed_path: str) -> str:
    return read_text(_path(typed_path), 2 * MEGABYTE)


class Workbench:
    def __init__(self) -> None:
        self._folder: Path | None = None
        self._sandbox: Sandbox | None = None

    def close(self) -> None:
        if self._sandbox:
            self._sandbox.close()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def write_data(self, files: Mapping[str, str]) -> list[Path]:
        """The folder stays the same throughout a quiz, so a learner's script can be run again."""
        if not files:
            return []
        self._folder = self._folder or Path(tempfile.mkdtemp(prefix="orthograde-"))
        for name, text in files.items():
            (self._folder / name).write_text(text, encoding="utf-8")
        return [self._folder / name for name in files]

    def grade_code(self, current: Round, typed_path: str, seed: str) -> Result:
        from grader.judge import Judge
        from grader.sandbox import Sandbox
        from grader.submission import MAX_BYTES, read_submission

        path, spec = _path(typed_path), current.exercise.spec
        submission = read_submission(path.name, read_bytes(path, MAX_BYTES))
        if self._sandbox is None:
            self._sandbox = Sandbox()
            if reason := self._sandbox.unconfined():
                click.echo(f"Note: code runs unconfined, with time limits only. {reason}", err=True)
        problems = ProblemSet(**asdict(spec.conventions), problems=(current.state.problem,))
        return Judge(spec.catalog, self._sandbox, seed).grade(submission, problems)
