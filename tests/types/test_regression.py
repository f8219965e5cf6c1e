import pytest

from grader.generators import draws, exact
from grader.spec.issuer import Issuer
from grader.support.errors import UserError
from grader.typeset import to_text
from grader.wording import word
from tests.types.helpers import draw, mark, spec_of

STORIES = ["line", "advertising", "housing", "admissions", "weather", "stocks"]
# The lecture's line: y = 5 − 3t, with the residual (−1, 2, −1).
LINE = {"t": [0, 1, 2], "y": [6, 0, 0], "at": [4]}
ANSWERS = {"design": "[1 0; 1 1; 1 2]", "weights": "[5, -3]", "prediction": "-7", "rms": "sqrt(2)"}


def wording(**keys):
    spec = spec_of("regression", **keys)
    problem = Issuer(spec.catalog, spec.conventions, "tests").variant(spec.entries[0], "s")
    return word(problem, spec.conventions, spec.catalog)


def test_the_lectures_line():
    assert {m.status for m in mark("regression", LINE, ANSWERS).values()} == {"correct"}


def test_a_table_without_an_intercept():
    given = {"features": [[2, 0], [-1, 1], [0, 2]], "y": [1, 0, -1], "intercept": False}
    answers = {"weights": "[1/3, -1/3]", "prediction": "[2/3, -2/3, -2/3]", "rms": "sqrt(2)/3"}
    assert {m.status for m in mark("regression", given, answers).values()} == {"correct"}
    ones = mark("regression", given, {"design": "[1 2 0; 1 -1 1; 1 0 2]"})
    assert ones["design"].mistake == "ones_column_added"


@pytest.mark.parametrize(
    ("part", "answer", "mistake"),
    [
        ("design", "[0, 1, 2]", "ones_column_left_out"),
        ("design", "[[0], [1], [2]]", "ones_column_left_out"),
        ("design", "[0 1; 1 1; 2 1]", "slope_intercept_swapped"),
        ("weights", "[-3, 5]", "slope_intercept_swapped"),
        ("weights", "[6, 0]", "rhs_as_solution"),
        ("prediction", "-12", "intercept_left_out"),
        ("prediction", "17", "slope_intercept_swapped"),
        ("rms", "2", "square_for_norm"),
        ("rms", "sqrt(6)", "norm_for_rms"),
        ("rms", "6", "objective_for_rms"),
        ("rms", "sqrt(6)/3", "root_before_mean"),
    ],
)
def test_mistakes(part, answer, mistake):
    result = mark("regression", LINE, {part: answer})[part]
    assert result.mistake == mistake
    assert result.share <= 0.5


@pytest.mark.parametrize("answer", ["11/14", "[11/14]", "[0, 11/14]"])
def test_a_line_forced_through_the_origin(answer):
    result = mark("regression", {"t": [1, 2, 3], "y": [3, 1, 2]}, {"weights": answer})["weights"]
    assert (result.status, result.mistake) == ("partial", "ones_column_left_out")


def test_wrong_weights_are_charged_once():
    marks = mark("regression", LINE, {"weights": "[4, -1]", "prediction": "0.5", "rms": "2.380"})
    assert marks["prediction"].share == 0
    assert marks["rms"].mistake == "follow_through"  # √(17/3)


