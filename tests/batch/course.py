"""A small invented course, and the commands that an instructor would run on it."""

import csv
import json
import shutil
import sys
import zipfile
from pathlib import Path

from click.testing import CliRunner

from grader.cli import grade
from tests.batch.downloads import write_files

# The line through (0, 6), (1, 0) and (2, 0) is 5 - 3t; the mean of 1, 2 and 6 is 3.
SPEC = """\
title: Homework
problems:
  - {id: line, type: least_squares, ask: [x], points: 4,
     given: {A: [[0, 1], [1, 1], [2, 1]], b: [6, 0, 0]}}
  - {id: mean, type: least_squares, ask: [x], points: 6,
     given: {A: [[1], [1], [1]], b: [1, 2, 6]}}
"""
LINE, MEAN = "line_x = [-3, 5]\n", "mean_x = [3]\n"
RIGHT = LINE + MEAN
WRONG = "line_x = [70, 71]\nmean_x = [72]\n"
COMPUTED = "import numpy as np\nline_x = [-3, 5]\nmean_x = [np.mean([1, 2, 6])]\n"
ROSTER = "id,name\nada,Ada Lovelace\nbo,Bo Li\ncy,Cy Young\n"
COMMAND = [sys.executable, "-c", "from grader.cli import main; main()"]


def invoke(*arguments):
    return CliRunner().invoke(grade, list(map(str, arguments)), catch_exceptions=False)


class Course:
    def __init__(self, home: Path, roster=ROSTER, spec=SPEC):
        self.home, self.release = home, home / "release"
        self.download, self.out = home / "download", home / "out"
        self.generate(roster, spec)

    def generate(self, roster=ROSTER, spec=SPEC, *options):
        write_files(self.home, {"spec.yaml": spec, "roster.csv": roster})
        arguments = ["--roster", self.home / "roster.csv", "--format", "none", "--seed", "test"]
        ran = invoke(
            "generate", self.home / "spec.yaml", *arguments, "--out", self.release, *options
        )
        assert ran.exit_code == 0, ran.output

    def hand_in(self, files):
        shutil.rmtree(self.download, ignore_errors=True)
        write_files(self.download, files)

    def decide(self, **texts):
        headers = {
            "overrides": "student,part,score,who,why\n",
            "extensions": "student,until\n",
            "assign": "file,student,handed_in,variant\n",
            "marks": "student,part,score,who,comment\n",
        }
        for name, text in texts.items():
            filename = "policy.yaml" if name == "policy" else f"{name}.csv"
            write_files(self.out, {filename: headers.get(name, "") + text})

    def arguments(self, *options, out=None):
        return [
            "batch",
            self.download,
            "--release",
            self.release,
            "--out",
            out or self.out,
            *options,
        ]

    def grade(self, files=None, *options):
        """Each student's score, or else their status."""
        if files is not None:
            self.hand_in(files)
        self.last = invoke(*self.arguments("--jobs", 1, *options))
        assert self.last.exit_code == 0, self.last.output
        return self.standings()

    def standings(self):
        return {
            row["id"]: float(row["score"]) if row["score"] else row["status"]
            for row in self.rows("grades.csv")
        }

    def refusal(self, *options, out=None):
        ran = invoke(*self.arguments("--jobs", 1, *options, out=out))
        assert ran.exit_code == 2, ran.output
        return ran.stderr

    def rows(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def zipped(self, name):
        with zipfile.ZipFile(self.out / name) as archive:
            return {member: archive.read(member) for member in archive.namelist()}

    def stamp(self, student):
        starter = (self.release / "students" / student / "submission.py").read_text("utf-8")
        return next(line for line in starter.splitlines(keepends=True) if "stamp" in line)

    def result(self, student):
        return json.loads((self.out / "results" / f"{student}.json").read_bytes())

    def outputs(self, out=None):
        out = out or self.out
        paths = [out / "grades.csv", *(out / "results").iterdir(), *(out / "feedback").iterdir()]
        return {path.relative_to(out): path.read_bytes() for path in paths}
