"""The pages in real browsers: by keyboard alone, at a phone's width, and under axe."""

from playwright.sync_api import expect

from grader.catalog import built_in_types
from grader.tutor.tutor import Tutor
from grader.web.address import Address
from grader.web.apps import practice_app
from grader.web.practice.rounds import Practice
from grader.web.quiz.grades import candidate
from grader.web.quiz.links import INSTRUCTOR
from tests.web.course import BOOK, SIGN, SOLVER, TASK
from tests.web.keyboard import answer, fill_grid, hand_in, part, press, tab_to
from tests.web.tabs import DESKTOP, audit, expect_cells, fits_the_screen, in_both_browsers, paste

CHOICE = "given: {question: 'Which are even?', options: [1, 2, 4], answer: [b, c]}"


def test_every_problem_type_earns_full_marks_by_keyboard_on_a_phone(tabs, open_hall):
    problems = "".join(
        f"  - {{id: {name}, type: {name}, {CHOICE if name == 'choice' else ''}}}\n"
        for name in built_in_types()
    )
    hall = open_hall("", problems)
    page = tabs.serve(hall.app).start(hall)
    for name in built_in_types():
        page.goto(f"{tabs.base}/problem/{name}")
        for key, each in hall.quiz.edition.form("ada", name).wording.rubric.parts.items():
            answer(page, key, each.kind, each.key)
        assert fits_the_screen(page), name
        hand_in(page)
    parts = candidate(hall.quiz, "ada").record.result.parts
    assert len(parts) > 30
    assert [(each.id, each.feedback) for each in parts if each.status != "correct"] == []


@in_both_browsers
def test_a_graded_quiz_from_link_to_solution(tabs, open_hall):
    keys = "time_limit: 30 min, attempts: 2, feedback: immediate, solutions: after_finish"
    hall = open_hall(keys, BOOK + TASK)
    page = tabs.serve(hall.app).join(hall, "ada")
    audit(page)
    press(page, "Start the quiz")
    expect(page.get_by_role("timer")).to_contain_text(":")
    fill_grid(page, "x", [["-6/2"], ["5/"]])
    page.keyboard.press("Control+Enter")
    expect(page.locator("[data-alert]")).to_contain_text("No attempt was used")
    expect(part(page, "x").get_by_label("Entry 2")).to_be_focused()
    page.keyboard.press("End")
    page.keyboard.type("1")
    expect(part(page, "x").locator(".reading math")).to_have_text("[−35]")
    fill_grid(page, "residual", [[1], [-2], [1]])
    hand_in(page)
    expect(page.locator("#outcome")).to_be_focused()
    expect(part(page, "residual")).to_contain_text("residual sign")
    audit(page)

    press(page, "Next problem", "link")
    file = {"name": "mine.py", "mimeType": "text/plain", "buffer": SOLVER.encode()}
    page.get_by_label("Upload").set_input_files(file)
    expect(page.get_by_label("Your Python code")).to_have_value(SOLVER)
    tab_to(page, page.get_by_label("Your Python code"))
    hand_in(page)
    expect(page.locator("#outcome")).to_contain_text("waiting to be run")
    hall.run_code()
    expect(page.locator(".verdict")).to_be_visible()
    page.wait_for_load_state()
    press(page, "Review and finish", "link")
    press(page, "Finish and hand in")
    expect(page.get_by_role("heading", level=1)).to_have_text("Your quiz is handed in")
    audit(page)
    page.goto(f"{tabs.base}/problem/book")
    expect(page.get_by_role("heading", name="Worked solution")).to_be_visible()
    assert len(hall.attempts()) == 1


def test_the_instructors_page_is_live_and_works_by_keyboard(tabs, open_hall):
    hall = open_hall("time_limit: 30 min")
    page = tabs.serve(hall.app, scheme="dark").join(hall, INSTRUCTOR)
    hall.enter("bob").hand_in(SIGN)
    expect(page.locator("[data-live=mistakes]")).to_contain_text("Residual sign")
    audit(page)
    tab_to(page, page.get_by_label("Find a student"))
    page.keyboard.type("BÖB")
    expect(page.locator("[data-row]:visible")).to_have_count(1)
    with page.expect_download() as download:
        press(page, "Download links.csv", "link", loads=False)
    assert hall.token("cy") in download.value.path().read_text()
    press(page, "=Bob <b>Sample</b>", "link")
    press(page, "Add time")
    expect(page.locator("main")).to_contain_text("40 min left")
    audit(page)
    press(page, "← All students", "link")
    hall.quiz.links.revoke(INSTRUCTOR)
    expect(page.locator("[data-stale]")).to_contain_text("your link was replaced")


