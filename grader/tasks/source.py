"""A Python function as source that a student could have written."""

import ast
import inspect
import linecache
import re
from functools import cache
from textwrap import dedent
from types import CodeType, FunctionType

from grader.tasks.checks import Function

_HEADER = re.compile(r"def \w+\(.*?\)(\s*->[^:]+)?:", re.DOTALL)
_LOCAL_ANNOTATION = re.compile(r"^( +\w+): \w+\[[^=\n]+\] =", re.MULTILINE)


@cache
def standalone(function: Function, name: str) -> str:
    """The function under `name`, with the helpers and constants of its module that it uses.

    They are nested inside it, so that several model answers can share one file.
    """
    header, body = _split(function, name)
    inner = [_indent(text) for text in _dependencies(function, {function.__name__})]
    docstring = re.match(r'\s*""".*?"""\n', body, re.DOTALL)
    start = docstring.end() if docstring else 1
    if not inner:
        return header + body
    return header + body[:start] + "\n".join(inner) + "\n" + body[start:]


def _split(function: Function, name: str) -> tuple[str, str]:
    """The `def` line without annotations, and the body, which starts with a line break."""
    source = dedent(inspect.getsource(function))
    header = _HEADER.search(source)
    if header is None:
        raise ValueError(f"The methods of the task `{name}` must be written with `def`.")
    body = _LOCAL_ANNOTATION.sub(r"\1 =", source[header.end() :]).rstrip() + "\n"
    if not body.startswith("\n"):
        body = f"\n    {body.lstrip(' ')}"
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
    ]
    return f"def {name}{inspect.Signature(parameters)}:", body


def _dependencies(function: Function, seen: set[str]) -> list[str]:
    constants, helpers = [], []
    for name in _names(function.__code__):
        if name in seen or name not in function.__globals__:
            continue
        seen.add(name)
        value = function.__globals__[name]
        if isinstance(value, FunctionType) and value.__globals__ is function.__globals__:
            helpers += [*_dependencies(value, seen), "".join(_split(value, name))]
        elif isinstance(value, int | float | str | tuple):
            constants.append(f"{name} = {value!r}\n")
        elif inspect.ismodule(value) and name != "np":
            alias = "" if name == value.__name__ else f" as {name}"
            constants.append(f"import {value.__name__}{alias}\n")
        elif line := _from_imports(function.__code__.co_filename).get(name):
            constants.append(line)
    return constants + helpers


@cache
def _from_imports(filename: str) -> dict[str, str]:
    """The line that brings in each name of a file's `from … import`s."""
    return {
        alias.asname or alias.name: f"from {node.module} import {ast.unparse(alias)}\n"
        for node in ast.parse("".join(linecache.getlines(filename))).body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }


def _names(code: CodeType) -> list[str]:
    nested = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for inner in nested for name in _names(inner))]


def _indent(text: str) -> str:
    return re.sub(r"^(?=.)", "    ", text, flags=re.MULTILINE)
