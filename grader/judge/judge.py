"""Grades a whole submission: gathers its answers, runs what must be run, and marks it all."""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from grader.catalog import Catalog, PartOutline
from grader.judge.scores import failure, part_result, total
from grader.model.problems import Problem, ProblemSet
from grader.model.result import NOT_ANSWERED, Mark, PartResult, Result
from grader.sandbox import Calls, Fault, Outcome, Sandbox, SandboxError
from grader.submission import Submission
from grader.support.errors import nearest
from grader.tasks import TaskOptions, Trial
from grader.tasks.rubric import TaskRubric

if TYPE_CHECKING:
    from grader.judge.sheet import SheetProblem

PUBLIC_CASES = "self-check"

_NOT_RUN = Mark(
    "ungraded", feedback="Not marked: this needs your code to be run, which is not safe here."
)
_UNUSABLE = "No usable answer was found."


class Judge:
    """Without a `sandbox`, whatever would have to be run is left ungraded.

    A `self_check` is a student's own run, which the set may limit to the form of the answers.
    A `discreet` judge's marks on tasks hold no case, and nothing that the student's code produced.
    """

    def __init__(
        self,
        catalog: Catalog,
        sandbox: Sandbox | None,
        cases_seed: str = PUBLIC_CASES,
        self_check: bool = False,
        discreet: bool = False,
    ) -> None:
        self.catalog, self.sandbox = catalog, sandbox
        self.cases_seed, self.self_check, self.discreet = cases_seed, self_check, discreet
        # Without Landlock, one file's code can leave a case in /tmp for the next file's to print.
        self.has_shown_cases = False
        self._trials: dict[tuple[TaskOptions, str], Trial] = {}

    def grade(self, submission: Submission, problem_set: ProblemSet) -> Result:
        return _Grading(self, submission, problem_set).result()

    def trial(self, rubric: TaskRubric) -> Trial:
        options, notation = rubric.given, rubric.conventions.notation
        if (options, notation) not in self._trials:
            self._trials[options, notation] = Trial(rubric.task, options, self.cases_seed, notation)
        return self._trials[options, notation]


class _Task(NamedTuple):
    problem: Problem
    part: PartOutline
    trial: Trial


