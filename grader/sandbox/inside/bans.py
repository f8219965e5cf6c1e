"""Catches a call of a forbidden function, whatever name it goes by.

A function written in Python is recognised by its code as it starts, so no alias hides it.
A compiled one starts unseen, so it is replaced by a stand-in before any alias can be made.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from .companions import INSTALLATION
from .faults import Failure, Place, current_place

_HERE = __file__.rpartition("bans.py")[0]
_SET_PROFILE = sys.setprofile
_CARRIED_AS = ("pyfunc", "fn", "_target")  # by np.vectorize, a thread pool and a thread
_KERNELS = "numpy.linalg._umath_linalg"


class Forbidden(BaseException):
    """Not an Exception, so that it usually ends the call at once."""


class _StandIn:
    def __init__(self, function: Any, bans: "Bans") -> None:
        self.__function, self.__bans = function, bans

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.__bans.notice(id(self), sys._getframe(1))
        return self.__function(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name in ("__wrapped__", "_implementation"):
            return self
        return getattr(self.__function, name)


class Bans:
    def __init__(self, names: list[str]) -> None:
        """`names` are those that any of the tasks forbids."""
        self._names = names
        self._enforced: tuple[str, ...] = ()
        self._breach: tuple[Place | None, str] | None = None
        # By the id of a code object or stand-in: for each ban on it, the name to report.
        self._targets: dict[int, dict[str, str]] = {}
        self._stand_ins: dict[int, _StandIn] = {}  # by the id of what each replaces
        self.refresh()

    def refresh(self) -> None:
        """Look for the banned functions in the modules loaded so far."""
        for ban in self._names:
            compiled = False
            for name, function in list(_functions(ban)):
                target = _code(function) or function
                if not isinstance(target, CodeType | _StandIn):
                    compiled = True
                    target = self._stand_ins.setdefault(id(function), _StandIn(function, self))
                self._targets.setdefault(id(target), {}).setdefault(ban, name)
            if compiled:
                self._substitute(ban.partition(".")[0])

    def _substitute(self, package: str) -> None:
        for _, module in _modules(package):
            found = [(name, v) for name, v in vars(module).items() if id(v) in self._stand_ins]
            vars(module).update((name, self._stand_ins[id(v)]) for name, v in found)

    def enforce(self, names: tuple[str, ...]) -> None:
        if names or self._enforced:
            import threading

            self._enforced, self._breach = names, None
            self._hook = self._profile if names else None
            threading.setprofile(self._hook)
            sys.setprofile(self._hook)

    def breach(self, fallback: Place) -> Failure | None:
        """The first forbidden call since `enforce`, caught by the student or not."""
        if self._breach:
            where, name = self._breach
            predicate = f"calls {name}, which this task does not allow"
            return Failure("forbidden", where or fallback, predicate)
        if sys.getprofile() is None:  # Python drops it when the stack overflows inside it
            sys.setprofile(self._hook)
        elif sys.getprofile() is not self._hook:
            return Failure("forbidden", fallback, "switched off the check for forbidden calls")
        return None

    def _profile(self, frame: FrameType, event: str, argument: Any) -> None:
        if event == "call":
            if id(frame.f_code) in self._targets:
                self.notice(id(frame.f_code), frame.f_back)
        elif event == "c_call" and argument is _SET_PROFILE and not _is_library(frame):
            self._breach = self._breach or (current_place(frame), "sys.setprofile")

    def notice(self, target: int, caller: FrameType | None) -> None:
        for ban in self._enforced:
            name = self._targets[target].get(ban)
            if name and _is_students_call(target, caller):
                self._breach = self._breach or (current_place(caller), name)
                raise Forbidden


def _is_students_call(target: int, frame: FrameType | None) -> bool:
    """Library code that was merely handed the function, as a decorator or np.apply_along_axis
    is, calls it for its own caller. Library code that chose it does not."""
    while frame and _is_library(frame):
        code, variables = frame.f_code, frame.f_locals
        carrier = getattr(variables.get("self"), "__dict__", {})
        if any(_is_target(carrier.get(name), target) for name in _CARRIED_AS):
            return True
        handed = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] + code.co_freevars
        if not any(_is_target(variables.get(name), target) for name in handed):
            return False
        if code.co_filename == f"{_HERE}steps.py":
            return True  # the task's function is the banned one itself
        frame = frame.f_back
    return True


def _is_library(frame: FrameType) -> bool:
    files = frame.f_code.co_filename, str(frame.f_globals.get("__file__"))
    return any(file.startswith((*INSTALLATION, "<frozen ", _HERE)) for file in files)


def _is_target(value: Any, target: int) -> bool:
    while isinstance(value, partial):
        value = value.func
    return callable(value) and id(_code(value) or value) == target


def _modules(package: str) -> list[tuple[str, ModuleType]]:
    """The package and its loaded submodules, the outermost first."""
    return sorted(
        (name, module)
        for name, module in sys.modules.copy().items()
        if (name == package or name.startswith(package + ".")) and isinstance(module, ModuleType)
    )


def _functions(ban: str) -> Iterator[tuple[str, Any]]:
    """The loaded functions that a ban covers, each with its dotted name."""
    owner, _, attribute = ban.rpartition(".")
    if ban not in sys.modules:
        with suppress(KeyError, TypeError):
            yield from _callables(ban, vars(sys.modules[owner])[attribute])
            if owner == "numpy.linalg":
                yield ban, vars(sys.modules[_KERNELS])[attribute]
        return
    for module_name, module in _modules(ban):
        public = vars(module).get("__all__", ()) if "._" not in module_name else ()
        for name, value in list(vars(module).items()):
            # What a module merely imports for its own use is not part of it.
            home = getattr(value, "__module__", None) if callable(value) else ""
            own = isinstance(home, str) and (home + ".").startswith(ban + ".")
            compiled = home is None and not hasattr(module, "__cached__")
            if not name.startswith("_") and (own or compiled or name in public):
                yield from _callables(f"{module_name}.{name}", value)


def _callables(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, type):
        if callable(value):
            yield name, value
    elif not issubclass(value, BaseException):  # LinAlgError stays free to raise
        for constructor in (vars(value).get("__init__"), vars(value).get("__new__")):
            if _code(constructor):
                yield name, constructor


def _code(function: Any) -> CodeType | None:
    """The code under a function's decorators, if it is written in Python."""
    for _ in range(10):
        function = getattr(function, "__wrapped__", function)
    return function.__code__ if isinstance(function, FunctionType) else None
