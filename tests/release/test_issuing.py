import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from grader.model.stamp import stamps_in
from grader.release import Release, handouts, staging
from grader.wording import word
from tests.typeset.reading import pages

SPEC = """\
title: Homework
problems:
  - {id: ls, type: least_squares, rows: 4, points: 4}
  - {id: book, type: least_squares, given: {A: [[0, 1], [1, 1], [2, 1]], b: [6, 0, 0]}}
  - {id: solver, type: code, function: least_squares}
"""


@pytest.fixture
def generate(grade):
    def run(*options, spec=SPEC, ids=("ada", "bo"), out="hw", status=0, name=""):
        Path("spec.yaml").write_text(spec)
        Path("roster.csv").write_text("id,name\n" + "".join(f"{id},{name or id}\n" for id in ids))
        arguments = ["spec.yaml", "--roster", "roster.csv", "--out", out, "--format", "html"]
        return grade("generate", *arguments, *options, status=status).output

    return run


def variants(out="hw"):
    students = Release.load(Path(out)).students
    return {id: students[id].problems[0].given for id in students}


def contents(folder="hw"):
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_the_public_layout(generate):
    generate(ids=["0123"])
    assert set(contents()) == {
        "release.json",
        *(f"students/0123/{name}" for name in ("sheet.html", "submission.py", "problems.json")),
        *(f"solutions/0123/{name}" for name in ("solution.html", "submission.py", "problems.json")),
    }
    handed_out = json.loads(Path("hw/students/0123/problems.json").read_text())
    assert (handed_out["format"], handed_out["student"]) == (1, "0123")
    assert handed_out["problems"][1]["given"] == {"A": [[0, 1], [1, 1], [2, 1]], "b": [6, 0, 0]}


def test_a_release_draws_its_own_secret_and_keeps_it_from_students(generate):
    generate()
    generate(out="again")
    assert variants() != variants("again")
    release = Release.load(Path("hw"))
    handed_out = b"".join(contents("hw/students").values()).decode()
    assert release.secret not in handed_out
    assert release.cases_seed not in handed_out
    if os.name == "posix":
        assert Path("hw/release.json").stat().st_mode & 0o077 == 0


def test_the_roster_does_not_move_anyone_elses_variant(generate):
    generate("--seed", "7", ids=["ada", "bo", "cy"])
    generate("--seed", "7", ids=["dee", "cy", "ada"], out="other")
    first, second = variants(), variants("other")
    assert (first["ada"], first["cy"]) == (second["ada"], second["cy"])
    assert first["ada"] != first["bo"]


def test_the_variants_do_not_depend_on_the_number_of_processes(generate):
    spec = """
problems:
  - {id: ls, type: least_squares, ask: [rhs]}
  - {id: few, type: question, let: {n: "random_integer(2, 41)"}, text: "{{ n }}",
     parts: {a: {ask: Double it., key: 2 * n}}}
  - {id: fewer, type: question, let: {k: "random_integer(1, 9)"}, text: "{{ k }}",
     parts: {a: {ask: Halve it., key: k / 2}}}
  - {id: borrower, type: question, let: {m: few.n + fewer.k}, text: "{{ m }}",
     parts: {a: {ask: Square it., key: m * m}}}"""
    ids = [f"id{number}" for number in range(34)]
    for jobs in ("1", "2"):
        generate("--seed", "1", "--jobs", jobs, "--format", "none", spec=spec, ids=ids, out=jobs)
    assert contents("1") == contents("2")
    drawn = [each.problems[1].given["n"] for each in Release.load(Path("2")).students.values()]
    assert len(set(drawn)) > 31


@pytest.mark.skipif(sys.platform != "linux", reason="only a fork inherits the fault")
def test_a_draw_that_fails_in_one_process_ends_them_all(generate):
    spec = """
problems:
  - {id: p, type: question, let: {n: "random_integer(1, 9)"}, text: "{{ n }}",
     parts: {a: {ask: Double it., key: 2 * n}}}"""
    ids = [f"id{number:02}" for number in range(40)]
    script = """
from grader.cli import main
from grader.spec.issuer import Issuer, UserError
variant = Issuer.variant
def failing(self, entry, student, issued=None):
    if student == "id07":
        raise UserError("nothing fits")
    return variant(self, entry, student, issued)
Issuer.variant = failing
main()"""
    generate("--format", "none", spec=spec, ids=ids, out="fine")
    command = "generate spec.yaml --roster roster.csv --out hw --jobs 3 --format none"
    ended = subprocess.run(
        [sys.executable, "-c", script, *command.split()], capture_output=True, timeout=100
    )
    assert ended.returncode == 2
    assert b"nothing fits" in ended.stderr
    assert not Path("hw").exists()


