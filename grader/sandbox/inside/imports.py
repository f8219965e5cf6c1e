"""Notices each first import, so that a library's time is not charged and its absence is known."""

import builtins
import sys
from collections.abc import Callable, Collection
from importlib.machinery import PathFinder
from typing import Any

from . import companions
from .faults import NotAllowed, locate
from .journal import Journal

# Every import that is not yet in sys.modules goes through this module's _find_and_load,
# whether a statement, importlib or a package's lazy attribute asked for it.
_MACHINERY: Any = sys.modules["_frozen_importlib"]
_find_and_load = _MACHINERY._find_and_load
_import = builtins.__import__
_PARTS_OF = {"mpl_toolkits": "matplotlib", "pylab": "matplotlib"}
_MAX_CHAIN = 10


class Imports:
    def __init__(self, journal: Journal, on_import: Callable[[], None]) -> None:
        self._journal, self._on_import = journal, on_import
        self._free = 0.0
        self._busy = False
        self._waiting: dict[str, list[Callable[[Any], None]]] = {}
        self._missed: set[str | None] = set()
        _MACHINERY._find_and_load = self._load

    def charged_time(self) -> float:
        return self._journal.clock() - self._free

    def when_loaded(self, name: str, adapt: Callable[[Any], None]) -> None:
        """Loading a module just in case it is used would be slow."""
        if name in sys.modules:
            adapt(sys.modules[name])
        else:
            self._waiting.setdefault(name, []).append(adapt)

    def missed_by(self, error: BaseException | None) -> str | None:
        """The module that an import really failed to find, if that led to the error."""
        for _ in range(_MAX_CHAIN):
            if type(error) is ModuleNotFoundError and error.name in self._missed:
                return error.name
            error = error and (error.__cause__ or error.__context__)
        return None

    def allow_only(self, libraries: Collection[str]) -> None:
        """Refuse any other to the student's own lines, whether or not it is installed."""

        def checked_import(name: str, *args: Any, **kwargs: Any) -> Any:
            package = name.partition(".")[0]
            is_own_line = locate(sys._getframe(1).f_code.co_filename, 1)
            is_other = is_own_line and package and not is_allowed(package, libraries)
            if is_other and not companions.has_module(package):
                raise NotAllowed(package, ["numpy", *libraries])
            return _import(name, *args, **kwargs)

        builtins.__import__ = checked_import

    def _load(self, name: str, importer: Any) -> Any:
        if name in sys.modules:
            return _find_and_load(name, importer)
        if self._busy or not _is_library(name.partition(".")[0]):
            return self._load_adapted(name, importer)
        self._busy, started, modules = True, self._journal.clock(), len(sys.modules)
        profile = sys.getprofile()
        sys.setprofile(None)  # what a library calls as it loads is not the student's doing
        self._journal.write('["import"]')
        try:
            return self._load_adapted(name, importer)
        finally:
            cost = 0.0
            if len(sys.modules) > modules:  # or a loop of failing imports would be free
                self._on_import()
                cost = self._journal.clock() - started
            self._free += cost
            self._journal.write(f'["imported",{cost:f}]')
            self._busy = False
            sys.setprofile(profile)

    def _load_adapted(self, name: str, importer: Any) -> Any:
        try:
            module = _find_and_load(name, importer)
        except ModuleNotFoundError as error:
            package = sys.modules.get(name.partition(".")[0])
            if error.name == name and not getattr(package, "__file__", None):  # not `numpy.typo`
                self._missed.add(name)
            raise
        for adapt in self._waiting.pop(name, ()):
            adapt(module)
        return module


def stop_noticing() -> None:
    _MACHINERY._find_and_load = _find_and_load


def is_allowed(package: str, libraries: Collection[str]) -> bool:
    always = package in sys.stdlib_module_names or package in ("numpy", "grader", "__main__")
    return always or package in libraries or _PARTS_OF.get(package) in libraries


def _is_library(package: str) -> bool:
    return not companions.is_companion(package) and (
        package in sys.stdlib_module_names
        or PathFinder.find_spec(package, companions.INSTALLATION) is not None
    )
