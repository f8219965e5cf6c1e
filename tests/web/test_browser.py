"""The pages in Chromium: by keyboard alone, at a phone's width, and under axe."""

from contextlib import ExitStack

import pytest

from grader.catalog import built_in_types
from grader.tutor.tutor import Tutor
from grader.web.address import Address
from grader.web.apps import practice_app
from grader.web.practice.rounds import Practice
from grader.web.quiz.grades import candidate
from grader.web.quiz.links import INSTRUCTOR
from tests.web.course import BOOK, SIGN, SOLVER, TASK, on_loopback
from tests.web.keyboard import answer, fill_grid, hand_in, part, press, tab_to

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
expect = playwright.expect
expect.set_options(timeout=60_000)

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1400, "height": 900}
CHOICE = "given: {question: 'Which are even?', options: [1, 2, 4], answer: [b, c]}"


class Tabs:
    """Opens pages on a served application, and notes what a page must never do."""

    def __init__(self, browser, stack):
        self.browser, self.stack, self.faults = browser, stack, []

    def serve(self, app, viewport=PHONE, scheme="light"):
        self.base = self.stack.enter_context(on_loopback(app))
        self.context = self.browser.new_context(viewport=viewport, color_scheme=scheme)
        self.stack.callback(self.context.close)
        self.context.set_default_timeout(60_000)
        self.context.on("weberror", lambda error: self.faults.append(error.error))
        self.context.on("console", self._note_violation)
        self.context.on("request", self._note_request)
        return self

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def _note_request(self, request):
        if not request.url.startswith(self.base) or request.headers.get("referer"):
            self.faults.append(request.url)

    def open(self, path):
        page = self.context.new_page()
        page.goto(self.base + path)
        return page

    def join(self, hall, person):
        page = self.open(f"/join#{hall.token(person)}")
        page.wait_for_url(self.base + ("/instructor/" if person == INSTRUCTOR else "/"))
        return page

    def start(self, hall, person="ada"):
        page = self.join(hall, person)
        press(page, "Start the quiz")
        return page


@pytest.fixture
def tabs(browser, open_hall):
    with ExitStack() as stack:
        opened = Tabs(browser, stack)
        yield opened
    assert opened.faults == []


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def audit(page):
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
    assert fits_the_screen(page)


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
    page.keyboard.type("bob")
    expect(page.locator("[data-row]:visible")).to_have_count(1)
    with page.expect_download() as download:
        press(page, "Download links.csv", "link", loads=False)
    assert hall.token("cy") in download.value.path().read_text()
    press(page, "=Bob <b>Sample</b>", "link")
    press(page, "Add time")
    expect(page.locator("main")).to_contain_text("40 min left")
    audit(page)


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
    page.emulate_media(color_scheme="dark")
    audit(page)
    press(page, "Progress", "link")
    expect(page.locator("main")).to_contain_text("Residual sign")
    audit(page)


PASTE = """(box, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const options = { clipboardData, bubbles: true, cancelable: true };
  box.dispatchEvent(new ClipboardEvent("paste", options));
}"""


def test_a_grid_takes_arrow_keys_and_pastes(tabs, open_hall):
    problems = """
  - {id: p, type: low_rank}
  - {id: s, type: basis, ask: [basis], given: {A: [[1], [2]]}}
"""
    hall = open_hall("", problems)
    page = tabs.serve(hall.app, DESKTOP).start(hall)

    def cells(name):
        rows = "rows => rows.map(row => [...row.querySelectorAll('input')].map(box => box.value))"
        return part(page, name).locator(".grid > div").evaluate_all(rows)

    def paste(name, text):
        with page.expect_response("**/paste"):
            part(page, name).locator(".grid input").first.evaluate(PASTE, text)
        expect(part(page, name).locator(".pasted")).to_be_visible()
        page.wait_for_timeout(50)

    tab_to(page, part(page, "T").locator(".grid input").first)
    keys = "1 ArrowRight 2 ArrowDown 4 ArrowLeft - Home ArrowLeft 3"
    for key in keys.split():
        page.keyboard.press(key)
    assert cells("T") == [["1", "2"], ["3", "-4"]]
    paste("T", "[-123/457, 0.33333333]")
    assert cells("T") == [["-123/457", "0.33333333"], ["3", "-4"]]
    expect(part(page, "T").locator(".reading")).to_contain_text("123/457")
    clipped = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 1).length"
    assert part(page, "T").locator(".grid input, .value").evaluate_all(clipped) == 0

    page.locator(".submit").get_by_role("link").click()
    page.wait_for_url("**/problem/s")
    paste("basis", "[[1, 2], [3, 4]]")
    assert cells("basis") == [["1", "3"], ["2", "4"]]
    press(page, "Type as text", loads=False)
    expect(part(page, "basis").locator("textarea")).to_have_value("[[1, 2],\n [3, 4]]")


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
