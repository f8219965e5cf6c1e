"""CPU time of a question against a like built-in type."""

import argparse
import time
from collections.abc import Callable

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variants", type=int, default=300)
    arguments = parser.parse_args()
    built_in, question = (costs(text, arguments.variants) for text in (BUILT_IN, QUESTION))
    print(f"{'ms a variant':<20}{'built in':>10}{'question':>10}{'ratio':>7}")
    for name, cost in built_in.items():
        print(f"{name:<20}{cost:>10.2f}{question[name]:>10.2f}{question[name] / cost:>7.1f}")


if __name__ == "__main__":
    main()
