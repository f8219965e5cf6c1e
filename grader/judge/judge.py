"""Grades a whole submission: gathers its answers, runs what must be run, and marks it all."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from grader.answers import Function, Kind, Typed
from grader.catalog import Catalog, PartOutline
from grader.judge.absent import unanswered, unwritten
from grader.judge.running import NOT_RUN, CodeRun, fault_mark
from grader.judge.scores import MOST_TYPED, failure, not_marked, part_result, picture_key, total
from grader.model.problems import Problem, ProblemSet
from grader.model.result import Mark, PartResult, Result
from grader.sandbox import Calls, Fault, Sandbox
from grader.sandbox.protocol import Returns
from grader.submission import Submission
from grader.tasks import TaskOptions, Trial
from grader.tasks.rubric import TaskRubric

if TYPE_CHECKING:
    from grader.judge.sheet import SheetProblem

PUBLIC_CASES = "self-check"

_LOST = ("wrong", "partial", "unreadable")
_TWO_CHOICES = not_marked("two answers are given, and Python stops before the last")
_EMPTIED = not_marked("a function is written, and then replaced by one that does nothing")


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
        self.not_found: list[str] = []  # the files that the latest code looked for in vain
        self.met_code = False  # whether the latest submission had anything to run
        self._trials: dict[tuple[TaskOptions, str], Trial] = {}

    def grade(self, submission: Submission, problem_set: ProblemSet) -> Result:
        return _Grading(self, submission, problem_set).result()

    def trial(self, rubric: TaskRubric) -> Trial:
        options, notation = rubric.given, rubric.conventions.notation
        if (options, notation) not in self._trials:
            self._trials[options, notation] = rubric.trial(self.cases_seed)
        return self._trials[options, notation]


class _Task(NamedTuple):
    problem: Problem
    part: PartOutline
    trial: Trial | None  # None where only the function's presence is checked


class _Grading:
    def __init__(self, judge: Judge, submission: Submission, problem_set: ProblemSet) -> None:
        self.judge, self.problem_set = judge, problem_set
        self.form_only = judge.self_check and problem_set.self_check == "format"
        self.may_know_cases = judge.discreet and judge.has_shown_cases
        self.parts: dict[str, list[PartResult]] = {}
        self.tasks: list[_Task] = []
        self.sheet: list[SheetProblem] = []
        self.kinds: dict[str, Kind] = {}  # by the name of each answer
        for problem in problem_set.problems:
            try:
                self._prepare(problem)
            except Exception as error:  # the author's fault or ours, never the student's
                self.parts[problem.id] = self._unmarkable(problem, failure(error))
        self.submission = submission.expecting(self.kinds)

    def _prepare(self, problem: Problem) -> None:
        catalog = self.judge.catalog
        if isinstance(rubric := catalog.rubric(problem, self.problem_set), TaskRubric):
            (part,) = catalog.outline(problem)
            trial = None if self.form_only or rubric.withheld else self.judge.trial(rubric)
            self.tasks.append(_Task(problem, part, trial))
            self.kinds[part.answer] = Function("")
        else:
            from grader.judge.sheet import SheetProblem  # a file of code tasks starts without it

            posed = SheetProblem(problem, self.problem_set, catalog)
            self.kinds |= {part.answer: rubric.part(part.name).kind for part in posed.outline}
            self.sheet.append(posed)

    def _unmarkable(self, problem: Problem, mark: Mark) -> list[PartResult]:
        try:
            points = self.judge.catalog.points(problem)
        except Exception:  # an unknown type, whose weights are unknown too
            ids = [problem.part_id(name) for name in problem.ask] or [problem.id]
            points = dict.fromkeys(ids, (problem.points or len(ids)) / len(ids))
        return [part_result(name, problem, worth, mark) for name, worth in points.items()]

    def result(self) -> Result:
        run = self._run()
        pictures: dict[str, bytes] = {}
        for posed in self.sheet:
            marks = self._sheet_marks(posed, run)
            pictures |= {picture_key(p): p for mark in marks.values() for p in mark.pictures}
            self.parts[posed.problem.id] = [
                part_result(part.id, posed.problem, part.points, marks[part.name])
                for part in posed.outline
            ]
        for task in self.tasks:
            mark, part = self._task_mark(task, run), task.part
            self.parts[task.problem.id] = [part_result(part.id, task.problem, part.points, mark)]
        notes = [*self.submission.notes, *([] if self.may_know_cases else run.notes)]
        ordered = (part for problem in self.problem_set.problems for part in self.parts[problem.id])
        return replace(total(self.problem_set, ordered, notes), pictures=pictures)

    def _run(self) -> CodeRun:
        run = CodeRun(self.submission)
        names = [part.answer for posed in self.sheet for part in posed.outline]
        calls: dict[str, Calls] = {t.part.answer: t.trial.calls for t in self.tasks if t.trial}
        self.judge.met_code = run.plan(names, calls)
        if self.judge.met_code and self.judge.sandbox:
            files = dict(self.judge.catalog.assets.files)
            for posed in self.sheet:
                files |= posed.data_files()
            run.run(self.judge.sandbox, files, self.problem_set.libraries)
            self.judge.has_shown_cases |= bool(run.calls)
        self.judge.not_found = run.not_found
        return run

    def _sheet_marks(self, posed: "SheetProblem", run: CodeRun) -> dict[str, Mark]:
        marks, from_code = self._best_reading(posed, run)
        for part in posed.outline:
            if run.computed(part.answer):
                marks[part.name] = run.trusted(marks[part.name])
            mark = marks[part.name]
            lacks_plot = part.written and self.submission.draws and not mark.pictures
            if lacks_plot and (trouble := run.machine_trouble):
                feedback = f"Your code's plot could not be drawn. {trouble.feedback}"
                marks[part.name] = replace(
                    trouble, feedback=feedback, answer=mark.answer, typed=mark.typed
                )
            if self.may_know_cases and (run.computed(part.answer) or part.name in from_code):
                marks[part.name] = _without_quotes(marks[part.name])
            elif not part.written and (source := self._source(run.computed(part.answer))):
                marks[part.name] = replace(marks[part.name], typed=source)
        return marks

    def _best_reading(
        self, posed: "SheetProblem", run: CodeRun
    ) -> tuple[dict[str, Mark], set[str]]:
        """The marks, and the parts that may have been given a value from before their last."""
        found = {part.name: self._answer(part, run) for part in posed.outline}
        # Python stops at a script's first error. Going on past it may only ever add credit.
        left = {
            part.name: run.left[part.answer] for part in posed.outline if part.answer in run.left
        }
        reading, from_code = found | left, set(left)
        marks = self._marked(posed, reading)
        doubts: dict[str, object] = {}
        for part in posed.outline:
            name = part.name
            # One of a few options gets one reading, so that hedging cannot pay.
            is_choice = posed.rubric.part(name).kind.layout.is_choice
            if name in left:
                later = self._marked(posed, other := reading | {name: found[name]})
                if not is_choice or marks[name].status == "unreadable":
                    if _rank(posed, later) >= _rank(posed, marks):
                        reading, marks = other, later
                elif later[name].share > marks[name].share and not run.notes:
                    doubts[name] = _TWO_CHOICES  # Python stopped only at a form that we accept
            if (
                marks[name].status == "unreadable"
                and (before := run.earlier(part.answer)) is not None
            ):
                earlier = self._marked(posed, other := reading | {name: before})
                if _rank(posed, earlier) > _rank(posed, marks):
                    reading, marks = other, earlier
                    from_code |= set() if isinstance(before, Typed) else {name}
            is_open = marks[name].status in _LOST or (is_choice and marks[name].status == "correct")
            if is_open and (waiting := run.unsettled(part.answer)):
                doubts[name] = waiting
        return self._marked(posed, reading | doubts) if doubts else marks, from_code

    def _marked(self, posed: "SheetProblem", found: dict[str, object]) -> dict[str, Mark]:
        settled = {name: each for name, each in found.items() if isinstance(each, Mark)}
        answers = {name: each for name, each in found.items() if name not in settled}
        marks = posed.marks(answers, self.form_only) | settled
        # What may follow from an answer that could not be worked out is in the same doubt.
        for name, mark in settled.items():
            for later in posed.resting_on(name) if mark.status == "ungraded" else ():
                if marks[later].status in ("wrong", "partial"):
                    marks[later] = replace(mark, answer=marks[later].answer)
        return marks

    def _answer(self, part: PartOutline, run: CodeRun) -> object:
        """The raw answer, or the mark of a part that has none."""
        submission, written = self.submission, self.submission.find(part.answer) or ""
        if run.computed(part.answer) and run.outcome is None:
            return run.failure or NOT_RUN
        if part.written:
            if writing := submission.writing(part.answer, run.outcome):
                return writing
        elif written in submission.typed:
            return submission.typed[written]
        values = run.outcome.names if run.outcome else {}
        if isinstance(value := values.get(written), Fault):
            return fault_mark(value)
        if written in values and not part.written:
            return value
        return unanswered(submission, part.answer, self.kinds)

    def _task_mark(self, task: _Task, run: CodeRun) -> Mark:
        if not (written := run.computed(name := task.part.answer)):
            return unwritten(self.submission, name, self.kinds)
        mark = run.trusted(self._tried(task, run))
        if written in self.submission.emptied and mark.status not in ("correct", "ungraded"):
            mark = _EMPTIED
        return replace(mark, typed=self._source(written))

    def _source(self, written: str | None) -> str | None:
        """The statement that last set this name."""
        statements = reversed(self.submission.program.statements)
        return next((s.source[:MOST_TYPED] for s in statements if written in s.binds), None)

    def _tried(self, task: _Task, run: CodeRun) -> Mark:
        if task.trial is None:
            return Mark("ungraded", feedback="The function is there, and is marked at hand-in.")
        marks = [self._called(task.trial, returns) for returns in run.returns(task.part.answer)]
        # Short of full marks, a function that the machine kept from running leaves a doubt.
        return max(
            marks,
            key=lambda mark: (mark.status == "correct", mark.status == "ungraded", mark.share),
            default=run.failure or NOT_RUN,
        )

    def _called(self, trial: Trial, returns: Returns) -> Mark:
        for each in (*returns.values, returns.stopped):
            if isinstance(each, Fault) and each.cause:
                return fault_mark(each, self.judge.discreet)
        try:
            return trial.mark(returns, self.judge.discreet)
        except Exception as error:
            return failure(error)


def _rank(posed: "SheetProblem", marks: Mapping[str, Mark]) -> float:
    return math.fsum(part.points * marks[part.name].share for part in posed.outline)


def _without_quotes(mark: Mark) -> Mark:
    """Only a named mistake's lesson is sure to hold nothing that the code produced."""
    feedback = mark.feedback
    if not mark.mistake and mark.status != "correct":
        is_read = mark.status in ("wrong", "partial")
        feedback = "This is not right." if is_read else "No usable answer was found."
    return Mark(mark.status, mark.share, feedback, mark.mistake, pictures=mark.pictures)
