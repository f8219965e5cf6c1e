"""One task's cases for one seed, and the score of what a function returned for them."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.model.result import Mark, Status, flawed
from grader.sandbox.protocol import Calls, Fault, Returns
from grader.tasks import diagnosis, showing
from grader.tasks.base import CodeTask
from grader.tasks.checks import Case, Check, Close
from grader.tasks.diagnosis import BOUNDARY, Diagnosis
from grader.tasks.options import TaskOptions

BOUNDARY_SHARE = 0.15
NEARLY_RIGHT_SHARE = 0.5

_CORRECT = Mark("correct", 1.0)
_STATUS: dict[str, Status] = {
    "error": "error",
    "timeout": "timeout",
    "missing": "missing",
    "forbidden": "wrong",
}
_LETTERS = {"ab": "Axb", "xw": "Xwy"}


class Trial:
    """Built once, and then marks any number of submissions."""

    def __init__(
        self, task: CodeTask, options: TaskOptions, seed: str, notation: str = "ab"
    ) -> None:
        self.task, self.notation = task, notation
        self.cases = task.draw(options, seed)
        self.groups = list(dict.fromkeys(case.group for case in self.cases))
        self.calls = Calls(
            task.name, [case.arguments for case in self.cases], options.time_limit, options.forbid
        )
        self._keys = _Keys([case.check for case in self.cases])

    def mark(self, returns: Returns, discreet: bool = False) -> Mark:
        """A `discreet` mark holds no case, and no text or value that the code produced."""
        if returns.stopped:
            return self._stopped(returns.stopped, len(returns.values), discreet)
        if self._keys.match(returns.values):
            return _CORRECT
        with np.errstate(all="ignore"):
            return self._mark_each(returns.values, discreet)

    def _mark_each(self, values: Sequence[Any], discreet: bool) -> Mark:
        results = list(zip(self.cases, values, strict=True))
        failures = [(case, value) for case, value in results if not case.check.passes(value)]
        if not failures:
            return _CORRECT
        # The boundary cases are shown last, as any other failure is the more basic one.
        case, value = min(failures, key=lambda failure: _simplicity(failure[0]))
        found = diagnosis.diagnose(self.task, results, failures, case, value)
        if found.mistake == diagnosis.ROUNDING:
            if BOUNDARY not in self.groups:
                return _CORRECT
            share, scoring = 1 - BOUNDARY_SHARE, f"That costs {BOUNDARY_SHARE:.0%} of the task."
        else:
            share, scoring = self._score({case.group for case, _ in failures})
        if found.mistake == diagnosis.INACCURATE and share <= NEARLY_RIGHT_SHARE:
            # Which groups such small errors fail is a matter of luck, so it does not count.
            share, scoring = NEARLY_RIGHT_SHARE, "Answers this close earn half."
        mark = flawed(share, self._lesson(found, discreet), found.mistake)
        status = _STATUS[value.kind] if isinstance(value, Fault) and not share else mark.status
        details = (showing.call(self.task.name, case.arguments), showing.outcome(value))
        return replace(mark, status=status, scoring=scoring, details=() if discreet else details)

    def _score(self, failed: set[str]) -> tuple[float, str]:
        """The share that the other groups earn, and a sentence on it."""
        passed = [group for group in self.groups if group not in failed]
        if not passed:
            return 0.0, "It passes no group of cases."
        ordinary = [group for group in self.groups if group != BOUNDARY]
        boundary = BOUNDARY_SHARE if BOUNDARY in self.groups else 0.0
        share = sum(
            boundary if group == BOUNDARY else (1 - boundary) / len(ordinary) for group in passed
        )
        names = "; ".join(group for group in self.groups if group in failed)
        return round(share, 12), (
            f"It passes {len(passed)} of {len(self.groups)} groups of cases, and fails: {names}."
        )

    def _stopped(self, fault: Fault, finished: int, discreet: bool) -> Mark:
        """A task that was cut short earns nothing: how far it got would depend on the machine."""
        mistake = "forbidden_call" if fault.kind == "forbidden" else None
        mark = Mark(
            _STATUS[fault.kind], 0.0, self._lesson(diagnosis.of_fault(fault), discreet), mistake
        )
        if discreet or fault.kind != "timeout" or finished == len(self.cases):
            return mark
        return replace(
            mark, details=(showing.call(self.task.name, self.cases[finished].arguments),)
        )

    def _lesson(self, found: Diagnosis, discreet: bool) -> str:
        if found.frank and not discreet:
            return found.frank
        fields = dict(zip(_LETTERS["ab"], _LETTERS[self.notation], strict=True))
        fields["call"] = "a hidden case" if discreet else "the call shown"
        fields["forbidden"] = ", ".join(self.calls.forbid)
        # Not `format`: an author's text may hold other braces.
        return re.sub(r"\{(\w+)\}", lambda field: fields.get(field[1], field[0]), found.lesson)


def _simplicity(case: Case) -> tuple[bool, int, int]:
    size = sum(np.size(argument) for argument in case.arguments)
    digits = sum(len(str(np.asarray(argument).tolist())) for argument in case.arguments)
    return case.group == BOUNDARY, size, digits


class _Keys:
    """All the keys at once, to pass the usual right answer in a few array operations."""

    def __init__(self, checks: Sequence[Check]) -> None:
        self.keys = [check.key for check in checks]
        self.types = [type(key) for key in self.keys]
        close = [check for check in checks if isinstance(check, Close)]
        self.numeric = len(close) == len(checks)
        self.plain = set(self.types) <= {bool, int, str}
        if self.numeric:
            self.layout = [(key.shape, key.dtype) for key in self.keys]
            self.entries = np.concatenate(self.keys, axis=None)
            self.tolerances = np.repeat(
                [check.tolerance for check in close], [key.size for key in self.keys]
            )

    def match(self, values: Sequence[Any]) -> bool:
        if list(map(type, values)) != self.types:
            return False
        if self.plain:
            return list(values) == self.keys
        if not self.numeric or [(value.shape, value.dtype) for value in values] != self.layout:
            return False
        errors = abs(np.concatenate(values, axis=None) - self.entries)
        return bool((errors <= self.tolerances).all())
