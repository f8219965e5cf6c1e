"""What is known of one learner, and how an update changes it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

FORMAT = 1

# Three worked answers in a row master a skill. A bare verdict can be guessed, so it takes eight.
MASTERY, WORKED_ANSWER, BARE_VERDICT = 24, 8, 3
# The other problems to put before each revisit of a mistake. It is gone once all are passed.
GAPS = (0, 2, 5)

Count = Annotated[int, Meta(ge=0)]
Level = Literal["new", "learning", "solved", "mastered"]


class Skill(Struct, omit_defaults=True):
    evidence: Count = 0  # from the present run of unaided first tries
    tries: Count = 0
    solved: bool = False  # right unaided, on a problem that has no fresh variant left


class Weakness(Struct, kw_only=True):
    """A named mistake that the learner has made, and not yet shown to be gone."""

    exercise: str  # the key of the exercise that it was made on
    type: str
    part: str
    mistake: str
    feedback: str
    recipe: str | None = None  # how to make it again on another variant; see `exposure`
    passed: Count = 0
    due: Count = 0

    @property
    def id(self) -> str:
        return f"{self.type}.{self.part}.{self.mistake}"


class Learner(Struct, kw_only=True, forbid_unknown_fields=True):
    format: Literal[1] = 1
    clock: Count = 0  # problems attempted
    deals: Count = 0
    revisits_in_a_row: Count = 0
    mistakes_gone: Count = 0
    skills: dict[str, Skill] = {}
    weaknesses: dict[str, Weakness] = {}
    last_turn: dict[str, Count] = {}  # by exercise: the deal on which it was attempted or skipped
    seen: dict[str, list[str]] = {}  # by exercise: fingerprints of its latest variants

    def level(self, skill_id: str) -> Level:
        skill = self.skills.get(skill_id)
        if skill is None:
            return "new"
        if skill.evidence >= MASTERY:
            return "mastered"
        return "solved" if skill.solved else "learning"


class Observation(Struct, frozen=True, kw_only=True):
    """What a first try at one part showed. A right answer that had help shows nothing."""

    skill: str
    right: bool
    evidence: int = 0
    solved: bool = False
    tested: tuple[str, ...] = ()  # the weaknesses that this variant would have exposed


class LearnerUpdate(Struct, frozen=True, kw_only=True):
    """Everything that one action of the learner's adds to the record."""

    begins: str | None = None  # the exercise's turn, if this is the first action on a problem
    revisit: bool = False
    observations: tuple[Observation, ...] = ()
    mistakes: tuple[Weakness, ...] = ()


def record(learner: Learner, update: LearnerUpdate) -> None:
    # A problem that is dealt and left untouched, as the last of a session is, keeps its turn.
    if update.begins:
        learner.clock += 1
        learner.last_turn[update.begins] = learner.deals
        learner.revisits_in_a_row = learner.revisits_in_a_row + 1 if update.revisit else 0
    for observation in update.observations:
        skill = learner.skills.setdefault(observation.skill, Skill())
        skill.tries += 1
        skill.evidence = (
            min(skill.evidence + observation.evidence, MASTERY) if observation.right else 0
        )
        skill.solved = observation.right and (skill.solved or observation.solved)
        for name in observation.tested:
            if weakness := learner.weaknesses.get(name):
                _retest(learner, weakness, observation.right)
    for mistake in update.mistakes:
        learner.weaknesses[mistake.id] = replace(mistake, due=learner.clock + GAPS[0])


def _retest(learner: Learner, weakness: Weakness, right: bool) -> None:
    """A wrong answer of another sort proves nothing either way, so the mistake comes back soon."""
    if not right:
        weakness.due = max(weakness.due, learner.clock + 1)
    elif weakness.passed + 1 < len(GAPS):
        weakness.passed += 1
        weakness.due = learner.clock + GAPS[weakness.passed]
    else:
        del learner.weaknesses[weakness.id]
        learner.mistakes_gone += 1
