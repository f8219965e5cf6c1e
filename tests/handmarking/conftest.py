import pytest

from tests.handmarking.course import Course
from tests.web.tabs import browser, driver

__all__ = ["browser", "driver"]


@pytest.fixture
def course(tmp_path):
    made = []

    def make(work, **options):
        made.append(Course(tmp_path, work, **options))
        return made[-1]

    yield make
    for each in made:
        each.close()
