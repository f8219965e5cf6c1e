import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from grader.cli import grade
from grader.cli.terminal import dialogue
from grader.tutor import progress_file, tutor
from grader.tutor import round as rounds

BOOK = (
    "{id: book, type: least_squares, given: {A: [[0, 1], [1, 1], [2, 1]], b: [6, 0, 0]}, ask: %s}"
)
PROGRESS = Path("progress.json")


@pytest.fixture
def quiz(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(problems, *lines, options=(), status=0):
        Path("spec.yaml").write_text(f"problems: [{problems}]", encoding="utf-8")
        arguments = ["quiz", "spec.yaml", "--progress", str(PROGRESS), "--seed", "1", *options]
        typed = b"".join((x if isinstance(x, bytes) else x.encode()) + b"\n" for x in lines)
        result = CliRunner().invoke(grade, arguments, input=typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return " ".join(result.output.split())

    return run


def test_it_starts_with_no_set_up(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    result = CliRunner().invoke(grade, ["quiz"], input="topic\nprojections\nsolution\n")
    assert result.exit_code == 0
    assert re.search(
        "A>.*Subspaces.*Projection in the plane.*Worked solution.*Summary", result.output, re.S
    )
    (saved,) = tmp_path.rglob("progress.json")
    assert progress_file.load(saved).clock == 1


def test_a_whole_problem(quiz):
    lines = ["banana", b"\xff", "", "5 3", "3 3", "hint", "-3 5", "1 -2 1", "-1 2 -1", "progress"]
    said = quiz(BOOK % "[gram, x, residual]", *lines)
    assert said.count("costs no try") == 2 and said.count("✓") == 3
    assert "Read as ⎡ 5 3 ⎤ ⎣ 3 3 ⎦ ✓" in said
    assert "Hint 1/" in said and "This is b − Ax̂" in said
    assert "residual: residual sign. 3 checks to go, the next now." in said
    assert "1 problem: 1 of 3 parts right" in said
    assert "residual sign" in quiz(BOOK % "[gram, x, residual]", options=["--report"])


def test_no_key_is_shown_while_a_part_that_follows_from_it_is_open(quiz):
    during, _, after = quiz(BOOK % "[x, fit]", "2 3", "2 3", "3 5 7").partition("Model answers")
    assert "The method is right" in during and "(−3, 5)" not in during
    assert "(−3, 5)" in after and "(5, 2, −1)" in after


def test_parts_marked_together_can_be_changed_until_the_last_is_in(quiz):
    problem = "{id: m, type: membership, given: {A: [[1], [0]], v: [0, 1]}}"
    said = quiz(problem, "yes", "back", "no", "0 1")
    assert "✗" not in said and said.index("✓") > said.index("certificate> 0 1")


def test_a_letter_that_is_an_option_is_not_a_command(quiz):
    given = "{question: Which, options: [1, 2, 3, 4, 5, 6, 7, last], answer: h, shuffle: false}"
    assert "✓" in quiz(f"{{id: c, type: choice, given: {given}}}", "h")


def test_new_skip_and_topic(quiz):
    problems = "{id: a, type: gradient, title: One}, {id: b, type: basis, title: Two}"
    said = quiz(problems, "new", "skip", "topic", "9", "1", "skip", "quit", "skip")
    assert re.findall(r"── \d\. (\w+)", said) == ["One", "One", "Two", "One", "One"]
    assert "1. Two" in quiz(problems, options=["--topic", "b"])
    assert "no topic `zzz`" in quiz(problems, options=["--topic", "zzz"], status=2)


def test_piped_answers_run_on_into_the_next_problem(quiz):
    other = "{id: c, type: least_squares, given: {A: [[1], [1]], b: [1, 3]}, ask: [objective]}"
    assert "2 of 2 parts right" in quiz(f"{BOOK % '[x]'}, {other}", "\ufeff-3 5\r", "2")


def test_an_answer_past_the_limit_is_refused_whole(quiz):
    said = quiz(BOOK % "[x]", "1 " * 500_000, "-3 5")
    assert said.count("costs no try") == 1 and "1 of 1 part right" in said


def test_large_data_is_in_files_and_an_answer_may_be_too(quiz, monkeypatch):
    def solve(self, prompt):
        if Path("x.txt").exists():
            raise EOFError
        (folder,) = Path().glob("orthograde-*")
        A, b = (np.loadtxt(folder / f"big_given_{name}.csv", delimiter=",") for name in "Ab")
        np.savetxt("x.txt", np.linalg.lstsq(A, b)[0])
        return "@x.txt"

    monkeypatch.setattr("tempfile.tempdir", str(Path.cwd()))
    monkeypatch.setattr("grader.cli.terminal.console.Console.ask", solve)
    said = quiz("{id: big, type: least_squares, difficulty: computer, rows: 60, ask: [x]}")
    assert "big_given_A.csv" in said and "starter" not in said and "✓" in said
    assert not list(Path().glob("orthograde-*"))


def test_a_code_task_takes_a_path(quiz):
    Path("other.py").write_text("x = 1")
    Path("bad.py").write_text("def ls_gradient(A, b, x):\n    return A.T @ (A @ x - b)")
    Path("my work.py").write_text("def ls_gradient(A, b, x):\n    return 2 * A.T @ (A @ x - b)")
    lines = ["gone.py", "other.py", "bad.py", "hint", "", "'my work.py'"]
    said = quiz("{id: g, type: code, function: ls_gradient}", *lines)
    assert "def ls_gradient(A, b, x):" in said and said.count("costs no try") == 2
    assert len(re.findall("[✗~] ", said)) == 2 and "✓" in said and "0 of 1 part right" in said


def test_a_damaged_progress_file_is_refused(quiz):
    PROGRESS.write_text("{")
    assert "left as it is" in quiz(BOOK % "[x]", "-3 5", status=2)
    assert PROGRESS.read_text() == "{"


@pytest.mark.parametrize(
    ("owner", "name", "call", "saved"),
    [
        (tutor.Tutor, "__init__", 1, 0),
        (tutor.Tutor, "deal", 1, 0),
        (rounds, "mark_problem", 1, 1),
        (progress_file, "write_atomic", 2, 1),
        (dialogue.views, "standing", 1, 2),
    ],
)
def test_ctrl_c_while_it_computes(quiz, monkeypatch, owner, name, call, saved):
    original, calls = getattr(owner, name), []

    def interrupted(*arguments, **options):
        calls.append(name)
        if len(calls) == call:
            signal.raise_signal(signal.SIGINT)
        return original(*arguments, **options)

    monkeypatch.setattr(owner, name, interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        said = quiz(BOOK % "[rhs, x]", "0 6", "-3 5")
    finally:
        signal.signal(signal.SIGINT, before)
    assert said.lower().count("progress is") == 1
    assert len(progress_file.load(PROGRESS).skills) == saved


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_at_a_prompt_loses_no_answer(tmp_path, ending):
    (tmp_path / "spec.yaml").write_text(f"problems: [{BOOK % '[rhs, x]'}]")
    with subprocess.Popen(
        [sys.executable, "-m", "grader", "quiz", "spec.yaml", "--progress", PROGRESS],
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write("0 6\n")
        process.stdin.flush()
        assert any("✓" in line for line in process.stdout)
        process.send_signal(ending)
        said = process.stdout.read()
        assert (process.wait() == 0) == ("Summary" in said) == (ending == signal.SIGINT)
    assert progress_file.load(tmp_path / PROGRESS).clock == 1
