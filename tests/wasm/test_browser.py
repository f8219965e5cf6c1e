"""The judge and a student's code in a page that is opened from disk."""

import json
from base64 import b64encode

import pytest

from grader.sandbox.images import page_runtime
from tests.web.tabs import browser, driver, in_both_browsers  # noqa: F401

STARTUP = """
import json
from grader.sandbox import Calls, Fault, Program, Statement

def answer(request, sandbox):
    if not (lines := json.loads(request)):
        return b'"no code"'
    program = Program([Statement(line, number) for number, line in enumerate(lines, 1)])
    outcome = sandbox.run(program, ["x"], [Calls("f", [(2,), (3,)], cpu_seconds=0.2)])
    [returns] = outcome.returns
    values = [outcome.names.get("x"), *returns.values, returns.stopped, *outcome.notes]
    said = [v.cause or v.message if isinstance(v, Fault) else v for v in values]
    return json.dumps(said).encode()
"""


@pytest.fixture(scope="module")
def html(tmp_path_factory):
    script, files = page_runtime(STARTUP)
    encoded = json.dumps({name: b64encode(data).decode() for name, data in files.items()})
    path = tmp_path_factory.mktemp("page") / "page.html"
    path.write_text(f"<script>{script}\nvar python = startPython({encoded})</script>")
    return path


@in_both_browsers
def test_code_runs_in_a_worker_that_can_be_stopped(browser, html):  # noqa: F811
    page = browser.new_page()
    page.goto(html.as_uri())

    def call(*lines):
        return json.loads(page.evaluate("text => python.call(text)", json.dumps(lines)))

    sound = "from numpy import *", "x = linalg.det([[2, 0], [0, 4]]).round()", "f = lambda n: -n"
    assert call(*sound) == [8, -2, -3, None]
    assert call("import scipy", "import grader.solver", "def f(n):\n while n == 3: pass") == [
        None,
        None,
        "The loop at line 4 did not finish within 0.2 seconds of CPU time.",
        "the library `scipy` is not installed",
        "Line 2 was skipped: it raised ModuleNotFoundError: No module named 'grader.solver'.",
    ]
    assert call("import os", "os.abort()", "f = abs")[1:] == [
        *(2, 3, None),
        "Line 2 was skipped: it crashed Python (aborted).",
    ]
    stopped = """async () => {
        const endless = python.call('["while True: pass"]').catch((error) => error.message);
        const meanwhile = await python.call("[]");
        python.stop();
        return [meanwhile, await endless];
    }"""
    assert page.evaluate(stopped) == ['"no code"', "stopped"]
    assert call(*sound) == [8, -2, -3, None]
