"""One assignment in pytest, nbgrader and otter-grader, each in its fastest layout.

A function has one test, which loops over the cases. A peer's `grade` checks that every
submission earned full marks, so that none is timed while failing early.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from benchmarks.classes import ENVIRONMENT, FUNCTIONS, Cost, measure, notebook

REQUIREMENTS = ("numpy", "pytest", "nbgrader", "otter-grader", "ipykernel")
CHECK = """\
import pickle
import numpy as np
with open({cases!r}, "rb") as file:
    cases = pickle.load(file)[{name!r}]
for arguments, key in cases:
    assert np.allclose({name}(*map(np.array, arguments)), key, atol=1e-6)
"""
OTTER_IN_ONE_PROCESS = """\
import sys
from otter.api import grade_submission
for path in sys.argv[1:]:
    assert grade_submission(path, quiet=True).total == {points}
"""


def install(venv: Path) -> None:
    """Into a virtual environment of their own, unless they are there already."""
    if not (venv / "bin" / "otter").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", *REQUIREMENTS], check=True)


class Peer:
    """`cases` is a pickle of each function's arguments and keys."""

    def __init__(self, venv: Path, folder: Path, cases: Path) -> None:
        self.programs, self.folder = venv / "bin", folder
        self.checks = {name: CHECK.format(cases=str(cases), name=name) for name in FUNCTIONS}
        self.environment = ENVIRONMENT | {
            "PATH": f"{self.programs}:{ENVIRONMENT['PATH']}",
            "HOME": str(folder),  # Jupyter's own files
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }
        folder.mkdir()
        self.prepare()

    def prepare(self) -> None:
        raise NotImplementedError

    def grade(self, sources: Sequence[str]) -> list[Cost]:
        raise NotImplementedError

    def run(self, program: str, *arguments: object) -> Cost:
        command = [self.programs / program, *arguments]
        return measure(command, self.folder, environment=self.environment)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")


def _indented(code: str) -> str:
    return "".join(f"    {line}\n" for line in code.splitlines())


class Pytest(Peer):
    def prepare(self) -> None:
        tests = (f"def test_{name}():\n{_indented(check)}" for name, check in self.checks.items())
        self.write("test_hw.py", "\n".join([f"from hw import {', '.join(FUNCTIONS)}", *tests]))

    def grade(self, sources: Sequence[str]) -> list[Cost]:
        costs = []
        for source in sources:
            self.write("hw.py", source)
            for compiled in self.folder.glob("__pycache__/hw.*"):
                compiled.unlink()
            costs.append(self.run("pytest", "-q", "-p", "no:cacheprovider", "test_hw.py"))
        return costs


class Nbgrader(Peer):
    def prepare(self) -> None:
        self.write("nbgrader_config.py", "c = get_config()\nc.CourseDirectory.course_id = 'la'\n")
        self.write("source/ps1/hw.ipynb", self._notebook("### BEGIN SOLUTION\n### END SOLUTION"))
        self.run("nbgrader", "generate_assignment", "ps1")
        shutil.copy(self.folder / "gradebook.db", self.folder / "empty.db")

    def _notebook(self, source: str) -> str:
        shared = {"schema_version": 3, "task": False}
        answer = {"grade_id": "answer", "solution": True, "grade": False, "locked": False}
        test = {"solution": False, "grade": True, "locked": True, "points": 1}
        cells = [answer, *({"grade_id": name, **test} for name in self.checks)]
        return notebook([source, *self.checks.values()], [{"nbgrader": shared | c} for c in cells])

    def grade(self, sources: Sequence[str]) -> list[Cost]:
        for name in ("submitted", "autograded"):
            shutil.rmtree(self.folder / name, ignore_errors=True)
        shutil.copy(self.folder / "empty.db", self.folder / "gradebook.db")
        for number, source in enumerate(sources):
            self.write(f"submitted/s{number}/ps1/hw.ipynb", self._notebook(source))
        cost = self.run("nbgrader", "autograde", "ps1")
        with closing(sqlite3.connect(self.folder / "gradebook.db")) as gradebook:
            (points,) = gradebook.execute("SELECT sum(auto_score) FROM grade").fetchone()
        if points != len(sources) * len(FUNCTIONS):
            sys.exit(f"nbgrader gave {points} points to {len(sources)} correct submissions.")
        return [cost]


class Otter(Peer):
    def prepare(self) -> None:
        for name, check in self.checks.items():
            self.write(
                f"tests/{name}.py",
                f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {name!r}\n"
                f"@test_case(points=1)\ndef test_all({name}):\n{_indented(check)}",
            )
        self.run("otter", "generate")

    def grade(self, sources: Sequence[str]) -> list[Cost]:
        costs = []
        for source in sources:
            self.write("hw.py", source)
            costs.append(self.run("otter", "run", "hw.py"))
            results = json.loads((self.folder / "results.json").read_text(encoding="utf-8"))
            if sum(test.get("score", 0) for test in results["tests"]) != len(FUNCTIONS):
                sys.exit("otter-grader did not give a correct submission full marks.")
        return costs


class OtterApi(Otter):
    """Its Python API, which is imported once for all the submissions."""

    def grade(self, sources: Sequence[str]) -> list[Cost]:
        names = [f"hw{number}.py" for number in range(len(sources))]
        for name, source in zip(names, sources, strict=True):
            self.write(name, source)
        return [
            self.run("python", "-c", OTTER_IN_ONE_PROCESS.format(points=len(FUNCTIONS)), *names)
        ]
