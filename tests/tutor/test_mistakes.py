import numpy as np
import pytest

from grader.tutor.progress import progress
from tests.tutor.learners import Course, expert, given, key, tutor_for, with_habit

RESIDUAL = "id: ls, type: least_squares, ask: [residual]"
OTHER = "id: p, type: projection, ask: [distance]"
wrong_sign = with_habit("residual", lambda current: -key(current, "residual"))


def by_the_diagonal(current):
    positive = (np.diag(given(current, "Q")) > 0).all()
    return "positive_definite" if positive else current.parts["class"].source


def strictly(current):
    return current.parts["class"].source.replace("positive_semi", "positive_")


def first_sign(current):
    x = key(current, "x")
    x[np.abs(x).argmax()] *= -1
    return x


# Each habit is right, or wrong in no named way, on a good share of the variants.
HABITS = {
    "a listed verdict": ("type: definiteness, ask: [class]", "class", strictly),
    "a rare shortcut": ("type: definiteness, ask: [class]", "class", by_the_diagonal),
    "counting columns": (
        "type: basis, ask: [dimension]",
        "dimension",
        lambda a: len(given(a, "A").T),
    ),
    "found by verify": ("type: basis, ask: [basis]", "basis", lambda a: given(a, "A").T),
    "not unit": (
        "type: basis, ask: [orthonormal]",
        "orthonormal",
        lambda a: 3 * key(a, "orthonormal"),
    ),
    "rounding": ("type: least_squares, ask: [x]", "x", lambda a: key(a, "x").round(2)),
    "one sign": ("type: least_squares, ask: [x]", "x", first_sign),
    "transposing": ("type: least_squares, ask: [pinv]", "pinv", lambda a: key(a, "pinv").T),
    "a partner's": ("type: low_rank, ask: [T, W]", "W", lambda a: key(a, "W").T),
}


@pytest.mark.parametrize("habit", HABITS)
def test_every_revisit_catches_the_habit_again_on_new_numbers(habit):
    problem, part, slip = HABITS[habit]
    course, learner = Course(tutor_for(f"id: p, {problem}")), with_habit(part, slip)
    revisits = []
    for _ in range(40):
        due = course.tutor.plan(course.learner).weakness
        current = course.play(learner)
        if due:
            assert current.state.results[part].mistake == due.mistake
            revisits.append(str(current.state.problem.given))
        if len(revisits) == 6:
            break
    assert len(set(revisits)) == 6
    assert course.learner.mistakes_gone == 0


def schedule(course, learner, count):
    return "".join("R" if course.play(learner).state.revisit else "." for _ in range(count))


def test_a_mistake_returns_at_growing_gaps_until_it_is_gone():
    course = Course(tutor_for(RESIDUAL, OTHER))
    course.play(wrong_sign)
    view = progress(course.tutor, course.learner)
    assert [(r.mistake, r.checks_left, r.due_in) for r in view.revisits] == [
        ("residual sign", 3, 0)
    ]
    assert view.next.exercise.id == "set/ls"
    assert schedule(course, expert, 14) == "R..R.....R...."
    assert not progress(course.tutor, course.learner).revisits


def test_a_relapse_starts_the_gaps_again():
    course = Course(tutor_for(RESIDUAL, OTHER))
    course.play(wrong_sign)
    assert schedule(course, expert, 3) == "R.."
    course.play(wrong_sign)
    assert schedule(course, expert, 11) == "R..R.....R."


def test_a_revisit_is_not_passed_with_a_hint():
    def hinted(current, part):
        current.hint(part.name)
        return part.source

    course = Course(tutor_for(RESIDUAL, OTHER))
    course.play(wrong_sign)
    schedule(course, hinted, 12)
    assert [r.checks_left for r in progress(course.tutor, course.learner).revisits] == [3]


def test_a_stubborn_mistake_does_not_crowd_out_the_rest():
    course = Course(tutor_for(RESIDUAL, OTHER))
    assert schedule(course, wrong_sign, 13) == ".RRR.RRR.RRR."
    assert course.levels(1) == {"distance": "mastered"}
    assert course.levels(0) == {"residual": "learning"}


def test_a_mistake_waits_while_another_topic_is_chosen():
    course = Course(tutor_for(RESIDUAL, OTHER))
    course.play(wrong_sign)
    assert course.play(expert, "set/p").state.problem.id == "p"
    assert course.deal(avoid="set/ls").state.problem.id == "p"
    assert course.play(expert).state.revisit


def test_a_mistake_on_fixed_data_is_revisited_with_new_numbers():
    course = Course(tutor_for(RESIDUAL + ", given: {A: [[0, 1], [1, 1], [2, 1]], b: [6, 0, 0]}"))
    first = course.play(lambda *_: "[1, -2, 1]")
    second = course.play(wrong_sign)
    assert second.state.revisit and second.state.problem.given != first.state.problem.given
    assert second.state.results["residual"].mistake == "residual_sign"
