"""class.html, opened from disk with no network."""

import gzip
import json
import re
from base64 import b64decode, b64encode

import pytest
from playwright.sync_api import expect

from grader.classpage.inside import answer
from grader.release import Release
from grader.release.issuing import issue_release
from grader.spec.loader import parse_spec
from grader.submission import read_submission
from grader.web.drafts import decode_answers
from grader.web.forms.problem import ProblemForm
from tests.classpage.course import LONG, ROSTER, Laptop, issue_with_page
from tests.web.course import BOOK, OWN, SOLVER, TASK, png
from tests.web.tabs import audit, expect_cells, in_both_browsers, paste

MORE = """
  - {id: drawn, type: least_squares, ask: [gram], text: "{{ statement }} ![A plane](plane.png)"}
  - {id: span, type: basis, ask: [basis], given: {A: [[1, 0], [0, 1], [1, 1]]}}
  - {id: pick, type: choice, given: {question: 'Even?', options: [1, 2, 4], answer: [b, c]}}
  - {id: form, type: definiteness, given: {Q: [[1, 0], [0, 2]]}, ask: [class, witness]}
  - {id: other, type: code, function: project}
"""


@pytest.fixture(scope="module")
def html(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    return issue_with_page(folder, BOOK + OWN + TASK + MORE, "files: [weights.csv]")


def statuses(result):
    return {part["id"]: part["status"] for part in json.loads(result.stdout)["parts"]}


def test_the_page_holds_nobodys_name_and_no_key(html):
    text = html.read_text().partition('<script type="text/plain" data-runtime')[0]
    (group,) = re.findall(r'id="data-group-\d+">(.*?)<', text)
    students = gzip.decompress(b64decode(group)).decode()
    assert "Why is" in students and len(json.loads(students)["students"]) == len(ROSTER)
    private = ["a secret", "Its Hessian", "Finds the Hessian", "B @ w", '\\"answer\\":']
    private += [cell for each in ROSTER for cell in (each.name, *each.columns.values())]
    assert [each for each in private if each in text.replace(group, students)] == []
    assert "HW &lt;/script&gt; 3" in text


@in_both_browsers
def test_a_student_answers_checks_saves_and_goes_on_elsewhere(browser, html, grade, tmp_path):
    with Laptop(browser) as laptop:
        page = laptop.open(html, "ada1816")
        for stranger in ("ada1816", "twins@example.edu"):
            laptop.enter(stranger)
            expect(page.get_by_role("alert")).to_contain_text("Nobody in this class")
        laptop.enter(f" {LONG.upper()}")
        expect(page.get_by_alt_text("A plane")).to_have_js_property("naturalWidth", 400)
        paste(page, laptop.part("book_x").locator("input").first, "array([-3.,  5.])")
        expect_cells(laptop.part("book_x"), "-3; 5")
        laptop.fill("book_residual", 1, "-4/2", 1)
        expect(laptop.check("book").locator(".verdict strong")).to_have_text(
            ["Correct", "Partly right"]
        )
        laptop.fill("own_gradient", "2B^T(Bw - y)")
        laptop.fill("own_why", "# Proof\n$B^\\top B$ is semidefinite.")
        photograph = {"name": "a.png", "mimeType": "image/png", "buffer": png(30, 20)}
        laptop.part("own_why").get_by_label("Add a photograph").set_input_files(photograph)
        expect(page.get_by_alt_text("Your picture 1")).to_be_visible()
        laptop.check("own")
        expect(laptop.part("own_gradient").locator(".verdict")).to_contain_text("Correct")
        laptop.fill("least_squares", SOLVER + " * np.loadtxt('weights.csv')")
        expect(laptop.check("fit").locator(".verdict strong")).to_have_text("Correct")
        page.reload()
        expect(page.get_by_alt_text("Your picture 1")).to_have_js_property("naturalWidth", 30)
        expect(page.locator("[data-state]")).to_contain_text("in no file yet")
        name, saved = laptop.download("Save answers")
        assert name.lower() == f"{LONG}.ipynb"
        for file in ("problems.json", "weights.csv"):
            (tmp_path / file).write_bytes(laptop.download(file, "link")[1])
        notebook = laptop.download("submission.ipynb", "link")[1]
        assert b64encode((tmp_path / "problems.json").read_bytes()) in notebook
        if browser.browser_type.name == "chromium":
            audit(page)

    (tmp_path / "saved.ipynb").write_bytes(saved)
    result = grade("saved.ipynb", "--json")
    assert r"# Proof\n$B^\\top B$ is semidefinite." in result.stdout
    found = statuses(result)
    assert {id: status for id, status in found.items() if status != "missing"} == {
        **dict.fromkeys(("book_x", "own_gradient", "fit"), "correct"),
        "book_residual": "partial",
        "own_why": "unmarked",
    }
    assert read_submission("a.ipynb", saved).stamps == (Release.load(html.parent).stamp("zoe1900"),)

    with Laptop(browser) as laptop:
        page = laptop.open(html, "ada1815")
        laptop.load(saved)
        expect(page.locator("[data-state]")).to_contain_text("those of another id")
        page.get_by_role("button", name="Not you?").click()
        laptop.enter("zoe1900")
        laptop.load(saved)
        expect(page.locator("[data-state]")).to_contain_text("Loaded from")
        assert laptop.download("Save answers")[1] == saved


def test_code_can_be_stopped_and_what_needs_a_library_waits_for_hand_in(browser, html):
    with Laptop(browser) as laptop:
        page = laptop.open(html, "ada1815")
        laptop.fill("least_squares", f"while True: pass\n{SOLVER}")
        page.locator('[data-problem="fit"] [data-check]').click()
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_role("alert")).to_have_text("Your code was stopped.")
        laptop.fill("least_squares", "from scipy import linalg\n" + SOLVER.replace("np.", ""))
        expect(laptop.check("fit").locator(".verdict")).to_contain_text("at hand-in")
        laptop.fill("project", "def least_squares(A, b): return 0\ndef project(A, b): return b")
        expect(page.locator("[data-clashes]:visible").last).to_contain_text("only the later one")


