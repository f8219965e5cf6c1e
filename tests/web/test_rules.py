"""The `quiz` keys, and the server's enforcement of them."""

import pytest

from grader.spec.loader import parse_spec
from grader.support.errors import UserError
from grader.web.quiz.links import INSTRUCTOR
from tests.web.course import BOOK, HALF, NINE, RIGHT, SIGN, WRONG, Clock, column, issue

HOUR = "time_zone: UTC, opens: 2027-03-01 09:00, closes: 2027-03-01 10:00"
MARKS, SOLUTION = "residual sign", "Worked solution"


def rules(keys):
    return parse_spec(f"quiz: {{{keys}}}\nproblems:{BOOK}").quiz


def test_times_are_read_in_their_zone():
    timing = rules(
        "time_zone: Europe/Paris, opens: 1 March 2027 10:00, closes: 2027-03-01, "
        "time_limit: 1h 20m, extra_time: {ada: 25%, 007: 10 min}"
    ).timing()
    assert timing == (NINE, NINE + 14 * 3600 - 1, 4800, (("ada", 1200), ("007", 600)))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("closes: 2027-03-01 10:00", "no time zone"),
        ("time_zone: UTC, opens: 03/04/2027", "could mean"),
        ("time_zone: Pariss", "Europe/Paris"),
        ("time_zone: UTC, opens: 2027-03-02, closes: 2027-03-01", "must come after"),
        ("time_limit: 45", "`time_limit`.*not a length of time"),
        ("time_limit: 0", "is zero"),
        ("extra_time: {ada: 5 min}", "needs a `time_limit` or `closes`"),
        (f"{HOUR}, extra_time: {{ada: 50%}}", "ada.*percentage"),
        ("attempts: 0", "attempts"),
        ("solutions: immediate", "not allowed"),
        ("atempts: 2", "Did you mean `attempts`"),
    ],
)
def test_bad_keys_are_refused_when_the_spec_loads(keys, cause):
    with pytest.raises(UserError, match=f"line 1: .*{cause}"):
        rules(keys)


def test_nothing_is_shown_or_taken_before_the_start(open_hall):
    hall = open_hall(HOUR)
    hall.clock.now = NINE - 1
    ada = hall.enter("ada")
    assert "not open yet" in ada.text("/")
    assert ada.get("/problem/book").status_code == ada.hand_in(RIGHT).status_code == 403
    hall.clock.now = NINE
    assert "<math" not in ada.text("/")
    ada.press("/start")
    assert "<math" in ada.text("/problem/book")


def test_one_who_missed_the_quiz_sees_nothing_until_given_time(open_hall):
    hall = open_hall(HOUR)
    hall.clock.now = NINE + 7200
    ada = hall.enter("ada")
    assert "did not start" in ada.text("/")
    assert ada.get("/problem/book").status_code == 403
    hall.enter(INSTRUCTOR).press("/instructor/extend?id=ada", time="20")
    ada.press("/start")
    assert ada.get("/clock").json["left"] == 1200


@pytest.mark.parametrize(
    ("student", "starts", "ends"),
    [("ada", 0, 20), ("bob", 0, 30), ("cy", 0, 25), ("ada", 50, 60), ("bob", 50, 70)],
)
def test_work_ends_at_the_limit_or_the_closing_with_extra_time(open_hall, student, starts, ends):
    hall = open_hall(f"{HOUR}, time_limit: 20 min, extra_time: {{bob: 50%, cy: 5 min}}")
    hall.clock.now = NINE + 60 * starts
    visitor = hall.enter(student)
    hall.clock.now = NINE + 60 * ends + 4  # typed in time, and slow to arrive
    visitor.press("/start")  # which does not restart the clock
    assert visitor.draft(HALF).status_code == 200
    hall.clock.now += 2
    assert visitor.draft(RIGHT).json["reason"] == visitor.hand_in(RIGHT).json["reason"] == "over"
    assert hall.grades()[student] == ("1", "graded")


def test_drafts_are_handed_in_though_time_ran_out_while_the_server_was_down(open_hall):
    hall = open_hall(HOUR)
    hall.enter("ada").draft(RIGHT)
    hall.enter("bob")
    hall = open_hall()
    hall.clock.now += 7200
    assert hall.grades() == {"ada": ("2", "graded"), "bob": ("", "missing"), "cy": ("", "missing")}
    assert [attempt.automatic for attempt in hall.attempts()] == [True]


