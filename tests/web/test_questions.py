"""An author's own questions in a graded quiz: formulas, figures, files and written parts."""

import re

from playwright.sync_api import expect

from grader.release.issuing import issue_release
from grader.spec.loader import load_spec
from grader.web.quiz.links import INSTRUCTOR, MARKER
from tests.web.course import OWN, ROSTER, Visitor, issue, png
from tests.web.keyboard import hand_in, part
from tests.web.tabs import audit, in_both_browsers

SUM, GRADIENT = {"sum": {"text": "4"}}, {"gradient": {"text": "2Bᵀ(Bw − y)"}}


def proof(text, *pictures):
    return {"why": {"text": text, "pictures": pictures}}


def send_picture(visitor, data):
    return visitor.client.post("/pictures", data=data, headers={"X-CSRF-Token": visitor.csrf})


def test_a_formula_is_typeset_as_it_was_read_and_marked(open_hall):
    ada = open_hall("feedback: immediate, attempts: 2", OWN).enter("ada")

    def preview(text):
        return ada.draft({"gradient": {"text": text}}, "own").json["readings"]["gradient"]

    assert re.sub("<.*?>", "", preview("2*B.T@(B@w - y)")["html"]).split()[-1] == "2B⊤(Bw−y)"
    assert preview("2 B^T (B w")["status"] == "unreadable"
    assert "remark" in preview("B y")["html"]
    ada.hand_in(GRADIENT, problem="own")
    assert "Attempt 1: Correct" in ada.text("/problem/own")
    respelt = {"gradient": {"text": "2 B'B w - 2 B'y"}}
    assert ada.hand_in(respelt, 2, "own").json["reason"] == "same"


def test_figures_and_files_are_shown_only_after_the_start(open_hall, tmp_path):
    (tmp_path / "plane.png").write_bytes(png(4, 3))
    (tmp_path / "faces.csv").write_text("1,2\n")
    (tmp_path / "q.yaml").write_text(
        "files: [faces.csv]\ninstructions: '![A plane](plane.png)'\nproblems:\n"
        "- {id: p, type: question, text: 'See faces.csv ![It](plane.png)',"
        " parts: {n: {ask: N?, key: 1}}}"
    )
    issue_release(load_spec(str(tmp_path / "q.yaml")), ROSTER, tmp_path / "quiz", formats=[])
    ada = open_hall().enter("ada", start=False)
    assert ada.get("/files/faces.csv").status_code == 403
    ada.press("/start")
    for path, link in (("/", "/files/faces.csv"), ("/problem/p", "/problem/p/data/faces.csv")):
        assert 'src="data:image/png' in ada.text(path) and link in ada.text(path)
        assert ada.text(link) == "1,2\n"


def test_a_written_part_waits_for_a_mark_which_a_changed_answer_loses(open_hall):
    hall = open_hall("feedback: immediate, attempts: 3", OWN)
    ada = hall.enter("ada")
    ada.hand_in(SUM | GRADIENT | proof("First thoughts"), problem="own")
    ada.hand_in(proof("<script>x</script> $\\bad{$ The Hessian is $2B^\\top B$."), 2, "own")
    ada.press("/finish")
    assert hall.grades()["ada"] == ("", "review")
    instructor = hall.enter(INSTRUCTOR)
    assert "1 written answer to mark" in instructor.text("/instructor/")

    def move(**fields):
        headers = {"X-CSRF-Token": instructor.csrf}
        path = "/marking/parts/own_why/move"
        return instructor.client.post(path, json={"tab": "t", **fields}, headers=headers).json

    shown = move()
    assert "The Hessian is" in shown["html"] and "<script>x" not in shown["html"]
    decision = {"version": shown["version"], "items": ["Finds the Hessian"], "comment": "Go on."}
    move(pile=shown["pile"], decision=decision)
    assert hall.grades()["ada"] == ("4", "graded")  # the first attempt's 2, and the second's proof
    for page in ada.text("/problem/own"), instructor.text("/instructor/student?id=ada"):
        assert "Go on." in page
        assert re.search("Counts</span> <span>4&nbsp;/&nbsp;5 with the latest written", page)
    assert "5 so far" not in re.sub("Attempt 2.*", "", ada.text("/problem/own"))
    assert "is semidefinite" not in ada.text("/problem/own")

    hall.quiz.extend(["ada"], 60)
    ada.hand_in(proof("Second thoughts"), 3, "own")
    assert hall.grades()["ada"] == ("", "review")


def test_a_corrected_key_regrades_a_drawn_question(open_hall):
    question = "  - {id: q, type: question, let: {%s},"
    question += " text: 'Take {{ a }}.', parts: {n: {ask: N, key: %s}}}"
    hall = open_hall("", question % ("a: 'random_integer(2, 9)'", "a"))
    ada = hall.enter("ada")
    (shown,) = re.findall(r"Take (?:<.*?>)*(\d)", ada.text("/problem/q"))
    ada.hand_in({"n": {"text": f"2 * {shown}"}}, problem="q")
    assert hall.grades()["ada"] == ("0", "graded")
    issue(hall.folder, "", question % ("a: 'random_integer(2, 9)', b: 2 * a", "b"), amend=True)
    hall.quiz.refresh()
    assert hall.grades()["ada"] == ("1", "graded")


