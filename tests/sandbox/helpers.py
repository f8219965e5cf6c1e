import ast
from textwrap import dedent

import numpy as np

from grader.sandbox import Calls, Limits, Program, Statement

QUICK = Limits(cpu_seconds=0.15, wall_seconds=0.5)
VECTORS = [(np.array([1.0, 2.0]),), (np.array([3.0, 4.0]),)]


def program(source, files=None):
    """Each top-level statement of valid Python, with the names that it binds."""
    source = dedent(source).lstrip("\n")
    lines = source.splitlines()
    statements = []
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            binds = {node.name}
        elif isinstance(node, ast.Import | ast.ImportFrom):
            binds = {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
        else:
            names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
            binds = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        text = "\n".join(lines[first - 1 : node.end_lineno])
        statements.append(Statement(text, first, binds=frozenset(binds)))
    return Program(statements, files or {})


def task(function="f", **options):
    return Calls(function, VECTORS, **options)


def value_of(sandbox, source, files=None):
    """The value of `x` after running the source."""
    return sandbox.run(program(source, files), ["x"], []).names["x"]
