"""Two people mark a class by keyboard alone, and the server is killed in the middle."""

import csv
import re
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.handmarking.course import G, picture
from tests.web.tabs import DESKTOP, PHONE, audit

# The keys that each proof earns, and the points that they come to once the first item is worth 1.5.
KEYS = {"whole": ["f"], "norm": ["1"], "ending": ["2"], "nothing": ["x"]}
POINTS = {"whole": 2.5, "norm": 1.5, "ending": 1, "nothing": 0}


@contextmanager
def marking(hw, port=0):
    arguments = ["--release", hw.release, "--out", hw.out, "--marker", "Ana", "--marker", "Ben"]
    command = [sys.executable, "-m", "grader", "mark", *arguments, "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            server.port = re.search(r":(\d+) ", server.stdout.readline())[1]
            assert "#" not in server.stdout.readline()
            yield server
        finally:
            server.kill()


def join(browser, hw, who, faults):
    with (hw.out / "marking-links.csv").open() as file:
        link = dict(csv.reader(file))[who]
    page = browser.new_context(viewport=DESKTOP).new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.goto(link)
    expect(page.get_by_role("link", name="Mark gram_why")).to_be_focused()
    page.keyboard.press("Enter")
    page.locator("[data-writing]").wait_for()
    page.evaluate("window.unloaded = false")
    return page


def pile(page):
    return page.locator("[data-desk]").get_attribute("data-pile")


def choose(page):
    for key in KEYS[page.locator("[data-writing]").inner_text().split()[0]]:
        page.keyboard.press(key)


def moves_on(page, key="Enter"):
    before = pile(page)
    page.keyboard.press(key)
    expect(page.locator("[data-desk]")).not_to_have_attribute("data-pile", before)


def test_two_markers_and_a_kill(course, browser):
    sorts = {f"s{number:02}": list(KEYS)[number % 4] for number in range(12)}
    script = "<script>alert(1)</script><img src=x onerror=alert(2)>"
    hw = course({id: f"{sort} $x^{{{id[1:]}}}$ {script}" for id, sort in sorts.items()})
    faults, seen = [], []
    with marking(hw) as server:
        pages = ana, ben = [join(browser, hw, who, faults) for who in ("Ana", "Ben")]
        ana.keyboard.press("Enter")
        expect(ana.locator("[data-alert]")).to_contain_text("Choose rubric items")
        for page in pages * 3:
            seen.append(pile(page))
            choose(page)
            moves_on(page)
        server.kill()
        server.wait()
        choose(ana)
        ana.keyboard.press("Enter")
        expect(ana.locator("[data-alert]")).to_contain_text("Your mark is still here")
    assert len(hw.table("marks.csv")) == 6
    with marking(hw, server.port) as server:
        seen.append(pile(ana))
        moves_on(ana)
        ben.keyboard.press("e")
        ben.keyboard.press("Control+a")
        ben.keyboard.type("1,5\n")
        expect(ben.locator(".items b").first).to_have_text("1.5")
        while open_pages := [page for page in pages if pile(page)]:
            for page in open_pages:
                seen.append(pile(page))
                keys = KEYS[page.locator("[data-writing]").inner_text().split()[0]]
                for key in ["1", "2"] if keys == ["f"] else keys:
                    page.keyboard.press(key)
                moves_on(page)
        assert [page.evaluate("window.unloaded") for page in pages] == [False, False]
        server.terminate()
        assert server.wait() == 0
    assert (len(seen), len(set(seen)), faults) == (12, 12, [])
    assert hw.scores() == {id: 1 + POINTS[sort] for id, sort in sorts.items()}
    assert {row["who"] for row in hw.table("marks.csv")} == {"Ana", "Ben"}


def test_a_comment_is_reused_and_a_mark_is_revisited(course, browser):
    work = {id: {"hw.txt": f"{G}gram_why = By {id}.", "photo.png": picture()} for id in "ab"}
    hw, faults = course(work), []
    with marking(hw) as server:
        page = join(browser, hw, "Ana", faults)
        expect(page.locator(".pages img")).to_have_js_property("naturalWidth", 60)
        page.keyboard.press("r")
        expect(page.locator(".pages img")).to_have_js_property("naturalWidth", 40)
        page.keyboard.type("1cSay why.")
        moves_on(page)
        page.keyboard.press("Shift+1")
        page.keyboard.press("2")
        page.keyboard.press("n")
        expect(page.locator("[data-names]")).to_contain_text("Example")
        for viewport in (PHONE, DESKTOP):
            page.set_viewport_size(viewport)
            audit(page)
        moves_on(page)
        moves_on(page, "ArrowLeft")
        page.keyboard.type("s2.5")
        moves_on(page)
        page.keyboard.press("Enter")
        expect(page.get_by_text("Every answer is marked.")).to_be_visible()
        page.get_by_role("heading", name="Written answers").wait_for()
        audit(page)
        server.terminate()
        server.wait()
    rows = [(row["score"], row["comment"]) for row in hw.table("marks.csv")]
    assert (rows, faults) == ([("2", "Say why."), ("1", "Say why."), ("2.5", "Say why.")], [])
