"""`grade generate` with 8 problems, as PDF and HTML, against a bare NumPy import and pdflatex."""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import perf_counter

from classes import GRADE, Cost, measure

TYPES = (
    *("least_squares", "regression", "gradient", "optimality"),
    *("projection", "membership", "basis", "definiteness"),
)
LATEX_STUDENTS = 8


def generate(folder: Path, students: int, formats: str, *, exam: bool = False) -> Cost:
    problems = "".join(f"  - {{id: {name}, type: {name}}}\n" for name in TYPES)
    spec = folder / "spec.yaml"
    spec.write_text(f"title: Benchmark\nexam: {exam}\nproblems:\n{problems}", encoding="utf-8")
    shutil.rmtree(folder / "release", ignore_errors=True)
    options = ["--count", students, "--seed", "benchmark", "--format", formats, "--out", "release"]
    return measure([GRADE, "generate", spec, *options], folder, memory=True)


def pdflatex_seconds(folder: Path) -> float:
    """Per student, for compiling alone, with every core at work as in `grade generate`."""
    generate(folder, LATEX_STUDENTS, "tex")

    def compile_one(source: Path) -> None:
        measure(["pdflatex", "-interaction=batchmode", source.name], source.parent)

    start = perf_counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(compile_one, sorted((folder / "release").rglob("*.tex"))))
    return (perf_counter() - start) / LATEX_STUDENTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[300, 3000])
    parser.add_argument("--exam", action="store_true", help="with the class's PDF and its key")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bare = [sys.executable, "-c", "import numpy"]
        numpy = statistics.median(measure(bare, folder).wall for _ in range(15))
        latex = pdflatex_seconds(folder)
        print(f"import numpy {numpy * 1000:.0f} ms; pdflatex {latex * 1000:.0f} ms a student")
        for students in arguments.students:
            cost = generate(folder, students, "pdf,html", exam=arguments.exam)
            each = cost.wall / students
            print(
                f"{students} students: {each * 1000:.0f} ms each, {each / numpy:.2f}× import numpy,"
                f" {latex / each:.1f}× as fast as pdflatex, {cost.megabytes:.0f} MB,"
                f" {cost.cpu / students * 1000:.0f} ms of CPU each"
            )


if __name__ == "__main__":
    main()
