"""Who may do what, and what a request may hold."""

import re
import sys

import pytest

from grader.web import server
from grader.web.address import Address
from grader.web.limits import RateLimit
from grader.web.quiz.links import INSTRUCTOR
from grader.web.refusal import Refusal
from tests.web.course import RIGHT, Clock, Visitor, column


def routes(hall, blueprint):
    for rule in hall.app.url_map.iter_rules():
        if rule.endpoint.startswith(f"{blueprint}."):
            path = re.sub("<.*?>", "book", rule.rule) + "?id=ada"
            yield ("POST" if "POST" in rule.methods else "GET"), path


@pytest.mark.parametrize(("role", "outsider"), [("student", INSTRUCTOR), ("instructor", "ada")])
def test_every_route_needs_its_own_cookie_and_every_change_its_token(open_hall, role, outsider):
    hall = open_hall("")
    other, insider = hall.enter(outsider), hall.enter("bob" if role == "student" else INSTRUCTOR)
    stranger = Visitor(hall.app)
    # The other role's cookie, under this role's name.
    name = f"orthograde-{hall.quiz.database.get('id')}-{role}"
    other.client.set_cookie(name, hall.quiz.links.exchange(hall.token(outsider))[1])
    found = list(routes(hall, role))
    assert len(found) > 10
    for method, path in found:
        for visitor in (stranger, other):
            reply = visitor.client.open(path, method=method, data={"csrf": visitor.csrf})
            assert reply.status_code == 401, path
        if method == "POST":
            for token in ("", other.csrf, "é"):
                assert insider.client.post(path, data={"csrf": token}).status_code == 403, path
            foreign = {"Sec-Fetch-Site": "same-site", "X-CSRF-Token": insider.csrf}
            assert insider.client.post(path, headers=foreign).status_code == 403, path


def test_students_neither_see_nor_touch_each_others_work(open_hall):
    hall = open_hall("")
    ada, bob = hall.enter("ada"), hall.enter("bob")
    ada.draft({"x": column(31415, 1)})
    assert "31415" not in bob.text("/problem/book?id=ada&student=ada")
    assert bob.hand_in(RIGHT, student="ada").status_code == 400
    # A tab of Ada's is left open on a computer where Bob then signs in.
    ada.client.post("/join", json={"token": hall.token("bob")})
    assert ada.hand_in(RIGHT).status_code == 403
    assert not hall.attempts("ada") and not hall.attempts("bob")


def test_revoking_ends_the_link_and_its_cookie_but_keeps_the_work(open_hall):
    hall = open_hall("")
    ada, old = hall.enter("ada"), hall.token("ada")
    ada.draft({"x": column(31415, 1)})
    hall.enter(INSTRUCTOR).press("/instructor/revoke?id=ada")
    assert ada.get("/").status_code == 401
    for token in (old, "", "0" * 32):
        assert ada.client.post("/join", json={"token": token}).status_code == 401
    assert ada.client.post("/join", data={"token": hall.token("ada")}).status_code == 415
    assert "31415" in hall.enter("ada").text("/problem/book")


def test_links_are_exported_with_the_secret_in_the_fragment(open_hall):
    hall = open_hall("")
    lines = hall.enter(INSTRUCTOR).text("/instructor/links.csv").splitlines()
    assert (
        lines[1]
        == f"ada,Ada Example,ada@example.edu,http://127.0.0.1:8000/join#{hall.token('ada')}"
    )
    assert lines[2].startswith("bob,'=Bob")
    assert hall.token(INSTRUCTOR) not in "".join(lines)


