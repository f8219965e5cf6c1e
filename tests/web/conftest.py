import pytest

from tests.web.course import BOOK, Hall, issue
from tests.web.tabs import browser, driver, tabs

__all__ = ["browser", "driver", "tabs"]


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
