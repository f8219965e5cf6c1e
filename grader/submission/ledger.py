"""Follows a program's top-level names, to tell which still hold the literal that was typed."""

import ast
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from grader.answers import Typed
from grader.submission.effects import Definition, Effects, effects_of

_REACHES_ANY_NAME = frozenset({"exec", "globals", "vars"})
_MAX_STEPS = 1_000_000  # past this, any literal is taken to have changed, which is always safe


@dataclass
class _Function:
    """What calling a function, or any method of a class, may do outside it."""

    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    changes_arguments: bool = False


class Ledger:
    def __init__(self) -> None:
        self.typed: dict[str, Typed] = {}
        self.computed: set[str] = set()
        self._holds: dict[str, set[str]] = {}  # the lists and arrays that a name may lead to
        self._definitions: dict[str, Definition] = {}
        self._functions: dict[Definition, _Function] = {}
        self._steps = 0

    def __contains__(self, name: str) -> bool:
        return name in self.typed or name in self.computed

    def assign(self, names: Collection[str], typed: Typed, *, mutable: bool) -> None:
        shared = set(names) if mutable else set()
        for name in names:
            self.typed[name] = typed
            self.computed.discard(name)
            self._holds[name] = shared

    def run(self, effects: Effects, *, certain: bool) -> None:
        """Records a statement that is no literal. `certain`: it surely rebinds its names."""
        self._definitions.update(effects.definitions)
        binds, changes = set(effects.binds), set(effects.changes)
        if effects.calls:
            for function in self._reachable(effects.reads):
                binds |= function.binds
                changes |= function.changes
                if function.changes_arguments:
                    changes.update(*(arguments for _, arguments in effects.calls))
            if effects.reads & _REACHES_ANY_NAME or self._steps > _MAX_STEPS:
                binds.update(self.typed)
        if self.typed:
            self._follow_aliases(effects, certain=certain)
            binds |= self._held(changes)
        for name in binds:
            self.typed.pop(name, None)
        self.computed |= binds

    def _follow_aliases(self, effects: Effects, *, certain: bool) -> None:
        # Twice over a block, as in a loop an alias can feed one that stands above it.
        for names, sources in effects.shares[::-1] * (1 if certain else 2):
            if callees := sources & self._definitions.keys():  # one may return a global
                sources = sources.union(*(function.reads for function in self._reachable(callees)))
            held = self._held(sources)
            for name in names:
                is_rebound = certain and name in effects.binds
                self._holds[name] = held if is_rebound else self._held([name]) | held

    def _held(self, names: Iterable[str]) -> set[str]:
        held: set[str] = set()
        for name in names:
            self._steps += len(literals := self._holds.get(name, ()))
            if self._steps > _MAX_STEPS:
                self.computed.update(self.typed)
                self.typed.clear()
                return set()
            held.update(literals)
        return held

    def _reachable(self, names: set[str]) -> list[_Function]:
        """The student's own functions that these names lead to, however indirectly."""
        seen = names & self._definitions.keys()
        queue, functions = list(seen), []
        while queue and self._steps <= _MAX_STEPS:
            definition = self._definitions[queue.pop()]
            if definition not in self._functions:
                self._functions[definition] = _summarise(definition)
            functions.append(function := self._functions[definition])
            self._steps += 1 + len(function.reads)
            queue += (more := (function.reads & self._definitions.keys()) - seen)
            seen |= more
        return functions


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
        summary.changes |= changes - local
        summary.reads |= effects.reads - local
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
