"""Chooses each learner's next problem. Nothing here reads, writes or prints."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from grader.model.problems import Problem
from grader.spec.issuer import fingerprint
from grader.spec.model import Spec
from grader.support.errors import UserError, nearest, suggest
from grader.tutor.curriculum import Exercise, Topic, course, topic_of
from grader.tutor.exposure import exposes
from grader.tutor.learner import Learner, Weakness
from grader.tutor.round import Round, RoundState

_MOST_REVISITS_IN_A_ROW = 3
_VARIANTS_REMEMBERED = 40
_DRAWS_FOR_A_FRESH_VARIANT, _DRAWS_TO_EXPOSE_A_MISTAKE = 30, 200


@dataclass(frozen=True)
class Recommendation:
    exercise: Exercise
    reason: str
    weakness: Weakness | None = None


class Tutor:
    """With no spec it teaches the whole course. One tutor serves any number of learners.

    A `choice` is the id of a topic or of an exercise, or None for everything.
    """

    def __init__(self, spec: Spec | None = None, *, code: bool = True) -> None:
        self.topics: list[Topic] = [topic_of("set", spec, code)] if spec else course()
        self.exercises = {each.id: each for topic in self.topics for each in topic.exercises}

    def find(self, name: str) -> str:
        """The choice that a learner means by the id of a topic or a problem, or by a title."""
        exercises = list(reversed(self.exercises.values()))
        known = {each.entry.problem.id: each.id for each in exercises}
        known |= {topic.id: topic.id for topic in self.topics if len(self.topics) > 1}
        spelt = {each.title: each.id for each in exercises}
        spelt |= {each.id: each.id for each in exercises}
        spelt |= {topic.title: topic.id for topic in self.topics} | known
        if match := nearest(name, spelt, cutoff=0.85):
            return spelt[match]
        raise UserError(f"There is no topic `{name[:100]}`. {suggest(name, reversed(known))}")

    def plan(
        self, learner: Learner, choice: str | None = None, avoid: str | None = None
    ) -> Recommendation:
        """A mistake that is due, else the first unfinished topic, else a review.

        The exercise to `avoid` is chosen only if there is no other.
        """
        groups = self._groups(choice)
        if any(others := [[each for each in group if each.id != avoid] for group in groups]):
            groups = others
        exercises = [exercise for group in groups for exercise in group]
        waiting = sorted(learner.weaknesses.values(), key=lambda w: (w.passed, w.due))
        homes = [(w, home) for w in waiting if (home := self.home_of(w, exercises))]
        if learner.revisits_in_a_row < _MOST_REVISITS_IN_A_ROW:
            for weakness, home in homes:
                if weakness.due <= learner.clock:
                    return Recommendation(
                        home, "This one checks on a mistake that you made.", weakness
                    )

        def last_turn(exercise: Exercise) -> int:
            return learner.last_turn.get(exercise.turn, 0)

        for group in groups:
            if unfinished := [each for each in group if not is_finished(learner, each)]:
                exercise = min(unfinished, key=last_turn)
                is_new = all(exercise.skill(part) not in learner.skills for part in exercise.parts)
                return Recommendation(exercise, "New to you." if is_new else "More practice.")
        return Recommendation(min(exercises, key=last_turn), "A review of what you know.")

    def deal(
        self,
        learner: Learner,
        seed: str,
        choice: str | None = None,
        *,
        avoid: str | None = None,
    ) -> RoundState:
        """The next variant, which is noted in `learner`."""
        plan = self.plan(learner, choice, avoid)
        exercise = plan.exercise
        if avoid in self.exercises:
            learner.last_turn[self.exercises[avoid].turn] = learner.deals
        learner.deals += 1
        if not exercise.parts:  # there is nothing to answer, so to see it is its turn
            learner.last_turn[exercise.turn] = learner.deals
        seen = learner.seen.setdefault(exercise.key, [])
        problem, fresh = _variant(plan, f"{seed}/{learner.deals}", seen)
        if fresh:
            seen[:] = [*seen, _hashed(problem)][-_VARIANTS_REMEMBERED:]
        tests: dict[str, list[str]] = {}
        for weakness in learner.weaknesses.values():
            if weakness.due <= learner.clock and _exposes(exercise, problem, weakness):
                tests.setdefault(weakness.part, []).append(weakness.id)
        if plan.weakness and plan.weakness.id not in tests.get(plan.weakness.part, ()):
            # No variant in reach exposes it, so any will have to do: it must be able to go.
            tests.setdefault(plan.weakness.part, []).append(plan.weakness.id)
        return RoundState(
            exercise=exercise.id,
            problem=problem,
            reason=plan.reason,
            fresh=fresh,
            revisit=plan.weakness is not None,
            tests=tests,
        )

    def start(self, state: RoundState) -> Round:
        if state.exercise not in self.exercises:
            raise UserError("That problem is no longer in this set.")
        return Round(self.exercises[state.exercise], state)

    @staticmethod
    def home_of(weakness: Weakness, exercises: Sequence[Exercise]) -> Exercise | None:
        """The exercise, of these, on which to revisit a mistake."""
        asking = (each for each in exercises if weakness.part in each.parts)
        return next((each for each in asking if each.key == weakness.exercise), None)

    def _groups(self, choice: str | None) -> list[list[Exercise]]:
        if choice in self.exercises:
            return [[self.exercises[choice]]]
        if topics := [topic for topic in self.topics if choice in (None, topic.id)]:
            return [list(topic.exercises) for topic in topics]
        raise UserError(f"There is no topic `{choice}`.")


def _variant(plan: Recommendation, seed: str, seen: Sequence[str]) -> tuple[Problem, bool]:
    """The plan's variant, and whether it is fresh."""
    exercise, weakness = plan.exercise, plan.weakness
    if exercise.is_drawn:
        _, fresh, problem = _best_draw(exercise, weakness, seed, seen)
        return problem, fresh
    if weakness and not exercise.entry.problem.definition:
        with suppress(UserError, ValueError, TypeError):  # a type that cannot draw these parts
            telling, fresh, problem = _best_draw(exercise.with_drawn_data(), weakness, seed, seen)
            if telling:
                return problem, fresh
    return exercise.variant(seed), False


def _best_draw(
    exercise: Exercise, weakness: Weakness | None, seed: str, seen: Sequence[str]
) -> tuple[bool, bool, Problem]:
    """A variant that exposes the mistake if any does, and among those a fresh one if any is."""
    drawn = []
    for draw in range(_DRAWS_TO_EXPOSE_A_MISTAKE if weakness else _DRAWS_FOR_A_FRESH_VARIANT):
        problem = exercise.variant(f"{seed}/{draw}")
        telling = weakness is None or _exposes(exercise, problem, weakness)
        drawn.append((telling, fresh := _hashed(problem) not in seen, problem))
        if telling and fresh:
            break
    return max(drawn, key=lambda candidate: candidate[:2])


def is_finished(learner: Learner, exercise: Exercise) -> bool:
    if not exercise.parts:
        return exercise.turn in learner.last_turn
    return all(
        learner.level(exercise.skill(part)) in ("solved", "mastered") for part in exercise.parts
    )


def _hashed(problem: Problem) -> str:
    return fingerprint(problem.given).hex()


def _exposes(exercise: Exercise, problem: Problem, weakness: Weakness) -> bool:
    if weakness.type != exercise.subject:
        return False
    rubric = exercise.spec.catalog.rubric(problem, exercise.spec.conventions)
    return exposes(rubric, weakness.part, weakness.mistake, weakness.recipe)