def test_a_marker_reaches_the_marking_page_alone_and_a_student_does_not(open_hall):
    hall = open_hall("", OWN)
    instructor, marker = hall.enter(INSTRUCTOR), Visitor(hall.app)
    instructor.press("/instructor/marker", name=" Tam ")
    assert marker.client.post("/join", json={"token": hall.token(MARKER + "Tam")}).json == {
        "next": "/marking/"
    }
    assert "Marking as Tam" in marker.text("/marking/")
    assert marker.get("/instructor/").status_code == marker.get("/").status_code == 401
    ada = hall.enter("ada")
    name = f"orthograde-{hall.quiz.database.get('id')}-marker"
    ada.client.set_cookie(name, hall.quiz.links.exchange(hall.token("ada"))[1])
    instructor.press("/instructor/marker", name="Tam", remove="")
    assert ada.get("/marking/").status_code == marker.get("/marking/").status_code == 401


def test_a_picture_belongs_to_who_sent_it_and_is_nothing_else(open_hall, monkeypatch):
    hall = open_hall("", OWN)
    ada, bob = hall.enter("ada"), hall.enter("bob")
    id = send_picture(ada, png(4, 3)).json["id"]
    assert ada.get(f"/pictures/{id}").mimetype == "image/png"
    assert bob.get(f"/pictures/{id}").status_code == 404
    assert bob.hand_in(proof("", id), problem="own").status_code == 422
    assert send_picture(ada, b"<svg onload='alert(1)'/>").status_code == 422
    monkeypatch.setattr("grader.web.quiz.pictures.MOST_BYTES_A_STUDENT", 100)
    assert "past the limit" in send_picture(ada, png(5, 3)).json["message"]
    assert ada.hand_in(proof("", id), problem="own").status_code == 200
    instructor = hall.enter(INSTRUCTOR)
    assert f"/instructor/pictures/{id}" in instructor.text("/instructor/student?id=ada")


def test_a_removed_picture_is_deleted_unless_an_attempt_has_it(open_hall):
    hall = open_hall("attempts: 2", OWN)
    ada, bob = hall.enter("ada"), hall.enter("bob")
    handed, removed, again, unused = (send_picture(ada, png(n, 3)).json["id"] for n in (4, 5, 6, 7))
    send_picture(bob, png(5, 3))

    def stored():
        return {id for id in (handed, removed, again, unused) if hall.quiz.pictures.get(id, "ada")}

    ada.hand_in(proof("", handed), problem="own")
    ada.draft(proof("", handed, removed, again), "own")
    send_picture(ada, png(6, 3))  # added anew, before its removal is saved
    assert ada.draft(proof("None"), "own").status_code == 200
    assert stored() == {handed, again, unused}
    assert ada.draft(proof("", again), "own").status_code == 200
    ada.press("/finish")
    assert stored() == {handed, again}
    assert hall.quiz.pictures.get(removed, "bob")


def test_the_instructor_overrides_a_part_excuses_and_undoes_it(open_hall):
    hall = open_hall("", OWN)
    hall.enter("ada").hand_in(SUM, problem="own")
    instructor = hall.enter(INSTRUCTOR)
    for part_id, score, grade in (
        ("own_why", "2", ("3", "graded")),
        ("", "excused", ("", "excused")),
        ("", "", ("3", "graded")),
        ("own_why", "9", ("3", "graded")),
    ):
        reply = instructor.press(
            "/instructor/override?id=ada", part=part_id, score=score, why="Oral"
        )
        assert (reply.status_code, hall.grades()["ada"]) == (422 if score == "9" else 303, grade)


@in_both_browsers
def test_a_proof_with_a_photograph_is_previewed_kept_and_handed_in(tabs, open_hall):
    hall = open_hall("", OWN)
    page = tabs.serve(hall.app).start(hall)
    part(page, "gradient").locator("input").fill("2B^T(Bw - y)")
    part(page, "why").locator("textarea").fill("As $B^\\top B$ is semidefinite.")
    expect(page.locator(".reading math")).to_have_count(2)
    upload = part(page, "why").get_by_label("Add a photograph")
    upload.set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"no"})
    expect(page.locator("[data-alert]")).to_contain_text("a.txt was not added")
    upload.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": png(3000, 300)})
    expect(page.get_by_alt_text("Your picture 1")).to_have_js_property("naturalWidth", 2000)
    expect(page.locator("[data-saved]")).to_have_text("Draft saved")
    page.reload()
    expect(page.get_by_alt_text("Your picture 1")).to_have_js_property("naturalWidth", 2000)
    audit(page)
    part(page, "why").locator("textarea").focus()
    hand_in(page)
    (id,) = hall.attempts(problem="own")[0].answers["why"].pictures
    assert hall.quiz.pictures.get(id, "ada").startswith(b"\xff\xd8")
