"""CPU time of a question against a like built-in type, and of `grade check` against a baseline."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from grader.answers import Typed
from grader.catalog import Catalog
from grader.judge.sheet import mark_problem
from grader.spec.issuer import Issuer
from grader.spec.loader import parse_spec

BUILT_IN = "problems: [{id: p, type: least_squares, ask: [gram, rhs, x, residual]}]"
QUESTION = """
problems:
  - id: p
    type: question
    let: {A: "random_matrix(4, 2)", b: random_vector(4)}
    text: Let $A = {{ A }}$ and $b = {{ b }}$.
    parts:
      gram: {ask: Gram matrix, key: A.T @ A}
      rhs: {ask: Right side, key: A.T @ b}
      x: {ask: Minimiser, key: "solve(gram, rhs)"}
      residual: {ask: Residual, key: A @ x - b}
"""
SETS = ("least-squares", "projections", "subspaces", "definiteness")


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def costs(text: str, count: int) -> dict[str, float]:
    """Milliseconds for each variant."""
    spec = parse_spec(text)
    issuer, entry = Issuer(spec.catalog, spec.conventions, "benchmark"), spec.entries[0]
    problems = []
    drawing = cpu_seconds(
        lambda: problems.extend(issuer.variant(entry, str(n)) for n in range(count))
    )
    rubrics = [spec.catalog.rubric(problem, spec.conventions) for problem in problems]
    keys = [{n: Typed(p.kind.source(p.key)) for n, p in each.parts.items()} for each in rubrics]
    # A neighbour's last two answers, so that mistakes and follow-through are looked for.
    half = [
        mine | {name: theirs[name] for name in ("x", "residual")}
        for mine, theirs in zip(keys, keys[1:] + keys[:1], strict=True)
    ]

    def grading(answers: list[dict[str, Typed]]) -> float:
        catalog, pairs = Catalog(), zip(problems, answers, strict=True)
        return cpu_seconds(
            lambda: [mark_problem(p, spec.conventions, catalog, a) for p, a in pairs]
        )

    seconds = {"draw": drawing, "grade, right": grading(keys), "grade, half wrong": grading(half)}
    return {name: 1000 * each / count for name, each in seconds.items()}


def timed(*command: str) -> tuple[float, float, float]:
    """Seconds of CPU, in all, and until the first line of output."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        process.stdout.readline()
        first = time.monotonic() - start
        process.stdout.read()
    assert process.returncode == 0, command
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return cpu, time.monotonic() - start, first


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variants", type=int, default=300)
    parser.add_argument("--baseline", help="another version's `grade`, to compare `check` with")
    arguments = parser.parse_args()
    built_in, question = (costs(text, arguments.variants) for text in (BUILT_IN, QUESTION))
    print(f"{'ms a variant':<20}{'built in':>10}{'question':>10}{'ratio':>7}")
    for name, cost in built_in.items():
        print(f"{name:<20}{cost:>10.2f}{question[name]:>10.2f}{question[name] / cost:>7.1f}")
    if not arguments.baseline:
        return
    print(f"\n`grade check` on {os.cpu_count()} cores: baseline over this version")
    print(f"{'set':<20}{'CPU':>7}{'wall':>7}{'first line, s':>15}")
    with tempfile.TemporaryDirectory() as folder:
        lone = Path(folder, "one-problem.yaml")
        lone.write_text(BUILT_IN)
        for spec in (*SETS, str(lone)):
            old = timed(arguments.baseline, "check", spec)
            new = timed(sys.executable, "-m", "grader", "check", spec)
            ratios = f"{old[0] / new[0]:>7.1f}{old[1] / new[1]:>7.1f}"
            print(f"{Path(spec).stem:<20}{ratios}{new[2]:>15.1f}")


if __name__ == "__main__":
    main()