@pytest.mark.parametrize(
    ("keys", "score"),
    [
        ("", "0"),
        ("feedback: immediate", "2"),
        ("counts: best", "2"),
        ("feedback: immediate, counts: last", "0"),
    ],
)
def test_which_attempt_counts(open_hall, keys, score):
    hall = open_hall(f"attempts: 2, {keys}")
    ada = hall.enter("ada")
    ada.hand_in(RIGHT)
    assert hall.grades()["ada"] == ("", "review")
    ada.hand_in(WRONG, attempt=2)
    assert ada.hand_in(HALF, attempt=3).status_code == 409
    assert hall.grades()["ada"] == (score, "graded")


@pytest.mark.parametrize(
    ("draft", "score"),
    [
        ({"x": column(-3, ""), "residual": RIGHT["residual"]}, "2"),
        ({"x": column("-3/", 5)}, "1"),
        ({}, "1"),
        (WRONG, "0"),  # or a draft would be a free second guess
    ],
)
def test_a_draft_caught_half_edited_keeps_the_earlier_answers(open_hall, draft, score):
    hall = open_hall("attempts: 2")
    ada = hall.enter("ada")
    ada.hand_in(HALF)
    ada.draft(draft)
    ada.press("/finish")
    assert hall.grades()["ada"] == (score, "graded")


def test_by_default_nothing_shows_until_the_last_student_is_done(open_hall):
    hall = open_hall(f"{HOUR}, extra_time: {{bob: 30 min}}")
    ada = hall.enter("ada")
    ada.hand_in(SIGN)
    ada.press("/finish")
    for minutes, shown in ((1, False), (89, False), (91, True)):
        hall.clock.now = NINE + 60 * minutes
        page = ada.text("/problem/book")
        assert (MARKS in page, SOLUTION in page, "Right answer" in page) == (shown,) * 3


@pytest.mark.parametrize(
    ("keys", "working", "finished", "closed"),
    [
        ("feedback: immediate", {MARKS}, {MARKS}, {MARKS, SOLUTION}),
        ("feedback: after_finish, solutions: never", set(), {MARKS}, {MARKS}),
        ("feedback: never, solutions: after_finish", set(), {SOLUTION}, {SOLUTION}),
    ],
)
def test_marks_and_solutions_show_when_the_spec_says(open_hall, keys, working, finished, closed):
    hall = open_hall(keys)
    ada = hall.enter("ada")

    def shown():
        return {sign for sign in (MARKS, SOLUTION) if sign in ada.text("/problem/book")}

    ada.hand_in(SIGN)
    assert shown() == working
    ada.press("/finish")
    assert shown() == finished
    hall.enter(INSTRUCTOR).press("/instructor/close")
    assert shown() == closed


def test_while_marks_are_hidden_no_reply_depends_on_them(open_hall):
    """One student is right and one is wrong; then both hand in the same answer."""
    hall = open_hall("attempts: 3, counts: best")
    seen = []
    for student, first in (("ada", RIGHT), ("cy", {"x": column(90, 91)})):
        visitor = hall.enter(student)
        replies = [visitor.hand_in(first).text, visitor.hand_in(WRONG, attempt=2).text]
        for _ in range(2):
            replies += [
                visitor.get(path).text for path in ("/", "/problem/book", "/finish", "/clock")
            ]
            visitor.press("/finish")
        name = hall.quiz.edition.release.names[student]
        seen.append([text.replace(visitor.csrf, "").replace(name, "") for text in replies])
    assert seen[0] == seen[1]


def test_more_time_reopens_a_sitting_without_costing_its_attempt(open_hall):
    hall = open_hall("time_limit: 10 min")
    ada, bob, instructor = hall.enter("ada"), hall.enter("bob"), hall.enter(INSTRUCTOR)
    ada.draft(HALF)
    bob.press("/finish")
    hall.clock.now += 3600
    assert hall.grades()["ada"] == ("1", "graded")
    assert instructor.press("/instructor/extend", time="soon").status_code == 422
    added = instructor.press("/instructor/extend", time="5 minutes")
    assert "added for 1 student." in (page := instructor.text(added.location))
    assert "1 student who had finished" in page and "1 student who had not started" in page
    assert ada.get("/clock").json["left"] == 300
    assert bob.get("/clock").json["phase"] == "ended"
    assert ada.hand_in(RIGHT, attempt=2).status_code == 200
    assert hall.grades()["ada"] == ("2", "graded")


