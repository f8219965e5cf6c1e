import json
from collections import Counter

import pytest

from grader.answers import Typed
from grader.generators import choice
from grader.judge.sheet import mark_problem
from grader.marking.marks import mark_answers
from grader.model import givens
from grader.selfcheck.handout import for_student
from grader.spec.issuer import Issuer
from grader.spec.loader import parse_spec
from grader.support.errors import UserError
from grader.wording import word
from tests.types.helpers import draw, draw_set, mark, spec_of

ONE = {
    "question": "Which curve is the graph of $x^2$?",
    "options": ["a straight line", "a parabola", "a hyperbola", "a circle"],
    "answer": "b",
    "hints": ["It is a conic with one branch."],
    "explanation": "It is quadratic.",
    "feedback": {"a hyperbola": "That is $1/x$."},
}
SEVERAL = {"question": "Which are even?", "options": list("24357"), "answer": ["2", "4"]}


def answer(given, typed):
    return mark("choice", given, {"answer": typed})["answer"]


@pytest.mark.parametrize("typed", ["b", "B", "(b)", "b)", '"b"', ["b"]])
def test_a_letter_is_read_as_typed(typed):
    assert answer(ONE, typed).status == "correct"


def test_several_letters_for_one_option_earn_nothing():
    assert answer(ONE, "a, b, c, d").share == 0


def test_a_wrong_option_gets_its_own_feedback_and_no_key():
    assert answer(ONE, "c").feedback == "This is not right. (c): That is 1/x."


@pytest.mark.parametrize(
    ("typed", "share"),
    [("b, a", 1), ("AB", 1), ("a", 1 / 2), ("a b c", 2 / 3), ("a c d", 0), ("abcde", 0), ("[]", 0)],
)
def test_wrong_ticks_cancel_right_ones(typed, share):
    assert answer(SEVERAL, typed).share == pytest.approx(share)
    assert answer(SEVERAL | {"partial": False}, typed).share == (share == 1)


def test_any_of_several_may_be_accepted():
    shares = [answer(SEVERAL | {"several": False}, letter).share for letter in "abc"]
    assert shares == [1, 1, 0]


def test_key_and_feedback_move_with_their_options():
    rubrics = draw("choice", 120, given=ONE)
    for rubric in rubrics:
        letter = dict(zip(rubric.given.options, "abcd", strict=True))
        assert mark_answers(rubric, {"answer": letter["a parabola"]})["answer"].share == 1
        assert "1/x" in mark_answers(rubric, {"answer": letter["a hyperbola"]})["answer"].feedback
    places = Counter(rubric.given.options.index("a parabola") for rubric in rubrics)
    assert len(places) == 4 and min(places.values()) >= 15


def test_two_questions_are_shuffled_apart():
    spec = parse_spec(
        json.dumps({"problems": [{"id": id, "type": "choice", "given": ONE} for id in "pq"]})
    )
    issuer = Issuer(spec.catalog, spec.conventions, "tests")
    sets = [draw_set(issuer, spec, str(student)).problems for student in range(40)]
    assert sum(p.given["options"] == q.given["options"] for p, q in sets) < 8


def test_order_is_kept_where_it_matters():
    def orders(**changes):
        return {rubric.given.options for rubric in draw("choice", 30, given=ONE | changes)}

    assert orders(shuffle=False) == {tuple(ONE["options"])}
    assert orders(options=["x", "y", "All of the above.", "None of these"], feedback={}) == {
        ("x", "y", "All of the above.", "None of these"),
        ("y", "x", "All of the above.", "None of these"),
    }


@pytest.mark.parametrize("given", [ONE, SEVERAL])
def test_a_student_s_copy_has_no_key_and_still_works(given):
    spec = spec_of("choice", given=given)
    issued = draw_set(Issuer(spec.catalog, spec.conventions, "tests"), spec, "ada")
    (public,) = for_student(issued, spec.catalog).problems
    assert {key for key, value in public.given.items() if value is not None} == {
        "question",
        "options",
        "several",
    }
    ours, theirs = (word(p, spec.conventions, spec.catalog) for p in (*issued.problems, public))
    assert (theirs.statement, theirs.parts[0].form) == (ours.statement, ours.parts[0].form)
    assert theirs.solution == ""
    (result,) = mark_problem(public, spec.conventions, spec.catalog, {"answer": Typed("a")})
    assert result.status == "ungraded" and "hand-in" in result.feedback


@pytest.mark.parametrize(
    ("changes", "allowed"),
    [
        ({"answer": ["c"]}, True),
        ({"answer": ["b", "c"], "several": False}, True),
        ({"explanation": "Square it.", "question": "Which curve is the graph of $y = x^2$?"}, True),
        ({"options": ["a straight line", "a parabola.", "a hyperbola", "a circle"]}, True),
        ({"answer": ["b", "c"]}, False),
        ({"shuffle": False}, False),
        ({"question": "Name a bounded set."}, False),
        ({"options": ["a parabola", "a straight line", "a hyperbola", "a circle"]}, False),
        ({"options": ["a straight line", "a hyperbola", "a parabola.", "a circle"]}, False),
        ({"options": ["a straight line", "a parabola", "a hyperbola", "two points"]}, False),
        ({"options": [*ONE["options"], "a spiral"]}, False),
    ],
)
def test_corrections_keep_the_letters_meaning(changes, allowed):
    issued = ONE | {"answer": ["b"]}
    before, after = (givens.decode(plain, choice.Given) for plain in (issued, issued | changes))
    assert choice.is_correction(before, after) == allowed


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"answer": None}, "`answer` is missing"),
        ({"answer": []}, "`answer` is empty"),
        ({"answer": "2"}, "is no option"),
        ({"answer": ["b", "a parabola"]}, "twice"),
        ({"answer": list("abcd")}, "every option is right"),
        ({"options": ["B", "A"], "answer": "A", "feedback": {}}, r"Write \(a\) or \(b\)"),
        ({"options": ["x", "x"]}, "listed twice"),
        ({"options": ["x"]}, "from 2 to 26"),
        ({"explanation": "Only (b) is curved so."}, "letters differ"),
        ({"feedback": {"z": "No."}}, "`feedback` names `z`"),
        ({"feedback": {"a": r"$\nosuch$"}}, "Cannot typeset"),
    ],
)
def test_bad_questions_are_refused(changes, message):
    with pytest.raises(UserError, match=message):
        spec_of("choice", given=ONE | changes)


def test_a_question_cannot_be_drawn():
    with pytest.raises(UserError, match="needs `given`"):
        spec_of("choice")


@pytest.mark.parametrize("last", ["Both a and b", "A and B only", "Neither a nor b"])
def test_an_option_that_lists_letters_keeps_all_in_order(last):
    options = ("symmetric", "square", last)
    rubrics = draw("choice", 8, given={"question": "Q is", "options": options, "answer": "c"})
    assert {rubric.given.options for rubric in rubrics} == {options}


def test_an_option_in_words_stands_for_its_letter_but_a_number_does_not():
    assert answer(ONE, "A parabola.").status == "correct"
    assert answer(ONE, "a circle").status == "wrong"
    assert answer(SEVERAL | {"answer": "b"}, "4").status == "unreadable"
