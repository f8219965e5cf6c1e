import json
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from grader.catalog import built_in_types
from grader.spec.loader import built_in_sets, load_spec
from grader.tasks import NAMES

ROOT = Path(__file__).resolve().parents[2]

LECTURE_ANSWERS = """
thirds_x = (1/3, −1/3)
thirds_residual = (−1/3, −2/3, 1/3)
thirds_objective = 2/3
line_gram = [[5, 3], [3, 3]]
line_rhs = (0, 6)
line_gram_inverse = [[1/2, −1/2], [−1/2, 5/6]]
line_x = (−3, 5)
line_fit = (5, 2, −1)
line_residual = (−1, 2, −1)
diagonal_dimension = 1
diagonal_orthonormal = (1, 1, 1)/√3
pair_dimension = 2
pair_basis = [[1, 1, 0], [0, 0, 1]]
floor_dimension = 2
floor_basis = [[1, 0, 0], [0, 1, 0]]
identity_class = PD
identity_shape = bowl
negated_class = Negative definite
negated_shape = cap
mixed_class = indefinite
mixed_shape = saddle
mixed_witness = (1, 0)
"""


def test_the_lectures_own_answers_earn_full_marks(grade):
    grade("generate", "worked-examples", "--count", 1, "--format", "none", "--out", "set")
    Path("answers.txt").write_text(LECTURE_ANSWERS, encoding="utf-8")
    grade("answers.txt", "--problems", "set/students/s001/problems.json", "--fail-under", 100)


@pytest.mark.parametrize("name", built_in_sets())
def test_the_solution_earns_everything_and_the_starter_nothing(grade, name):
    grade("generate", name, "--count", 1, "--seed", 1, "--format", "none", "--out", "set")
    solved = json.loads(grade("set/solutions/s001/submission.py", "--json").stdout)
    assert {part["status"] for part in solved["parts"]} <= {"correct", "unmarked"}
    starter = json.loads(grade("set/students/s001/submission.py", "--json").stdout)
    assert {part["status"] for part in starter["parts"]} == {"missing"}
    assert starter["notes"] == []


def test_the_sets_cover_the_curriculum():
    problems = [entry.problem for name in built_in_sets() for entry in load_spec(name).entries]
    assert {problem.type for problem in problems} >= {*built_in_types(), "code", "written"}
    assert {problem.given["function"] for problem in problems if problem.type == "code"} == {*NAMES}


def test_check_gives_a_line_for_each_problem_and_the_mistakes_on_request(grade):
    *lines, last = grade("check", "projections", "--variants", 5).stdout.splitlines()
    ids = [entry.problem.id for entry in load_spec("projections").entries]
    assert [line.split()[0] for line in lines] == ids and "full marks" in last
    assert all(fact in lines[0] for fact in ("5 distinct in 5", "denominators up to", "a guess"))
    assert "caught in 5 of 5" in grade("check", "projections", "--variants", 5, "--mistakes").stdout


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ("tolerance: {atol: 100}", "so wide that 0 passes"),
        ("tolerance: {atol: 100}, ask: [residual]", "`residual_sign` earns full marks"),
        ("text: '{{ c }}'", "'c' is undefined"),
        ("text: '{{ A.tofile(\"leak\") }}'", "unsafe"),
        ("text: '$\\nosuchcommand$'", "nosuchcommand"),
        ("text: 'Fit ${{ A }}$ to b.'", "leaves out the drawn `b`"),
    ],
)
def test_check_exits_1_on_a_fault(grade, keys, fault):
    Path("spec.yaml").write_text(f"problems: [{{id: ls, type: least_squares, {keys}}}]")
    assert fault in grade("check", "spec.yaml", "--variants", 2, status=1).stdout


def test_the_key_of_real_data_can_be_read_back(grade):
    data = np.random.default_rng(0).normal(size=(14, 12))
    np.savetxt("A.csv", data[:, 1:], delimiter=",")
    np.savetxt("b.csv", data[:, 0])
    Path("spec.yaml").write_text(
        "problems:\n"
        "- {id: a, type: least_squares, given: {A: A.csv, b: b.csv}, ask: [x]}\n"
        "- {id: b, type: projection, given: {A: A.csv, b: b.csv}, ask: [distance]}\n"
    )
    assert "No faults" in grade("check", "spec.yaml").stdout