@in_both_browsers
def test_practice_from_a_topic_to_the_progress_page(tabs, tmp_path):
    practice = Practice(Tutor(code=False), tmp_path / "practice.db")
    tabs.stack.callback(practice.database.close)
    page = tabs.serve(practice_app(practice, Address())).open("/")
    audit(page)
    press(page, "The normal equations")
    state = practice.state(practice.database.value("SELECT id FROM learners"))
    parts = practice.current(state)[1].wording.rubric.parts
    answer(page, "gram", parts["gram"].kind, parts["gram"].key)
    press(page, "Show a hint")  # which must not lose what was typed
    expect(page.locator(".hint")).to_be_focused()
    press(page, "Check")
    for name, sign in (("rhs", 1), ("x", 1), ("residual", -1)):
        answer(page, name, parts[name].kind, sign * parts[name].key)
        press(page, "Check")
    expect(part(page, "residual")).to_contain_text("residual sign")
    press(page, "Show the solution")
    expect(page.get_by_role("heading", name="Worked solution")).to_be_focused()
    page.set_viewport_size(DESKTOP)
    audit(page)
    press(page, "Progress", "link")
    expect(page.locator("main")).to_contain_text("Residual sign")
    audit(page)


@in_both_browsers
def test_a_grid_takes_arrow_keys_and_pastes_and_loses_no_entry(tabs, open_hall):
    problems = """
  - {id: p, type: low_rank}
  - {id: s, type: basis, ask: [basis], given: {A: [[1], [2]]}}
"""
    hall = open_hall("", problems)
    page = tabs.serve(hall.app, DESKTOP).start(hall)
    grid = part(page, "T")
    tab_to(page, grid.locator(".grid input").first)
    keys = "1 ArrowRight 2 ArrowDown 4 ArrowLeft - Home ArrowLeft 3"
    for key in keys.split():
        page.keyboard.press(key)
    expect_cells(grid, "1 2; 3 -4")
    paste(page, grid.get_by_label("Row 2, column 1"), "-123/457\t0,5\t9\r\n")
    expect_cells(grid, "1 2 _; -123/457 0.5 9")
    clipped = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 1).length"
    assert grid.locator(".grid input").evaluate_all(clipped) == 0
    page.keyboard.press("Control+z")
    expect_cells(grid, "1 2; 3 -4")
    grid.get_by_label("Row 1, column 2").fill("")
    paste(page, grid.get_by_label("Row 1, column 2"), r"\frac{1}{3}")
    expect(grid.locator(".reading math")).to_have_text("[11/33−4]")
    paste(page, grid.get_by_label("Row 1, column 1"), "1\t\t3\n4\t5\t6")
    expect(page.locator("[data-alert]")).to_contain_text("Nothing was pasted")
    for name in ("Remove the last row", "Remove the last column", "Add one row", "Add one column"):
        grid.get_by_label(name).click()
    expect_cells(grid, r"1 \frac{1}{3}; 3 -4")

    page.locator(".submit").get_by_role("link").click()
    page.wait_for_url("**/problem/s")
    grid = part(page, "basis")
    paste(page, grid.locator(".grid input").first, "array([[1, 2],\n       [3, 4]])")
    expect_cells(grid, "1 3; 2 4")
    expect(grid).to_contain_text("The pasted rows were taken as the vectors")
    press(page, "Take the columns", loads=False)
    expect_cells(grid, "1 2; 3 4")
    paste(page, grid.get_by_label("Vector 2, entry 1"), "ans =\n\n     7\n    -8\n")
    expect_cells(grid, "1 7; 3 -8")
    press(page, "Type as text", loads=False)
    expect(grid.locator("textarea")).to_have_value("[[1, 3],\n [7, -8]]")
    grid.locator("textarea").fill("(5, 1/3)")
    press(page, "Use the grid", loads=False)
    expect_cells(grid, "5; 1/3")


