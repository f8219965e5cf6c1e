import pytest

from grader.sandbox import Sandbox
from tests.sandbox.helpers import QUICK


@pytest.fixture(scope="session")
def box():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def strict():
    """With short limits, for code that must be stopped."""
    with Sandbox(QUICK) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def confined(box):
    if reason := box.unconfined():
        pytest.skip(reason)
    return box
