"""A question in each command, as its author and their students meet it."""

import csv
import json
import re
import statistics
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from grader.spec.loader import load_spec
from grader.spec.reference import json_schema
from grader.typeset import to_html
from tests.questions.helpers import read_json, spec_of, variants

COURSES = sorted((Path(__file__).parents[2] / "examples/courses").glob("*.yaml"))
SPEC = """
problems:
  - id: q
    type: question
    let:
      A: random_matrix(2, 2)
      planted: random_vector(2)
      b: A @ planted
      twice: 2 * planted
    text: Let $A = {{ A }}$ and $b = {{ b }}$.
    parts:
      x: {ask: Solve $Ax = b$., key: planted}
      y: {ask: Double it., key: twice}
      v: {ask: Give a vector along $b$., key: b, up_to: scale}
"""


def generate(grade, text, *flags, status=0):
    Path("spec.yaml").write_text(text, encoding="utf-8")
    arguments = ("spec.yaml", "--count", 2, "--format", "md", "--out", "hw", *flags)
    return grade("generate", *arguments, status=status)


def answer(student):
    """Solved by Cramer's rule, from what the student is given."""
    given = read_json(f"hw/students/{student}/problems.json")["problems"][0]["given"]
    ((a, b), (c, d)), (e, f) = given["A"], given["b"]
    x = [(e * d - b * f) / (a * d - b * c), (a * f - e * c) / (a * d - b * c)]
    Path("in").mkdir(exist_ok=True)
    text = f"q_x = {x}\nq_y = {[2 * each for each in x]}\nq_v = {[-3 * e, -3 * f]}\n"
    Path(f"in/{student}.py").write_text(text)
    return f"in/{student}.py"


def scores(grade):
    grade("batch", "in", "--release", "hw", "--out", "grades")
    with Path("grades/grades.csv").open(encoding="utf-8-sig") as file:
        return [row["score"] for row in csv.DictReader(file)]


def test_students_check_their_work_with_nothing_private_in_their_files(grade):
    generate(grade, SPEC)
    for path in Path("hw/students").rglob("*.*"):
        assert not re.search("planted|twice|random_", path.read_text(encoding="utf-8"))
    grade(answer("s001"), "--problems", "hw/students/s001/problems.json", "--fail-under", 100)


def test_a_release_grades_without_its_spec_and_takes_a_corrected_key(grade):
    generate(grade, SPEC.replace("2 * planted", "3 * planted"))
    Path("spec.yaml").unlink()
    answer("s001"), answer("s002")
    assert all(float(score) < 3 for score in scores(grade))
    assert "`twice` under `let` changed" in generate(grade, SPEC, status=2).stderr
    generate(grade, SPEC, "--amend")
    assert scores(grade) == ["3", "3"]


@pytest.mark.parametrize(
    ("old", "new", "is_correction"),
    [
        ("Double it.", "Double $x$.", True),
        ("up_to: scale", "up_to: sign, points: 2", True),
        ("      y: {ask: Double it., key: twice}\n", "", True),
        ("    text:", "    require: b[0] != 0\n    text:", True),
        ("{{ b }}$.", "{{ b }}$, and ${{ twice }}$.", True),
        ("random_vector(2)", "random_vector(2, low=1, high=9)", False),
        ("A @ planted", "A.T @ planted", False),
        ("      twice:", "      more: random_vector(2)\n      twice:", False),
        ("      v: {", "      w: {ask: One., key: 1}\n      v: {", False),
    ],
)
def test_an_amendment_keeps_every_variant_or_is_refused(grade, old, new, is_correction):
    generate(grade, SPEC)
    before = [student["variants"] for student in read_json("hw/release.json")["students"]]
    generate(grade, SPEC.replace(old, new), "--amend", status=0 if is_correction else 2)
    assert [student["variants"] for student in read_json("hw/release.json")["students"]] == before


def test_a_name_that_is_no_longer_printed_is_no_longer_handed_out(grade):
    generate(grade, SPEC.replace("{{ b }}$.", "{{ b }}$ ${{ twice }}$."))
    generate(grade, SPEC, "--amend")
    assert "twice" not in Path("hw/students/s001/problems.json").read_text(encoding="utf-8")


def test_a_question_can_be_practised_and_exported(grade):
    Path("spec.yaml").write_text(SPEC)
    assert "Solve Ax = b" in grade("quiz", "spec.yaml", "--progress", "p.json").stdout
    grade("export", "spec.yaml", "--to", "moodle", "--variants", 2, "--out", "bank.xml")
    bank = Path("bank.xml").read_text(encoding="utf-8")
    assert bank.count(":NUMERICAL:") == 2 * 6 and "first nonzero entry" in bank


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (" and $b = {{ b }}$", "", "`x` needs `planted`, of which the sheet shows nothing"),
        ("ask: Double it., ", "", "`y`: the wording has no `ask`"),
        ("key: twice", "key: twice, mistakes: {m: {value: 2 * x, say: No.}}", "`m` earns full"),
    ],
)
def test_check_finds_an_authors_slips(grade, old, new, fault):
    Path("spec.yaml").write_text(SPEC.replace(old, new))
    assert fault in grade("check", "spec.yaml", "--variants", 2, status=1).stdout


def test_a_written_problem_is_answered_under_its_id_and_waits_for_a_person(grade):
    generate(grade, "problems: [{id: proof, type: written, text: Why?, points: 3}]")
    Path("work.py").write_text('proof = "Because."')
    problems = ("--problems", "hw/students/s001/problems.json", "--json")
    for work in ("work.py", "hw/solutions/s001/submission.py"):
        (part,) = json.loads(grade(work, *problems).stdout)["parts"]
        assert (part["id"], part["status"], part["score"]) == ("proof", "unmarked", None)


@pytest.mark.parametrize("path", COURSES, ids=lambda path: path.stem)
def test_the_courses_homework_is_sound_and_fits_the_schema(grade, path):
    grade("check", path, "--variants", 3)
    jsonschema.validate(yaml.safe_load(path.read_bytes()), json_schema(load_spec(path).catalog))


def test_the_courses_problems_are_short():
    blocks = [
        block
        for path in COURSES
        for block in path.read_text(encoding="utf-8").partition("problems:\n")[2].split("\n\n")
    ]
    assert len(blocks) == 21
    assert statistics.median(len(block.splitlines()) for block in blocks) <= 15


def test_a_set_without_questions_does_not_load_their_language():
    code = (
        "import sys; from grader.spec.loader import load_spec; load_spec('projections'); "
        "assert 'grader.expressions' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_model_answer_shows_its_figure(tmp_path):
    (tmp_path / "cone.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    problem = {"type": "written", "text": "Sketch it.", "solution": "![A cone](cone.svg)"}
    (wording,) = variants(spec_of(problem, folder=tmp_path), 1)
    assert 'src="data:image/svg+xml' in to_html(wording.parts[0].model_answer)
