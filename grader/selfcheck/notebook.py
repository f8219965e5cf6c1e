"""Checks work from inside a notebook or a script."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import msgspec

from grader.catalog import load_catalog
from grader.model.result import Result, format_points
from grader.sandbox import Sandbox
from grader.selfcheck import checking, report
from grader.submission import MAX_BYTES, read_submission
from grader.support import templating
from grader.support.errors import UserError
from grader.support.files import read_bytes

File = str | PathLike[str]


@dataclass(frozen=True)
class Checked:
    """A result that a notebook shows as a table, and a console as text."""

    result: Result

    def __repr__(self) -> str:
        import click

        return click.unstyle(report.render(self.result))

    def _repr_html_(self) -> str:
        template = templating.environment(autoescape=True).get_template("notebook/result.html.j2")
        return template.render(result=self.result, points=format_points)


def check(
    file: File | None = None,
    *,
    problems: File | bytes | None = None,
    companions: Iterable[File] = (),
    plugins: Iterable[File] = (),
) -> Checked:
    """Grade `file`, or else the cells that this notebook has run, as `grade FILE` would."""
    path = Path("notebook.ipynb" if file is None else file)
    data = _cells_run_so_far() if file is None else read_bytes(path, MAX_BYTES)
    with Sandbox() as sandbox:
        extras = checking.read_companions(map(Path, companions), path.parent)
        result = checking.self_check(
            read_submission(path.name, data, extras),
            problems if isinstance(problems, bytes | None) else Path(problems),
            path.parent,
            load_catalog(map(Path, plugins)),
            sandbox,
            data,
        )
    return Checked(result)


def _cells_run_so_far() -> bytes:
    """The session's history as a notebook. The saved file may be older than what is on screen."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        raise UserError('Outside a notebook, name the file to grade: check("submission.py").')
    cells = [
        {"cell_type": "code", "source": source}
        for source in shell.history_manager.input_hist_raw[1:]
    ]
    return msgspec.json.encode({"cells": cells, "nbformat": 4})
