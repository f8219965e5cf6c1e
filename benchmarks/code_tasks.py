"""Do sound methods pass and bugs fail, with one score for every seed? And how fast is marking?

Run from the repository's root: python -m benchmarks.code_tasks [--seeds 50]
"""

import sys
import timeit
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

import click

from grader import tasks
from grader.sandbox.protocol import Returns

HEADLINE = ("least_squares", "projection_matrix", "in_span", "is_positive_definite")

# The samples belong to the tests, which are not type-checked.
mark = import_module("tests.tasks.running").mark
sound = import_module("tests.tasks.sound")
bugs = import_module("tests.tasks.bugs")


def build(name: str, seed: int) -> tasks.Trial:
    return tasks.Trial(tasks.load(name), tasks.TaskOptions(function=name), str(seed))


def tally(
    trials: list[tasks.Trial], functions: Iterable[Any], fair: Callable[[float], bool]
) -> tuple[int, int]:
    """How many of the functions earn one fair score on all the trials, and how many there are."""
    scores = [{mark(trial, function).share for trial in trials} for function in functions]
    return sum(len(shares) == 1 and fair(min(shares)) for shares in scores), len(scores)


def report_fairness(seeds: int) -> bool:
    print("| task | cases | sound, full marks | rounding only, 70–90% | bugs caught |")
    print("|---|---|---|---|---|")
    all_fair = True
    for name in tasks.NAMES:
        trials = [build(name, seed) for seed in range(seeds)]
        counts = [
            tally(trials, sound.SOUND[name].values(), lambda share: share == 1),
            tally(trials, sound.EXACT_ZERO_TESTS.get(name, {}).values(), lambda s: 0.7 <= s <= 0.9),
            tally(trials, (bug for _, bug in bugs.BUGS[name]), lambda share: share < 0.7),
        ]
        all_fair &= all(fair == total for fair, total in counts)
        cells = " | ".join(f"{fair}/{total}" if total else "" for fair, total in counts)
        print(f"| {name} | {len(trials[0].cases)} | {cells} |")
    print(f"\nA function counts only if it earns the same score for all {seeds} seeds.")
    return all_fair


def report_speed() -> None:
    trials = [build(name, 0) for name in HEADLINE]

    def solve() -> list[Returns]:
        return [Returns([t.task.methods[0](*call) for call in t.calls.arguments]) for t in trials]

    right = solve()
    jobs: dict[str, Callable[[], object]] = {
        "solving their cases": solve,
        "building the trials": lambda: [build(name, 0) for name in HEADLINE],
        "marking right answers": lambda: list(map(tasks.Trial.mark, trials, right)),
    }
    times = {label: min(timeit.repeat(job, number=1, repeat=30)) for label, job in jobs.items()}
    print(f"\nFor {', '.join(HEADLINE)} together:")
    for label, seconds in times.items():
        print(f"  {label}: {1000 * seconds:.2f} ms, {seconds / times['solving their cases']:.3f}×")


@click.command(help=__doc__)
@click.option("--seeds", default=50, show_default=True)
def main(seeds: int) -> None:
    fair = report_fairness(seeds)
    report_speed()
    sys.exit(not fair)


if __name__ == "__main__":
    main()
