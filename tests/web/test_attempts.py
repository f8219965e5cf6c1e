"""No answer is lost, and none is counted twice."""

import io
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.platforms.roster import Student
from grader.support.errors import UserError
from grader.web.quiz.links import INSTRUCTOR
from tests.web.course import BOOK, HALF, RIGHT, ROSTER, SIGN, WRONG, column, issue

DRAWN = "  - {id: ls, type: least_squares, rows: %d, cols: 2}\n"


def test_the_same_attempt_sent_at_once_from_many_tabs_is_one_attempt(open_hall):
    hall = open_hall("attempts: 5")
    tabs = [hall.enter("ada") for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda tab: tab.hand_in(HALF, tab=str(id(tab))), tabs))
    assert [reply.status_code for reply in replies] == [200] * 6
    assert tabs[0].hand_in(HALF, attempt=2).json["reason"] == "same"
    assert tabs[1].hand_in(WRONG, attempt=1).json["reason"] == "handed_in"
    assert len(hall.attempts()) == 1


def test_an_attempt_that_got_no_reply_is_acknowledged_even_after_the_end(open_hall):
    hall = open_hall("time_limit: 1 min")
    ada = hall.enter("ada")
    ada.hand_in(RIGHT)
    hall.clock.now += 600
    assert ada.hand_in(RIGHT).status_code == 200


@pytest.mark.parametrize(
    "answers",
    [
        {},
        {"x": column("", " ")},
        {"other": column(1)},
        RIGHT | {"x": column("1/", 5)},
        {"x": column(1, "")},
    ],
)
def test_what_cannot_be_read_costs_no_attempt_and_is_kept_as_a_draft(open_hall, answers):
    hall = open_hall("")
    ada = hall.enter("ada")
    assert ada.hand_in(answers).status_code == 422
    assert hall.quiz.drafts.get("ada", "book").answers.keys() == answers.keys()
    assert ada.hand_in(RIGHT).status_code == 200


def test_an_older_tab_overwrites_a_draft_only_once_it_has_been_told(open_hall):
    hall = open_hall("")
    ada = hall.enter("ada")
    assert ada.draft({"x": column(111, 1)}, tab="laptop").json["revision"] == 1
    for send in (ada.draft, ada.hand_in):
        refusal = send({"x": column(222, 1)}, tab="phone").json
        assert (refusal["reason"], refusal["revision"]) == ("newer_draft", 1)
    assert 'value="111"' in ada.text("/problem/book")
    assert ada.draft({"x": column(222, 1)}, tab="phone", revision=1).status_code == 200
    assert 'value="222"' in ada.text("/problem/book")


def test_a_tabs_own_requests_may_arrive_in_any_order(open_hall):
    ada = open_hall("").enter("ada")
    for edit in (1, 3, 2):
        assert ada.draft({"x": column(100 + edit, 1)}, edit=edit).status_code == 200
    assert 'value="103"' in ada.text("/problem/book")


def test_an_answer_that_could_not_be_stored_is_not_acknowledged(open_hall):
    hall = open_hall("")
    ada, database = hall.enter("ada"), hall.quiz.database
    assert database.value("PRAGMA synchronous") == 2  # FULL
    database.run(f"PRAGMA max_page_count = {database.value('PRAGMA page_count')}")
    padded = {"x": {"text": "[-3, 5]" + " " * 50_000}}
    assert ada.hand_in(padded).status_code == 503
    database.run("PRAGMA max_page_count = 100000")
    assert ada.hand_in(padded).status_code == 200
    assert len(hall.attempts()) == 1


def test_an_amendment_regrades_the_stored_answers_and_enrols_latecomers(open_hall):
    hall = open_hall("")
    hall.enter("ada").hand_in({"x": column(-3.02, 5.02), "residual": RIGHT["residual"]})
    assert float(hall.grades()["ada"][0]) < 2
    corrected = BOOK.replace("points: 2", "points: 6\n    tolerance: {atol: 0.05}")
    issue(hall.folder, "", corrected, [*ROSTER, Student("dee", "", {})], amend=True)
    hall.quiz.refresh()
    assert hall.grades()["ada"] == open_hall().grades()["ada"] == ("6", "graded")
    assert hall.enter("dee").hand_in(RIGHT).status_code == 200


def test_a_dropped_problem_stops_counting_and_its_answers_outlast_that(open_hall):
    hall = open_hall("", BOOK + DRAWN % 3)
    ada = hall.enter("ada")
    ada.hand_in(RIGHT)
    ada.press("/finish")
    for problems, grade in ((DRAWN % 3, ("", "missing")), (BOOK + DRAWN % 3, ("2", "graded"))):
        issue(hall.folder, "", problems, amend=True)
        hall.quiz.refresh()
        assert hall.grades()["ada"] == grade
        for page in ("/instructor/", "/instructor/student?id=ada"):
            assert "Ada Example" in hall.enter(INSTRUCTOR).text(page)


def test_a_release_issued_anew_is_refused_even_under_the_same_seed(open_hall, tmp_path):
    hall = open_hall("", DRAWN % 3)
    hall.enter("ada")
    other = issue(tmp_path / "other", "", DRAWN % 4)
    (other / "release.json").replace(hall.folder / "release.json")
    hall.quiz.refresh()
    assert "issued anew" in hall.enter(INSTRUCTOR).text("/instructor/")
    with pytest.raises(UserError, match=r"issued anew|another release"):
        open_hall()


