"""Orthograde: auto-graded exercises and quizzes for applied linear algebra.

`from grader import check` is the Python API; see `grader.selfcheck.notebook.check`.
"""

from typing import Any


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line starts without it.
    if name == "check":
        from grader.selfcheck.notebook import check

        return check
    raise AttributeError(f"module 'grader' has no attribute {name!r}")
