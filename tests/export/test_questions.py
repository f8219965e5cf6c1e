"""`grade export` to Moodle and Canvas, on problems whose answers were worked by hand."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from grader.typeset.mathjax import platform_html
from tests.export import canvas, moodle

# x̂ = (−3, 5), r = (−1, 2, −1) and ‖r‖² = 6.
BOOK = {
    "id": "p",
    "type": "least_squares",
    "given": {"A": [[0, 1], [1, 1], [2, 1]], "b": [6, 0, 0]},
}
HOSTILE = "<b>x</b> ]]> &amp; {1:SA:=y} {#1} a~b #c =d %50% <gap 0> @ 'q' end"
OWN_TYPE = """
from grader.authoring import BaseGiven, BaseOptions, Mistake, Part, Rubric, answers, part

class Given(BaseGiven, frozen=True):
    said: str

class Own(Rubric):
    name, summary, default_ask = "own", "", ("number", "pick")
    Options, Given, draw = BaseOptions, Given, None
    wording = "{% block ask_number %}Six?{% endblock %}{% block ask_pick %}Which?{% endblock %}"

    @part("number", "")
    def number(self):
        return Part(answers.Number(), 6, lambda: [Mistake("slip", 7, self.given.said, 0.25)])

    @part("pick", "")
    def pick(self):
        return Part(answers.Choice(("plain", self.given.said)), self.given.said)
