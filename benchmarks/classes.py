"""Invented classes for the batch benchmarks, and the cost of a command that grades one."""

import csv
import json
import os
import re
import resource
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

GRADE = Path(sys.executable).with_name("grade")
FUNCTIONS = ("least_squares", "projection_matrix", "in_span", "is_positive_definite")
CODE_TASKS = "".join(f"  - {{id: {name}, type: code, function: {name}}}\n" for name in FUNCTIONS)

# Every tool gets one BLAS thread, and may keep its compiled modules.
ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float = 0.0  # the most that the whole tree of processes held


def make_release(folder: Path, problems: str, students: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    spec, release = folder / "spec.yaml", folder / "release"
    spec.write_text(f"title: Benchmark\nproblems:\n{problems}", encoding="utf-8")
    options = ["--count", students, "--seed", "benchmark", "--format", "none", "--out", release]
    measure([GRADE, "generate", spec, *options], folder)
    return release


def solutions(release: Path) -> dict[str, Path]:
    return {each.name: each / "submission.py" for each in sorted((release / "solutions").iterdir())}


def in_own_words(source: str, number: int) -> str:
    """The same program under other names, so that no two submissions are alike."""
    renamed = re.sub(r"\b(NEGLIGIBLE|eigenvalues|miss)\b", rf"\1_{number}", source)
    return f"ATTEMPT = {number}\n{renamed}"


def notebook(cells: Sequence[str], metadata: Sequence[Mapping[str, object]] = ()) -> str:
    return json.dumps(
        {
            "nbformat": 4,
            "nbformat_minor": 5,
            "metadata": {
                "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
            },
            "cells": [
                {
                    "id": f"cell{index}",
                    "cell_type": "code",
                    "execution_count": None,
                    "metadata": metadata[index] if metadata else {},
                    "outputs": [],
                    "source": source,
                }
                for index, source in enumerate(cells)
            ],
        }
    )


def shares(out: Path) -> dict[str, float | None]:
    """Each student's share of the points, by the gradebook."""
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {
            row["id"]: float(row["score"]) / float(row["max_score"]) if row["score"] else None
            for row in csv.DictReader(file)
        }


def measure(
    command: Sequence[object],
    folder: Path,
    *,
    memory: bool = False,
    environment: Mapping[str, str] = ENVIRONMENT,
) -> Cost:
    """Run a command that must succeed. Its output is left in `last.log` in the folder."""
    log, peak = folder / "last.log", 0.0
    before, start = _children_cpu(), time.perf_counter()
    with log.open("wb") as output:
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, env=environment, stdout=output, stderr=output
        )
        while memory and process.poll() is None:
            peak = max(peak, _megabytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
        if process.wait():
            sys.exit(f"{command[0]} failed:\n{log.read_text(errors='replace')[-3000:]}")
    return Cost(time.perf_counter() - start, _children_cpu() - before, peak)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _megabytes(pid: int) -> float:
    """Of a process and all its descendants, with shared pages counted once."""
    total = 0.0
    with suppress(OSError, TypeError):  # it has just ended
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        total += int(re.search(r"Pss: +(\d+)", rollup)[1]) / 1024
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_megabytes(int(child)) for child in children.read_text().split())
    return total
