"""One file out and one zip back, for an invented class in the shapes that Moodle gives it."""

import csv
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from grader.support.archive import zipped
from tests.classpage.course import Laptop
from tests.web.course import SOLVER, TASK

PEOPLE = {
    6: ("Ada Byron", "ada@example.edu"),
    8: ("José Núñez", "jose@example.edu"),
    9: ("Cy Roe", "cy@example.edu"),
}
HEADER = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)"\n'
)


def worksheet(handed_in=()):
    rows = (
        f'"Participant {number}","{name}",{address},"{status} -  - ",,20.00,Yes,"{when}",-\n'
        for number, (name, address) in PEOPLE.items()
        for status, when in [
            ("Submitted for grading", "Monday, 1 March 2027, 9:00 AM")
            if number in handed_in
            else ("No submission", "-")
        ]
    )
    return HEADER + "".join(rows)


def test_from_the_worksheet_to_the_feedback_zip(browser, grade, monkeypatch):
    Path("hw.yaml").write_text(
        f"problems:\n  - {{id: ls, type: least_squares, ask: [gram]}}\n{TASK}"
    )
    Path("before.csv").write_text(worksheet())
    said = grade("generate", "hw.yaml", "--roster", "before.csv", "--format", "page", "--out", "hw")
    assert "class.html" in said.stdout and "Hand each" not in said.stdout

    with Laptop(browser) as laptop:
        laptop.context.set_offline(True)
        laptop.open(Path("hw/class.html").absolute(), "Ada@example.edu")
        # She works AᵀA out from the starter that the page gives her.
        starter = {}
        exec(laptop.download("submission.py", "link")[1], starter)
        matrix = starter["ls_given_A"]
        laptop.fill("ls_gram", *(matrix.T @ matrix).flat)
        laptop.fill("least_squares", SOLVER)
        for problem in ("ls", "fit"):
            expect(laptop.check(problem).locator(".verdict strong")).to_have_text("Correct")
        name, saved = laptop.download("Save answers")

    # José typed Ada's address by mistake, and so hands in work on her variant.
    download = {f"{PEOPLE[n][0]}_{n}_assignsubmission_file/{name}": saved for n in (6, 8)}
    Path("download.zip").write_bytes(zipped(download))
    Path("after.csv").write_text(worksheet(handed_in=(6, 8)))
    monkeypatch.setenv("ORTHOGRADE_SANDBOX", "wasm")
    options = "--worksheet", "after.csv", "--release", "hw", "--out", "grades", "--jobs", 1
    grade("batch", "download.zip", *options)

    rows = csv.DictReader(Path("grades/grades.csv").read_text("utf-8-sig").splitlines())
    assert {row["id"]: (row["score"], row["status"]) for row in rows} == {
        "ada@example.edu": ("5", "graded"),
        "jose@example.edu": ("", "review"),
        "cy@example.edu": ("", "missing"),
    }
    assert "WebAssembly" in Path("grades/report.html").read_text()
    with zipfile.ZipFile("grades/feedback-moodle.zip") as feedback:
        (hers,) = (name for name in feedback.namelist() if "_6_assignfeedback_file/" in name)
        assert "Ada Byron" in feedback.read(hers).decode()
