"""Works a page as someone without a mouse does."""

import numpy as np

from grader.answers import Choices, Numeric, VectorSet

_MOST_TABS = 250


def tab_to(page, target):
    """Presses Tab until `target` has the focus, so that it must be reachable that way."""
    handle = target.element_handle()
    state = """e => e === document.activeElement ? 0
        : e.compareDocumentPosition(document.activeElement) & 4 ? -1 : 1"""
    for _ in range(_MOST_TABS):
        if not (direction := handle.evaluate(state)):
            return
        page.keyboard.press("Tab" if direction > 0 else "Shift+Tab")
    raise AssertionError(f"Tab does not reach {target}")


def press(page, name, role="button", loads=True):
    tab_to(page, page.get_by_role(role, name=name, exact=True).first)
    if not loads:
        page.keyboard.press("Enter")
        return
    # Playwright's own wait for a navigation is not reliable over BiDi.
    page.evaluate("document.body.dataset.left = ''")
    page.keyboard.press("Enter")
    page.locator("body:not([data-left])").wait_for()
    page.wait_for_load_state()


def part(page, name):
    return page.locator(f'[data-part="{name}"]')


def fill_grid(page, name, rows):
    """Sizes the grid if it can be sized, and types each entry, with Enter between them."""
    root = part(page, name)
    for axis, wanted in (("rows", len(rows)), ("cols", len(rows[0]))):
        stepper = root.locator(f"[data-axis={axis}]")
        while (
            stepper.count()
            and (size := int(stepper.locator("span").inner_text().split()[0])) != wanted
        ):
            tab_to(page, stepper.locator("button").nth(int(size < wanted)))
            page.keyboard.press("Enter")
    tab_to(page, root.locator(".grid input").first)
    page.keyboard.press("Control+A")
    for row in rows:
        for entry in row:
            page.keyboard.insert_text(str(entry))
            page.keyboard.press("Enter")


def answer(page, name, kind, key):
    """Enters an exact key through whichever controls the page offers for it."""
    root = part(page, name)
    if isinstance(kind, Choices):
        for option in key:
            tab_to(page, root.locator(f'input[value="{option}"]'))
            page.keyboard.press("Space")
    elif not isinstance(kind, Numeric):
        wanted = root.locator("[data-none]" if key is None else f'input[value="{key}"]')
        first = root.locator("input").first
        tab_to(page, first)
        page.keyboard.press("Space")
        for _ in range(root.locator("input").count()):
            if not wanted.is_checked():
                page.keyboard.press("ArrowRight")
    elif key is None or not np.size(key):
        tab_to(page, root.locator("[data-none]"))
        page.keyboard.press("Space")
    elif root.locator(".grid").count():
        array = np.asarray(key, dtype=object)
        array = array.T if isinstance(kind, VectorSet) else array.reshape(len(array), -1)
        fill_grid(page, name, array.tolist())
    else:
        tab_to(page, root.locator("[data-text]"))
        page.keyboard.insert_text(kind.source(key))


def hand_in(page):
    page.keyboard.press("Control+Enter")
    page.locator("dialog[open]").wait_for()
    press(page, "Hand in")