def test_pages_carry_their_policy_and_typed_text_stays_text(open_hall):
    hall = open_hall("attempts: 2, feedback: immediate")
    bob, instructor = hall.enter("bob"), hall.enter(INSTRUCTOR)
    markup = '"></textarea><b>x</b>'
    replies = [bob.draft({"x": column(markup, 1), "residual": {"text": markup}})]
    replies += [bob.get(path) for path in ("/", "/problem/book", "/finish", "/join", "/none")]
    bob.press("/finish")
    replies += [bob.get("/problem/book"), instructor.get("/instructor/")]
    replies += [instructor.get("/instructor/student?id=bob")]
    for reply in replies:
        assert "<b>x" not in reply.text and "<b>Sample" not in reply.text
        assert not re.search(r"<script(?![^>]* src=)|<style| style=| on\w+=", reply.text)
        assert "script-src 'self';" in reply.headers["Content-Security-Policy"]
        assert reply.headers["Referrer-Policy"] == "no-referrer"
        assert reply.headers["Cache-Control"] == "no-store"
    assert "&lt;b&gt;x" in replies[-1].text
    report = instructor.get("/instructor/files/report.html")
    assert re.search("Policy\" content=\"default-src 'none'.*script-src 'sha256-", report.text)
    assert "Its maximum there" in report.text
    assert "--out-of" not in report.text


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("127.0.0.1:8000", 200),
        ("LOCALHOST:9", 200),
        ("[::1]:8000", 200),
        ("rebound.example:8000", 421),
        ("127.0.0.1.rebound.example", 421),
    ],
)
def test_a_name_that_is_not_this_servers_is_refused(open_hall, host, status):
    assert (
        open_hall("").app.test_client().get("/join", headers={"Host": host}).status_code == status
    )


def test_behind_an_https_proxy_the_cookie_is_secure_and_keeps_to_its_path(open_hall):
    hall = open_hall("", address=Address(url="https://quiz.example.edu/hw3/"))
    reply = hall.app.test_client().post(
        "/join", json={"token": hall.token("ada")}, base_url="http://quiz.example.edu/hw3"
    )
    assert reply.json["next"] == "/hw3/"
    flags = set(reply.headers["Set-Cookie"].split("; "))
    assert {"Secure", "HttpOnly", "SameSite=Lax", "Path=/hw3"} <= flags
    assert hall.token("ada") not in reply.headers["Set-Cookie"]


@pytest.mark.parametrize(
    ("answers", "status"),
    [
        ({"x": {"text": "1" * 100_001}}, 400),
        ({"x": column(*range(13))}, 400),
        ({"x": {"cells": [["1"], ["1", "2"]]}}, 400),
        ({"x": "1"}, 400),
        ({"x": {"text": "\ud800"}}, 400),
        ({str(name): {"text": "1" * 100_000} for name in range(11)}, 413),
        ({"x": {"text": "[" * 100_000}}, 200),
        ({"x": {"cells": [[], []], "picked": ["\0"]}}, 200),
        ({"x": {"cells": [["1"] * 12] * 12}}, 200),
    ],
)
def test_odd_and_oversized_requests_get_a_plain_answer(open_hall, answers, status):
    ada = open_hall("").enter("ada")
    assert ada.draft(answers).status_code == status
    assert ada.get("/problem/book").status_code == ada.get("/finish").status_code == 200


def test_the_rate_limit_refills_and_charges_for_size():
    clock = Clock()
    limit = RateLimit(burst=10, per_second=2, clock=clock)
    for size in (40_000, 30_000, 0):
        limit.charge("ada", size)
    with pytest.raises(Refusal, match="limit of 2 requests"):
        limit.charge("ada")
    clock.now += 0.5
    limit.charge("ada")


def test_one_student_past_the_limit_holds_up_nobody_at_the_same_address(open_hall):
    hall = open_hall("")
    ada, bob = hall.enter("ada"), hall.enter("bob")
    large = {str(name): {"text": " " * 99_000} for name in range(10)}
    assert 429 in [ada.draft(large).status_code for _ in range(5)]
    assert bob.hand_in(RIGHT).status_code == 200


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_the_database_and_its_log_are_private(open_hall):
    hall = open_hall("")
    hall.enter("ada")
    modes = {path.name: path.stat().st_mode & 0o777 for path in hall.folder.glob("quiz.db*")}
    assert modes == dict.fromkeys(("quiz.db", "quiz.db-wal", "quiz.db-shm"), 0o600)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_each_connection_is_allowed_three_descriptors(monkeypatch):
    monkeypatch.setattr("resource.getrlimit", lambda _: (1024, 1024))
    assert 300 <= server._most_connections() <= 1024 // 3
