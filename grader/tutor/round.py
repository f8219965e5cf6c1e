"""One learner's work on one variant: what is asked next, and what each answer is worth."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct

from grader.answers import Kind, Typed, is_numeric
from grader.judge.sheet import mark_problem
from grader.marking.rubric import VERDICT_WEIGHT, Rubric
from grader.model.problems import Problem
from grader.model.result import FOLLOW_THROUGH, PartResult
from grader.tutor.curriculum import Exercise
from grader.tutor.exposure import find_recipe
from grader.tutor.learner import BARE_VERDICT, WORKED_ANSWER, LearnerUpdate, Observation, Weakness
from grader.wording import PartWording

TRIES = 2


class RoundState(Struct, kw_only=True):
    """A dealt variant and all that has happened to it, as plain data."""

    exercise: str
    problem: Problem
    reason: str  # why it was chosen, in a sentence that gives no answer away
    fresh: bool
    revisit: bool = False
    tests: dict[str, list[str]] = {}  # by part: the weaknesses that are due and exposed here
    results: dict[str, PartResult] = {}  # the latest, by part name
    hints: dict[str, int] = {}
    step: int = 0
    tries: int = 0  # used on this step
    helped: bool = False  # a hint, or feedback on a wrong answer, has been seen
    begun: bool = False
    gave_up: bool = False


class Round:
    """The rules, applied to a `RoundState`, which it changes in place."""

    def __init__(self, exercise: Exercise, state: RoundState) -> None:
        self.exercise, self.state = exercise, state
        self.wording = exercise.word(state.problem)
        self.parts = {part.name: part for part in self.wording.parts if part.name in exercise.parts}
        # These are shown with their model answers, and count for nothing.
        self.written = [part for part in self.wording.parts if part.name not in self.parts]

    @cached_property
    def steps(self) -> list[list[str]]:
        """The groups of parts that are answered before any of them is marked.

        Knowing a verdict to be right or wrong would settle it, and often its evidence too, so a
        verdict and everything after it make one step.
        """
        names, rubric = list(self.parts), self.wording.rubric
        steps: list[list[str]] = []
        reach = -1
        for index, name in enumerate(names):
            if index > reach:
                steps.append([])
            steps[-1].append(name)
            partners = [names.index(other) for other in rubric.declared[name].together]
            reach = len(names) if _is_verdict(rubric, name) else max([reach, *partners])
        return steps

    @property
    def wants_code(self) -> bool:
        return self._rubric.runs_code

    @property
    def finished(self) -> bool:
        return self.state.gave_up or self.state.step == len(self.steps)

    @property
    def asking(self) -> list[PartWording]:
        """The parts to answer now: a whole step, or on a second try those that were not right."""
        if self.finished:
            return []
        names = self.steps[self.state.step]
        if self.state.tries:
            names = [name for name in names if any(map(self._is_wrong, self._group(name)))]
        return [self.parts[name] for name in names]

    def kind(self, name: str) -> Kind:
        return self._rubric.part(name).kind

    def read(self, name: str, text: str) -> Any:
        """The value of a typed answer, at no cost. Raises Unreadable."""
        return self.kind(name).read(Typed(text), self._rubric.conventions.decimal)

    def hint(self, name: str) -> LearnerUpdate:
        """Show the part's next hint, if it has one left. That ends the run, answered or not."""
        shown = self.state.hints.get(name, 0)
        if shown == len(next(p for p in self.wording.parts if p.name == name).hints):
            return LearnerUpdate()
        self.state.hints[name] = shown + 1
        if name not in self.parts:
            return LearnerUpdate()
        self.state.helped = True
        return self._update([] if shown or self.state.tries else [self._failure(name)])

    def submit(self, answers: Mapping[str, object]) -> LearnerUpdate:
        """Mark the parts being asked. `answers` are raw, and hold those of earlier steps too."""
        spec = self.exercise.spec
        marked = mark_problem(self.state.problem, spec.conventions, spec.catalog, answers)
        results = dict(zip(self._rubric.ask, marked, strict=True))
        return self.accept({part.name: results[part.name] for part in self.asking}, answers)

    def accept(
        self, results: Mapping[str, PartResult], answers: Mapping[str, object]
    ) -> LearnerUpdate:
        """Take marks for the parts being asked. A code task's come from the caller's sandbox."""
        state = self.state
        if not results:
            return LearnerUpdate()
        earlier = {name: result.mistake for name, result in state.results.items()}
        new = {name: each for name, each in results.items() if each.mistake != earlier.get(name)}
        state.results.update(results)
        observations = [] if state.tries else [self._observation(name) for name in results]
        update = self._update(observations, self._mistakes(new, answers))
        wrong = [name for name in results if self._is_wrong(name)]
        state.helped |= bool(wrong)
        state.tries += 1
        if not wrong or not self._may_retry(wrong):
            state.step, state.tries = state.step + 1, 0
        return update

    def will_follow_through(self, names: Iterable[str]) -> bool:
        """Whether any of these parts is left wrong, with a part still to come that builds on it."""
        if self.state.tries or self.finished:
            return False
        later = [name for step in self.steps[self.state.step :] for name in step]
        follows = [follow for name in later for follow in self._rubric.part(name).follows]
        return any(self._is_wrong(name) and name in each.uses for name in names for each in follows)

    def give_up(self) -> LearnerUpdate:
        """End the round so that its solution may be shown. The parts being asked count as wrong."""
        untried = [] if self.state.tries else [part.name for part in self.asking]
        self.state.gave_up = True
        return self._update([self._failure(n) for n in untried if n not in self.state.hints])

    @property
    def _rubric(self) -> Rubric[Any]:
        return self.wording.rubric

    def _group(self, name: str) -> list[str]:
        return [name, *self._rubric.declared[name].together]

    def _is_wrong(self, name: str) -> bool:
        return self.state.results[name].status not in ("correct", "ungraded")

    def _followed_through(self, name: str) -> bool:
        return self.state.results[name].mistake == FOLLOW_THROUGH

    def _may_retry(self, wrong: Sequence[str]) -> bool:
        """Code is debugged until it works. Right work, or a true-or-false, leaves no retry."""
        if self.wants_code:
            return True
        return self.state.tries < TRIES and not all(
            self._followed_through(name) or self.kind(name).is_binary for name in wrong
        )

    def _update(
        self, observations: Sequence[Observation | None], mistakes: Sequence[Weakness] = ()
    ) -> LearnerUpdate:
        begins, self.state.begun = not self.state.begun, True
        return LearnerUpdate(
            begins=self.exercise.turn if begins else None,
            revisit=self.state.revisit,
            observations=tuple(filter(None, observations)),
            mistakes=tuple(mistakes),
        )

    def _failure(self, name: str) -> Observation:
        tested = tuple(self.state.tests.get(name, ()))
        return Observation(skill=self.exercise.skill(name), right=False, tested=tested)

    def _observation(self, name: str) -> Observation | None:
        state, rubric, skill = self.state, self.wording.rubric, self.exercise.skill(name)
        is_counted = name in state.hints
        if is_counted or state.results[name].status == "ungraded" or self._followed_through(name):
            return None
        if self._is_wrong(name):
            return self._failure(name)
        needs_the_rest = _may_be_lucky(rubric, name)
        judged_with = state.results if needs_the_rest else self._group(name)
        if state.helped or any(map(self._is_wrong, judged_with)):
            return Observation(skill=skill, right=True)
        evidence = WORKED_ANSWER
        if all(_is_guessable(rubric, other) for other in self.parts):
            # A variant picked to expose a mistake leans towards one verdict.
            evidence = 0 if state.revisit else BARE_VERDICT
        return Observation(
            skill=skill,
            right=True,
            evidence=evidence if state.fresh else 0,
            solved=not state.fresh,
            tested=tuple(state.tests.get(name, ())),
        )

    def _mistakes(
        self, results: Mapping[str, PartResult], answers: Mapping[str, object]
    ) -> list[Weakness]:
        if self.wants_code:
            return []
        found: dict[tuple[frozenset[str], str], Weakness] = {}
        for name, result in results.items():
            mistake = result.mistake
            if mistake is None or mistake == FOLLOW_THROUGH:
                continue
            answer = self.kind(name).read(answers[name], self._rubric.conventions.decimal)
            weakness = Weakness(
                exercise=self.exercise.key,
                type=self.exercise.subject,
                part=name,
                mistake=mistake,
                feedback=result.feedback,
                recipe=find_recipe(self._rubric, name, mistake, answer),
            )
            found.setdefault((frozenset(self._group(name)), mistake), weakness)
        return list(found.values())


def _is_verdict(rubric: Rubric[Any], name: str) -> bool:
    """Whether the part has few possible answers, on every variant."""
    return rubric.part(name).kind.layout.is_choice or rubric.declared[name].weight <= VERDICT_WEIGHT


def _is_guessable(rubric: Rubric[Any], name: str) -> bool:
    """Whether this variant's answer takes no work to write down: a verdict, None, zeros or inf."""
    key = rubric.part(name).key
    if _is_verdict(rubric, name) or key is None:
        return True
    if not is_numeric(key):
        return False
    value = np.asarray(rubric.part(name).answer)
    return not value[np.isfinite(value)].any()


def _may_be_lucky(rubric: Rubric[Any], name: str) -> bool:
    """A witness is found by chance often enough, so like a guess it needs the rest to be right."""
    part = rubric.part(name)
    return _is_guessable(rubric, name) or (part.kind.optional and part.verify is not None)
