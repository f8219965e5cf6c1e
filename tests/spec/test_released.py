"""What users stored with the released commit opens whole, and gives the same grades."""

import csv
import json
import re
import shutil
import subprocess
import sys
import time
from http.cookiejar import CookieJar
from pathlib import Path
from urllib import request
from urllib.parse import urlencode

import pytest

STORED = Path(__file__).with_name("released") / "stored.zip"


@pytest.fixture(autouse=True)
def stored(grade, tmp_path):
    shutil.unpack_archive(STORED, tmp_path)


def table(text):
    return {row["id"]: row for row in csv.DictReader(text.lstrip("\ufeff").splitlines())}


def gradebook(folder):
    return table(Path(folder, "grades.csv").read_text(encoding="utf-8"))


def assert_same_grades(now, before):
    """A later version may add columns."""
    assert {id: {key: now[id][key] for key in row} for id, row in before.items()} == before


def marks(result):
    return {part["id"]: (part["score"], part["status"]) for part in result["parts"]}


def marks_in(folder, student):
    return marks(json.loads(Path(folder, "results", f"{student}.json").read_bytes()))


def bos_own_marks():
    """Without the override."""
    return marks_in("grades", "bo") | {"span_orthonormal": (0, "missing")}


def variants():
    record = json.loads(Path("hw1/release.json").read_bytes())
    return {student["id"]: student["variants"] for student in record["students"]}


@pytest.mark.parametrize("flags", [[], ["--regrade"]])
def test_a_batch_folder_keeps_its_grades_and_overrides(grade, flags):
    before = gradebook("grades")
    assert (before["bo"]["score"], before["cy"]["status"]) == ("10.357143", "excused")
    grade("batch", "handed-in", "--release", "hw1", "--out", "grades", *flags)
    assert_same_grades(gradebook("grades"), before)


def test_a_batch_folder_keeps_the_work_itself(grade):
    shutil.rmtree("handed-in")
    grade("replay", "bo", "--release", "hw1", "--out", "grades", "--save", "saved")
    (saved,) = Path("saved").rglob("*.py")
    assert "book_residual = [1, -2, 1]" in saved.read_text(encoding="utf-8")


def test_a_release_grades_with_its_own_copy_of_the_plugin(grade):
    Path("scaling.py").unlink()
    grade("batch", "handed-in", "--release", "hw1", "--out", "afresh")
    for student, expected in (("ada", marks_in("grades", "ada")), ("bo", bos_own_marks())):
        assert marks_in("afresh", student) == expected


def test_a_release_takes_a_late_enrolment_and_an_amendment_and_keeps_its_variants(grade):
    before = variants()
    with Path("roster.csv").open("a", encoding="utf-8") as roster:
        roster.write("di,Di Latecomer\n")
    generate = ("generate", "spec.yaml", "--roster", "roster.csv", "--out", "hw1")
    grade(*generate)
    spec = Path("spec.yaml")
    spec.write_text(spec.read_text().replace("basis, points: 3", "basis, points: 6"))
    grade(*generate, "--amend")
    after = variants()
    assert after.pop("di") and after == before
    grade("batch", "handed-in", "--release", "hw1", "--out", "grades")
    assert gradebook("grades")["ada"]["score"] == "16"


def test_a_students_problems_file_still_checks_their_work(grade):
    problems = ("--problems", "hw1/students/bo/problems.json", "--plugin", "scaling.py")
    now = marks(json.loads(grade("handed-in/bo.py", *problems, "--json").stdout))
    assert now == bos_own_marks() | {"why_answer": (None, "ungraded")}  # that key was withheld


def test_a_progress_file_keeps_its_skills_and_mistakes(grade):
    report = grade("quiz", "drill.yaml", "--progress", "progress.json", "--report").stdout
    assert "still to master: residual\n" in report and "residual sign" in report
    report = grade("quiz", "worked-examples", "--progress", "progress.json", "--report").stdout
    assert "still to master: residual, objective" in report


def test_a_quiz_database_keeps_its_attempts_and_drafts(grade):
    token = grade("serve", "hw1", "--instructor-link").stdout.strip().partition("#")[2]
    browser = request.build_opener(
        request.ProxyHandler({}), request.HTTPCookieProcessor(CookieJar())
    )
    command = [sys.executable, "-m", "grader", "serve", "hw1", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = next(filter(None, (re.search(r" at (http\S+)", x) for x in server.stdout)))[1]

            def visit(path, body=None, **headers):
                url = address.rstrip("/") + path
                with browser.open(request.Request(url, body and body.encode(), headers)) as reply:
                    return reply.read().decode()

            visit("/join", json.dumps({"token": token}), **{"Content-Type": "application/json"})
            csrf = re.search(r'name="csrf" content="(\w+)"', visit("/instructor/"))[1]
            visit("/instructor/close", urlencode({"csrf": csrf}))
            for _ in range(600):  # requests are still taken for a few seconds past the end
                grades = table(visit("/instructor/files/grades.csv"))
                if all(row["status"] != "review" for row in grades.values()):
                    break
                time.sleep(0.1)
        finally:
            server.kill()
    # Ada: book 2, fit 2. Bo: book_x 1, own 2, why 1, and from his draft 4/7 of the 3 for span.
    assert {id: (row["score"], row["status"]) for id, row in grades.items()} == {
        "ada": ("4", "graded"),
        "bo": ("5.714286", "graded"),
        "cy": ("", "missing"),
    }
