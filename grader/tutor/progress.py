"""What a learner has mastered, has to revisit, and will meet next, for any front end to show."""

from dataclasses import dataclass

from grader.tutor.curriculum import Exercise, Topic
from grader.tutor.learner import GAPS, MASTERY, Learner, Level, Skill
from grader.tutor.tutor import Recommendation, Tutor, is_finished


@dataclass(frozen=True)
class SkillProgress:
    part: str
    summary: str
    level: Level
    mastery: float  # from 0 to 1


@dataclass(frozen=True)
class ExerciseProgress:
    exercise: Exercise
    skills: list[SkillProgress]
    level: Level
    mastery: float


@dataclass(frozen=True)
class TopicProgress:
    topic: Topic
    exercises: list[ExerciseProgress]

    @property
    def mastery(self) -> float:
        counted = [each for each in self.exercises if each.skills] or self.exercises
        return sum(each.mastery for each in counted) / len(counted)


@dataclass(frozen=True)
class Revisit:
    exercise: Exercise
    part: str
    mistake: str  # its name, in words
    feedback: str  # what the learner was told when they last made it
    checks_left: int
    due_in: int  # problems; 0 is now


@dataclass(frozen=True)
class Progress:
    topics: list[TopicProgress]
    revisits: list[Revisit]
    next: Recommendation
    mastered: int  # of the skills
    skills: int

    def mastered_parts(self, exercise: Exercise) -> set[str]:
        rows = (row for each in self.topics for row in each.exercises if row.exercise is exercise)
        return {skill.part for row in rows for skill in row.skills if skill.level == "mastered"}


def progress(tutor: Tutor, learner: Learner, choice: str | None = None) -> Progress:
    exercises = list(tutor.exercises.values())
    revisits = [
        Revisit(
            home,
            weakness.part,
            weakness.mistake.replace("_", " "),
            weakness.feedback,
            len(GAPS) - weakness.passed,
            max(weakness.due - learner.clock, 0),
        )
        for weakness in sorted(learner.weaknesses.values(), key=lambda each: each.due)
        if (home := tutor.home_of(weakness, exercises))
    ]
    topics = [
        TopicProgress(topic, [_of_exercise(learner, each) for each in topic.exercises])
        for topic in tutor.topics
    ]
    skills = {each.skill(part) for each in exercises for part in each.parts}
    mastered = sum(learner.level(skill) == "mastered" for skill in skills)
    return Progress(topics, revisits, tutor.plan(learner, choice), mastered, len(skills))


def _of_exercise(learner: Learner, exercise: Exercise) -> ExerciseProgress:
    if not exercise.parts:
        is_seen = is_finished(learner, exercise)
        return ExerciseProgress(exercise, [], "solved" if is_seen else "new", float(is_seen))
    skills = []
    for part, summary in exercise.parts.items():
        name = exercise.skill(part)
        skill = learner.skills.get(name, Skill())
        mastery = 1.0 if skill.solved else min(skill.evidence / MASTERY, 1.0)
        skills.append(SkillProgress(part, summary, learner.level(name), mastery))
    levels = {skill.level for skill in skills}
    level: Level = "solved" if is_finished(learner, exercise) else "learning"
    if len(levels) == 1:
        (level,) = levels
    mean = sum(skill.mastery for skill in skills) / len(skills)
    return ExerciseProgress(exercise, skills, level, mean)
