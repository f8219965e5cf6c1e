"""Every expected value here was worked out by hand."""

import numpy as np
import pytest

from tests.questions.helpers import BOOK, marks, question, statuses

RIDGE = {  # M = [[6, 3], [3, 4]], x = (−6/5, 12/5), r = (−18/5, 6/5, 0)
    "M": {"key": "A.T @ A + eye(2)"},
    "x": {
        "key": "solve(M, A.T @ b)",
        "mistakes": {"no_penalty": {"value": "lstsq(A, b)", "say": "Add $I$.", "credit": 0.25}},
    },
    "r": {"key": "A @ x - b"},
}
# Q has the columns (1, 2, 2)/3 and (2, 1, −2)/3, R = [[3, 3], [0, 3]], and x = (−1, 2)/9.
QR_DATA = {"A": [[1, 3], [2, 3], [2, 0]], "b": [1, 0, 0]}
QR = {
    "Q": {"key": "orthonormal(A)", "up_to": "column_signs"},
    "R": {"key": "Q.T @ A"},
    "x": {"key": "solve(R, Q.T @ b)"},
}
Q, FLIPPED = "[[1,2],[2,1],[2,-2]]/3", "[[0.3333,-0.6667],[0.6667,-0.3333],[0.6667,0.6667]]"


def test_right_answers_pass_as_fractions_or_rounded():
    ridge = question(RIDGE)
    assert statuses(ridge, M="[[6,3],[3,4]]", x="-6/5, 2.4", r="-3.6 1.2 0") == ["correct"] * 3
    assert "correct" not in statuses(ridge, x="-1.2, 2.402", r="-3.6 1.2 0.002")


def test_an_authors_mistake_is_named_with_its_credit():
    mark = marks(question(RIDGE), x="-3, 5")["x"]
    assert (mark.mistake, mark.share, mark.feedback) == ("no_penalty", 0.25, "Add I.")


def test_a_usual_slip_is_named_for_free():
    mark = marks(question({"G": {"key": "A.T @ A"}}), G="[[1,1,1],[1,2,3],[1,3,5]]")["G"]
    assert mark.status != "correct" and "reversed" in mark.mistake


def test_an_error_is_charged_once():
    # With M = [[6, 3], [3, 2]], x = (−6, 12), and so r = (6, 6, 0).
    found = marks(question(RIDGE), M="[[6,3],[3,2]]", x="-6, 12", r="6, 6, 0")
    assert [(found[n].mistake, found[n].share) for n in "xr"] == [("follow_through", 0.5)] * 2
    skipping_x = marks(question(RIDGE), M="[[6,3],[3,2]]", r="6, 6, 0")
    assert skipping_x["r"].mistake == "follow_through"


def test_a_part_that_asks_for_a_let_is_followed_through():
    let = BOOK | {"G": "A.T @ A + eye(2)", "best": "solve(G, A.T @ b)"}
    wording = question({"M": {"key": "G"}, "x": {"key": "best"}}, let, give=["A", "b"])
    assert marks(wording, M="[[6,3],[3,2]]", x="-6, 12")["x"].mistake == "follow_through"


@pytest.mark.parametrize(
    ("key", "up_to", "right", "wrong"),
    [
        ("[1, -2, 1]", "scale", ["-3 6 -3", "0.4082 -0.8165 0.4082"], ["0 0 0", "1 2 1", "1 -2"]),
        ("[1, 1] / sqrt(2)", "scale", ["5 5"], ["5 5.1"]),
        ("[3, 4] / 5", "sign", ["-0.6 -0.8", "3/5 4/5"], ["3 4", "0.6 -0.8"]),
        ("sqrt(2)", "sign", ["-1.414"], ["2"]),
        ("[2, 1, 2]", "order", ["1 2 2", "2 2 1"], ["1 1 2", "1 2"]),
        (
            "A",
            "span",
            ["[[0,1,2],[1,0,-1]]"],
            ["[[0,1,2]]", "[[0,1,2],[0,2,4]]", "[[0,1,2],[1,0,0]]"],
        ),
        ("hstack([A, 2 * A])", "span", ["[[0,1,2],[1,1,1]]"], ["[[0,1,2],[1,1,1],[1,2,3]]"]),
        ("orthonormal(A)", "span", ["[[0,1,2],[1,1,1]]"], ["[[1,1,1]]"]),
        ("null_space(A)", "span", ["[]"], ["[[1, 0]]"]),
        ("b", "span", ["[[-1,0,0]]"], ["[]", "[[0,0,0]]"]),
        (
            "A",
            "column_signs",
            ["[[0,-1],[1,-1],[2,-1]]"],
            ["[[0,2],[1,2],[2,2]]", "[[1,0],[1,1],[1,2]]"],
        ),
        (
            "A",
            "column_scales",
            ["[[0,3],[-1,3],[-2,3]]"],
            ["[[0,0],[1,0],[2,0]]", "[[1,1],[2,1],[3,1]]"],
        ),
    ],
)
def test_up_to(key, up_to, right, wrong):
    wording = question({"v": {"key": key, "up_to": up_to}})
    assert [statuses(wording, v=text) for text in right] == [["correct"]] * len(right)
    assert ["correct"] not in [statuses(wording, v=text) for text in wrong]


