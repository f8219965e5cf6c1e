"""Notices each first import of a library, so that its time is not charged."""

import sys
from collections.abc import Callable
from importlib.machinery import PathFinder
from time import process_time
from typing import Any

from . import surroundings
from .journal import Journal

# Every import that is not yet in sys.modules goes through this module's _find_and_load,
# whether a statement, importlib or a package's lazy attribute asked for it.
_MACHINERY: Any = sys.modules["_frozen_importlib"]
_find_and_load = _MACHINERY._find_and_load


class Imports:
    def __init__(self, journal: Journal, on_import: Callable[[], None]) -> None:
        self._journal, self._on_import = journal, on_import
        self._free = 0.0
        self._busy = False
        _MACHINERY._find_and_load = self._load

    def charged_time(self) -> float:
        return process_time() - self._free

    def _load(self, name: str, importer: Any) -> Any:
        if name in sys.modules:
            return _find_and_load(name, importer)
        if self._busy or not _is_library(name.partition(".")[0]):
            return self._load_seeded(name, importer)
        self._busy, started, modules = True, process_time(), len(sys.modules)
        profile = sys.getprofile()
        sys.setprofile(None)  # what a library calls as it loads is not the student's doing
        self._journal.write('["import"]')
        try:
            return self._load_seeded(name, importer)
        finally:
            cost = 0.0
            if len(sys.modules) > modules:  # or a loop of failing imports would be free
                self._on_import()
                cost = process_time() - started
            self._free += cost
            self._journal.write(f'["imported",{cost:f}]')
            self._busy = False
            sys.setprofile(profile)

    @staticmethod
    def _load_seeded(name: str, importer: Any) -> Any:
        module = _find_and_load(name, importer)
        surroundings.seed_module(name)
        return module


def stop_noticing() -> None:
    _MACHINERY._find_and_load = _find_and_load


def _is_library(package: str) -> bool:
    return not surroundings.is_companion(package) and (
        package in sys.stdlib_module_names
        or PathFinder.find_spec(package, surroundings.INSTALLATION) is not None
    )