class _Grading:
    def __init__(self, judge: Judge, submission: Submission, problem_set: ProblemSet) -> None:
        self.judge, self.submission, self.problem_set = judge, submission, problem_set
        self.form_only = judge.self_check and problem_set.self_check == "format"
        self.may_know_cases = judge.discreet and judge.has_shown_cases
        self.notes = list(submission.notes)
        self.parts: dict[str, list[PartResult]] = {}
        self.tasks: list[_Task] = []
        self.sheet: list[SheetProblem] = []
        for problem in problem_set.problems:
            try:
                self._prepare(problem)
            except Exception as error:  # the author's fault or ours, never the student's
                self.parts[problem.id] = self._unmarkable(problem, failure(error))
        self.answer_names = [part.answer for posed in self.sheet for part in posed.outline]

    def _prepare(self, problem: Problem) -> None:
        catalog = self.judge.catalog
        if isinstance(rubric := catalog.rubric(problem, self.problem_set), TaskRubric):
            self.tasks.append(_Task(problem, catalog.outline(problem)[0], self.judge.trial(rubric)))
        else:
            from grader.judge.sheet import SheetProblem

            self.sheet.append(SheetProblem(problem, self.problem_set, catalog))

    def _unmarkable(self, problem: Problem, mark: Mark) -> list[PartResult]:
        try:
            points = self.judge.catalog.points(problem)
        except Exception:  # an unknown type, whose weights are unknown too
            ids = [problem.part_id(name) for name in problem.ask] or [problem.id]
            points = dict.fromkeys(ids, (problem.points or len(ids)) / len(ids))
        return [part_result(name, problem, worth, mark) for name, worth in points.items()]

    def result(self) -> Result:
        called = {} if self.form_only else self._calls()
        outcome = self._run([n for n in map(self._computed, self.answer_names) if n], called)
        if isinstance(outcome, Outcome) and not self.may_know_cases:
            self.notes += dict.fromkeys(note.message for note in outcome.notes)
        for posed in self.sheet:
            marks = self._sheet_marks(posed, outcome)
            self.parts[posed.problem.id] = [
                part_result(part.id, posed.problem, part.points, marks[part.name])
                for part in posed.outline
            ]
        for task in self.tasks:
            mark = self._task_mark(task, list(called), outcome)
            self.parts[task.problem.id] = [
                part_result(task.part.id, task.problem, task.part.points, mark)
            ]
        ordered = (part for problem in self.problem_set.problems for part in self.parts[problem.id])
        return total(self.problem_set, ordered, self.notes)

    def _computed(self, name: str) -> str | None:
        """The student's spelling of `name`, if only running their code can give its value."""
        written = self.submission.find(name)
        return None if written in self.submission.typed else written

    def _calls(self) -> dict[str, Calls]:
        called = {}
        for task in self.tasks:
            if written := self._computed(task.part.answer):
                calls = task.trial.calls
                renamed = dataclasses.replace(calls, function=written)
                called[task.part.id] = calls if written == calls.function else renamed
        return called

    def _run(self, names: Sequence[str], called: dict[str, Calls]) -> Outcome | Mark:
        """What the code gave, or the mark of everything that depends on it if it was not run."""
        if not names and not called:
            return Outcome({}, [], [])
        if self.judge.sandbox is None:
            return _NOT_RUN
        self.judge.has_shown_cases |= bool(called)
        program = self.submission.program
        if data := {k: v for posed in self.sheet for k, v in posed.data_files().items()}:
            program = dataclasses.replace(program, files={**program.files, **data})
        try:
            return self.judge.sandbox.run(program, names, list(called.values()))
        except SandboxError as error:
            return failure(error)

    def _sheet_marks(self, posed: "SheetProblem", outcome: Outcome | Mark) -> dict[str, Mark]:
        answers: dict[str, object] = {}
        settled: dict[str, Mark] = {}
        for part in posed.outline:
            name, written = part.name, self.submission.find(part.answer) or ""
            if written in self.submission.typed:
                answers[name] = self.submission.typed[written]
            elif written and isinstance(outcome, Mark):
                settled[name] = outcome
            elif isinstance(outcome, Outcome) and written in outcome.names:
                if isinstance(value := outcome.names[written], Fault):
                    settled[name] = _mark_for(value)
                else:
                    answers[name] = value
            else:
                settled[name] = self._unanswered(part.answer)
        marks = posed.marks(answers, self.form_only) | settled
        if self.may_know_cases:
            for part in posed.outline:
                if self._computed(part.answer):
                    marks[part.name] = _without_quotes(marks[part.name])
        return marks

    def _task_mark(self, task: _Task, called: list[str], outcome: Outcome | Mark) -> Mark:
        if not self._computed(name := task.part.answer):
            unwritten = Mark("missing", feedback=f"The function `{name}` is not written.")
            return self._near_miss(name, unwritten)
        if self.form_only:
            return Mark("ungraded", feedback="The function is there, and is marked at hand-in.")
        if isinstance(outcome, Mark):
            return outcome
        try:
            return task.trial.mark(outcome.returns[called.index(task.part.id)], self.judge.discreet)
        except Exception as error:
            return failure(error)

    def _unanswered(self, name: str) -> Mark:
        if where := self.submission.mentions.get(name.casefold()):
            advice = (
                f"{where} has `{name}`, but gives it no value. Start a line with `{name} =` and "
                "the answer, outside any comment, function or `__main__` block."
            )
            return Mark("missing", feedback=f"Not answered. {advice}")
        return self._near_miss(name, NOT_ANSWERED)

    def _near_miss(self, name: str, mark: Mark) -> Mark:
        wanted = {n.casefold() for n in self.answer_names + [t.part.answer for t in self.tasks]}
        strays = sorted(
            written
            for written in (*self.submission.typed, *self.submission.computed)
            if written.casefold() not in wanted and "_given_" not in written
        )
        # A stray name is a near miss only of the wanted name that it is most like.
        stray = nearest(name, strays[:1000], cutoff=0.75)
        if stray and nearest(stray, sorted(wanted)) == name.casefold():
            lead = mark.feedback or mark.scoring
            return Mark("missing", feedback=f"{lead} If `{stray}` is it, rename it `{name}`.")
        return mark


def _without_quotes(mark: Mark) -> Mark:
    """Only a named mistake's lesson is sure to hold nothing that the code produced."""
    is_fixed_text = mark.mistake or mark.status in ("correct", "ungraded")
    feedback = "This is not right." if mark.status in ("wrong", "partial") else _UNUSABLE
    return replace(
        mark,
        answer=None,
        value=None,
        tex=None,
        feedback=mark.feedback if is_fixed_text else feedback,
    )


def _mark_for(fault: Fault) -> Mark:
    if fault.kind in ("timeout", "missing"):
        return Mark(fault.kind, feedback=fault.message)
    return Mark("error", feedback=fault.message)