def test_accept_judges_a_condition_within_the_tolerance():
    wording = question({"z": {"key": "null_space(A.T)[:, 0]", "accept": "A.T @ z == 0 and z != 0"}})
    for text in ("-2 4 -2", "0.4082 -0.8165 0.4082"):
        assert statuses(wording, z=text) == ["correct"]
    for text in ("0 0 0", "1 -2 1.1", "1e-9 1e-9 1e-9", "1 -2"):
        assert statuses(wording, z=text) != ["correct"]


def test_a_later_part_goes_with_the_students_own_choice():
    qr = question(QR, QR_DATA)
    assert statuses(qr, Q=Q, R="[[3,3],[0,3]]", x="-1/9, 2/9") == ["correct"] * 3
    assert statuses(qr, Q=FLIPPED, R="[[3,3],[0,-3]]", x="-1/9, 2/9") == ["correct"] * 3
    assert marks(qr, Q=FLIPPED, R="[[3,3],[0,3]]")["R"].mistake == "other_choice"
    assert statuses(qr, Q=Q, R="[[3,3],[0,-3]]")[1] != "correct"


def test_without_a_valid_choice_any_valid_one_is_assumed():
    qr = question(QR, QR_DATA)
    assert statuses(qr, R="[[-3,-3],[0,3]]") == ["correct"]
    assert statuses(qr, Q="[[1,0],[0,1],[0,0]]", R="[[-3,-3],[0,3]]")[1] == "correct"
    assert statuses(qr, R="[[-3,3],[0,3]]") != ["correct"]


def test_a_choice_widens_no_tolerance_where_it_changes_nothing():
    parts = {
        "z": {"key": "null_space(A.T)[:, 0]", "accept": "A.T @ z == 0 and z != 0"},
        "p": {"key": "(z @ b) / (z @ z) * z"},
        "dot": {"key": "z @ b"},
    }
    wording = question(parts)
    assert statuses(wording, z="-5 10 -5", p="1 -2 1", dot="-30") == ["correct"] * 3
    assert "correct" not in statuses(wording, z="-5 10 -5", p="1.002 -2 1", dot="6")[1:]


@pytest.mark.parametrize(
    ("part", "form", "right", "wrong"),
    [
        ({"key": "2 + 2"}, "a number", "4", "5"),
        ({"key": "rank(A) == 2"}, "True or False", "yes", "no"),
        ({"key": "definiteness(A.T @ A)"}, '"indefinite"', "PD", "psd"),
        ({"key": "'tall' if len(A) > 2 else 'flat'"}, '"flat", "tall"', "tall", "flat"),
        ({"key": "bowl", "options": ["cap", "bowl"]}, '"cap", "bowl"', "Bowl", "cap"),
        ({"key": ["p", "r"], "options": ["p", "q", "r"]}, "all that apply", "r, p", "p"),
        (
            {"key": "solve(A, b) if rank(A) == 3 else None"},
            "a list of numbers, or None",
            "None",
            "1 2",
        ),
        ({"key": "gram_schmidt(column_stack([b, b]))"}, "a matrix, as", "[[6],[0],[0]]", "[[0]]"),
        ({"key": "gram_schmidt(eye(2))"}, "a 2×2 matrix", "[[1,0],[0,1]]", "[[1,1],[0,1]]"),
        ({"key": "null_space(A.T)"}, "a matrix, as", "[[1],[-2],[1]]", "[[1],[2],[1]]"),
        ({"key": "null_space(A.T)", "hide_size": False}, "a 3×1 matrix", "1 -2 1", "1 2 1"),
        (
            {"formula": "2 * B.T @ w", "symbols": {"B": ["m", "n"], "w": ["m"]}},
            "formula",
            "2Bᵀw",
            "Bᵀw",
        ),
    ],
)
def test_the_kind_of_answer_comes_from_the_key(part, form, right, wrong):
    wording = question({"a": part})
    assert form in wording.parts[0].form
    assert statuses(wording, a=right) == ["correct"] != statuses(wording, a=wrong)


def test_a_written_part_has_its_rubric_and_a_model_answer_in_the_variants_numbers():
    part = {"written": True, "rubric": {"Starts": 1, "Ends": 2}, "solution": "It has {{ k }} rows."}
    wording = question({"k": {"key": "len(A)"}, "why": part}, points=8)
    assert [part.points for part in wording.parts] == [2, 6]
    assert wording.rubric.part("why").key == "It has 3 rows."
    assert wording.rubric.declared["why"].rubric_items == (("Starts", 1), ("Ends", 2))


@pytest.mark.parametrize(
    ("key", "up_to", "expected"),
    [
        ("[0, -2, 4]", "scale", [0, 1, -2]),
        ("-sqrt(4)", "sign", 2),
        ("[3, -1, 2]", "order", [-1, 2, 3]),
        ("-A", "column_signs", BOOK["A"]),
        ("orthonormal(A)", "column_scales", [[0, 1], [1, 0.4], [2, -0.2]]),
        ("orthonormal(A)", "span", [[1, 0, -1], [0, 1, 2], [0, 0, 0]]),
        ("null_space(A)", "span", [[0, 0], [0, 0]]),
    ],
)
def test_one_right_answer_can_be_singled_out(key, up_to, expected):
    part = question({"v": {"key": key, "up_to": up_to}}).rubric.part("v")
    assert part.one_answer().part.answer == pytest.approx(np.array(expected))
