"""A cold `grade submission.py` on the four headline code tasks, against a bare NumPy import."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grader import tasks

FUNCTIONS = ("least_squares", "projection_matrix", "in_span", "is_positive_definite")


def seconds(command: list[str]) -> float:
    # An installed package has its bytecode compiled, so a checkout may keep its own too.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    rounds = parser.parse_args().rounds
    models = [tasks.load(name).model(tasks.TaskOptions(function=name)) for name in FUNCTIONS]
    with tempfile.TemporaryDirectory() as folder:
        submission = Path(folder, "submission.py")
        submission.write_text("\n\n".join(["import numpy as np", *models]), encoding="utf-8")
        grade = [str(Path(sys.executable).with_name("grade")), str(submission), "--fail-under=100"]
        bare = [sys.executable, "-c", "import numpy"]
        pairs = [(seconds(grade), seconds(bare)) for _ in range(rounds + 1)][1:]
    ours, numpy = map(statistics.median, zip(*pairs, strict=True))
    print(f"grade {ours * 1000:.0f} ms, import numpy {numpy * 1000:.0f} ms: {ours / numpy:.2f}×")


if __name__ == "__main__":
    main()