def test_overrides_and_excusals_reach_the_grades_and_a_faulty_one_holds_them(open_hall):
    hall = open_hall("feedback: immediate")
    ada = hall.enter("ada")
    ada.hand_in(HALF)
    rows = "student,part,score,who,why\nada,book_residual,50%,TA,a slip\nbob,,excused,TA,ill\n"
    (hall.folder / "overrides.csv").write_text(rows)
    assert hall.grades() == {
        "ada": ("1.5", "graded"),
        "bob": ("", "excused"),
        "cy": ("", "missing"),
    }
    assert "a slip" in ada.text("/problem/book") and "<b>1.5</b>" in ada.text("/")
    (hall.folder / "overrides.csv").write_text(rows + "cyy,,1,TA,on paper\n")
    assert hall.grades()["ada"] == ("", "review")
    assert "row 4" in hall.enter(INSTRUCTOR).text("/instructor/")


def test_the_instructor_gets_the_files_that_batch_writes(open_hall, grade, tmp_path):
    hall = open_hall("")
    (tmp_path / "work").mkdir()
    for student, answers, text in (
        ("ada", RIGHT, "book_x = [-3, 5]\nbook_residual = [-1, 2, -1]"),
        ("bob", SIGN, "book_residual = [1, -2, 1]"),
    ):
        hall.enter(student).hand_in(answers)
        (tmp_path / "work" / f"{student}.txt").write_text(text)
    options = "--jobs", 1, "--column", "Week 3", "--out-of", 50, "--solutions"
    grade("batch", "work", "--release", hall.folder, "--out", "out", *options)
    instructor = hall.enter(INSTRUCTOR)

    def download(query):
        return zipfile.ZipFile(
            io.BytesIO(instructor.get(f"/instructor/gradebook.zip?{query}").data)
        )

    hall.enter("ada", start=False).press("/finish")
    for student in ("cy", "ada"):  # whose problem is that of cy, who has yet to start
        assert b"orked solution" not in download("solutions=on").read(f"feedback/{student}.html")
    instructor.press("/instructor/close")
    archive = download("column=Week+3&out_of=50&solutions=on")
    for name in ("grades.csv", "import-canvas.csv", "import-blackboard.csv", "feedback/cy.html"):
        assert (b"orked solution" in archive.read(name)) == name.endswith("html")
        if name.endswith("csv"):
            assert archive.read(name) == (tmp_path / "out" / name).read_bytes()
    assert b"orked solution" not in download("column=&out_of=").read("feedback/cy.html")
    for maximum in ("0", "nan", "inf", "ten"):
        assert instructor.get(f"/instructor/gradebook.zip?out_of={maximum}").status_code == 422
    assert {"report.html", "feedback/cy.html", "results/bob.json"} <= set(archive.namelist())
    assert "Residual sign" in instructor.text("/instructor/")
    assert "b − Ax̂" in instructor.text("/instructor/files/feedback/bob.html")


def test_only_a_draft_is_acknowledged_before_the_disk_has_it_and_the_next_sync_follows(open_hall):
    hall = open_hall("")
    ada, database, writes = hall.enter("ada"), hall.quiz.database, []
    statements = []
    database._connection.set_trace_callback(statements.append)
    ada.draft(HALF)
    database.sync()
    database.sync()  # with nothing new
    assert ada.draft(WRONG, tab="older").status_code == 409
    ada.hand_in(RIGHT)
    mode = "FULL"
    for words in map(str.split, statements):
        if words[:2] == ["PRAGMA", "synchronous"]:
            mode = words[-1]
        elif words[1:2] == ["INTO"]:
            writes.append(f"{words[2]} {mode}")
    assert writes == ["drafts NORMAL", "settings FULL", "drafts FULL", "attempts FULL"]


def test_a_tab_that_is_ahead_of_a_restored_database_saves_on(open_hall):
    assert open_hall("").enter("ada").draft(HALF, revision=7).status_code == 200


def test_a_backup_made_while_serving_restores_answers_and_links(open_hall, tmp_path):
    hall = open_hall("")
    hall.enter("ada").hand_in(RIGHT)
    backup, token = hall.enter(INSTRUCTOR).get("/instructor/backup").data, hall.token("ada")
    hall.close()
    (hall.folder / "quiz.db").write_bytes(backup)
    restored = open_hall()
    assert (restored.grades()["ada"], restored.token("ada")) == (("2", "graded"), token)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("PRAGMA user_version = 99", "newer Orthograde"),
        ("PRAGMA application_id = 7", "another program"),
        ("UPDATE settings SET value = 'practice' WHERE name = 'purpose'", "another release"),
    ],
)
def test_a_database_that_is_not_this_quizs_is_refused(open_hall, change, cause):
    hall = open_hall("")
    hall.close()
    connection = sqlite3.connect(hall.folder / "quiz.db", isolation_level=None)
    connection.execute(change)
    connection.close()
    with pytest.raises(UserError, match=cause):
        open_hall()
