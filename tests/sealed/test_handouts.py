"""What a student can do with their own folder, and what is not in it."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from grader.cli import grade

MANUAL = Path(__file__).parents[2] / "docs"
TASK = '''
import numpy as np
from grader.tasks import Mistake, code_task

def cases(rng):
    return {"vectors": [np.array([rng.randint(1, 9) for _ in range(3)]) for _ in range(4)]}

@code_task(cases, mistakes=[Mistake("squared", "It divides by the square.", lambda v: v / (v @ v))])
def unit(v):
    """Return the unit vector along v."""
    return v / np.linalg.norm(v)
'''


def run(*arguments, status=0):
    result = CliRunner().invoke(grade, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


@pytest.fixture
def issue(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (MANUAL / "own-types.md").read_text()
    Path("ridge.py").write_text(re.search(r'(?s)title="ridge.py"\n(.*?)```', page)[1])
    Path("unit.py").write_text(TASK)

    def issued(spec):
        Path("spec.yaml").write_text(spec)
        run("generate", "spec.yaml", "--count", 1, "--seed", 1, "--format", "none", "--out", "hw")
        return Path("hw/students/s001")

    return issued


def check(folder, text, *options):
    (folder / "work.py").write_text(text)
    parts = json.loads(run(folder / "work.py", "--json", *options))["parts"]
    return {part["id"]: part for part in parts}


def test_an_authors_type_is_checked_without_its_file(issue):
    folder = issue("plugins: [ridge.py]\nproblems: [{id: r, type: ridge}]")
    text = (folder / "problems.json").read_text()
    assert "ignores the penalty" not in text
    assert "penalty_left_out" not in text
    given = json.loads(text)["problems"][0]["given"]
    A, b = np.array(given["A"]), np.array(given["b"])
    M = A.T @ A + given["penalty"] * np.eye(2)
    right = check(folder, f"r_matrix = {M.tolist()}\nr_x = {np.linalg.solve(M, A.T @ b).tolist()}")
    assert [part["status"] for part in right.values()] == ["correct", "correct"]
    slip = check(folder, f"r_x = {np.linalg.lstsq(A, b)[0].tolist()}")["r_x"]
    assert (slip["mistake"], slip["score"]) == ("penalty_left_out", 0.5)
    wrong = check(folder, "r_x = [40, 50]")["r_x"]
    assert (wrong["status"], wrong["hint"]) == ("wrong", "Set the gradient to zero.")

    followed = f"r_matrix = {(2 * M).tolist()}\nr_x = {np.linalg.solve(2 * M, A.T @ b).tolist()}"
    assert "marked at hand-in" in check(folder, followed)["r_x"]["feedback"]
    assert "Score: at least" in run(folder / "work.py")
    assert check(folder, followed, "--plugin", "ridge.py")["r_x"]["mistake"] == "follow_through"


@pytest.mark.parametrize(
    ("body", "status", "mistake"),
    [
        ("v / (v @ v) ** 0.5", "correct", None),
        ("v / (v @ v)", "wrong", "squared"),
        ("v", "wrong", None),
        ("(v / (v @ v) ** 0.5).round(3)", "partial", "inaccurate"),
        ("None", "wrong", "returns_nothing"),
    ],
)
def test_an_authors_task_is_checked_without_its_file(issue, body, status, mistake):
    folder = issue("plugins: [unit.py]\nproblems: [{id: u, type: code, function: unit}]")
    assert "linalg" not in (folder / "problems.json").read_text()
    part = check(folder, f"def unit(v):\n    return {body}")["u"]
    assert (part["status"], part["mistake"], part["max_score"]) == (status, mistake, 4)


def test_a_form_only_check_cannot_be_edited_into_a_full_one(issue):
    folder = issue(
        "self_check: format\n"
        "problems: [{id: ls, type: least_squares}, {id: f, type: code, function: rank}]"
    )
    problems = folder / "problems.json"
    problems.write_text(problems.read_text().replace('"format","', '"full","'))
    assert json.loads(problems.read_text())["self_check"] == "full"
    assert json.loads(problems.read_text())["problems"][0]["given"] == {}
    parts = check(folder, Path("hw/solutions/s001/submission.py").read_text())
    assert {part["status"] for part in parts.values()} == {"ungraded"}
    assert check(folder, "ls_x = [1, 2, 3, 4, 5, 6]")["ls_x"]["status"] == "unreadable"
    run("generate", problems, "--count", 1, "--out", "again", status=2)
