"""A problem's named values, the conditions on them, and the search for a draw that meets those."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple, TypeVar

import numpy as np

from grader.expressions import Draws, Expression, Undefined, as_value
from grader.model.numerals import is_large, is_measured
from grader.questions.frozen import in_decimals, thaw
from grader.support.errors import Misplaced, Place, placing

Values = dict[str, Any]
T = TypeVar("T")

_MOST_ATTEMPTS, _FEWEST_ATTEMPTS, _ENTRIES_DRAWN_IN_ALL = 5000, 20, 400_000
_ATTEMPTS_AT_NICER_NUMBERS = 80
_TIES = 4  # so many draws of the least cost suggest that none costs less
_DIGITS_SHOWN = 6
_DECIMALS = re.compile(r"(?<!\w)\d*\.\d|\bround\(")
_RESERVED = ("True", "False", "None", "and", "or", "not", "if", "else", "in", "pi", "inf")
_OF_GIVENS = ("arrays", "private")


class Step(NamedTuple):
    place: Place
    name: str | None  # a condition has none
    expression: Expression


class Unsuitable(Misplaced):
    """This draw does not serve, though another might. `depth` is how far it came."""

    def __init__(self, place: Place, message: str, depth: int = 10**6) -> None:
        super().__init__(place, message)
        self.depth = depth


class Verdicts:
    """The first draw settles them, or the one that leaves less to compute would always win."""

    def __init__(self) -> None:
        self._first: list[Any] | None = None

    def hold(self, verdicts: list[Any]) -> None:
        if self._first is None:
            self._first = verdicts
        if verdicts != self._first:
            raise Unsuitable((), "")


def suits_hand_work(shown: Iterable[Any]) -> bool:
    arrays = [value for value in shown if isinstance(value, np.ndarray)]
    return not (any(map(is_large, arrays)) or any(is_measured(each.ravel()) for each in arrays))


def check_name(name: str) -> None:
    if name.endswith((")", "]")):
        raise ValueError("between `{` and `}`, put quotes around an expression that holds a comma.")
    if not name.isidentifier() or name[0] == "_" or name != unicodedata.normalize("NFKC", name):
        raise ValueError(f"the name `{name}` must be letters, digits and `_`, a letter first.")
    if name in _RESERVED + _OF_GIVENS or "__" in name:
        raise ValueError(f"`{name}` is reserved. Choose another name.")


class Lets:
    """Whatever is the same for every student is worked out once.

    A value in `shown` that is not exact is rounded, so that the sheet shows just what keys use.
    """

    def __init__(self, let: Sequence[tuple[str, Any]], shown: Collection[str] = ()) -> None:
        self.expressions: dict[str, Expression] = {}
        self.borrowed: dict[str, Place] = {}  # earlier problems' data, and where it is first used
        self.needs: dict[str, frozenset[str]] = {}  # all that a name is computed from, itself too
        self.drawn: set[str] = set()
        self._steps: list[Step] = []
        self._varying: set[str] = set()
        self._decimal: set[str] = set()
        self._constants: Values = {}
        self._shown = shown
        self._entries = 1
        for name, _ in let:
            with placing("let", name):
                check_name(name)
        for name, source in let:
            if isinstance(source, dict):
                self._constants[name], self.needs[name] = thaw(source["data"]), frozenset([name])
                if "." in str(source["data"]):
                    self._decimal.add(name)
            else:
                self.add(name, source, ("let", name))

    @property
    def is_random(self) -> bool:
        return bool(self.drawn)

    def varies(self, name: str) -> bool:
        return name in self._varying

    def as_written(self, name: str, value: Any) -> Any:
        """What is made from an author's decimals is shown in decimals."""
        return in_decimals(value) if name in self._decimal else value

    def parse(self, source: Any, place: Place, has_symbols: bool = False) -> Expression:
        """An expression in the names so far. One that `has_symbols` is checked with them, later."""
        with placing(*place):
            expression = Expression.parse(source)
            for name in sorted(expression.names - self.needs.keys()):
                if "." in name and name.partition(".")[0] not in self.needs:
                    self.borrowed[name], self.needs[name] = place, frozenset([name])
                    self._varying.add(name)
            if not has_symbols:
                expression.check(self.needs)
        return expression

    def add(self, name: str, source: Any, place: Place) -> Expression:
        self.expressions[name] = expression = self.parse(source, place)
        self.needs[name] = self.all_needed(expression.names) | {name}
        if _DECIMALS.search(expression.text) or expression.names & self._decimal:
            self._decimal.add(name)
        if expression.is_random:
            self.drawn.add(name)
        if expression.is_random or expression.names & self._varying:
            self._varying.add(name)
        self._steps.append(Step(place, name, expression))
        return expression

    def require(self, source: Any, place: Place) -> None:
        """A condition is tried as early as it can be, and so guards the steps after it."""
        condition = self.parse(source, place)
        last = (i + 1 for i, step in enumerate(self._steps) if step.name in condition.names)
        index = max(last, default=0)
        while index < len(self._steps) and self._steps[index].name is None:
            index += 1
        self._steps.insert(index, Step(place, None, condition))

    def all_needed(self, names: Iterable[str]) -> frozenset[str]:
        return frozenset().union(*(self.needs.get(name, ()) for name in names))

    def values(self, known: Mapping[str, Any], draws: Draws | None = None) -> Values:
        """Every value, from those `known`. Conditions bind only a new draw."""
        values = {**self._constants, **known}
        for depth, (place, name, expression) in enumerate(self._steps):
            if name in values or (name is None and draws is None):
                continue
            try:
                if name is None:
                    if not expression.holds(values):
                        raise Unsuitable(place, f"`{expression.text}` does not hold.", depth)
                    continue
                value = expression.evaluate(values, draws if place[0] != "parts" else None)
            except Undefined as error:
                raise Unsuitable(place, str(error), depth) from error
            except Unsuitable:
                raise
            except ValueError as error:
                raise Misplaced(place, str(error)) from error
            values[name] = _as_shown(value) if name in self._shown else value
            if name in self._varying:
                self._entries += getattr(value, "size", 1)
            else:
                self._constants[name] = values[name]
        return values

    def search(
        self,
        draws: Draws,
        borrowed: Mapping[str, Any],
        weigh: Callable[[Values], tuple[float, T]],
    ) -> T:
        """What `weigh` makes of the draw that it finds least costly. It may raise Unsuitable."""
        best: tuple[float, T] | None = None
        refusals: list[Unsuitable] = []
        steady_seed = draws.request.steady.getrandbits(64)
        attempts = spare = ties = self._entries = 0
        while attempts < (_MOST_ATTEMPTS if self.is_random else 1):
            attempts += 1
            request = replace(draws.request, steady=Random(steady_seed))
            try:
                found = weigh(self.values(borrowed, replace(draws, request=request)))
            except Unsuitable as refusal:
                refusals.append(refusal.with_traceback(None))
            else:
                if best is None or found[0] < best[0]:
                    best, ties = found, 0
                ties += found[0] == best[0]
            if best is not None:
                spare += 1
                if not best[0] or ties == _TIES or spare == _ATTEMPTS_AT_NICER_NUMBERS:
                    break
            if attempts >= _FEWEST_ATTEMPTS and self._entries > _ENTRIES_DRAWN_IN_ALL:
                break
        if best is None:
            raise _summed_up(refusals)
        return best[1]


def _summed_up(refusals: list[Unsuitable]) -> Unsuitable:
    """The furthest step that any draw reached is the one that none passed."""
    last = max(refusals, key=lambda refusal: refusal.depth)
    if len(refusals) == 1:
        return last
    reached = sum(refusal.depth == last.depth for refusal in refusals)
    lead = f"none of {len(refusals):,} draws will do"
    if reached < len(refusals):
        lead += f", and the {reached:,} that meet the other conditions fail here"
    return Unsuitable(last.place, f"{lead}: {last}")


def _as_shown(value: Any) -> Any:
    entries = np.asarray(value) if isinstance(value, float | np.ndarray) else None
    if entries is None or entries.dtype != np.float64 or not np.isfinite(entries).all():
        return value
    rounded = [Fraction(f"{entry:.{_DIGITS_SHOWN}g}") for entry in entries.flat]
    return as_value(np.array(rounded, dtype=object).reshape(entries.shape))