def test_a_late_enrolment_touches_nobody_else(generate):
    generate()
    before = contents()
    output = generate(ids=["al", "bo"])
    assert "Added: al." in output
    assert "kept: ada." in output
    after = contents()
    assert {name for name in before if before[name] != after[name]} == {"release.json"}
    assert list(variants()) == ["al", "bo", "ada"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("rows: 4", "rows: 5"), "`ls`: `rows` was 4, and is now 5"),
        (("[6, 0, 0]", "[6, 0, 1]"), "`book`: `b` was [6,0,0], and is now [6,0,1]"),
        (("id: ls,", "id: ls2,"), "`ls2` is new"),
        (("rows: 4", "rows: 4, ask: [x, fit]"), "`ask`"),
        (("title: Homework", "title: Homework\nresidual: b-Ax"), "`residual`"),
        (("function: least_squares", "function: project"), "`function`"),
    ],
)
def test_an_edit_that_would_change_variants_is_refused(generate, edit, message):
    generate()
    before = contents()
    assert message in generate("--amend", spec=SPEC.replace(*edit), status=2)
    assert contents() == before


def test_a_number_that_is_only_spelt_otherwise_is_no_edit(generate):
    generate(spec=SPEC.replace("[6, 0, 0]", "[11/5, 0, 0]"))
    generate(spec=SPEC.replace("[6, 0, 0]", "[2.2, 0, 0]"))
    assert not Release.load(Path("hw")).manifest.amendments


def test_a_questions_key_can_be_corrected_but_not_its_draw(generate):
    spec = """
problems:
  - {id: q, type: question, let: {n: "random_integer(2, 99)"}, text: "{{ n }}",
     parts: {a: {ask: Double it., key: 3 * n}}}"""
    generate(spec=spec)
    before = variants()
    assert "`n` under `let`" in generate("--amend", spec=spec.replace("99", "9"), status=2)
    assert "`key` of `a` changed" in generate("--amend", spec=spec.replace("3 * n", "2 * n"))
    solution = Path("hw/solutions/ada/submission.py").read_text(encoding="utf-8")
    assert variants() == before and f"q_a = {2 * before['ada']['n']}\n" in solution


def test_corrections_are_applied_only_on_purpose(generate):
    generate()
    before = variants()
    corrected = SPEC.replace("points: 4", "points: 8, tolerance: {atol: 0.1}, text: Try this.")
    corrected = corrected.replace("  - {id: solver", "  # {id: solver")
    assert "Add --amend" in generate(spec=corrected, status=2)
    assert "`solver` is dropped" in generate("--amend", spec=corrected)
    problems = Release.load(Path("hw")).students["ada"].problems
    assert [(problem.id, problem.points) for problem in problems] == [("ls", 8), ("book", None)]
    assert "Try this." in Path("hw/students/ada/sheet.html").read_text(encoding="utf-8")
    assert "`solver` is back" in generate("--amend")
    assert variants() == before


def test_a_release_keeps_the_templates_that_it_was_issued_with(generate):
    def statement():
        release = Release.load(Path("look/hw"))
        problem_set = release.students["ada"]
        return word(problem_set.problems[0], problem_set, release.catalog).statement

    Path("look/problems").mkdir(parents=True)
    for said in ("First.", "Second."):
        own = f"{{% block statement %}}{said}{{% endblock %}}"
        Path("look/problems/least_squares.md.j2").write_text(own)
        generate(spec=f"templates: look\n{SPEC}", out="look/hw")
        assert statement() == said
    shutil.rmtree("look/problems")
    assert statement() == "Second."
    assert len(Release.load(Path("look/hw")).catalog.assets.templates) == 1


def test_a_correction_keeps_work_done_in_a_starter(generate):
    generate()
    starter = Path("hw/students/ada/submission.py")
    starter.write_text("ls_x = [1, 2]")
    assert "left alone" in generate("--amend", spec=SPEC.replace("Homework", "Homework 1"))
    assert starter.read_text() == "ls_x = [1, 2]"
    assert "Homework 1" in Path("hw/students/bo/submission.py").read_text(encoding="utf-8")


def test_another_seed_or_a_respelt_id_is_refused(generate):
    generate("--seed", "1", ids=["ada", "0123"])
    assert "another seed" in generate("--seed", "2", status=2)
    assert "has `0123`" in generate(ids=["ada", "123"], status=2)
    assert "has `ada`" in generate(ids=["Ada", "0123"], status=2)


def test_a_student_under_another_id_is_not_enrolled_twice(generate):
    generate(ids=["ada"], name="Ada Li")
    assert "release as `ada`" in generate(ids=["2041"], name="Ada Li", status=2)
    assert "Added: 2041." in generate(ids=["ada", "2041"], name="Ada Li")


