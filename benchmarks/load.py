"""A class hands in a problem within a few seconds, against the same server when it is idle.

The invented students each keep a connection open. Each saves a draft, hands it in and loads the
marked page, as a browser does, at a random moment in the window. The instructor's page refreshes
throughout. Afterwards the server is killed, and the database must hold every answer.
"""

import argparse
import http.client
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from grader.platforms.roster import Student
from grader.release.issuing import issue_release
from grader.spec.loader import parse_spec
from grader.web.quiz.grades import candidate
from grader.web.quiz.links import INSTRUCTOR
from grader.web.quiz.rules import Quiz

SPEC = """
quiz: {time_limit: 1 hour, feedback: immediate}
problems: [{id: ls, type: least_squares, ask: [gram, rhs, x, residual]}]
"""
TARGET = 5
INSTRUCTOR_EVERY = 5.0  # seconds, as the page does

Times = dict[str, float]  # the seconds until each of a student's requests was answered


class Browser:
    def __init__(self, quiz: Quiz, person: str, port: int) -> None:
        self.port, self.headers = port, {"Content-Type": "application/json"}
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.ask("/join", {"token": quiz.links.url(person, "").partition("#")[2]})
        if person == INSTRUCTOR:
            return
        token = re.search(r'name="csrf" content="(\w+)"', self.ask("/"))
        assert token
        self.headers["X-CSRF-Token"] = token[1]
        self.ask("/start", {})
        self.ask("/problem/ls")
        self.answers = {
            field.name: {"text": field.wording.source}
            for field in quiz.edition.form(person, "ls").fields
        }

    def ask(self, path: str, body: object = None) -> str:
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self.connection.request(method, path, data, self.headers)
        response = self.connection.getresponse()
        text = response.read().decode()
        if response.status >= 400:
            raise RuntimeError(f"{path}: {response.status} {text}")
        if cookie := response.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        return text

    def reconnect(self) -> None:
        """The server drops a connection that has long been idle, and a browser opens another."""
        self.connection.close()
        self.connection.connect()

    def hand_in(self, at: float) -> Times:
        time.sleep(max(at - time.perf_counter(), 0))
        body = {"answers": self.answers, "tab": "only", "attempt": 1}
        return {
            "draft": self._timed("/problem/ls/draft", body),
            "hand-in": self._timed("/problem/ls/attempt", body),
            "marked page": self._timed("/problem/ls"),
        }

    def _timed(self, path: str, body: object = None) -> float:
        sent = time.perf_counter()
        self.ask(path, body)
        return time.perf_counter() - sent


def rush(browsers: list[Browser], instructor: Browser, window: float) -> list[Times]:
    over = threading.Event()

    def watch() -> None:
        instructor.reconnect()
        while not over.wait(INSTRUCTOR_EVERY / 2):
            instructor.ask("/instructor/")
            over.wait(INSTRUCTOR_EVERY / 2)

    for browser in browsers:
        browser.reconnect()
    start, chance = time.perf_counter() + 1, random.Random(0)
    moments = [start + chance.uniform(0, window) for _ in browsers]
    with ThreadPoolExecutor(len(browsers) + 1) as pool:
        watching = pool.submit(watch)
        try:
            times = list(pool.map(Browser.hand_in, browsers, moments))
        finally:
            over.set()
        watching.result()
    return times


def measure(folder: Path, students: int, idle: int, window: float) -> bool:
    ids = [f"s{number}" for number in range(idle + students)]
    issue_release(parse_spec(SPEC), [Student(id, "", {}) for id in ids], folder, formats=[])
    command = [sys.executable, "-m", "grader", "serve", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            assert server.stdout
            port = int(re.findall(r":(\d+) ", server.stdout.readline())[-1])
            quiz = Quiz(folder)
            alone = []
            for id in ids[:idle]:
                browser = Browser(quiz, id, port)
                alone.append(browser.hand_in(time.perf_counter() + 0.05))
                browser.connection.close()
            browsers = [Browser(quiz, id, port) for id in ids[idle:]]
            instructor = Browser(quiz, INSTRUCTOR, port)
            instructor.ask("/instructor/")
            quiz.database.close()
            crowded = rush(browsers, instructor, window)
        finally:
            server.kill()
    quiz = Quiz(folder)
    with closing(quiz.database):
        kept = sum(candidate(quiz, id).score == 4 for id in ids[idle:])
    print(f"{kept} of {students} answers, sent within {window:g} s, were kept with full marks")
    report(alone, crowded)
    return kept == students


def report(alone: list[Times], crowded: list[Times]) -> None:
    print(f"95th percentile of a reply (target: at most {TARGET}× the idle one)")
    for request in alone[0]:
        idle, loaded = (
            1000 * statistics.quantiles([times[request] for times in run], n=20)[-1]
            for run in (alone, crowded)
        )
        print(f"{request:>12}: idle {idle:.1f} ms, loaded {loaded:.1f} ms, {loaded / idle:.1f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--idle", type=int, default=100, help="students who hand in one at a time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        whole = measure(Path(folder, "quiz"), options.students, options.idle, options.seconds)
    sys.exit(0 if whole else 1)


if __name__ == "__main__":
    main()