def test_a_later_closing_reopens_only_those_who_saw_no_solution(open_hall):
    hall = open_hall(HOUR)
    ada, bob = hall.enter("ada"), hall.enter("bob")
    hall.clock.now += 4000
    assert SOLUTION in ada.text("/problem/book")
    issue(hall.folder, HOUR.replace("10:00", "12:00"), amend=True)
    hall.quiz.refresh()
    assert (ada.hand_in(RIGHT).status_code, bob.hand_in(RIGHT).status_code) == (409, 200)
    assert SOLUTION not in ada.text("/problem/book")


def test_closing_by_hand_ends_extra_time_and_can_be_undone(open_hall):
    hall = open_hall(f"{HOUR}, extra_time: {{ada: 1 day}}")
    ada, instructor = hall.enter("ada"), hall.enter(INSTRUCTOR)
    instructor.press("/instructor/extend?id=ada", time="1 hour")
    ada.draft(HALF)
    instructor.press("/instructor/close")
    assert ada.draft(RIGHT).status_code == 409
    assert hall.grades()["ada"] == ("1", "graded")
    instructor.press("/instructor/reopen")
    assert ada.draft(RIGHT).status_code == 200


@pytest.mark.parametrize("more_time", [True, False])
def test_after_an_outage_over_the_closing_solutions_wait_for_the_instructor(open_hall, more_time):
    open_hall(HOUR).enter("ada").draft(HALF)
    hall = open_hall(clock=Clock(NINE + 4000))
    ada = hall.enter("ada")
    assert SOLUTION not in ada.text("/problem/book")
    if more_time:
        hall.enter(INSTRUCTOR).press("/instructor/extend", time="20")
        assert ada.hand_in(RIGHT, attempt=2).status_code == 200
    hall.clock.now += 16 * 60
    assert (SOLUTION in ada.text("/problem/book")) != more_time


def test_held_marks_are_said_to_be_held_and_the_instructor_can_release_them(open_hall):
    open_hall(HOUR).enter("ada").draft(SIGN)
    hall = open_hall(clock=Clock(NINE + 4000))
    ada, instructor = hall.enter("ada"), hall.enter(INSTRUCTOR)
    assert "wait for your instructor" in ada.text("/") and "held until" in instructor.text(
        "/instructor/"
    )
    before = ada.get("/clock").json["showing"]
    instructor.press("/instructor/release")
    assert ada.get("/clock").json["showing"] != before
    assert MARKS in ada.text("/problem/book") and "held until" not in instructor.text(
        "/instructor/"
    )


def test_the_page_tells_a_closing_by_hand_from_the_end_of_time(open_hall):
    hall = open_hall("time_limit: 10 min")
    ada = hall.enter("ada")
    hall.clock.now += 700
    bob = hall.enter("bob")
    hall.enter(INSTRUCTOR).press("/instructor/close")
    assert "Time ran out" in ada.text("/") and "instructor closed the quiz" in bob.text("/")


def test_a_worse_second_attempt_is_shown_with_the_one_that_counts(open_hall):
    ada = open_hall("attempts: 2, feedback: immediate").enter("ada")
    ada.hand_in(HALF)
    assert ada.hand_in(HALF | {"x": column("-3 ", "5.0")}, attempt=2).json["reason"] == "same"
    ada.hand_in(SIGN, attempt=2)
    page = ada.text("/problem/book")
    assert MARKS in page and "Attempt 1 counts" in page and "Correct" in page


def test_the_dashboards_mean_leaves_out_one_who_answered_nothing_as_the_report_does(open_hall):
    hall = open_hall("")
    hall.enter("ada").hand_in(HALF)
    hall.enter("bob").press("/finish")
    assert "Mean grade</dt><dd>50%" in hall.enter(INSTRUCTOR).text("/instructor/")