def test_dependent_features_take_any_best_fit_but_no_undetermined_prediction():
    given = {"t": [2, 2, 2], "y": [1, 2, 6], "at": [2]}
    marks = mark("regression", given, {"weights": "[1, 1]", "prediction": "3"})
    assert {m.status for m in marks.values()} == {"correct"}
    with pytest.raises(UserError, match="best fits disagree"):
        spec_of("regression", given=given | {"at": [3]})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"given": {"y": [1, 2]}}, "either `t`"),
        ({"given": {"t": [1, 2, 3], "y": [1, 2]}}, "`y` has 2"),
        ({"given": LINE | {"at": [1, 2]}}, "`at` needs"),
        ({"given": LINE | {"story": "advertising"}}, "intercept: false"),
        ({"rows": 100}, "difficulty: computer"),
        ({"story": "admissions", "features": 3}, "at most 2"),
        ({"story": "admissions", "rows": 3}, "must exceed"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(UserError, match=message):
        spec_of("regression", **keys)


@pytest.mark.parametrize("difficulty", ["easy", "normal", "hard"])
@pytest.mark.parametrize("story", STORIES)
def test_stories_are_fit_for_hand_work(story, difficulty):
    for rubric in draw("regression", 4, story=story, difficulty=difficulty):
        given, system = rubric.given, rubric.system
        assert draws.small(given.table, given.y, given.at)
        assert exact.denominator(system.x) <= 12
        assert all(system.x)
        assert any(system.residual)
        assert given.intercept == (story != "advertising")
        assert story != "advertising" or min(system.x) > 0


def test_stock_prices_form_one_series():
    (rubric,) = draw("regression", 1, story="stocks", difficulty="hard")
    given = rubric.given
    assert [*given.table[1:, 0], given.at[0]] == list(given.y)
    assert [*given.table[1:, 1], given.at[1]] == list(given.table[:, 0])


def test_a_large_table_shows_the_first_rows_of_its_data_files():
    words = wording(story="housing", difficulty="computer", rows=1000)
    assert "invented" in words.statement
    assert "first 5 of 1000" in words.statement
    features, labels = (text.splitlines() for text in words.data.values())
    assert len(features) == len(labels) == 1000
    printed = [line for line in words.statement.splitlines() if line.startswith("| $")][1:]
    assert [list(map(float, line.split("$")[1::2])) for line in printed] == [
        list(map(float, f"{row},{label}".split(",")))
        for row, label in zip(features[:5], labels[:5], strict=True)
    ]


def test_an_authors_headings_stay_text_and_numbers_exact():
    given = {"t": ["1/3", 1, 2], "y": [0.125, 1, 0], "names": ["a|b *c*"], "label": "$5"}
    text = to_text(wording(given=given).statement)
    assert all(piece in text for piece in ("a|b *c*", "$5", "1/3", "0.125"))
    assert "invented" not in text


def test_a_fit_through_the_origin_is_named_in_the_later_parts():
    given = {"t": [1, 2, 3], "y": [3, 1, 2], "at": [7]}  # the slope is 11/14
    marks = mark("regression", given, {"prediction": "11/2", "rms": "sqrt(25/14)"})
    assert {m.mistake for m in marks.values()} == {"ones_column_left_out"}


def test_a_miscopied_design_matrix_is_charged_once():
    answers = {"design": "[1 0; 1 1; 1 3]", "weights": "[30/7, -12/7]", "rms": "sqrt(24/7)"}
    marks = mark("regression", LINE, answers)
    assert marks["weights"].mistake == marks["rms"].mistake == "follow_through"


@pytest.mark.parametrize("story", ["housing", "advertising"])
def test_short_tables_repeat_no_row_and_hold_no_constant_feature(story):
    for given in (rubric.given for rubric in draw("regression", 25, story=story)):
        assert len({(*row, y) for row, y in zip(given.table, given.y, strict=True)}) == 4
        assert all(len(set(column)) > 1 for column in given.table.T)


def test_measured_data_stays_in_decimals_in_the_solution():
    solution = wording(given={"t": [0.04, 0.08, 0.2], "y": [1.01, 2.5, 3], "at": [0.5]}).solution
    assert "1 & 0.04" in solution
    assert r"\cdot 0.5" in solution


# y = 1 + 2t − t² + 3t³ exactly.
CUBIC = {"t": [-1, 0, 1, 2, 3], "y": [-5, 1, 5, 25, 79], "model": [1, "t", "t^2", "t^3"]}


def test_a_model_on_an_authors_data():
    given = CUBIC | {"model": ["t^2", 1], "at": [2]}
    marks = mark("regression", given, {"design": "[1 1; 0 1; 1 1; 4 1; 9 1]"})
    assert marks["design"].status == "correct"
    assert "x_{1}t^{2} + x_{2}$" in wording(given=given).statement


@pytest.mark.parametrize(
    "given", [CUBIC, {"features": [[t, t**2, t**3] for t in CUBIC["t"]], "y": CUBIC["y"]}]
)
def test_polyfits_order_is_named_and_no_feedback_speaks_of_an_unseen_matrix(given):
    right, backwards, other = (
        mark("regression", given, {"weights": weights})["weights"]
        for weights in ("[1, 2, -1, 3]", "[3, -1, 2, 1]", "[7, 7, 7, 7]")
    )
    assert (right.share, backwards.mistake, backwards.share) == (1, "terms_reversed", 0.5)
    assert "A" not in other.feedback


def test_redundant_terms_take_any_best_fit():
    given = {"t": [0, 1, 2], "y": [6, 0, 0], "model": [1, "t", "2t + 1"]}
    assert mark("regression", given, {"weights": "[4, -5, 1]"})["weights"].status == "correct"
    assert all(any(r.system.residual) for r in draw("regression", 5, model=given["model"]))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"model": [1, "sin(t)"]}, "not a polynomial"),
        ({"model": [1, "u"]}, "not a polynomial"),
        ({"model": [1]}, "must use t"),
        ({"model": [1, "t"], "story": "housing"}, "leave out `story`"),
        ({"model": [1, "t", "t^2"], "rows": 3}, "must exceed"),
        ({"given": CUBIC | {"model": ["t2"]}}, "uses t2"),
        ({"given": CUBIC | {"intercept": False}}, "has the term 1"),
    ],
)
def test_a_model_that_makes_no_sense_is_refused(keys, message):
    with pytest.raises(UserError, match=message):
        spec_of("regression", **keys)


def test_an_authors_text_is_not_contradicted_by_the_story():
    words = wording(story="housing", text="Seedlings: ${{ t }}$, ${{ y }}$ and ${{ at }}$.")
    texts = [words.title, words.solution, *(part.prompt for part in words.parts)]
    assert not any(term in " ".join(texts).lower() for term in ("hous", "price", "dollar"))


def test_seventeen_digits_are_previewed_with_about_four():
    t = [repr(k / 7) for k in range(1, 40)]
    words = wording(given={"t": t, "y": t[::-1]})
    assert "| $0.143$ | $5.571$ |" in words.statement
    assert words.data["p_given_t.csv"].startswith("0.14285714285714285\n")