def test_an_exam_is_collated_in_roster_order_by_several_processes(generate):
    ids = [f"id{number}x" for number in range(26, 0, -1)]
    spec = "exam: true\nproblems: [{id: p, type: membership}]"
    generate("--jobs", "2", "--format", "none", spec=spec, ids=ids)
    for name in ("exam.pdf", "key.pdf"):
        text = "".join(pages(Path("hw", name).read_bytes()))
        assert list(dict.fromkeys(re.findall(r"id\d+x", text))) == ids
        assert os.name != "posix" or Path("hw", name).stat().st_mode & 0o077 == 0


def test_characters_that_pdflatex_lacks_are_reported(generate):
    assert "pdflatex lacks 李," in generate("--format", "tex", name="Zoë Їжак 李")


def test_a_deleted_file_comes_back(generate):
    generate()
    before = contents()
    Path("hw/students/bo/sheet.html").unlink()
    generate()
    assert contents() == before


def test_a_failed_run_leaves_nothing(generate, monkeypatch):
    write = handouts.Handouts.write

    def fill_the_disk(self, student, problem_set):
        if student == "bo":
            raise OSError(28, "No space left on device")
        return write(self, student, problem_set)

    monkeypatch.setattr(handouts.Handouts, "write", fill_the_disk)
    assert "No space left" in generate(status=2)
    assert not Path("hw").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
@pytest.mark.parametrize("moves", [0, 1, 3])
def test_a_run_killed_while_moving_files_is_finished_by_the_next(generate, moves):
    for out in ("hw", "clean"):
        generate("--seed", "1", out=out)
    generate(ids=["ada", "bo", "cy"], out="clean")
    script = f"""
import itertools, os, signal
from {staging.__package__} import staging
from grader.cli import main
move, count = staging._move, itertools.count()
staging._move = lambda *paths: os.kill(os.getpid(), 9) if next(count) == {moves} else move(*paths)
main()"""
    command = ["generate", "spec.yaml", "--roster", "roster.csv", "--out", "hw"]
    assert subprocess.run([sys.executable, "-c", script, *command]).returncode == -signal.SIGKILL
    generate(ids=["ada", "bo", "cy"])
    assert contents() == contents("clean")


def test_two_runs_do_not_share_a_folder(generate):
    generate()
    with FileLock("hw/.lock"):
        assert "Another run" in generate(status=2)


def test_a_newer_or_damaged_record_is_refused(generate):
    generate()
    record = Path("hw/release.json")
    text = record.read_text()
    record.write_text(text.replace('"format":1', '"format":2', 1))
    assert "newer Orthograde" in generate(status=2)
    record.write_text(text[:100])
    assert "damaged" in generate(status=2)


def test_sets_that_share_a_seed_share_no_numbers_cases_or_stamps(generate):
    releases = []
    for out, title in [("hw", "Homework"), ("again", "Homework"), ("next", "Homework 2")]:
        generate("--seed", "1", spec=SPEC.replace("Homework", title), out=out)
        release = Release.load(Path(out))
        releases.append((variants(out)["ada"], release.cases_seed, release.stamp("ada").release))
    assert releases[0] == releases[1]
    assert all(one != other for one, other in zip(releases[0], releases[2], strict=True))
    assert "Added: cy" in generate("--seed", "1", ids=["ada", "bo", "cy"])


def test_a_stamp_names_its_holder_after_any_correction(generate):
    Path("look/sheets").mkdir(parents=True)
    Path("look/sheets/submission.py.j2").write_text("ls_x = ...\n")
    generate()
    (stamp,) = stamps_in(Path("hw/students/bo/submission.py").read_text(encoding="utf-8"))
    corrected = SPEC.replace("Homework", "Sheet").replace("  - {id: solver", "  # {id: solver")
    generate("--amend", spec=f"templates: look\n{corrected}", ids=["al", "ada", "bo"])
    assert stamps_in(Path("hw/students/bo/submission.py").read_text()) == (stamp,)
    assert Release.load(Path("hw")).holder(stamp) == "bo"


def test_a_file_for_checking_the_form_gives_no_solution(generate, grade):
    generate(spec=f"self_check: format\n{SPEC}")
    written = json.loads(Path("hw/students/ada/problems.json").read_text(encoding="utf-8"))
    bare = {"problems": written["problems"][:2]}
    for edited in (written, bare):
        Path("own.json").write_text(json.dumps(edited))
        grade("generate", "own.json", "--count", 1, "--format", "md", "--out", "own", status=2)


def test_typst_is_loaded_only_for_a_pdf(tmp_path):
    script = "import sys; sys.modules['typst'] = None; from grader.cli import main; main()"
    options = ["--count", "1", "--format", "html,tex,md,ipynb,txt", "--out", tmp_path / "hw"]
    subprocess.run([sys.executable, "-c", script, "generate", "projections", *options], check=True)
