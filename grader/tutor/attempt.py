"""The names that the browser's practice still calls."""

from collections.abc import Mapping

from grader.answers import Typed
from grader.tutor import round as rounds
from grader.tutor.learner import LearnerUpdate

TRIES = rounds.TRIES
Round = rounds.RoundState


class Attempt(rounds.Round):
    @property
    def round(self) -> rounds.RoundState:
        return self.state

    def submit(self, answers: Mapping[str, object]) -> LearnerUpdate:
        asked = [part.name for part in self.asking]
        kept = {name: text for name, text in self.state.answers.items() if name not in asked}
        self.state.answers = kept | {name: str(text) for name, text in answers.items()}
        return super().submit({name: Typed(text) for name, text in self.state.answers.items()})
