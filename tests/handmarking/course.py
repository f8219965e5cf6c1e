"""A small class with proofs to mark, and markers without a browser. All of it is invented."""

import csv
import io
import re
from pathlib import Path

from click.testing import CliRunner
from PIL import Image

from grader.batch.marking import BatchMarking
from grader.cli import grade
from grader.web.address import Address
from grader.web.marking.app import marking_app
from grader.web.marking.dealer import Dealer

SPEC = r"""
title: Homework 4
problems:
  - id: gram
    type: question
    title: The Gram matrix
    let:
      A: [[0, 1], [1, 1], [2, 1]]
    text: Let $A = {{ A }}$.
    parts:
      G:
        ask: Find $A^\top A$.
        key: A.T @ A
        points: 1
      why:
        ask: Why is $A^\top A$ positive semidefinite?
        written: true
        solution: For every $x$, $x^\top A^\top A x = \lVert Ax \rVert^2 \ge 0$.
        rubric: {Writes the form as a norm: 2, Concludes: 1}
"""
NORM, CONCLUDES = "Writes the form as a norm", "Concludes"
TOKENS = {"Ana": "a" * 32, "Ben": "b" * 32}
G = "gram_G = [[5, 3], [3, 3]]\n"


def run(*arguments):
    result = CliRunner().invoke(grade, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code in (0, 1), result.output


def picture(size=(60, 40), kind="PNG", **options):
    file = io.BytesIO()
    Image.new("RGB", size, "teal").save(file, kind, **options)
    return file.getvalue()


class Course:
    """`work` holds each student's proof, or else their files by name."""

    def __init__(self, folder, work, spec=SPEC):
        self.release, self.out, self.inbox = (folder / name for name in ("hw", "out", "in"))
        names = "".join(f"{id},{id.title()} Example\n" for id in work)
        (roster := folder / "roster.csv").write_text(f"id,name\n{names}")
        (source := folder / "hw.yaml").write_text(spec)
        options = ["--seed", "1", "--format", "none", "--jobs", "1", "--out", self.release]
        run("generate", source, "--roster", roster, *options)
        self.dealers = []
        self.hand_in(work)

    def hand_in(self, work):
        for student, files in work.items():
            files = {"hw.txt": f"{G}gram_why = {files}"} if isinstance(files, str) else files
            (self.inbox / student).mkdir(parents=True, exist_ok=True)
            for name, data in files.items():
                content = data.encode() if isinstance(data, str) else data
                Path(self.inbox, student, name).write_bytes(content)
        run("batch", self.inbox, "--release", self.release, "--out", self.out, "--jobs", "1")

    def open(self, **settings):
        self.dealer = Dealer(BatchMarking(self.release, self.out), **settings)
        self.dealers.append(self.dealer)
        self.app = marking_app(self.dealer, TOKENS, Address())
        return self

    def close(self):
        while self.dealers:
            self.dealers.pop().close()

    def table(self, name):
        with (self.out / name).open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    def scores(self):
        rows = self.table("grades.csv")
        return {row["id"]: float(row["score"]) if row["score"] else row["status"] for row in rows}


class Marker:
    """One open page, as its script would drive it."""

    def __init__(self, course, who="Ana", part="gram_why"):
        self.client, self.part, self.tab = course.app.test_client(), part, f"{who}{id(self)}"
        self.client.post("/join", json={"token": TOKENS[who]})
        overview = self.client.get("/")
        assert overview.status_code == 200
        self.csrf = re.search(r'name="csrf" content="(\w+)"', overview.text)[1]
        self.shown = {"pile": ""}

    def move(self, status=200, **fields):
        move = {"tab": self.tab, "pile": self.shown["pile"], **fields}
        headers = {"X-CSRF-Token": self.csrf}
        response = self.client.post(f"/parts/{self.part}/move", json=move, headers=headers)
        assert response.status_code == status, response.text
        if status == 200:
            self.shown = response.json
        return response.json

    def give(self, status=200, **decision):
        return self.move(status, decision={"version": self.shown["version"], **decision})

    def find(self, words):
        for _ in range(20):
            if words in self.move()["html"]:
                return self.shown
        raise AssertionError(f"no answer has {words!r}")
