"""Follows a program's top-level names, to tell which still hold the literal that was typed."""

import ast
from collections.abc import Collection, Iterable, Set
from typing import TypeVar

from msgspec import Struct, field

from grader.answers import Typed
from grader.submission.effects import Definition, Effects, effects_of

T = TypeVar("T")

_MAX_STEPS = 1_000_000  # past this, any literal is taken to have changed, which is always safe


class _Function(Struct):
    """What calling a function, or any method of a class, may do outside it."""

    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    changes_arguments: bool = False
    may_exit: bool = False
    reaches_any_name: bool = False


class NameTracker:
    def __init__(self, own_modules: Set[str]) -> None:
        """`own_modules` were handed in with the file, and may change whatever they are passed."""
        self.typed: dict[str, Typed] = {}
        self.computed: set[str] = set()
        self.reassigned: set[str] = set()
        self.sets_unseen_names = False  # as `globals().update(answers)` does
        self._may_have_exited = False
        self._own_modules = own_modules
        self._holds: dict[str, set[str]] = {}  # the literal lists that a name may lead to
        self._callables: dict[str, set[Definition | None]] = {}  # None: from an own module
        self._functions: dict[Definition | None, _Function] = {
            None: _Function(changes_arguments=True)
        }
        self._steps = 0

    def __contains__(self, name: str) -> bool:
        return name in self.typed or name in self.computed

    def assign(self, names: Collection[str], typed: Typed, *, mutable: bool) -> None:
        shared = set(names) if mutable else set()
        for name in names:
            self._holds[name] = shared
            may_be_set = name in self or self.sets_unseen_names
            if may_be_set and (self.sets_unseen_names or self.typed.get(name) != typed):
                self.reassigned.add(name)
            if may_be_set and self._may_have_exited:
                self._compute({name})
            else:
                self.typed[name] = typed
                self.computed.discard(name)

    def run(self, effects: Effects, *, certain: bool) -> set[str]:
        """Records a statement that is no literal, and returns the names that it sets or changes.

        `certain`: it surely rebinds its names.
        """
        for name, definition in effects.definitions:
            self._callables.setdefault(name, set()).add(definition)
        if any(module.partition(".")[0] in self._own_modules for module in effects.modules):
            self._callables.update((name, {None}) for name in effects.binds)
        functions = self._reachable(effects.reads) if effects.has_call else []
        binds = effects.binds.union(*(function.binds for function in functions))
        changes = effects.changes.union(*(function.changes for function in functions))
        touched = binds | {name.removesuffix("[]") for name in changes}
        if any(function.changes_arguments for function in functions):
            changes.update(effects.arguments, *(function.reads for function in functions))
        self._may_have_exited |= effects.may_exit or any(each.may_exit for each in functions)
        reaches_any = effects.reaches_any_name or any(each.reaches_any_name for each in functions)
        self.sets_unseen_names |= reaches_any
        self._follow_aliases(effects, certain=certain)
        binds |= self._gather(self._holds, changes)
        if reaches_any or self._steps > _MAX_STEPS:
            binds.update(self.typed)
        self.reassigned.update(n for n in touched | binds if n in self or self.sets_unseen_names)
        self._compute(binds)
        return touched

    def _compute(self, names: set[str]) -> None:
        for name in names:
            self.typed.pop(name, None)
        self.computed |= names

    def _follow_aliases(self, effects: Effects, *, certain: bool) -> None:
        # Twice over a block, as in a loop an alias can feed one that stands above it.
        for names, sources in effects.shares[::-1] * (1 if certain else 2):
            if callables := self._gather(self._callables, sources):  # one may return a global
                sources = sources.union(*(function.reads for function in self._reachable(sources)))
            held = self._gather(self._holds, sources)
            for name in names:
                is_rebound = certain and name in effects.binds
                self._holds[name] = held if is_rebound else self._gather(self._holds, [name]) | held
                if callables:
                    self._callables[name] = self._gather(self._callables, [name]) | callables

    def _gather(self, sets: dict[str, set[T]], names: Iterable[str]) -> set[T]:
        found: set[T] = set()
        for name in names:
            if name in sets and self._steps <= _MAX_STEPS:
                self._steps += len(sets[name])
                found |= sets[name]
        return found

    def _reachable(self, names: set[str]) -> list[_Function]:
        """The student's own functions that these names lead to, however indirectly."""
        seen = self._gather(self._callables, names)
        queue = list(seen)
        for definition in queue:
            if definition is not None and definition not in self._functions:
                self._functions[definition] = _summarise(definition)
            reads = self._functions[definition].reads
            self._steps += len(reads)
            queue += (more := self._gather(self._callables, reads) - seen)
            seen |= more
        return [self._functions[definition] for definition in queue]


def _summarise(definition: Definition) -> _Function:
    summary = _Function()
    queue = [definition]
    for node in queue:
        effects = effects_of(node.body if isinstance(node.body, list) else [node.body])
        queue += [inner for _, inner in effects.definitions]
        parameters = set()
        if not isinstance(node, ast.ClassDef):
            parameters = {item.arg for item in ast.walk(node.args) if isinstance(item, ast.arg)}
        changes = _with_sources(effects.changes, effects.shares)
        local = (effects.binds | parameters) - effects.global_names
        summary.binds |= effects.binds & effects.global_names
        changes = {name.removesuffix("[]") for name in changes}
        summary.changes |= changes - local
        summary.reads |= effects.reads - local
        summary.may_exit |= effects.may_exit
        summary.reaches_any_name |= effects.reaches_any_name
        summary.changes_arguments |= bool(changes & parameters)
    return summary


def _with_sources(changed: set[str], shares: list[tuple[set[str], set[str]]]) -> set[str]:
    """The changed names, and every name that one of them may be an alias of."""
    origins: dict[str, list[set[str]]] = {}
    for names, sources in shares:
        for name in names:
            origins.setdefault(name, []).append(sources)
    found, queue = set(changed), list(changed)
    for name in queue:
        for sources in origins.pop(name, ()):
            queue += sources - found
            found |= sources
    return found
