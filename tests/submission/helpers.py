"""Reading small submissions, and running them as the sandbox would."""

import json
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from grader.submission import read_submission


def script(source, **files):
    companions = {f"{name}.py": text.encode() for name, text in files.items()}
    return read_submission("hw.py", dedent(source).lstrip("\n").encode(), companions)


def cell(kind, source, **more):
    return {"cell_type": kind, "source": source, **more}


def notebook_bytes(*sources, outputs=()):
    cells = [
        cell("code", source.splitlines(keepends=True), outputs=outputs)
        if isinstance(source, str)
        else source
        for source in sources
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1).encode()


def notebook(*sources):
    return read_submission("hw.ipynb", notebook_bytes(*sources))


def left_by_python(folder):
    """For each script or notebook `hw*` there, what plain Python or IPython leaves."""
    runner = [sys.executable, Path(__file__).with_name("reference.py"), folder]
    environment = os.environ | {"IPYTHONDIR": str(folder / "ipython")}
    return json.loads(subprocess.check_output(runner, env=environment))


def texts(submission):
    return {name: typed.text for name, typed in submission.typed.items()}


def run(submission):
    names = {"__name__": "__main__"}
    for statement in submission.program.statements:
        if not statement.broken:
            try:
                exec(statement.source, names)
            except NameError:
                if not statement.fallback:
                    raise
                exec(statement.fallback, names)
    return names


def broken(submission):
    statements = submission.program.statements
    return {statement.line: set(statement.binds) for statement in statements if statement.broken}
