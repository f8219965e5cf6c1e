"""Grades a whole submission: gathers its answers, runs what must be run, and marks it all."""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.catalog import Catalog
from grader.judge.scores import Question, failure, part_result, scored, total
from grader.model.problems import CODE, Problem, ProblemSet
from grader.model.result import Mark, PartResult, Result
from grader.sandbox import Calls, Fault, Outcome, Sandbox, SandboxError
from grader.submission import Submission
from grader.support.errors import nearest
from grader.tasks import TaskOptions, Trial

if TYPE_CHECKING:
    from grader.judge.sheet import SheetProblem

PUBLIC_CASES = "self-check"

_NOT_RUN = Mark(
    "ungraded", feedback="Not marked: this needs your code to be run, which is not safe here."
)


class Judge:
    """Without a `sandbox`, whatever would have to be run is left ungraded.

    A `self_check` is a student's own run, which the set may limit to the form of the answers.
    """

    def __init__(
        self,
        catalog: Catalog,
        sandbox: Sandbox | None,
        cases_seed: str = PUBLIC_CASES,
        self_check: bool = False,
    ) -> None:
        self.catalog, self.sandbox = catalog, sandbox
        self.cases_seed, self.self_check = cases_seed, self_check
        self._trials: dict[tuple[TaskOptions, str], Trial] = {}

    def grade(self, submission: Submission, problem_set: ProblemSet) -> Result:
        return _Grading(self, submission, problem_set).result()

    def trial(self, problem: Problem, notation: str) -> Trial:
        task, options = self.catalog.task(problem)
        if (options, notation) not in self._trials:
            self._trials[options, notation] = task.trial(options, self.cases_seed, notation)
        return self._trials[options, notation]


class _Task(Question):
    def __init__(self, problem: Problem, notation: str, judge: Judge) -> None:
        super().__init__(problem, judge.catalog)
        self.trial = judge.trial(problem, notation)
        self.function = self.trial.calls.function


class _Grading:
    def __init__(self, judge: Judge, submission: Submission, problem_set: ProblemSet) -> None:
        self.judge, self.submission, self.problem_set = judge, submission, problem_set
        self.form_only = judge.self_check and problem_set.self_check == "format"
        self.notes = list(submission.notes)
        self.parts: dict[str, list[PartResult]] = {}
        self.tasks: list[_Task] = []
        self.sheet: list[SheetProblem] = []
        for problem in problem_set.problems:
            try:
                self._prepare(problem)
            except Exception as error:  # the author's fault or ours, never the student's
                self.parts[problem.id] = self._unmarkable(problem, failure(error))
        self.answer_names = [name for question in self.sheet for name in question.points]

    def _prepare(self, problem: Problem) -> None:
        if problem.type == CODE:
            self.tasks.append(_Task(problem, self.problem_set.notation, self.judge))
        else:
            from grader.judge.sheet import SheetProblem

            self.sheet.append(SheetProblem(problem, self.problem_set, self.judge.catalog))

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
        if isinstance(outcome, Outcome):
            self.notes += dict.fromkeys(outcome.notes)  # an import fails once for each name
        for question in self.sheet:
            self.parts[question.problem.id] = scored(question, self._sheet_marks(question, outcome))
        for task in self.tasks:
            mark = self._task_mark(task, list(called), outcome)
            self.parts[task.problem.id] = scored(task, {task.problem.id: mark})
        ordered = (part for problem in self.problem_set.problems for part in self.parts[problem.id])
        return total(self.problem_set, ordered, self.notes)

    def _computed(self, name: str) -> str | None:
        """The student's spelling of `name`, if only running their code can give its value."""
        written = self.submission.find(name)
        return None if written in self.submission.typed else written

    def _calls(self) -> dict[_Task, Calls]:
        called = {}
        for task in self.tasks:
            if written := self._computed(task.function):
                calls = task.trial.calls
                renamed = written != task.function
                called[task] = dataclasses.replace(calls, function=written) if renamed else calls
        return called

    def _run(self, names: Sequence[str], called: dict[_Task, Calls]) -> Outcome | Mark:
        """What the code gave, or the mark of everything that depends on it if it was not run."""
        if not names and not called:
            return Outcome({}, [], [])
        if self.judge.sandbox is None:
            return _NOT_RUN
        program = self.submission.program
        if data := {k: v for question in self.sheet for k, v in question.data_files().items()}:
            program = dataclasses.replace(program, files={**program.files, **data})
        try:
            return self.judge.sandbox.run(program, names, list(called.values()))
        except SandboxError as error:
            return failure(error)

    def _sheet_marks(self, question: "SheetProblem", outcome: Outcome | Mark) -> dict[str, Mark]:
        answers: dict[str, object] = {}
        settled: dict[str, Mark] = {}
        for name, part_id in question.ids.items():
            written = self.submission.find(part_id) or ""
            if written in self.submission.typed:
                answers[name] = self.submission.typed[written]
            elif written and isinstance(outcome, Mark):
                settled[part_id] = outcome
            elif isinstance(outcome, Outcome) and written in outcome.names:
                if isinstance(value := outcome.names[written], Fault):
                    settled[part_id] = _mark_for(value)
                else:
                    answers[name] = value
            else:
                settled[part_id] = self._unanswered(part_id)
        return question.marks(answers, self.form_only) | settled

    def _task_mark(self, task: _Task, called: list[_Task], outcome: Outcome | Mark) -> Mark:
        if not self._computed(task.function):
            return self._missing(task.function, f"The function `{task.function}` is not written.")
        if self.form_only:
            return Mark("ungraded", feedback="The function is there, and is marked at hand-in.")
        if isinstance(outcome, Mark):
            return outcome
        try:
            return task.trial.mark(outcome.returns[called.index(task)])
        except Exception as error:
            return failure(error)

    def _unanswered(self, name: str) -> Mark:
        if where := self.submission.mentions.get(name.casefold()):
            advice = (
                f"{where} has `{name}`, but gives it no value. Start a line with `{name} =` and "
                "the answer, outside any comment, function or `__main__` block."
            )
            return Mark("missing", feedback=f"Not answered. {advice}")
        return self._missing(name, "Not answered.")

    def _missing(self, name: str, feedback: str) -> Mark:
        mark = Mark("missing", feedback=feedback)
        wanted = {n.casefold() for n in self.answer_names + [t.function for t in self.tasks]}
        strays = sorted(
            written
            for written in (*self.submission.typed, *self.submission.computed)
            if written.casefold() not in wanted and "_given_" not in written
        )
        # A stray name is a near miss only of the wanted name that it is most like.
        stray = nearest(name, strays[:1000], cutoff=0.75)
        if stray and nearest(stray, sorted(wanted)) == name.casefold():
            return replace(mark, feedback=f"{feedback} If `{stray}` is it, rename it `{name}`.")
        return mark


def _mark_for(fault: Fault) -> Mark:
    if fault.kind in ("timeout", "missing"):
        return Mark(fault.kind, feedback=fault.message)
    return Mark("error", feedback=fault.message)
