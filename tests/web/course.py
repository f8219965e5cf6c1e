"""Releases, browsers' requests and servers for the tests. The students are invented."""

import csv
import io
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from datetime import UTC, datetime

from PIL import Image
from werkzeug.serving import WSGIRequestHandler, make_server

from grader.platforms.roster import Student
from grader.release.issuing import issue_release
from grader.spec.loader import parse_spec
from grader.web.address import Address
from grader.web.apps import quiz_app
from grader.web.quiz.links import INSTRUCTOR
from grader.web.quiz.rules import Quiz
from grader.web.quiz.workers import Workers

NINE = datetime(2027, 3, 1, 9, tzinfo=UTC).timestamp()
ROSTER = [
    Student("ada", "Ada Example", {"id": "ada", "email": "ada@example.edu"}),
    Student("bob", "=Bob <b>Sample</b>", {"id": "bob", "email": "bob@example.edu"}),
    Student("cy", "Cy Placeholder", {"id": "cy", "email": ""}),
]
# From the lecture: AᵀA = [[5, 3], [3, 3]], x̂ = (−3, 5) and r = (−1, 2, −1).
BOOK = """
  - id: book
    type: least_squares
    given: {A: [[0, 1], [1, 1], [2, 1]], b: [6, 0, 0]}
    ask: [x, residual]
    points: 2
"""
OWN = r"""
  - id: own
    type: question
    title: A gradient
    text: Let $f(w) = \lVert Bw - y \rVert^2$.
    parts:
      sum: {ask: What is 2 + 2?, key: 2 + 2}
      gradient:
        ask: Give the gradient of $f$.
        formula: 2 * B.T @ (B @ w - y)
        symbols: {B: [m, n], w: [n], y: [m]}
      why:
        ask: Why is $f$ convex?
        written: true
        solution: Its Hessian is a Gram matrix.
        rubric: {Finds the Hessian: 2, Shows that it is semidefinite: 1}
"""
TASK = "  - {id: fit, type: code, function: least_squares}\n"
SOLVER = (
    "import numpy as np\ndef least_squares(A, b):\n    return np.linalg.lstsq(A, b, rcond=None)[0]"
)


def column(*entries):
    return {"cells": [[str(entry)] for entry in entries]}


RIGHT = {"x": column(-3, 5), "residual": column(-1, 2, -1)}
HALF = {"x": column(-3, 5), "residual": column(7, 7, 8)}
WRONG = {"x": column(70, 80)}
SIGN = {"residual": column(1, -2, 1)}


def issue(folder, quiz="", problems=BOOK, roster=ROSTER, amend=False):
    spec = parse_spec(f"title: Quiz 1\nquiz: {{{quiz}}}\nproblems:\n{problems}")
    issue_release(spec, roster, folder, seed="fixed", formats=[], amend=amend)
    return folder


class Clock:
    def __init__(self, now=NINE):
        self.now = now

    def __call__(self):
        return self.now


class Hall:
    """A graded quiz in this process, on a clock that the test sets. No thread runs by itself."""

    def __init__(self, folder, clock=None, address=None):
        self.folder, self.clock = folder, clock or Clock()
        self.quiz = Quiz(folder, clock=self.clock)
        self.workers = Workers(self.quiz)
        self.app = quiz_app(self.quiz, self.workers, address or Address())

    def close(self):
        self.workers.__exit__()
        self.quiz.database.close()

    def token(self, person):
        return self.quiz.links.url(person, "").partition("#")[2]

    def enter(self, person, start=True):
        visitor = Visitor(self.app)
        assert visitor.client.post("/join", json={"token": self.token(person)}).status_code == 200
        visitor.get("/instructor/" if person == INSTRUCTOR else "/")
        if start and person != INSTRUCTOR:
            visitor.press("/start")
        return visitor

    def run_code(self):
        while self.workers.runners[0].run_next():
            pass

    def attempts(self, student="ada", problem="book"):
        return self.quiz.store.attempts(student)[problem]

    def grades(self):
        """Each student's score and status, as the instructor downloads them."""
        text = self.enter(INSTRUCTOR).get("/instructor/files/grades.csv").data.decode("utf-8-sig")
        return {
            row["id"]: (row["score"], row["status"]) for row in csv.DictReader(text.splitlines())
        }


class Visitor:
    """One browser, which makes the requests that the pages' script makes."""

    def __init__(self, app):
        self.client, self.csrf, self.edits = app.test_client(), "", 0

    def get(self, path):
        response = self.client.get(path)
        if found := re.search(rb'name="csrf" content="(\w+)"', response.data):
            self.csrf = found[1].decode()
        return response

    def text(self, path):
        response = self.get(path)
        assert response.status_code == 200, response.text
        return response.text

    def press(self, path, **fields):
        return self.client.post(path, data={"csrf": self.csrf, **fields})

    def send(self, path, answers, **fields):
        self.edits += 1
        body = {"answers": answers, "tab": "one", "edit": self.edits, **fields}
        return self.client.post(path, json=body, headers={"X-CSRF-Token": self.csrf})

    def draft(self, answers, problem="book", **fields):
        return self.send(f"/problem/{problem}/draft", answers, **fields)

    def hand_in(self, answers, attempt=1, problem="book", **fields):
        return self.send(f"/problem/{problem}/attempt", answers, attempt=attempt, **fields)


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@contextmanager
def on_loopback(app):
    """The address of `app`, served from a thread."""
    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=_Quiet)
    thread = threading.Thread(target=server.serve_forever, args=(0.02,))
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()


@contextmanager
def serving(*arguments):
    """The real command in a process of its own, and its address."""
    command = [sys.executable, "-m", "grader", "serve", *map(str, arguments)]
    command += [] if "--port" in command else ["--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    ) as process:
        try:
            while not (found := re.search(r" at (http\S+)", line := process.stdout.readline())):
                assert line, "the server ended"
            yield process, found[1]
        finally:
            process.kill()


def png(width, height):
    Image.new("RGB", (width, height), "navy").save(picture := io.BytesIO(), "PNG")
    return picture.getvalue()
