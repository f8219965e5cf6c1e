from itertools import groupby
from random import Random

import pytest

from grader.answers import Unreadable
from grader.spec.loader import load_spec
from grader.tutor.learner import record
from grader.tutor.progress import progress
from grader.tutor.tutor import Tutor
from tests.tutor.learners import Course, expert, given, tutor_for, with_habit

NORMAL = "id: ls, type: least_squares, ask: [gram, rhs, x]"
BOOK = "id: book, type: least_squares, given: {A: [[0, 1], [1, 1], [2, 1]], b: [6, 0, 0]}"


def test_an_expert_masters_the_whole_course_in_teaching_order():
    course, dealt = Course(Tutor()), []
    while not progress(course.tutor, course.learner).next.reason.startswith("A review"):
        dealt.append(course.play(expert))
        assert len(dealt) < 200
    order = [topic for topic, _ in groupby(each.exercise.id.split("/")[0] for each in dealt)]
    assert order == [
        *("least-squares", "derivations", "projections", "subspaces"),
        *("orthogonality", "definiteness", "eigenvalues", "models"),
    ]
    types = dealt[0].exercise.spec.catalog.type_names()
    assert {each.exercise.type for each in dealt} == {*types, "question"}
    assert all(r.status == "correct" for each in dealt for r in each.state.results.values())
    for topic in progress(course.tutor, course.learner).topics:
        assert topic.mastery == 1
        assert len({row.exercise.title for row in topic.exercises}) == len(topic.exercises)
        assert all(row.level == "mastered" for row in topic.exercises if row.exercise.is_drawn)


def test_mastery_takes_three_different_variants_and_is_lost_by_a_wrong_answer():
    course = Course(tutor_for(NORMAL))
    variants = []
    for level in ("learning", "learning", "mastered"):
        variants.append(str(course.play(expert).state.problem.given))
        assert set(course.levels().values()) == {level}
    assert len(set(variants)) == 3
    course.play(with_habit("x", lambda _: [97, 98]))
    assert course.levels() == {"gram": "mastered", "rhs": "mastered", "x": "learning"}


def test_hints_earn_nothing_for_their_part_or_for_later_ones():
    def hinted(current, part):
        if part.name == "rhs":
            record(course.learner, current.hint("rhs"))
        return part.source

    course = Course(tutor_for(NORMAL))
    for _ in range(6):
        course.play(hinted)
    assert course.levels() == {"gram": "mastered", "rhs": "learning", "x": "learning"}


def test_second_tries_earn_nothing_and_feedback_spoils_what_follows():
    def careless(current, part):
        return (
            "[[97, 1], [2, 98]]" if part.name == "gram" and not current.state.tries else part.source
        )

    course = Course(tutor_for(NORMAL))
    for _ in range(6):
        assert course.play(careless).state.results["gram"].status == "correct"
    assert set(course.levels().values()) == {"learning"}


def test_a_solution_ends_the_problem_and_the_run():
    course = Course(tutor_for(NORMAL))
    course.play(expert), course.play(expert)
    current = course.deal()
    record(course.learner, current.give_up())
    assert current.finished
    assert not current.submit({"gram": current.parts["gram"].source}).observations
    course.play(expert)
    assert course.levels() == {"gram": "learning", "rhs": "mastered", "x": "mastered"}


def test_fixed_data_is_solved_but_never_mastered():
    course = Course(tutor_for(f"{BOOK}, ask: [x]"))
    for _ in range(5):
        course.play(lambda *_: "[-3, 5]")
    assert course.levels() == {"x": "solved"}


def test_right_verdicts_count_only_with_their_evidence():
    course = Course(tutor_for("id: m, type: membership"))
    for _ in range(10):
        course.play(with_habit("certificate", lambda current: given(current, "v") * 0 + 97))
    assert "mastered" not in course.levels().values()


