"""`grade serve` itself, in a process of its own."""

import csv
import http.client
import json
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from grader.platforms.roster import Student
from grader.web.quiz.links import INSTRUCTOR
from tests.web.course import BOOK, HALF, Hall, column, issue, serving


class Connection:
    def __init__(self, link, port=None):
        parts = urlsplit(link)
        self.prefix = parts.path.removesuffix("/join")
        self.http = http.client.HTTPConnection("127.0.0.1", port or parts.port, timeout=60)
        self.headers = {"Content-Type": "application/json"}
        reply, _ = self.ask("/join", {"token": parts.fragment})
        self.headers["Cookie"] = reply.getheader("Set-Cookie").partition(";")[0]
        self.headers["X-CSRF-Token"] = re.search(r'"csrf" content="(\w+)', self.ask("")[1])[1]

    def ask(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        self.http.request("POST" if data else "GET", self.prefix + path or "/", data, self.headers)
        reply = self.http.getresponse()
        return reply, reply.read().decode()


def links(grade, folder):
    grade("serve", folder, "--links", "links.csv")
    with Path("links.csv").open(encoding="utf-8") as file:
        return {row["id"]: row["link"] for row in csv.DictReader(file)}


def test_every_acknowledged_answer_survives_kill_9(grade, tmp_path):
    roster = [Student(f"s{number}", "", {}) for number in range(5)]
    folder = issue(tmp_path / "quiz", "attempts: 100", roster=roster)
    acknowledged, enough = set(), threading.Event()

    def hand_in(student, link):
        connection = Connection(link)
        with closing(connection.http):
            connection.ask("/start", {})
            for number in range(1, 101):
                body = {"answers": {"x": column(number, 1)}, "attempt": number, "tab": "one"}
                try:
                    reply, text = connection.ask("/problem/book/attempt", body)
                except (OSError, http.client.HTTPException):
                    return
                assert reply.status == 200, text
                acknowledged.add((student, number, str(number)))
                if len(acknowledged) >= 40:
                    enough.set()

    with serving(folder) as (server, _), ThreadPoolExecutor(4) as pool:
        assert "Another server" in grade("serve", folder, "--port", 0, status=2).stderr
        everyone = links(grade, folder)
        typist = Connection(everyone.pop("s0"))
        typist.ask("/start", {})
        students = [pool.submit(hand_in, *pair) for pair in everyone.items()]
        assert enough.wait(120)
        assert typist.ask("/problem/book/draft", {"answers": HALF})[0].status == 200
        server.kill()
        typist.http.close()
        for student in students:
            student.result()
    hall = Hall(folder)
    stored = {
        (student.id, attempt.number, attempt.answers["x"].cells[0][0])
        for student in roster
        for attempt in hall.attempts(student.id)
    }
    assert hall.quiz.database.value("PRAGMA integrity_check") == "ok"
    assert hall.quiz.drafts.get("s0", "book").answers["x"].cells == (("-3",), ("5",))
    hall.close()
    assert acknowledged <= stored and len(stored) <= len(acknowledged) + len(roster)


def test_behind_a_proxy_it_logs_no_secret_and_takes_up_an_amendment(grade, tmp_path, free_port):
    folder = issue(tmp_path / "quiz")
    public = "https://quiz.example.edu/hw3"
    with serving(folder, "--port", free_port, "--url", public) as (server, _):
        link = links(grade, folder)["ada"]
        assert link.startswith(f"{public}/join#")
        ada = Connection(link, free_port)
        ada.headers["Host"] = "quiz.example.edu"
        assert ada.ask("/start", {})[0].getheader("Location") == "/hw3/problem/book"
        assert ada.ask(re.search(r'src="/hw3(\S+js)"', ada.ask("/")[1])[1])[0].status == 200
        issue(folder, "attempts: 7", amend=True)
        for _ in range(600):
            if amended := "7 attempts left" in ada.ask("/")[1]:
                break
            time.sleep(0.2)
        assert amended
        assert (
            grade("serve", folder, "--revoke", "ada").stdout.strip() == links(grade, folder)["ada"]
        )
        assert ada.ask("/")[0].status == 401
        ada.http.close()
        server.terminate()
        printed = server.stdout.read()
        assert server.wait() == 0
    assert "--instructor-link" in printed and not re.search("[0-9a-f]{32}", printed)


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_issuing_a_quiz_does_not_advise_handing_out_its_problems(grade):
    Path("q.yaml").write_text(f"quiz: {{time_limit: 1h}}\nproblems:{BOOK}")
    advice = grade("generate", "q.yaml", "--count", 1, "--format", "none", "--out", "q").stdout
    assert "grade serve q" in advice and "Hand each" not in advice


def test_the_instructors_link_is_printed_and_replaced_on_request(grade, open_hall):
    hall = open_hall("")
    instructor = hall.enter(INSTRUCTOR)
    assert grade("serve", hall.folder, "--instructor-link").stdout.endswith(
        f"#{hall.token(INSTRUCTOR)}\n"
    )
    grade("serve", hall.folder, "--revoke-instructor", "--backup", "copy.db")
    assert instructor.get("/instructor/").status_code == 401
    assert "exists" in grade("serve", hall.folder, "--backup", "copy.db", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "not a release"),
        (["hw.yaml"], "--spec"),
        (["--links", "links.csv"], "Give its RELEASE"),
        (["quiz", "--url", "quiz.example.edu"], "not an address"),
        (["quiz", "--revoke", "adda"], "Did you mean `ada`"),
        (["quiz", "--revoke", ""], "There is no student"),  # and never the instructor's link
        (["quiz", "--links", "quiz/release.json"], "holds something else"),
        (["quiz", "--database", "quiz/release.json"], "cannot be used"),
        (["quiz", "--port", "0"], "`bobb`, who is not on the roster. Did you mean `bob`"),
    ],
)
def test_what_cannot_be_done_is_explained(grade, tmp_path, arguments, cause):
    issue(tmp_path / "quiz", "time_limit: 1h, extra_time: {bobb: 50%}")
    assert cause in grade("serve", *arguments, status=2).stderr
