"""Builds the wheel from the sdist, installs it alone, and uses it from a hostile folder."""

import json
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("grader", "generators", "templates", "exercises")


def run(*command, cwd=ROOT):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def compare_with_tracked_files(wheel):
    """An unlisted package or data file drops out of a wheel without a word."""
    tracked = {
        name if name.startswith("grader/") else f"grader/{name}"
        for name in run("git", "ls-files", *FOLDERS).splitlines()
        if not name.endswith(".pyi")
    }
    names = zipfile.ZipFile(wheel).namelist()
    packed = {name for name in names if ".dist-info/" not in name and not name.endswith(".pyi")}
    if tracked != packed:
        sys.exit(f"Not in the wheel: {tracked - packed}. Not tracked: {packed - tracked}.")


def use(grade, folder):
    for decoy in ("numpy.py", "random.py", "yaml.py"):
        (folder / decoy).write_text("raise SystemExit('a file of the user was imported')")
    (folder / "templates").mkdir()
    run(grade, "generate", "exam", "--count", "20", "--out", "exam", cwd=folder)
    run(grade, "generate", "coding-lab", "--count", "1", "--out", "lab", cwd=folder)
    for release in ("exam", "lab"):
        solution = f"{release}/solutions/s001/submission.py"
        result = json.loads(run(grade, solution, "--json", cwd=folder))
        if not 0 < result["score"] == result["max_score"]:
            sys.exit(f"{solution} did not earn full marks: {result}")
    run(grade, "batch", "lab/solutions", "--release", "lab", "--out", "grades", cwd=folder)
    if ",graded," not in (folder / "grades/grades.csv").read_text(encoding="utf-8"):
        sys.exit("The batch graded nobody.")


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run(sys.executable, "-m", "build", "--outdir", scratch / "dist")
        (wheel,) = (scratch / "dist").glob("*.whl")
        compare_with_tracked_files(wheel)
        venv.create(scratch / "venv", with_pip=True)
        run(scratch / "venv/bin/pip", "install", "--quiet", "-c", "constraints.txt", wheel)
        (scratch / "work").mkdir()
        use(scratch / "venv/bin/grade", scratch / "work")
    print("The wheel holds every tracked file, and works outside the checkout.")


if __name__ == "__main__":
    main()
