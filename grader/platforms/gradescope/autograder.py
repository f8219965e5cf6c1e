"""Gradescope's autograder: its two scripts, who handed in, and the results that it reads."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from grader.model.result import PartResult
from grader.support import templating
from grader.support.files import MEGABYTE, write_atomic

MEMORY_BYTES = 600 * MEGABYTE  # for student code; the container has 768 MB for everything

_ENVIRONMENT = "python"  # the one folder that student code must read
_PLAIN_TEXT = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")


class _User(Struct):
    name: str | None = None
    email: str | None = None
    sid: str | int | None = None


class _Metadata(Struct):
    users: list[_User] = []


def scripts(packages: Sequence[str]) -> dict[str, bytes]:
    template = templating.environment().get_template
    return {
        name: template(f"export/{name}.j2").render(packages=packages).encode()
        for name in ("setup.sh", "run_autograder", "requirements.txt")
    }


class Container:
    """The folder in which one submission is graded."""

    def __init__(self, root: Path) -> None:
        self._root, self.source, self.submission = root, root / "source", root / "submission"

    def submitters(self) -> list[tuple[str, tuple[str, ...]]]:
        """Each one's name and ids."""
        written = (self._root / "submission_metadata.json").read_bytes()
        return [
            (user.name or "", tuple(str(id).strip() for id in (user.email, user.sid) if id))
            for user in msgspec.json.decode(written, type=_Metadata).users
        ]

    def close_off(self) -> list[Path]:
        """Shut other users out of all but Python. The image's build may have left our zip."""
        (self._root / "results").mkdir(exist_ok=True)
        private = [path for path in self._root.iterdir() if path.name != _ENVIRONMENT]
        private += Path(tempfile.gettempdir()).glob("autograder.zip")
        for path in private:
            path.chmod(path.stat().st_mode & 0o700)
        return private

    def report(self, output: str, **results: Any) -> None:
        """With no `score`, Gradescope lists the run as the autograder's failure, not as a mark."""
        written = msgspec.json.encode({**results, "output": output, **_PLAIN_TEXT})
        write_atomic(self._root / "results" / "results.json", written)


def test_of(part: PartResult, is_kept_back: bool) -> dict[str, Any]:
    is_echoed = part.answer is not None and part.status != "correct"
    return {
        "name": part.id,
        "score": part.score or 0,
        "max_score": part.max_score,
        "status": "passed" if part.status == "correct" else "failed",
        "output": f"Read as {part.answer}\n{part.feedback}".strip() if is_echoed else part.feedback,
        "visibility": "after_published" if is_kept_back else "visible",
    }
