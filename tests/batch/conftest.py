import pytest

from grader.sandbox import Sandbox
from tests.batch.course import Course


@pytest.fixture
def confined():
    if reason := Sandbox().unconfined():
        pytest.skip(reason)


@pytest.fixture
def course(tmp_path, monkeypatch):
    """With the sandbox off, typed answers are graded and no process has to start."""
    monkeypatch.setenv("ORTHOGRADE_SANDBOX", "unconfined")
    return Course(tmp_path)


@pytest.fixture
def coding_course(tmp_path, confined):
    return Course(tmp_path)
