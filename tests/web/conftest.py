import shutil

import pytest

from tests.web.course import BOOK, Hall, issue


@pytest.fixture
def open_hall(tmp_path):
    """Issues a release with these `quiz` keys, and opens it. With no keys, opens it again."""
    halls = []

    def opened(quiz=None, problems=BOOK, **settings):
        if quiz is not None:
            issue(tmp_path / "quiz", quiz, problems)
        halls.append(Hall(tmp_path / "quiz", **settings))
        return halls[-1]

    yield opened
    for hall in halls:
        hall.close()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("the browser tests need `chromium` on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
