"""What `get_ipython()` gives: the magics that run code or write it. All else does nothing."""

import ast
import re
import shlex
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from time import perf_counter
from types import FrameType, SimpleNamespace
from typing import Any

from . import companions

_OPTIONS = {
    "time": r"(?:\s*--no-raise-error)?",
    "timeit": r"(?:\s*-[tcqo]*(?:[nrpv]\s*\w+|[tcqo](?=\s|$)))*",
    "prun": r"(?:\s*-[rq]*(?:[lsTD]\s*\S+|[rq](?=\s|$)))*",
}
_TAKE_WORDS = ("capture", "writefile", "file", "run")
_PYLAB = """\
import numpy, numpy as np
from numpy import *
import matplotlib
from matplotlib import mlab, pylab, pyplot, pyplot as plt
from matplotlib.pylab import *
from numpy import *
"""


class Inert:
    """Its every method may as well do nothing."""

    def __getattr__(self, name: str) -> "Inert":
        return Inert()

    def __call__(self, *args: object, **kwargs: object) -> "Inert":
        return self


class Shell(Inert):
    def run_line_magic(self, name: str, line: str) -> Any:
        return _magic(name, line, None, sys._getframe(1))

    def run_cell_magic(self, name: str, line: str, cell: str) -> Any:
        return _magic(name, line, cell, sys._getframe(1))

    def magic(self, text: str) -> Any:
        """As older notebooks were exported."""
        name, _, line = text.lstrip("%").partition(" ")
        return _magic(name, line, None, sys._getframe(1))


def _magic(name: str, line: str, cell: str | None, caller: FrameType) -> Any:
    names = caller.f_globals
    if name in _OPTIONS:
        code = re.sub(_OPTIONS[name], "", line, count=1).strip() + "\n" + (cell or "")
        if name == "timeit":  # it runs in a function of its own, and sets no name
            return _timing(code, {**names, **caller.f_locals})
        is_top_level = caller.f_locals is names
        return _evaluate(code, names if is_top_level else {**names, **caller.f_locals})
    words = [word for word in shlex.split(line) if word[:1] != "-"] if name in _TAKE_WORDS else []
    match name, words:
        case "capture", _:
            with redirect_stdout(StringIO()) as printed:
                _evaluate(cell or "", names)
            captured = SimpleNamespace(stdout=printed.getvalue(), stderr="", show=Inert())
            names.update(dict.fromkeys(words, captured))
        case "writefile" | "file", [file]:
            appends = {"-a", "--append"} & set(line.split())
            with Path(file).open("a" if appends else "w", encoding="utf-8") as stream:
                stream.write(cell or "")
            companions.add(Path(file))
        case "run", [file, *_]:
            script = Path(file if file.endswith(".py") else f"{file}.py").resolve()
            exec(compile(script.read_bytes(), script, "exec"), names)
        case "pylab", _:
            exec(_PYLAB, names)
        case _:
            return Inert()
    return None


def _evaluate(code: str, names: dict[str, Any]) -> Any:
    """The value of the last line, if that is an expression."""
    tree = ast.parse(code, "<magic>")
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "<magic>", "exec"), names)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), "<magic>", "eval"), names)
    return None


def _timing(code: str, names: dict[str, Any]) -> SimpleNamespace:
    """As IPython's TimeitResult, of a single run."""
    started = perf_counter()
    _evaluate(code, names)
    taken = max(perf_counter() - started, 1e-9)
    figures = dict.fromkeys(("best", "worst", "average"), taken)
    return SimpleNamespace(
        **figures, timings=[taken], all_runs=[taken], stdev=0.0, loops=1, repeat=1
    )