"""


@pytest.fixture
def export(grade):
    def run(platform, *problems, variants=4, status=0, **keys):
        Path("spec.yaml").write_text(json.dumps({**keys, "problems": problems}))
        reader, out = (moodle, Path("q.xml")) if platform == "moodle" else (canvas, Path("q.zip"))
        options = ["--to", platform, "--variants", variants, "--seed", "tests", "--out", out]
        run.said = grade("export", "spec.yaml", *options, status=status).output
        return None if status else reader.read(out.read_bytes())

    return run


def shown(page):
    """The text that a browser shows, and the tags that it meets."""
    parser, texts, tags = HTMLParser(), [], set()
    parser.handle_data, parser.handle_starttag = texts.append, lambda tag, _: tags.add(tag)
    parser.feed(page)
    return "".join(texts), tags


def choice(answer, options=5, **given):
    listed = [f"Option {number}" for number in range(options)]
    given = {"question": "Which?", "options": listed, "answer": answer, "shuffle": False, **given}
    return {"id": "p", "type": "choice", "given": given}


def test_moodle_lays_out_weighs_and_marks_a_worked_example(export):
    (question,) = export("moodle", BOOK | {"ask": ["gram", "x", "residual"], "points": 6})
    gram, x, residual = question.parts
    assert question.category == "$course$/top/Problem set/1 p (mark 6)"
    assert gram.weight == x.weight == residual.weight
    assert [len(row) for row in gram.rows] == [2, 2]
    assert gram.mark(["5", "3", "3", "4"])[0] == 0.75
    assert x.mark(["-3.0009", "4.9991"])[0] == 1
    assert x.mark(["-3.001", "4.999"])[0] == 0
    credit, feedback = residual.mark(["1", "-2", "1"])
    assert credit == 0.5 and "b − Ax̂" in feedback
    assert "as a decimal" in question.text and "Solution" in question.solution


def test_canvas_asks_every_entry_of_fixed_data_and_hides_the_solutions(export):
    quiz = export("canvas", BOOK | {"ask": ["x", "objective"], "points": 4})
    assert [group.points for group in quiz.groups] == [1, 1, 2]
    for item, key in zip(quiz.items, (-3, 5, 6), strict=True):
        assert [item.mark(key + off)[0] for off in (-0.001, 0.0009, 0.001)] == [False, True, False]
        assert "0 &amp; 1" in item.text
    assert (quiz.settings["hide_results"], quiz.settings["available"]) == ("always", "false")


def test_a_residual_that_the_author_mentions_is_defined(export):
    problem = BOOK | {"ask": ["objective"], "text": "{{ statement }} Mind the residual."}
    (question,) = export("moodle", problem, residual="b-Ax")
    assert re.search(r"The residual is \\\(r=b-A", question.text)


def test_the_tolerance_of_the_spec_holds_on_both(export):
    problem = BOOK | {"ask": ["objective"], "tolerance": {"rtol": 0.1, "atol": 0.4}}
    (question,), (item,) = export("moodle", problem), export("canvas", problem).items
    for typed, is_right in [("4.999", False), ("5", True), ("7", True), ("7.001", False)]:
        assert question.parts[0].mark([typed])[0] == item.mark(typed)[0] == is_right
    assert "0.4 plus 10%" in question.text and "0.4 plus 10%" in item.text


def test_a_small_number_survives_the_rounding_of_canvas(export):
    problem = BOOK | {"given": {"A": [[30000], [0]], "b": [1, 1]}, "ask": ["x"]}
    (item,) = export("canvas", problem).items
    factor = int(re.search(r"Multiply it by (\d+)", item.text)[1])
    marks = [item.mark(typed * factor)[0] for typed in (3.33e-5, 3.35e-5, 0)]
    assert marks == [True, False, False]


def test_moodle_shows_the_same_form_whether_or_not_there_is_a_number(export):
    questions = export("moodle", {"id": "p", "type": "pd_parameter"}, variants=12)
    ends = [part for question in questions for part in question.parts]
    assert {part.lead.mark("A finite number")[0] for part in ends} == {0, 1}
    forms = {
        (*(answer.text for answer in part.lead.answers), *(box.width for box in part.gaps[1:]))
        for part in ends
    }
    assert len(forms) == 1


def test_ticks_earn_their_share(export):
    (question,) = export("moodle", choice(["a", "b"], options=6))
    marks = [question.parts[0].mark([list(ticked)])[0] for ticked in ("ab", "a", "abc", "abcdef")]
    assert marks == [1, 0.5, 0.75, 0]


def test_an_all_or_nothing_list_earns_nothing_in_part(export):
    problem = choice(["a", "c"], partial=False)
    (question,), (item,) = export("moodle", problem), export("canvas", problem).items
    assert len(item.options) == 2**5
    for label in item.options:
        assert question.parts[0].mark([label])[0] == item.mark(label)[0] == (label == "a, c")


def test_any_of_several_right_options_is_right(export):
    problem = choice(["b", "d"], several=False, feedback={"a": "Too small."})
    (question,), (item,) = export("moodle", problem), export("canvas", problem).items
    for label in "abcde":
        assert question.parts[0].mark([label])[0] == item.mark(label)[0] == (label in "bd")
    assert "Too small." in question.parts[0].mark(["a"])[1] and "Too small." in item.mark("a")[1]


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
@pytest.mark.parametrize(
    ("problem", "named"),
    [
        (
            {
                "type": "question",
                "text": "Any.",
                "parts": {"v": {"ask": "A positive number.", "key": "1", "accept": "v > 0"}},
            },
            "q_v: it has many right answers",
        ),
        ({"type": "code", "function": "least_squares"}, "q: it is code"),
        (choice(["a", "b"], options=7, partial=False), "q_answer: only the exact list"),
        (
            BOOK | {"given": {"A": [[3], [0]], "b": [1, 1]}, "ask": ["x"], "tolerance": {}},
            "q_x: no decimal meets its tolerance",
        ),
    ],
)
def test_what_cannot_be_marked_is_named_and_never_asked(export, platform, problem, named):
    problem = problem | {"id": "q", "points": 3}
    found = export(platform, BOOK | {"ask": ["objective"]}, problem)
    assert len(found if platform == "moodle" else found.items) == 1
    assert named in export.said and "1 of the set's 4 points" in export.said
    export(platform, problem, status=2)
    assert named in export.said


def test_a_pool_never_gives_one_problem_twice(export):
    pool = [{"id": id, "type": "projection", "ask": ["distance"]} for id in "abc"]
    problem = {"pool": pool, "pick": 2, "points": 3}
    places = {}
    for question in export("moodle", problem):
        places.setdefault(question.category, set()).add(question.name[0])
    assert list(places.values()) == [{"a", "c"}, {"b"}]
    groups = export("canvas", problem).groups
    assert [({item.part[0] for item in group.items}, group.points) for group in groups] == [
        ({"a", "c"}, 3),
        ({"b"}, 3),
    ]


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
def test_pictures_and_large_data_are_attached(export, platform):
    given = {"A": [[1, row] for row in range(60)], "b": [row % 7 for row in range(60)]}
    line = {"id": "q", "type": "projection", "given": {"A": [[1], [2]], "b": [3, 1]}}
    found = export(platform, BOOK | {"given": given, "ask": ["x", "residual"]}, line)
    files = found[0].files | found[1].files if platform == "moodle" else found.files
    assert "".join(f"1,{row}\n" for row in range(60)).encode() in files.values()
    assert any(data.startswith(b"\x89PNG") for data in files.values())
    assert "p_residual: its answer is larger" in export.said


def test_an_authors_text_stays_text(export):
    # A spec's `text` is Markdown and Jinja, in which `&amp;` and `{#` mean something.
    said = HOSTILE.replace("&amp;", "&")
    problem = BOOK | {"ask": ["objective"], "title": HOSTILE}
    problem["text"] = "{% raw %}" + said + "{% endraw %}"
    (question,) = export("moodle", problem, title=f"A/B {HOSTILE}\x07")
    quiz = export("canvas", problem, title=HOSTILE, instructions=said)
    assert len(question.gaps) == 1 and question.category.count("/") == 3
    for page in (question.text, quiz.items[0].text):
        text, tags = shown(page)
        assert HOSTILE in text and said in text and not tags & {"b", "gap"}
    assert quiz.settings["title"] == HOSTILE and said in shown(quiz.settings["description"])[0]


def test_labels_and_feedback_stay_text(export):
    Path("own.py").write_text(OWN_TYPE)
    said = f"={HOSTILE} \\(x\\) $$ }}\\"
    problem = {"id": "p", "type": "own", "given": {"said": said}}
    (question,) = export("moodle", problem, plugins=["own.py"])
    number, pick = question.parts
    assert number.mark(["7"]) == (0.25, said)
    assert [pick.mark([label])[0] for label in (said, "plain")] == [1, 0]
    number, pick = export("canvas", problem, plugins=["own.py"]).items
    assert said in shown(number.mark(7)[1])[0] and "\\(x" not in number.mark(7)[1]
    assert [pick.mark(label)[0] for label in (said, "plain")] == [True, False]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("$a < b$", r"\(a\lt b\)"),
        (r"$\frac12 x_1^2$", r"\(\frac{1}{2}x_{1}^{2}\)"),
        (r"$\text{<i>}$", r"\(\text{&lt;i&gt;}\)"),
        (r"\$\$5", "<span>$</span><span>$</span>5"),
    ],
)
def test_only_formulas_reach_mathjax(markdown, expected):
    assert platform_html(markdown, inline=True) == expected


def test_a_text_that_canvas_would_discard_is_refused(export):
    export("canvas", BOOK | {"text": "word " * 3300}, status=2)
    assert "`p`" in export.said and "Shorten" in export.said and not Path("q.zip").exists()


def test_a_seed_repeats_an_export_and_the_file_is_private(export):
    files = []
    for _ in range(2):
        export("canvas", {"id": "p", "type": "definiteness"})
        files.append(Path("q.zip").read_bytes())
    assert files[0] == files[1] and not Path("q.zip").stat().st_mode & 0o077


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--to moodle --out q.zip", "must end in .xml"),
        ("--to canvas --packages scipy --out q.zip", "for Gradescope"),
        ("--to gradescope --variants 3 --out q.zip", "not --variants"),
        ("--to gradescope --packages=--index-url=x --out q.zip", "is not a package"),
    ],
)
def test_options_that_do_not_fit_are_refused(grade, options, message):
    assert message in grade("export", "projections", *options.split(), status=2).stderr
