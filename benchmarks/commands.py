"""Every command's time and memory, against another installation's and at ten times the size.

The students are invented. Linux only.
"""

import argparse
import random
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.classes import GRADE, Cost, measure
from grader.release import Release
from tests.gradebook.invented import answers

SET = "least-squares"
TYPED = "least_squares", "regression", "projection", "basis", "definiteness"

# Takes an installation's `grade`, a size and an empty folder. Yields each row's name and cost.
Job = Callable[[Path, int, Path], Iterator[tuple[str, Cost]]]


def run(grade: Path, command: str, folder: Path) -> Cost:
    return measure([grade, *command.split()], folder, memory=True)


def single(
    name: str, command: str, grade: Path, size: int, folder: Path
) -> Iterator[tuple[str, Cost]]:
    yield name, run(grade, f"{command} {size} --seed benchmark", folder)


def batch(grade: Path, size: int, folder: Path) -> Iterator[tuple[str, Cost]]:
    problems = ", ".join(f"{{id: {name}, type: {name}}}" for name in TYPED)
    (folder / "spec.yaml").write_text(f"problems: [{problems}]")
    run(grade, f"generate spec.yaml --count {size} --seed 1 --format none --out release", folder)
    release, rng = Release.load(folder / "release"), random.Random(1)
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for student in release.students:
            archive.writestr(f"{student}.txt", answers(release, student, rng, skill=0.75))
    command = "batch class.zip --release release --out"
    yield "batch of typed answers", run(grade, f"{command} out", folder)
    yield "batch, nothing changed", run(grade, f"{command} out", folder)
    yield "batch --solutions", run(grade, f"{command} solved --solutions", folder)


def fixed_basis(grade: Path, size: int, folder: Path) -> Iterator[tuple[str, Cost]]:
    rng = random.Random(1)
    rows = [[rng.randint(-9, 9) for _ in range(5)] for _ in range(size)]
    (folder / "spec.yaml").write_text(f"problems: [{{id: b, type: basis, given: {{A: {rows}}}}}]")
    yield (
        "basis on fixed rows",
        run(grade, "generate spec.yaml --count 1 --format none --out o", folder),
    )


JOBS: dict[str, tuple[int, Job]] = {
    "check": (200, partial(single, "check", f"check {SET} --variants")),
    "moodle": (
        50,
        partial(single, "export to Moodle", f"export {SET} --to moodle --out q.xml --variants"),
    ),
    "canvas": (
        50,
        partial(single, "export to Canvas", f"export {SET} --to canvas --out q.zip --variants"),
    ),
    "draw": (
        300,
        partial(single, "generate, no sheets", f"generate {SET} --format none --out o --count"),
    ),
    "sheets": (300, partial(single, "generate, PDF and HTML", f"generate {SET} --out o --count")),
    "batch": (100, batch),
    "basis": (500, fixed_basis),
}


def costs(job: Job, grade: Path, size: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        return dict(job(grade, size, Path(folder)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=shutil.which, help="another installation's `grade`")
    parser.add_argument("--tenfold", action="store_true", help="also at ten times the size")
    parser.add_argument("jobs", nargs="*", default=list(JOBS), help=", ".join(JOBS))
    arguments = parser.parse_args()
    for size, job in map(JOBS.__getitem__, arguments.jobs):
        ours = costs(job, GRADE, size)
        other = costs(job, Path(arguments.against).absolute(), size) if arguments.against else {}
        large = costs(job, GRADE, 10 * size) if arguments.tenfold else {}
        for name, cost in ours.items():
            said = [f"{name:<24}{size:>5}{cost.wall:>7.1f} s{cost.megabytes:>6.0f} MB"]
            if old := other.get(name):
                said.append(
                    f"{old.wall / cost.wall:.1f}× as fast, {old.cpu / cost.cpu:.1f}× by CPU"
                )
            if big := large.get(name):
                said.append(f"tenfold: {big.cpu / cost.cpu:.1f}× the CPU, {big.megabytes:.0f} MB")
            print("; ".join(said), flush=True)


if __name__ == "__main__":
    main()