def test_a_bare_verdict_is_mastered_by_knowing_and_not_by_tossing_a_coin():
    course, coin = Course(tutor_for("id: m, type: membership, ask: [member]")), Random(1)
    runs = "".join(
        course.play(lambda *_: coin.choice(["yes", "no"])).state.results["member"].status[0]
        + "!" * (course.levels()["member"] == "mastered")
        for _ in range(40)
    )
    assert "ccc" in runs and "!" not in runs
    for _ in range(8):
        course.play(expert)
    assert course.levels() == {"member": "mastered"}


@pytest.mark.parametrize(
    ("problem", "steps"),
    [
        ("type: low_rank, ask: [T, missing, W]", [["T", "missing", "W"]]),
        ("type: sum_of_squares, ask: [A, b, gram]", [["A", "b"], ["gram"]]),
        ("type: membership", [["member", "certificate"]]),
        ("type: definiteness", [["minors"], ["class", "witness"]]),
        ("type: least_squares, ask: [consistent, x, residual]", [["consistent", "x", "residual"]]),
    ],
)
def test_no_mark_is_shown_that_would_settle_a_part_still_to_come(problem, steps):
    assert Course(tutor_for(f"id: p, {problem}")).deal().steps == steps


def test_follow_through_is_recognised_and_needs_no_second_try():
    course = Course(tutor_for(f"{BOOK}, ask: [x, fit]"))
    current = course.play(lambda _, part: {"x": "[2, 3]", "fit": "[3, 5, 7]"}[part.name])
    assert current.state.results["fit"].mistake == "follow_through"
    assert course.levels() == {"x": "learning", "fit": "new"}
    assert not course.learner.weaknesses


def test_a_second_try_asks_only_for_what_was_wrong_and_an_unreadable_one_is_free():
    course = Course(tutor_for(f"{BOOK}, ask: [consistent, gram, rhs]"))
    current = course.deal()
    right = {"consistent": "False", "gram": "[5 3; 3 3]"}
    with pytest.raises(Unreadable):
        current.read("rhs", "banana")
    assert not current.state.results
    current.submit(right | {"rhs": "9 9"})
    assert [part.name for part in current.asking] == ["rhs"]
    current.submit(right | {"rhs": "8 8"})
    assert current.finished


def test_progress_follows_the_mathematics_and_not_the_id():
    course = Course(tutor_for(NORMAL))
    for _ in range(3):
        course.play(expert)
    course.tutor = tutor_for("id: a, type: least_squares, ask: [x]", f"{NORMAL}, rows: 5")
    assert course.levels(0) == {"x": "mastered"}
    assert set(course.levels(1).values()) == {"new"}


def test_a_spec_is_gone_through_in_order_with_copies_as_one():
    course = Course(tutor_for(f"{NORMAL}, count: 3", BOOK, "id: m, type: membership"))
    dealt = [course.play(expert).state.problem.id for _ in range(5)]
    assert dealt == ["ls1", "book", "m", "ls1", "m"]


def test_an_untouched_problem_keeps_its_turn_and_a_skipped_one_does_not():
    course = Course(tutor_for(NORMAL, BOOK, "id: m, type: membership"))
    dealt = [course.deal(avoid=avoid) for avoid in (None, None, "set/ls", "set/book")]
    assert [current.state.problem.id for current in dealt] == ["ls", "ls", "book", "m"]


def test_code_tasks_can_be_left_out():
    tutor = Tutor(load_spec("coding-lab"), code=False)
    assert {each.type for each in tutor.exercises.values()} == {"regression"}


def test_a_hint_ends_the_run_once_even_if_the_problem_is_then_skipped():
    course = Course(tutor_for(NORMAL))
    for _ in range(3):
        course.play(expert)
    current = course.deal()
    name = current.asking[0].name
    skill = current.exercise.skill(name)
    for _ in range(2):
        record(course.learner, current.hint(name))
    assert (course.levels()[name], course.learner.skills[skill].tries) == ("learning", 4)
    course.answer(current, expert)
    assert course.learner.skills[skill].tries == 4