def write_ridge(right, wrong):
    page = (Path(__file__).parents[2] / "docs/own-types.md").read_text(encoding="utf-8")
    source = re.search(r'title="ridge.py"\n(.*?)```', page, re.DOTALL)[1]
    Path("ridge.py").write_text(source.replace(right, wrong), encoding="utf-8")
    Path("spec.yaml").write_text("plugins: [ridge.py]\nproblems: [{id: s, type: ridge}]")
    return source[: source.index(right)].count("\n") + 1


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ("block ask_x", "block ask_y", "no block `ask_x`"),
        ("Vector(len(key))", "Vector(3)", "not a list of 3 numbers"),
        ('Follow(("matrix"', 'Follow(("matrx"', "Did you mean `matrix`?"),
    ],
)
def test_check_finds_the_slips_in_an_authors_type(grade, right, wrong, fault):
    write_ridge(right, wrong)
    assert fault in grade("check", "spec.yaml", "--variants", 1, status=1).stdout


def test_an_error_in_an_authors_type_is_given_with_its_line(grade):
    cause = f"ridge.py, line {write_ridge('draws.nonzero', 'draws.nonzer')}: AttributeError"
    assert cause in grade("check", "spec.yaml", status=1).stdout
    assert cause in grade("generate", "spec.yaml", "--count", 1, "--out", "out", status=2).stderr


@pytest.mark.parametrize(
    ("wrong", "error"), [("self.rhs.shape + 1", "TypeError"), ("self.rhs.shap", "AttributeError")]
)
def test_an_error_that_only_the_wording_meets_is_given_with_its_line(grade, wrong, error):
    line = write_ridge("    @property\n    def rhs", "    @property\n    def rhs")
    source = Path("ridge.py").read_text(encoding="utf-8").replace("{{ r.rhs }}", "{{ r.own }}")
    own = f"    @property\n    def own(self):\n        return {wrong}\n\n    @property\n    def rhs"
    Path("ridge.py").write_text(source.replace("    @property\n    def rhs", own), encoding="utf-8")
    issued = grade("generate", "spec.yaml", "--count", 1, "--format", "md", "--out", "o", status=2)
    assert f"ridge.py, line {line + 2}: {error}" in issued.stderr


def test_generate_says_which_column_it_took_for_the_ids(grade):
    Path("class.csv").write_text("name,login,number\nAda,al7,1001\n")
    issued = grade(
        "generate", "projections", "--roster", "class.csv", "--format", "none", "--out", "o"
    )
    assert "ids come from the column `login`" in issued.stdout


def test_init_never_overwrites(grade):
    grade("init")
    Path("spec.yaml").write_text("mine")
    assert "exists already" in grade("init", status=2).stderr
    assert Path("spec.yaml").read_text() == "mine"


def test_list_names_everything(grade):
    output = grade("list").stdout
    assert all(name in output for name in (*built_in_sets(), *built_in_types(), *NAMES))
    assert "left_inverse" in grade("list", "least_squares").stdout
    assert grade("list", "definiteness.yaml").stdout.startswith("# ")


def test_the_example_holds_the_problems_of_its_spec(grade):
    example = ROOT / "examples/homework"
    Path("roster.csv").write_text("id,name\nada,Ada Example\n")
    grade("generate", example / "spec.yaml", "--roster=roster.csv", "--format=none", "--out=set")
    issued = Path("set/students/ada/problems.json").read_bytes()
    assert json.loads(issued) == json.loads((example / "problems.json").read_bytes())


@pytest.mark.parametrize("difficulty", ["normal", "hard"])
@pytest.mark.parametrize("story", ["housing", "admissions", "weather"])
def test_the_numbers_shown_are_the_givens(grade, story, difficulty):
    keys = f"id: p, type: regression, story: {story}, difficulty: {difficulty}"
    Path("spec.yaml").write_text(f"problems: [{{{keys}}}]")
    grade("generate", "spec.yaml", "--count", 1, "--seed", "s", "--format", "md", "--out", "hw")
    (problem,) = json.loads(Path("hw/students/s001/problems.json").read_text())["problems"]
    given = problem["given"]
    features = [[t] for t in given["t"]] if "t" in given else given["features"]
    sheet = Path("hw/students/s001/sheet.md").read_text(encoding="utf-8")
    shown = [re.findall(r"[-\d.]+", row) for row in re.findall(r"(?m)^\| \$[-\d].*", sheet)]
    rows = [[*row, y] for row, y in zip(features, given["y"], strict=True)]
    assert [list(map(Fraction, row)) for row in shown] == [list(map(Fraction, row)) for row in rows]
