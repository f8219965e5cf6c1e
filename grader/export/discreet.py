"""Keeps hidden cases out of feedback that a student can ask for again and again."""

import builtins
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike

from grader.model.result import PartResult
from grader.sandbox import Calls, Fault, Outcome, Program, Sandbox
from grader.sandbox.protocol import Returns

_RAISED = re.compile(r"Line ([0-9]{1,4})( of cell [0-9]{1,3})? raised (\w+)")
_QUOTES_THE_CODE = ("error", "timeout", "missing", "unreadable")
_SAID = {
    "error": "It failed on a hidden case.",
    "timeout": "It ran out of time on a hidden case.",
    "missing": "The function is not defined once your file has run.",
}


class DiscreetSandbox(Sandbox):
    """Code that has seen a case could spell it out in an error, so errors are worded here."""

    _has_shown_cases = False
    # Without Landlock, one file's code can leave a case in /tmp for the next file's to print.
    may_have_passed_them_on = False

    def run(self, program: Program, names: Sequence[str], tasks: Sequence[Calls]) -> Outcome:
        outcome = super().run(program, names, tasks)
        self.may_have_passed_them_on = self._has_shown_cases
        self._has_shown_cases |= bool(tasks)
        returns = [
            Returns(
                [_reworded(v, task) if isinstance(v, Fault) else v for v in returned.values],
                returned.stopped and _reworded(returned.stopped, task),
            )
            for task, returned in zip(tasks, outcome.returns, strict=True)
        ]
        notes = () if self.may_have_passed_them_on else outcome.notes
        return replace(outcome, returns=returns, notes=notes)

    def prove(self, private: Iterable[str | PathLike[str]] = ()) -> str | None:
        reason = super().prove(private)
        self._has_shown_cases = False  # the proof's own calls are no secret
        return reason

    def feedback(self, part: PartResult, is_code: bool) -> list[str]:
        """The lines to show. A task's `details`, which spell out a failing call, never are."""
        if is_code:
            if part.mistake == "wrong_form":  # its feedback describes what came back
                return ["It returns something of the wrong type or shape."]
            return [part.feedback.replace("the call shown", "a hidden case")]
        if self.may_have_passed_them_on:
            quotes = part.status in _QUOTES_THE_CODE or part.feedback.startswith("You gave")
            return ["No usable answer was found." if quotes else part.feedback]
        is_echoed = part.answer is not None and part.status != "correct"
        return [f"Read as {part.answer}"] * is_echoed + [part.feedback]


def _reworded(fault: Fault, task: Calls) -> Fault:
    if fault.kind == "forbidden":
        return Fault(fault.kind, f"It uses what this task forbids: {', '.join(task.forbid)}.")
    raised = _RAISED.match(fault.message)
    if fault.kind == "error" and raised:
        known = raised[3] == "LinAlgError" or hasattr(builtins, raised[3])
        place = f"Line {raised[1]}{raised[2] or ''}"
        return Fault(
            "error", f"{place} raised {raised[3] if known else 'an error'} on a hidden case."
        )
    return Fault(fault.kind, _SAID[fault.kind])
