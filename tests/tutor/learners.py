"""Simulated learners. A learner is a function from a round and a part to typed text."""

import msgspec
import numpy as np

from grader.spec.loader import parse_spec
from grader.tutor.learner import Learner, record
from grader.tutor.round import RoundState
from grader.tutor.tutor import Tutor


def tutor_for(*problems):
    return Tutor(parse_spec("problems:\n" + "".join(f"  - {{{each}}}\n" for each in problems)))


def expert(current, part):
    return part.source


def given(current, name):
    return np.array(getattr(current.wording.rubric.given, name), dtype=float)


def key(current, name):
    return np.array(current.wording.rubric.part(name).key, dtype=float)


def with_habit(name, habit):
    """An expert, but for one part."""

    def answer(current, part):
        if part.name != name:
            return part.source
        value = habit(current)
        return str(value.tolist() if isinstance(value, np.ndarray) else value)

    return answer


class Course:
    """One learner with one tutor. All state passes through JSON, as it does when it is stored."""

    def __init__(self, tutor, seed="seed"):
        self.tutor, self.seed, self.learner = tutor, seed, Learner()

    def deal(self, choice=None, **options):
        self.learner = _stored(self.learner, Learner)
        state = self.tutor.deal(self.learner, self.seed, choice, **options)
        self.answers = {}
        return self.tutor.start(_stored(state, RoundState))

    def answer(self, current, learner):
        self.answers |= {part.name: learner(current, part) for part in current.asking}
        record(self.learner, current.submit(self.answers))

    def play(self, learner, choice=None):
        current = self.deal(choice)
        while not current.finished:
            self.answer(current, learner)
        return current

    def levels(self, exercise=0):
        chosen = list(self.tutor.exercises.values())[exercise]
        return {part: self.learner.level(chosen.skill(part)) for part in chosen.parts}


def _stored(value, struct):
    return msgspec.json.decode(msgspec.json.encode(value), type=struct)
