"""Authors' Python: the files that a spec names, whose source is trusted, and installed packages."""

import sys
from collections.abc import Iterator, Mapping
from functools import cache
from types import ModuleType
from typing import TypeVar

from grader.support.errors import PLUGIN_PREFIX, UserError, plugin_fault

ENTRY_POINTS = "orthograde.plugins"

Plugins = Mapping[str, str]  # source, by file name
T = TypeVar("T")


@cache
def _run(filename: str, source: str) -> ModuleType:
    import hashlib
    import linecache

    module = ModuleType(f"{PLUGIN_PREFIX}{hashlib.sha256(source.encode()).hexdigest()[:16]}")
    # A model answer is printed from its source, and a release keeps that source but no file.
    module.__file__ = origin = f"{module.__name__}/{filename}"
    linecache.cache[origin] = (len(source), None, source.splitlines(keepends=True), origin)
    sys.modules[module.__name__] = module  # where msgspec and dataclasses look up annotations
    try:
        exec(compile(source, origin, "exec"), vars(module))
    except Exception as error:
        raise UserError(plugin_fault(error) or f"{filename}: {error}") from error
    return module


@cache
def _installed() -> list[ModuleType]:
    from importlib.metadata import entry_points

    return [entry.load() for entry in entry_points(group=ENTRY_POINTS)]


def modules(plugins: Plugins) -> Iterator[ModuleType]:
    yield from (_run(name, source) for name, source in plugins.items())
    yield from _installed()


def defined_in(module: ModuleType, parent: type[T]) -> list[type[T]]:
    return [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, parent)
        if value.__module__ == module.__name__
    ]