def test_an_outage_neither_leaves_the_page_nor_loses_what_a_reload_would(tabs, open_hall):
    hall = open_hall("", BOOK + TASK)
    page = tabs.serve(hall.app).start(hall)
    page.route("**/draft", lambda route: route.abort())
    fill_grid(page, "x", [[-3], [5]])
    press(page, "Next problem", "link", loads=False)
    expect(page.locator("[data-alert]")).to_contain_text("kept on this page")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect_cells(part(page, "x"), "-3; 5")
    page.unroute("**/draft")
    expect(page.locator("[data-saved]")).to_have_text("Draft saved")
    assert hall.quiz.drafts.get("ada", "book").answers["x"].cells == (("-3",), ("5",))


def test_a_double_click_hands_nothing_in_and_the_closing_shows_itself(tabs, open_hall):
    hall = open_hall("", f"  - {{id: c, type: choice, {CHOICE}}}")
    page = tabs.serve(hall.app).start(hall)
    page.get_by_label("(a)").check()
    page.get_by_label("None of these").check()
    expect(page.get_by_label("(a)")).not_to_be_checked()
    click = {"detail": 1, "clientX": 100, "clientY": 500}
    page.get_by_role("button", name="Hand in…").dispatch_event("click", click)
    page.get_by_role("button", name="Hand in", exact=True).evaluate(
        """(button, click) => button.dispatchEvent(Object.defineProperty(
            new MouseEvent("click", click), "timeStamp", { value: 0 }))""",
        click,
    )
    expect(page.locator("dialog")).to_contain_text("none of them")
    press(page, "Keep working", loads=False)
    assert not hall.attempts(problem="c")
    press(page, "Review and finish", "link")
    press(page, "Finish and hand in")
    expect(page.locator(".total")).to_have_count(0)
    hall.quiz.close()
    expect(page.locator(".total")).to_contain_text("0 / ")


def test_two_tabs_lost_replies_and_the_end_of_time_lose_nothing(tabs, open_hall):
    hall = open_hall("time_limit: 10 min, attempts: 3")
    page = tabs.serve(hall.app, DESKTOP).start(hall)
    stale = tabs.open("/problem/book")
    fill_grid(page, "x", [[-3], [5]])
    expect(page.locator("[data-saved]")).to_have_text("Draft saved")
    fill_grid(stale, "x", [[9], [9]])
    expect(stale.locator("[data-conflict]")).to_be_visible()
    press(stale, "Show the newer answers")
    expect(part(stale, "x").get_by_label("Entry 1")).to_have_value("-3")
    stale.close()

    def lose_the_reply(route):
        assert route.fetch().ok
        route.abort()

    page.route("**/attempt", lose_the_reply, times=1)
    page.get_by_role("button", name="Hand in…").click()
    with page.expect_navigation():
        page.get_by_role("button", name="Hand in", exact=True).dblclick()
    assert len(hall.attempts()) == 1

    page.route("**/draft", lambda route: route.abort())
    page.set_viewport_size({"width": 360, "height": 300})
    fill_grid(page, "residual", [[-1], [2], [-1]])
    expect(page.locator("[data-saved]")).to_contain_text("Not saved yet")
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("[data-saved]")).to_be_in_viewport()
    hall.clock.now += 599.5
    page.unroute("**/draft")
    expect(page.locator("[data-saved]")).to_have_text("Draft saved")
    expect(page.get_by_role("timer")).to_contain_text("left 0:0")
    hall.clock.now += 10
    expect(page.get_by_role("heading", level=1)).to_have_text("Your quiz is handed in")
    assert hall.grades()["ada"] == ("2", "graded")


def test_what_was_typed_too_late_is_kept_on_screen_and_saved_if_time_is_added(tabs, open_hall):
    hall = open_hall("time_limit: 10 min")
    tabs.serve(hall.app).context.route("**/clock", lambda route: route.abort())
    page = tabs.start(hall)
    hall.clock.now += 700
    fill_grid(page, "x", [[-3], [5]])
    tabs.context.unroute("**/clock")
    expect(page.locator("[data-alert]")).to_contain_text("keep this page open")
    expect(page.get_by_role("timer")).to_contain_text("left 0:00")
    assert hall.grades()["ada"] == ("", "missing")
    with page.expect_navigation():
        hall.quiz.extend(["ada"], 60)
    hall.quiz.finish("ada")
    assert hall.grades()["ada"] == ("1", "graded")
