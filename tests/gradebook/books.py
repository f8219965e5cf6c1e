"""Writes the gradebook of a few invented records, and reads it back."""

import csv
from html.parser import HTMLParser

from grader.gradebook.records import StudentRecord
from grader.gradebook.writing import write_gradebook
from grader.model.result import PartResult, Result
from grader.platforms.importing import GradebookOptions
from grader.release import Release
from tests.batch.course import ROSTER, SPEC, Course


class Page(HTMLParser):
    """What a reader sees of a page, and the tags that it holds."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self._texts = set(), [], []
        self.feed(html)
        self.text = " ".join("".join(self._texts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("href", "src")]

    def handle_data(self, data):
        if self.lasttag not in ("style", "script"):
            self._texts.append(data)


class Book:
    def __init__(self, home, roster=ROSTER, spec=SPEC):
        self.release, self.out = Release.load(Course(home, roster, spec).release), home

    def record(self, student, standing):
        """`standing` is a status, or the share that each part earns, or a list of shares."""
        problems = self.release.students[student].problems
        points = [
            (p.id, *item) for p in problems for item in self.release.catalog.points(p).items()
        ]
        most = sum(worth for *_, worth in points)
        who = {"id": student, "name": self.release.names[student], "max_score": most}
        who["columns"] = self.release.columns[student]
        if isinstance(standing, str):
            return StudentRecord(**who, status=standing, score=None, reason=f"It is {standing}.")
        shares = standing if isinstance(standing, list) else [standing] * len(points)
        parts = tuple(
            PartResult(
                id=part,
                problem=problem,
                score=share * worth,
                max_score=worth,
                status={0: "wrong", 1: "correct"}.get(share, "partial"),
            )
            for (problem, part, worth), share in zip(points, shares, strict=True)
        )
        score = sum(part.score for part in parts)
        result = Result(student=student, score=score, max_score=most, parts=parts)
        return StudentRecord(**who, status="graded", score=score, result=result)

    def write(self, *standings, concerns=(), **options):
        records = [
            self.record(*pair) for pair in zip(self.release.students, standings, strict=True)
        ]
        self.warnings = []
        settings = GradebookOptions(**options)
        paths = write_gradebook(
            self.out, records, self.release, concerns, settings, self.warnings.append
        )
        self.imports = [path.name for path in paths if path.name.startswith("import-")]
        return self

    def rows(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    @property
    def report(self):
        return Page((self.out / "report.html").read_text(encoding="utf-8"))
