"""`grade batch` on typed answers, against another installation's, in processor time. Linux only."""

import argparse
import random
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks import classes
from grader.release import Release
from grader.support.parallel import cores
from tests.gradebook.invented import answers

PROBLEMS = """\
  - {id: ls, type: least_squares}
  - {id: fit, type: regression}
  - {id: proj, type: projection}
  - {id: span, type: basis}
  - {id: form, type: definiteness}
"""
RUNS = ("first run", "nothing changed", "one file changed", "with --solutions")


def write_class(folder: Path, size: int, grade: Path) -> None:
    """Issued by the other installation, so that both can read the release."""
    (folder / "spec.yaml").write_text(f"title: Benchmark\nproblems:\n{PROBLEMS}", encoding="utf-8")
    options = ["--count", size, "--seed", "benchmark", "--format", "none", "--out", "release"]
    classes.measure([grade, "generate", "spec.yaml", *options], folder)
    release, rng = Release.load(folder / "release"), random.Random(1)
    files = {f"{each}.txt": answers(release, each, rng, skill=0.75) for each in release.students}
    for name, changed in [("class.zip", ""), ("later.zip", next(iter(files)))]:
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, text in files.items():
                archive.writestr(path, f"{text}# again\n" if path == changed else text)


def costs(folder: Path, grade: Path, jobs: int) -> list[classes.Cost]:
    def run(download: str, *options: str) -> classes.Cost:
        command = [grade, "batch", download, "--release", "release", "--out", "out", "--jobs", jobs]
        return classes.measure([*command, *options], folder, memory=True)

    measured = [run("class.zip"), run("class.zip"), run("later.zip")]
    shutil.rmtree(folder / "out")
    measured.append(run("class.zip", "--solutions"))
    shutil.rmtree(folder / "out")
    return measured


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="the other installation's `grade`")
    parser.add_argument("--sizes", type=int, nargs="*", default=[100, 1_000])
    parser.add_argument("--jobs", type=int, default=cores())
    arguments = parser.parse_args()
    print(
        f"{'':<18}{'students':>9}{'CPU s':>9}{'ms each':>9}{'peak MB':>9}{'other s':>9}{'ratio':>8}"
    )
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_class(folder, size, arguments.against or classes.GRADE)
            ours = costs(folder, classes.GRADE, arguments.jobs)
            theirs = costs(folder, arguments.against, arguments.jobs) if arguments.against else []
        for place, (label, cost) in enumerate(zip(RUNS, ours, strict=True)):
            line = f"{label:<18}{size:>9,}{cost.cpu:>9.2f}{1000 * cost.cpu / size:>9.1f}"
            other = (
                f"{theirs[place].cpu:>9.2f}{theirs[place].cpu / cost.cpu:>7.1f}×" if theirs else ""
            )
            print(f"{line}{cost.megabytes:>9.0f}{other}", flush=True)


if __name__ == "__main__":
    main()