ENTRIES = [
    {"book": {"x": {"cells": [["-3,0"], ["10/2 "]]}, "residual": {"text": "-1\t2\t-1\r\n"}}},
    {"book": {"x": {"cells": [["-1 -2"], ["\\frac{10}{2}"]]}, "residual": {"text": "'\"\\"}}},
    {"book": {"x": {"cells": [["−3"], [""]]}, "residual": {"text": "r = [-1; 2; -1] # done"}}},
    {"span": {"basis": {"cells": [["1", "0", ""], ["0", "1", ""], ["1", "1", ""]]}}},
    {"span": {"basis": {"none": True}}},
    {"form": {"class": {"picked": ["positive_definite"]}, "witness": {"none": True}}},
    {"own": {"sum": {"text": "2^2"}, "gradient": {"text": "2B^\\top(Bw−y)"}}},
    {"pick": {"answer": {"picked": ["b", "c"]}}},
    {"pick": {"answer": {"none": True}}},
]


def test_a_saved_answer_is_marked_as_the_served_form_marks_it(browser, html, grade, tmp_path):
    release = Release.load(html.parent)
    problem_set, slot = release.students["ada1815"], release.stamp("ada1815").variant
    problems = html.parent / "solutions" / "ada1815" / "problems.json"
    with Laptop(browser) as laptop:
        page = laptop.open(html, "ada1815")
        expect(page.locator("[data-state]")).to_contain_text("0 of")
        # Each arrives as from another tab, with no need to size the grids.
        for ((id, answers),) in map(dict.items, ENTRIES):
            change = {"key": f"orthograde {slot} {id}", "newValue": json.dumps(answers)}
            page.evaluate("change => dispatchEvent(new StorageEvent('storage', change))", change)
            saved = laptop.download("Save answers")[1]
            (tmp_path / "saved.ipynb").write_bytes(saved)
            found = statuses(grade("saved.ipynb", "--json", "--problems", problems))
            problem = next(each for each in problem_set.problems if each.id == id)
            marks = ProblemForm(problem, problem_set, release.catalog).mark(
                decode_answers(json.dumps(answers))
            )
            assert [found[part.id] for part in marks] == [part.status for part in marks], answers


def test_a_check_of_form_alone_marks_nothing(tmp_path):
    issue_release(parse_spec(f"self_check: format\nproblems:{BOOK}"), ROSTER, tmp_path, formats=[])
    problems = (tmp_path / "students" / "ada1815" / "problems.json").read_text()
    cell = {"cell_type": "code", "source": 'book_x = ["-3", "5"]\nbook_residual = [7, 7, 7]'}
    ask = {"action": "check", "problems": problems, "problem": "book"}
    reply = answer(json.dumps(ask | {"notebook": json.dumps({"cells": [cell]})}).encode(), None)
    right, wrong = json.loads(reply)["verdicts"].values()
    assert right == wrong and "Marked at hand-in" in right
