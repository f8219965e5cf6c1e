import os

import pytest
from click.testing import CliRunner

from grader.cli import grade as grade_command


@pytest.fixture
def grade(tmp_path, monkeypatch):
    """Runs the `grade` command in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        result = CliRunner().invoke(
            grade_command, list(map(str, arguments)), catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every optional program, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("ORTHOGRADE_SKIP_NOTHING"):
        report.outcome = "failed"
    return report
