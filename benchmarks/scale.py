"""Time and memory of `grade batch` on a realistic class, and as the class grows. Linux only."""

import argparse
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks import classes

SHEET = (
    "  - {id: ls, type: least_squares, rows: 4, cols: 2, ask: [gram, rhs, x, residual]}\n"
    "  - {id: big, type: least_squares, rows: 5, cols: 3, ask: [x]}\n"
)
MISTAKES = (
    "def least_squares(A, b):\n    return A.T @ b",
    "def projection_matrix(A):\n    return A @ A.T",
    "def is_positive_definite(Q):\n    return bool((np.diag(Q) > 0).all())",
    "ls_x = [17, -23]",
)
LIBRARIES = ("import scipy.linalg", "import matplotlib.pyplot as plt")
LOOP = "def is_positive_definite(Q):\n    while True:\n        pass"
MOST_SLOWDOWN, MOST_MEGABYTES = 1.25, 1024


def submission(source: str, number: int, looping: bool) -> tuple[str, str, bool]:
    """A suffix, a file, and whether it deserves full marks.

    A tenth are notebooks, a fifth are wrong, a tenth import a large library and 2% may loop.
    """
    source, flaws = classes.in_own_words(source, number), []
    if number % 10 == 3:
        source = f"{LIBRARIES[number // 10 % 2]}\n{source}"
    if number % 5 == 1:
        flaws.append(MISTAKES[number // 5 % len(MISTAKES)])
    if looping and number % 50 == 24:
        flaws.append(LOOP)
    source = "\n\n".join([source, *flaws]) + "\n"
    if number % 10 == 7:
        return ".ipynb", classes.notebook(re.split(r"\n(?=def )", source)), not flaws
    return ".py", source, not flaws


def grade_class(folder: Path, size: int, jobs: int | None, looping: bool) -> list[classes.Cost]:
    """The cost of a first run, and of a second with nothing changed."""
    release = classes.make_release(folder, SHEET + classes.CODE_TASKS, size)
    deserving = {}
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (student, path) in enumerate(classes.solutions(release).items()):
            suffix, text, deserving[student] = submission(path.read_text("utf-8"), number, looping)
            archive.writestr(student + suffix, text)
    command = [classes.GRADE, "batch", "class.zip", "--release", release, "--out", "out"]
    command += ["--jobs", jobs] if jobs else []
    costs = [classes.measure(command, folder, memory=True) for _ in range(2)]
    shares = classes.shares(folder / "out")
    if None in shares.values() or {each: share == 1 for each, share in shares.items()} != deserving:
        sys.exit("The gradebook is not what these submissions deserve.")
    shutil.rmtree(folder)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[300, 3_000, 30_000])
    parser.add_argument("--looping", type=int, default=300, help="size of the class with loops")
    parser.add_argument("--jobs", type=int, help="default: every core")
    arguments = parser.parse_args()
    runs = [(arguments.looping, True)] if arguments.looping else []
    runs += [(size, False) for size in arguments.sizes]
    titles = ("students", "total s", "ms each", "CPU ms each", "to first", "peak MB", "rerun s")
    print(f"{'':<14}", *(f"{title:>11}" for title in titles))
    each, peaks = [], []
    with tempfile.TemporaryDirectory() as scratch:
        grade_class(Path(scratch, "warm-up"), 4, arguments.jobs, looping=False)
        for size, looping in runs:
            first, second = grade_class(Path(scratch, "class"), size, arguments.jobs, looping)
            each += [] if looping else [first.wall / size]
            peaks.append(max(first.megabytes, second.megabytes))
            label = "2% looping" if looping else "none looping"
            print(
                f"{label:<14} {size:>11,} {first.wall:>11.1f}",
                f"{1000 * first.wall / size:>11.1f} {1000 * first.cpu / size:>11.1f}",
                f"{'' if looping else f'{each[-1] / each[0]:.2f}×':>11}",
                f"{peaks[-1]:>11.0f} {second.wall:>11.1f}",
                flush=True,
            )
    if each[1:]:
        growth = max(later / earlier for i, earlier in enumerate(each) for later in each[i + 1 :])
        verdict = "met" if growth <= MOST_SLOWDOWN else "MISSED"
        print(f"Most growth in time a submission: {growth:.2f}× ({MOST_SLOWDOWN}×: {verdict})")
    verdict = "met" if max(peaks) < MOST_MEGABYTES else "MISSED"
    print(f"Most memory: {max(peaks):.0f} MB ({MOST_MEGABYTES} MB: {verdict})")


if __name__ == "__main__":
    main()
