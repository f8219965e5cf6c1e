"""What a platform cannot take as it was set: whole arrays, many right answers, and essays."""

import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from PIL import Image

from tests.export.test_questions import BOOK, export, shown  # noqa: F401

# ruff: noqa: F811

WRITTEN = {
    "id": "q",
    "type": "question",
    "text": "Let $n = 3$.",
    "parts": {
        "double": {"ask": "Double it.", "key": "6"},
        "why": {
            "ask": "Why is (a) even?",
            "written": True,
            "solution": "Two divides it.",
            "rubric": {"Names the factor": 2, "Concludes": 1},
        },
    },
}


def question(key, **more):
    parts = {"v": {"ask": "Give it.", "key": key, **more}}
    return {"id": "q", "type": "question", "text": "A question.", "parts": parts}


@pytest.mark.parametrize(
    "problem",
    [
        {"type": "projection", "rows": 3, "cols": 2, "ask": ["matrix"]},
        {"type": "least_squares", "ask": ["x"]},
        {"type": "basis", "ask": ["basis"]},
    ],
)
def test_no_constant_earns_a_tenth_of_an_array_on_canvas(export, problem):
    (group,) = export("canvas", {"id": "p", **problem}, variants=40).groups
    lows = {float(item.node.findtext(".//vargte")) for item in group.items}
    earned = Counter(
        low for low in {0, 1, *lows} for item in group.items if item.mark(low + 1e-4)[0]
    )
    assert len(group.items) > 30 and max(earned.values()) <= len(group.items) / 10


def test_canvas_asks_fixed_data_with_zeros_as_one_sum(export):
    (item,) = export("canvas", question("[[2, 0], [0, 5]]")).items
    for answer in ([[2, 0], [0, 5]], [[5, 0], [0, 2]], [[2, 1], [0, 5]], [[0, 0], [0, 0]]):
        assert item.mark(item.number_for(answer))[0] == (answer == [[2, 0], [0, 5]])


@pytest.mark.parametrize(
    ("key", "up_to", "form"),
    [
        ("[0, -2, 6]", "scale", [0, 1, -3]),
        ("[-1, 2] / sqrt(5)", "scale", [1, -2]),
        ("[-3, 4] / 5", "sign", [0.6, -0.8]),
        ("-sqrt(2)", "sign", [1.4142]),
        ("[3, -1, 2]", "order", [-1, 2, 3]),
        ("[[-1, 2], [3, 4]]", "column_signs", [1, 2, -3, 4]),
        ("[[-1, 2], [3, 4]]", "column_scales", [1, 1, -3, 2]),
        ("[[1, 1], [1, 2], [5, 8]]", "span", [1, 0, 2, 0, 1, 3, 0, 0, 0]),
    ],
)
def test_an_answer_up_to_something_is_asked_in_one_form(export, key, up_to, form):
    (asked,) = export("moodle", question(key, up_to=up_to))
    assert "Give it.</div>" not in asked.text and asked.parts[0].mark(form)[0] == pytest.approx(1)


def test_the_zeros_and_ones_of_an_echelon_form_earn_little(export):
    (asked,) = export("moodle", question("[[1, 1], [1, 2], [5, 8]]", up_to="span"))
    assert asked.parts[0].mark([1, 0, 0, 0, 1, 0, 0, 0, 0])[0] == pytest.approx(0.1)


def test_subspaces_keeps_its_bases_and_certificates(grade):
    options = ["--to", "moodle", "--variants", 3, "--out", "q.xml"]
    kept, whole = re.search(
        r"carries (\S+) of the set's (\S+)", grade("export", "subspaces", *options).output
    ).groups()
    assert Fraction(kept) > Fraction(whole) * 9 / 10


def test_a_problem_that_only_mentions_anothers_data_is_left_out(export):
    first = {"id": "ls", "type": "least_squares", "ask": ["objective"]}
    later = question("trace(B.T @ B)") | {"let": {"B": "ls.A"}, "text": "Use $A$ from problem 1."}
    assert {asked.name.split()[0] for asked in export("moodle", first, later)} == {"ls"}
    assert "q: it uses another problem's data" in export.said


def test_several_processes_write_what_one_does(grade, monkeypatch):
    files = []
    for cores in (1, 2):
        monkeypatch.setattr("grader.support.parallel.cores", lambda cores=cores: cores)
        monkeypatch.setattr("grader.export.bank._VARIANTS_WORTH_A_PROCESS", 1)
        grade(
            "export",
            "projections",
            "--to",
            "canvas",
            "--variants",
            2,
            "--seed",
            1,
            "--out",
            "q.zip",
        )
        files.append(Path("q.zip").read_bytes())
    assert files[0] == files[1]


def test_moodle_says_what_it_makes_of_a_fraction(export):
    (asked,) = export("moodle", BOOK)
    assert "-2/3 counts as -2" in asked.text


def test_a_written_part_is_an_essay_on_moodle(export):
    cloze, essay = export("moodle", WRITTEN)
    assert len(cloze.gaps) == 1 and "Why" not in cloze.text and "mark 1)" in cloze.category
    assert (essay.node.get("type"), float(essay.node.findtext("defaultgrade"))) == ("essay", 3)
    assert "Double it." in essay.text and "divides" not in essay.text
    guide = essay.node.findtext("graderinfo/text")
    assert "Two divides it." in guide and "Names the factor (2)" in guide
    assert "essay questions, for you to mark: q_why" in export.said
    feedback = cloze.node.findtext("generalfeedback/text")
    assert "Solution" in feedback and "divides" not in feedback


def test_a_written_part_is_an_essay_on_canvas(export):
    _, group = export("canvas", WRITTEN).groups
    (essay,) = group.items
    assert (essay.type, group.points) == ("essay_question", 3)
    assert "Double it." in essay.text and "Why" in essay.text


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
def test_figures_and_the_files_that_a_problem_names_are_attached(export, platform):
    Image.new("RGB", (9, 9), "red").save("red.png")
    Path("my data.csv").write_text("1,2\n")
    Path("other.csv").write_text("3,4\n")
    problem = BOOK | {"ask": ["objective"], "text": "![red](red.png) Use `my data.csv`."}
    found = export(platform, problem, files=["my data.csv", "other.csv"])
    files = found[0].files if platform == "moodle" else found.files
    assert set(files.values()) >= {Path("red.png").read_bytes(), b"1,2\n"}
    assert "no question holds them: other.csv." in export.said
