"""What a code task is made of. A built-in task and an author's own are written alike."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property
from inspect import signature
from random import Random
from typing import Any, ClassVar, NamedTuple

import numpy as np

from grader.tasks.checks import Case, Check, Close, Function, StringCheck, TruthCheck
from grader.tasks.options import SWITCHES, TaskOptions


class Mistake(NamedTuple):
    """A known bug. It is named only when `function` behaves just as the student's code does."""

    name: str
    feedback: str  # {A}, {x} and {b} become the letters of the set's notation
    function: Function


class CodeTask:
    """A subclass sets `methods` and defines `cases`; an author's own also sets `wording`."""

    # Sound solutions. The first gives the task its name, its parameters and its keys; the model
    # answer is the first that `forbid` allows.
    methods: ClassVar[Sequence[Function]]
    narrow_methods: ClassVar[Sequence[Function]] = ()  # those that a widened task would fail
    summary: ClassVar[str] = ""
    wording: ClassVar[str] = ""
    mistakes: ClassVar[Sequence[Mistake]] = ()
    switches: ClassVar[Sequence[str]] = ()  # the options of SWITCHES that `cases` heeds

    rounding: ClassVar[str] = ""  # what to say to code that tells zero from nonzero exactly

    def cases(self, options: TaskOptions, rng: Random) -> Mapping[str, Sequence[Sequence[Any]]]:
        """Each group's name, and a tuple of arguments for each of its cases."""
        raise NotImplementedError(f"The task `{self.name}` must define `cases`.")

    def check(self, options: TaskOptions, group: str, arguments: tuple[Any, ...]) -> Check:
        """How one returned value is judged."""
        key = self.methods[0](*map(copy, arguments))
        if isinstance(key, bool | np.bool_):
            return TruthCheck(bool(key))
        return StringCheck(key) if isinstance(key, str) else Close(key)

    def breaks(self, arguments: tuple[Any, ...], answer: Any) -> str:
        """A sentence on the property that a wrong answer of the right form breaks on {call}."""
        return "It returns a wrong value for {call}."

    def rounding_could_give(self, arguments: tuple[Any, ...], key: Any, answer: Any) -> bool:
        """Whether sound code that compares with zero exactly might give this wrong answer."""
        return False

    def is_easy(self, arguments: tuple[Any, ...]) -> bool:
        """Whether code that works at all would miss this case only through rounding."""
        return False

    @property
    def name(self) -> str:
        return self.methods[0].__name__

    @property
    def parameters(self) -> tuple[str, ...]:
        code = self.methods[0].__code__
        return code.co_varnames[: code.co_argcount]

    def draw(self, options: TaskOptions, seed: str) -> list[Case]:
        cases = []
        for group, members in self.cases(options, Random(f"{seed}/{self.name}")).items():
            for member in members:
                written = member if isinstance(member, tuple) else (member,)
                arguments = tuple(map(self._argument, range(len(written)), written))
                cases.append(Case(group, arguments, self.check(options, group, arguments)))
        if not cases:
            raise ValueError(f"The task `{self.name}` has no cases.")
        return cases

    @cached_property
    def _plain_types(self) -> dict[int, type]:
        """By position, the parameters whose annotation or default says that they are no arrays."""
        plain: dict[Any, type] = {
            name: kind for kind in (int, bool, str) for name in (kind, kind.__name__)
        }
        stated = [
            type(each.default) if each.annotation is each.empty else each.annotation
            for each in signature(self.methods[0]).parameters.values()
        ]
        return {place: plain[kind] for place, kind in enumerate(stated) if kind in plain}

    def _argument(self, place: int, value: Any) -> Any:
        if (plain := self._plain_types.get(place)) is None:
            return np.array(value, dtype=float)
        if plain(value) != value:
            raise ValueError(f"`{self.parameters[place]}` takes {plain.__name__}, not {value!r}")
        return plain(value)

    def validate(self, options: TaskOptions) -> None:
        """Raise ValueError if the options make no sense for this task."""
        for switch, default in SWITCHES.items():
            if getattr(options, switch) != default and switch not in self.switches:
                takes = ", ".join(("time_limit", "forbid", *self.switches))
                raise ValueError(
                    f"`{switch}` means nothing for the task `{self.name}`, which takes: {takes}."
                )
        if options.forbid:
            from grader.tasks.forbid import check_names

            check_names(options.forbid)
            self.model(options)
        if self.wording:
            self._try_out(options)

    def _try_out(self, options: TaskOptions) -> None:
        """An author should hear of a fault in their own task before any student meets it."""
        try:
            cases = self.draw(options, seed="")
        except Exception as error:
            raise ValueError(
                f"The cases of `{self.name}` cannot be built: {type(error).__name__}: {error}"
            ) from error
        for case in cases:
            if not case.check.passes(case.check.key):
                raise ValueError(
                    f"`{self.name}` returns None, NaN or infinity in the group “{case.group}”."
                )

    def model(self, options: TaskOptions) -> str:
        """The source of a full-marks function, which may use `np`."""
        from grader.tasks.forbid import allows
        from grader.tasks.source import standalone

        widened = options.dependent_columns or options.ill_conditioned
        for method in self.methods:
            if widened and method in self.narrow_methods:
                continue
            source = standalone(method, self.name)
            if allows(options.forbid, source):
                return source
        raise ValueError(f"`forbid` rules out every model answer to the task `{self.name}`.")
