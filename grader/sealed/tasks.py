"""An author's code task without its source: the public cases, with a lock on each key."""

import math
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from grader.marking.rubric import Part, PartInfo
from grader.marking.tolerance import Floats
from grader.model.result import Mark
from grader.sandbox.protocol import Returns
from grader.sealed.locks import Lattice, Lock, lock, unlock
from grader.sealed.seal import Seal, SealedCase, SealedLesson, SealedTask, kind_from
from grader.tasks import CodeTask, TaskOptions, Trial
from grader.tasks.checks import NEARLY, Case, Check, Close, Count, StringCheck, TruthCheck
from grader.tasks.diagnosis import Diagnosis
from grader.tasks.rubric import TaskRubric

_CHECKS: dict[str, Any] = {"close": Close, "count": Count, "text": StringCheck, "truth": TruthCheck}
_SHARE = 0.001
_NO_NUMBER = np.array([-math.e])


def _password(answer: Any) -> Floats | str:
    return answer if isinstance(answer, np.ndarray) else repr(answer)


def _behaviour(cases: Sequence[Case], values: Sequence[Any]) -> Floats:
    """All that a function returned, as one array."""
    read = (case.check.read(value) for case, value in zip(cases, values, strict=True))
    numbers = (list(each.encode()) if isinstance(each, str) else each for each in read)
    return np.concatenate([_NO_NUMBER if n is None else np.ravel(n) for n in numbers], dtype=float)


def _attempt(function: Any, case: Case) -> Any:
    try:
        with np.errstate(all="ignore"):
            return function(
                *(np.copy(a) if isinstance(a, np.ndarray) else a for a in case.arguments)
            )
    except Exception:  # a known bug may raise anything
        return None


def seal_task(trial: Trial, salt: str) -> SealedTask:
    """An author's own kind of check cannot travel, and then the task has no cases."""
    names = {check: name for name, check in _CHECKS.items()}
    if any(type(case.check) not in names for case in trial.cases):
        return SealedTask()
    cases = []
    for place, (group, arguments, check) in enumerate(trial.cases):
        key, unit = check.key, 1.0
        accuracy = []
        if isinstance(check, Close):
            size = float(abs(key).max(initial=1.0))
            accuracy, unit = [check.tolerance / size], max(NEARLY * size, check.tolerance)
        grid = Lattice(2.0 ** math.ceil(math.log2(unit)), _SHARE)
        message = msgspec.msgpack.encode([np.asarray(key).tolist(), *accuracy])
        plain = tuple(a if isinstance(a, int) else (a.shape, a.ravel().tolist()) for a in arguments)
        locked = lock(f"{salt}/{place}", _password(key), message, grid)
        cases.append(SealedCase(group, plain, names[type(check)], np.shape(key), grid, locked))
    grid, mistakes = Lattice(1e-6, _SHARE), []
    for place, (name, feedback, function) in enumerate(trial.task.mistakes):
        behaviour = _behaviour(trial.cases, [_attempt(function, case) for case in trial.cases])
        message = msgspec.msgpack.encode(SealedLesson(0.0, feedback, name))
        mistakes.append((grid, lock(f"{salt}/mistake {place}", behaviour, message, grid)))
    return SealedTask(cases=tuple(cases), mistakes=tuple(mistakes))


class _LockedCheck(Check):
    key = None

    def __init__(self, case: SealedCase, salt: str) -> None:
        self._case, self._salt = case, salt
        self._blank: Check = _CHECKS[case.check](np.zeros(case.shape))
        self.form = self._blank.form

    def read(self, value: Any) -> Any:
        return self._blank.read(value)

    def accepts(self, answer: Any) -> bool:
        return (opened := self._opened(answer)) is not None and opened.accepts(answer)

    def nearly_accepts(self, answer: Any) -> bool:
        return (opened := self._opened(answer)) is not None and opened.nearly_accepts(answer)

    def _opened(self, answer: Any) -> Check | None:
        message = unlock(self._salt, _password(answer), self._case.key, self._case.grid)
        return _CHECKS[self._case.check](*msgspec.msgpack.decode(message)) if message else None


class _LockedTask(CodeTask):
    def __init__(self, name: str, cases: Sequence[SealedCase], salt: str) -> None:
        self._name, self._cases, self._salt = name, cases, salt

    @property
    def name(self) -> str:
        return self._name

    def draw(self, options: TaskOptions, seed: str) -> list[Case]:
        return [
            Case(
                case.group,
                tuple(a if isinstance(a, int) else np.reshape(a[1], a[0]) for a in case.arguments),
                _LockedCheck(case, f"{self._salt}/{place}"),
            )
            for place, case in enumerate(self._cases)
        ]


class _LockedTrial(Trial):
    salt: str
    mistakes: Sequence[tuple[Lattice, Lock]]

    def mark(self, returns: Returns, discreet: bool = False) -> Mark:
        mark = super().mark(returns, discreet)
        if returns.stopped or mark.status == "correct":
            return mark
        behaviour = _behaviour(self.cases, returns.values)
        for place, (grid, locked) in enumerate(self.mistakes):
            if message := unlock(f"{self.salt}/mistake {place}", behaviour, locked, grid):
                known = msgspec.msgpack.decode(message, type=SealedLesson)
                return replace(
                    mark,
                    feedback=self._lesson(Diagnosis(known.feedback), discreet),
                    mistake=known.mistake,
                )
        return mark


def sealed_task_type(seal: Seal, sealed: SealedTask) -> type[TaskRubric]:
    (part,) = seal.parts

    class SealedTaskRubric(TaskRubric):
        name, default_ask = part.name, (part.name,)
        task = _LockedTask(part.name, sealed.cases, seal.salt)
        function = PartInfo(
            part.name, "", part.weight, (), lambda _: Part(kind_from(part.kind), "")
        )

        @property
        def withheld(self) -> bool:
            return not sealed.cases

        def trial(self, seed: str) -> Trial:
            trial = _LockedTrial(self.task, self.given, seed, self.conventions.notation)
            trial.salt, trial.mistakes = seal.salt, sealed.mistakes
            return trial

    return SealedTaskRubric
