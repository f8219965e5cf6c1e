"""Simulated learners. A learner is a function from an attempt and a part to typed text."""

import msgspec
import numpy as np

from grader.spec.loader import parse_spec
from grader.tutor.attempt import Round
from grader.tutor.learner import Learner, record
from grader.tutor.tutor import Tutor


def tutor_for(*problems):
    return Tutor(parse_spec("problems:\n" + "".join(f"  - {{{each}}}\n" for each in problems)))


def expert(attempt, part):
    return part.source


def given(attempt, name):
    return np.array(getattr(attempt.wording.rubric.given, name), dtype=float)


def key(attempt, name):
    return np.array(attempt.wording.rubric.part(name).key, dtype=float)


def with_habit(name, habit):
    """An expert, but for one part."""

    def answer(attempt, part):
        if part.name != name:
            return part.source
        value = habit(attempt)
        return str(value.tolist() if isinstance(value, np.ndarray) else value)

    return answer


class Course:
    """One learner with one tutor. All state passes through JSON, as it does when it is stored."""

    def __init__(self, tutor, seed="seed"):
        self.tutor, self.seed, self.learner = tutor, seed, Learner()

    def deal(self, choice=None, **options):
        self.learner = _stored(self.learner, Learner)
        state = self.tutor.deal(self.learner, self.seed, choice, **options)
        return self.tutor.open(_stored(state, Round))

    def answer(self, attempt, learner):
        typed = {part.name: learner(attempt, part) for part in attempt.asking}
        record(self.learner, attempt.submit(typed))

    def play(self, learner, choice=None):
        attempt = self.deal(choice)
        while not attempt.finished:
            self.answer(attempt, learner)
        return attempt

    def levels(self, exercise=0):
        chosen = list(self.tutor.exercises.values())[exercise]
        return {part: self.learner.level(chosen.skill(part)) for part in chosen.parts}


def _stored(value, struct):
    return msgspec.json.decode(msgspec.json.encode(value), type=struct)
