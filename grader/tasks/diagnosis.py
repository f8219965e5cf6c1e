"""Why a function failed. A mistake is named only when it accounts for what the function did."""

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from grader.generators import cases
from grader.sandbox.protocol import Fault
from grader.tasks.base import CodeTask
from grader.tasks.checks import Case, Close, Function, numbers
from grader.tasks.showing import describe

BOUNDARY = cases.drawing.BOUNDARY
ROUNDING = "exact_zero_test"
INACCURATE = "inaccurate"
_MOST_RESULTS = 8  # a longer list is not a handful of returned values
_FAULTS = {
    "error": "It failed on {call}.",
    "timeout": "It ran out of time on {call}.",
    "missing": "The function is not defined once your file has run.",
    "forbidden": "It uses what this task forbids: {forbidden}.",
}

Results = Sequence[tuple[Case, Any]]


class Diagnosis(NamedTuple):
    """`lesson` is the task's own text, and so can be shown where the cases must stay secret."""

    lesson: str
    mistake: str | None = None
    frank: str = ""  # a fuller lesson, which draws on a case or on what the code produced


def diagnose(
    task: CodeTask, results: Results, failures: Results, case: Case, value: Any
) -> Diagnosis:
    """The finding for all the `failures`, of which `case` and `value` are the one to show."""
    # At the boundary two codings of one mistake round differently, so it is no evidence.
    evidence = [(case, value), *(result for result in results if result[0].group != BOUNDARY)]
    only_at_boundary = case.group == BOUNDARY
    for mistake in () if only_at_boundary else task.mistakes:
        if _behaves_like(mistake.function, evidence):
            return Diagnosis(mistake.feedback, mistake.name)
    blurred = all(_could_be_rounding(task, *failure) for failure in failures)
    # Rounding shows either at the boundary alone or on the easiest cases too. Code that fails
    # only on the harder ones has a bug in its logic.
    if blurred and (only_at_boundary or any(task.is_easy(c.arguments) for c, _ in failures)):
        return Diagnosis(task.rounding, ROUNDING)
    if all(failed.group == cases.systems.ILL_CONDITIONED for failed, _ in failures):
        # Whether lost digits end in an error, NaN or a near miss is up to the draw.
        return Diagnosis(
            "It goes wrong only where the columns are very nearly dependent. Forming {A}ᵀ{A}, "
            "classical Gram–Schmidt and a coarse cut-off each lose too many digits there; `qr` "
            "and `svd` do not.",
            "unstable",
        )
    if isinstance(value, Fault):
        return of_fault(value)
    answer = case.check.read(value)
    if answer is None:
        return _misshapen(case, value)
    if not _is_finite(answer):
        return Diagnosis("It returns NaN or infinity. Look for a division by zero.", "not_finite")
    if all(_is_nearly_right(*failure) for failure in failures):
        return Diagnosis(
            "Its answers are close, but not within the accuracy that the task states. Rounding "
            "the result, stopping an iteration early or a fudge term would each do that.",
            INACCURATE,
        )
    return Diagnosis(task.breaks(case.arguments, answer))


def of_fault(fault: Fault) -> Diagnosis:
    lesson = _FAULTS[fault.kind]
    if fault.kind == "error" and fault.exception and fault.line:
        place = f"Line {fault.line}" + (f" of cell {fault.cell}" if fault.cell else "")
        raised = "an error" if fault.exception == "Exception" else fault.exception
        lesson = f"{place} raised {raised} on {{call}}."
    return Diagnosis(lesson, frank=fault.message)


def _behaves_like(function: Function, results: Results) -> bool:
    """Whether `function` gives the student's values, and fails just where their code does."""
    agreed = False
    for case, value in results:
        try:
            imitation = function(*map(copy, case.arguments))
        except Exception:  # a bug may raise anything, as the student's code may
            if not isinstance(value, Fault):
                return False
            continue
        if isinstance(imitation, np.ndarray) and 1e10 < abs(imitation).max(initial=0) < np.inf:
            continue  # the mistake met a singular matrix, and gave only noise
        if not _same(case, value, imitation):
            return False
        agreed = True
    return agreed


def _same(case: Case, value: Any, imitation: Any) -> bool:
    answer, expected = case.check.read(value), case.check.read(imitation)
    if answer is not None and expected is not None:
        return case.check.same(answer, expected) or not (_is_finite(answer) or _is_finite(expected))
    # The mistake gives a value of the wrong shape.
    return expected is None and numbers(imitation) is not None and Close(imitation).passes(value)


def _is_finite(answer: Any) -> bool:
    return not isinstance(answer, np.ndarray) or bool(np.isfinite(answer).all())


def _could_be_rounding(task: CodeTask, case: Case, value: Any) -> bool:
    answer = case.check.read(value)
    return answer is not None and task.rounding_could_give(case.arguments, case.check.key, answer)


def _is_nearly_right(case: Case, value: Any) -> bool:
    answer = case.check.read(value)
    return answer is not None and case.check.nearly_accepts(answer)


def _misshapen(case: Case, value: Any) -> Diagnosis:
    form = case.check.form
    if value is None:
        return Diagnosis(
            "It returns None. Every path through the function needs a `return`; printing the "
            "answer does not return it.",
            "returns_nothing",
        )
    if isinstance(value, tuple | list) and 1 < len(value) <= _MOST_RESULTS:
        if _is_from_lstsq(value):
            return Diagnosis(
                "It returns the whole tuple that `lstsq` gives: the solution, the residuals, the "
                "rank and the singular values. The solution is its first item.",
                "lstsq_tuple",
            )
        if any(case.check.passes(item) for item in value) and _is_several(value):
            rest = "values, of which one is the answer. Return that alone."
            frank = f"It returns {len(value)} {rest}"
            return Diagnosis(f"It returns several {rest}", "extra_values", frank=frank)
    array = numbers(value)
    if array is not None and np.isnan(array).any():
        return Diagnosis("It returns NaN. Look for a division by zero.", "not_finite")
    if array is not None and array.ndim == 2 and case.check.passes(array.T):
        lead = "It returns the transpose of the answer"
        return Diagnosis(f"{lead}.", "transposed", frank=f"{lead}, which is {form}.")
    return Diagnosis(
        "It returns something of the wrong type or shape.",
        "wrong_form",
        frank=f"For the call shown it returns {describe(value)}, not {form}.",
    )


def _is_from_lstsq(value: Sequence[Any]) -> bool:
    arrays = [isinstance(item, np.ndarray) for item in value]
    return len(arrays) == 4 and arrays[0] and arrays[3] and isinstance(value[2], int)


def _is_several(value: Sequence[Any]) -> bool:
    """A tuple of results, as opposed to one vector that was written as a list."""
    return isinstance(value, tuple) or numbers(value, kinds="biuf") is None
