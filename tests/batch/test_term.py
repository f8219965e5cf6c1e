"""A whole term of downloads and decisions, drawn at random, against a plain model of the grades."""

import os
import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

import pytest

from tests.batch.course import LINE, MEAN, SPEC, Course
from tests.batch.test_interruptions import die_at

STUDENTS = {"41": "Ann Roe", "42": "Bo Li", "43": "Cy Young", "44": "Di Ng"}
ROSTER = "id,name\n" + "".join(f"{id},{name}\n" for id, name in STUDENTS.items())
# The third problem makes the variants differ. It is worth nothing, and nobody answers it.
VARIED = SPEC + "  - {id: own, type: least_squares, ask: [x], points: 0}\n"
START, ON_TIME = datetime(2027, 3, 1), 8
POLICY = f"time_zone: UTC\ndeadline: {START + timedelta(hours=ON_TIME)}\nlate_penalty: 1 point"
# More seeds: ORTHOGRADE_TERMS=200 pytest tests/batch/test_term.py
SEEDS = range(int(os.environ.get("ORTHOGRADE_TERMS", "2")))


class Version(NamedTuple):
    hour: int
    right: frozenset[str]
    text: str
    is_own: bool


@dataclass
class Model:
    """A student's last own version in any download counts. Nothing else about downloads matters."""

    is_timed: bool
    points: dict = field(default_factory=lambda: {"line_x": 4, "mean_x": 6})
    seen: dict = field(default_factory=lambda: {student: set() for student in STUDENTS})
    overrides: dict = field(default_factory=dict)

    def grade(self, student):
        own = [version for version in self.seen[student] if version.is_own]
        if whole := self.overrides.get((student, "")):
            return whole if whole == "excused" else float(whole)
        if not own:
            is_known = self.seen[student] or (student, "mean_x") in self.overrides
            return "review" if is_known else "missing"
        last = max(own)
        scores = {part: worth * (part in last.right) for part, worth in self.points.items()}
        scores["mean_x"] = float(self.overrides.get((student, "mean_x"), scores["mean_x"]))
        return max(sum(scores.values()) - (self.is_timed and last.hour > ON_TIME), 0)


def plain(latest, _):
    return {f"{student}.txt": version.text for student, version in latest.items()}


def canvas(latest, assignment):
    def name(student, hour):
        late = "LATE_" if hour > ON_TIME else ""
        words = "".join(STUDENTS[student].lower().split()[::-1])
        return f"{words}_{late}{student}_{assignment}{hour:03}_hw.txt"

    return {name(student, version.hour): version.text for student, version in latest.items()}


def moodle(latest, assignment):
    rows = [
        "Identifier,Full name,ID number,Grade,Maximum Grade,"
        "Last modified (submission),Last modified (grade)"
    ]
    files = {}
    for student, name in STUDENTS.items():
        number, time = f"{assignment}{student}", "-"
        if version := latest.get(student):
            files[f"{name}_{number}_assignsubmission_file/hw.txt"] = version.text
            time = f'"{START + timedelta(hours=version.hour):%A, %d %B %Y, %I:%M %p}"'
        rows.append(f"Participant {number},{name},{student},,10,{time},-")
    return files | {"Grades.csv": "\n".join(rows)}


class Term:
    def __init__(self, home, layout, seed):
        self.rng, self.layout, self.hour = random.Random(seed), layout, 0
        self.course = Course(home, ROSTER, VARIED)
        self.other = Course(home / "next", ROSTER, VARIED.replace("Homework", "Homework 2"))
        self.course.decide(policy=POLICY)
        self.model, self.latest, self.downloads = Model(layout is not plain), {}, []

    def version(self, course, owner, is_own=True):
        self.hour += 1
        answers = {"line_x": LINE, "mean_x": MEAN}
        right = frozenset(part for part in answers if self.rng.random() < 0.6)
        lines = [answers[part] if part in right else f"{part} = ...\n" for part in answers]
        is_stamped = not is_own or self.rng.random() < 0.8
        text = f"{course.stamp(owner) if is_stamped else ''}# {self.hour}\n{''.join(lines)}"
        return Version(self.hour, right, text, is_own)

    def hand_in(self):
        student, neighbour = self.rng.sample(list(STUDENTS), 2)
        is_own = self.rng.random() < 0.85
        self.latest[student] = self.version(self.course, student if is_own else neighbour, is_own)

    def download(self):
        self.hand_in()
        self.downloads.append(dict(self.latest))
        self.run(self.downloads[-1])

    def put_a_download_aside(self):
        # Of two plain folders that were never graded, nothing says which is the older.
        self.hand_in()
        if self.layout is not plain:
            self.downloads.append(dict(self.latest))

    def run_an_old_download(self):
        self.run(self.rng.choice(self.downloads))

    def run_the_wrong_download(self):
        theirs = {each: self.version(self.other, each, is_own=False) for each in STUDENTS}
        theirs["44"] = theirs["44"]._replace(text=f"# with no stamp {self.hour}\n{LINE}")
        found = self.course.grade(self.layout(theirs, 2))
        for student in STUDENTS:
            assert found[student] == self.model.grade(student) or found[student] == "review"
            assert (found[student] == "review") == (
                self.model.grade(student) in ("review", "missing")
            )
        self.run_an_old_download()

    def be_killed(self):
        self.hand_in()
        self.downloads.append(dict(self.latest))
        self.course.hand_in(self.layout(self.latest, 1))
        if hasattr(os, "fork"):
            die_at(self.rng.randrange(14), self.course.arguments("--jobs", 1))
        self.run(self.downloads[-1])

    def amend(self):
        self.model.points["line_x"] = worth = self.rng.choice([2, 4, 9])
        self.course.generate(ROSTER, VARIED.replace("points: 4", f"points: {worth}"), "--amend")
        self.run_an_old_download()

    def override(self):
        student, overrides = self.rng.choice(list(STUDENTS)), self.model.overrides
        part, score = self.rng.choice([("", "excused"), ("", "7"), ("mean_x", "3")])
        if overrides.pop((student, part), None) is None and len(overrides) < 2:
            overrides[student, part] = score
        rows = [f"{id},{part},{score},TA,why" for (id, part), score in overrides.items()]
        self.course.decide(overrides="\n".join(rows))
        self.run_an_old_download()

    def run(self, latest):
        for student, version in latest.items():
            self.model.seen[student].add(version)
        found = self.course.grade(self.layout(latest, 1))
        assert found == {student: self.model.grade(student) for student in STUDENTS}


STEPS = [
    *(Term.download, Term.download, Term.put_a_download_aside, Term.run_an_old_download),
    *(Term.run_the_wrong_download, Term.be_killed, Term.amend, Term.override),
]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("layout", [plain, canvas, moodle])
def test_every_grade_follows_the_model(tmp_path, layout, seed):
    term = Term(tmp_path, layout, f"{layout.__name__} {seed}")
    term.download()
    for step in term.rng.sample(STEPS * 2, 2 * len(STEPS)):
        step(term)
