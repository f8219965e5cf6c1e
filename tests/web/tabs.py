"""Real browsers, and what is asked of every page in them."""

import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from grader.web.quiz.links import INSTRUCTOR
from tests.web.course import on_loopback
from tests.web.keyboard import press

expect.set_options(timeout=30_000)

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1400, "height": 900}
in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox-esr"], indirect=True)


@pytest.fixture(scope="module")
def driver():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(request, driver, tmp_path_factory):
    """Debian's own builds. Firefox is driven over WebDriver BiDi."""
    name = getattr(request, "param", "chromium")
    if not (path := shutil.which(name)):
        pytest.skip(f"this test needs `{name}` on the PATH")
    if name == "chromium":
        launched = driver.chromium.launch(executable_path=path, args=["--disable-gpu"])
    else:
        folder = tmp_path_factory.mktemp("downloads")
        launched = driver.firefox.launch(
            executable_path=path, channel="moz-firefox", downloads_path=folder
        )
        launched.downloads = folder  # over BiDi, no event tells of a download that a script made
    yield launched
    launched.close()


class Tabs:
    """Opens pages on a served application, and notes what a page must never do."""

    def __init__(self, browser, stack):
        self.browser, self.stack, self.faults = browser, stack, []

    def serve(self, app, viewport=PHONE, scheme="light"):
        self.base = self.stack.enter_context(on_loopback(app))
        self.context = self.browser.new_context(viewport=viewport, color_scheme=scheme)
        self.stack.callback(self.context.close)
        self.context.set_default_timeout(30_000)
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


def paste(page, box, text):
    """Through the real clipboard."""
    page.evaluate(
        """text => {
          const source = document.createElement("textarea");
          Object.assign(source, { id: "source", value: text });
          document.body.append(source);
          source.focus();
          source.select();
        }""",
        text,
    )
    page.keyboard.press("Control+c")
    page.evaluate("document.getElementById('source').remove()")
    box.focus()
    page.keyboard.press("Control+v")


def expect_cells(part, written):
    """As in `1 2; 3 _`, where `_` is an empty box."""
    rows = [row.split() for row in written.split(";")]
    expect(part.locator(".grid > div")).to_have_count(len(rows))
    expect(part.locator(".grid input")).to_have_count(sum(map(len, rows)))
    for place, entry in enumerate(entry for row in rows for entry in row):
        expect(part.locator(".grid input").nth(place)).to_have_value(entry.replace("_", ""))
