"""Seconds a submission beside pytest, nbgrader and otter-grader, on one core. Linux only.

All grade the same four functions on the same cases. Orthograde's time is that of the whole
`grade batch` command, with its start-up, its sandbox and all its outputs.
"""

import argparse
import itertools
import os
import pickle
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks import classes, peer_tools
from benchmarks.classes import Cost
from grader.release import Release
from grader.tasks import TaskOptions, Trial, load

OURS, WASM, FLOOR = "orthograde", "ours, wasm", "fork floor"
# Each peer, how many submissions it grades in a round, and how many times faster we aim to be.
PEERS = {
    "pytest": (peer_tools.Pytest, 10, 15),
    "nbgrader": (peer_tools.Nbgrader, 10, 75),
    "otter run": (peer_tools.Otter, 1, 300),
    "otter API": (peer_tools.OtterApi, 4, 300),
}
MOST_OVER_FLOOR = 2
WASM_TARGETS = {"otter run": 4, "nbgrader": 1}  # times faster
WASM_STUDENTS = 20
FORKS = """\
import os, pickle, sys, time
import numpy as np
cases = pickle.load(open("cases.pickle", "rb"))
calls = [(name, [*map(np.array, given)]) for name in cases for given, _ in cases[name]]
names = {}
exec(open("floor.py").read(), names)
start, before = time.perf_counter(), os.times()
for _ in range(int(sys.argv[1])):
    if not os.fork():
        for name, arguments in calls:
            names[name](*arguments)
        os._exit(0)
    assert os.wait()[1] == 0
print(time.perf_counter() - start, sum(os.times()[:4]) - sum(before[:4]))
"""


def save_cases(release: Path, path: Path) -> int:
    """Write the very cases that the batch uses, as plain lists, and count them."""
    seed = Release.load(release).cases_seed
    cases = {
        name: [
            ([argument.tolist() for argument in case.arguments], _plain(case.check.key))
            for case in Trial(load(name), TaskOptions(function=name), seed).cases
        ]
        for name in classes.FUNCTIONS
    }
    path.write_bytes(pickle.dumps(cases))
    return sum(map(len, cases.values()))


def _plain(key: object) -> object:
    return key.tolist() if hasattr(key, "tolist") else key


def contenders(folder: Path, arguments: argparse.Namespace) -> dict[str, Callable[[], Cost]]:
    """For each, a function that grades a round and gives the cost of one submission."""
    release = classes.make_release(folder, classes.CODE_TASKS, arguments.students)
    solutions = classes.solutions(release)
    model = next(iter(solutions.values())).read_text(encoding="utf-8")
    sources = (classes.in_own_words(model, number) for number in itertools.count())
    print(f"{save_cases(release, folder / 'cases.pickle')} calls a submission", flush=True)
    (folder / "floor.py").write_text(model, encoding="utf-8")
    sizes = {"kernel": len(solutions), "wasm": min(len(solutions), WASM_STUDENTS)}
    for sandbox, size in sizes.items():
        (folder / sandbox).mkdir()
        for student in list(solutions)[:size]:
            (folder / sandbox / f"{student}.py").write_text(next(sources), encoding="utf-8")

    def ours(sandbox: str) -> Cost:
        shutil.rmtree(folder / "out", ignore_errors=True)
        options = ["--release", release, "--out", "out", "--jobs", 1]
        environment = classes.ENVIRONMENT | {"ORTHOGRADE_SANDBOX": sandbox}
        command = [classes.GRADE, "batch", sandbox, *options]
        cost = classes.measure(command, folder, environment=environment)
        if list(classes.shares(folder / "out").values()).count(1) != sizes[sandbox]:
            sys.exit("Orthograde did not give every correct submission full marks.")
        return _each([cost], sizes[sandbox])

    def floor() -> Cost:
        classes.measure([sys.executable, "-c", FORKS, len(solutions)], folder)
        return _each([Cost(*map(float, (folder / "last.log").read_text().split()))], len(solutions))

    def peer(name: str) -> Callable[[], Cost]:
        kind, count, _ = PEERS[name]
        tool = kind(arguments.venv.resolve(), folder / kind.__name__, folder / "cases.pickle")
        tool.grade([next(sources)])  # so that its modules are compiled and in memory
        return lambda: _each(tool.grade([next(sources) for _ in range(count)]), count)

    graders = {OURS: partial(ours, "kernel"), WASM: partial(ours, "wasm")}
    for grade in graders.values():
        grade()  # so that modules are compiled, and the runtime is fetched
    return {FLOOR: floor, **graders} | {name: peer(name) for name in arguments.peers}


def _each(costs: list[Cost], count: int) -> Cost:
    return Cost(sum(cost.wall for cost in costs) / count, sum(cost.cpu for cost in costs) / count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--venv",
        type=Path,
        default=Path.home() / ".cache" / "orthograde-peers",
        help="the peers' virtual environment, which is built if it is not there",
    )
    parser.add_argument("--students", type=int, default=300, help="in Orthograde's class")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    arguments = parser.parse_args()
    if arguments.peers:
        peer_tools.install(arguments.venv)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch:
        graders = contenders(Path(scratch), arguments)
        rounds = [{n: grade() for n, grade in graders.items()} for _ in range(arguments.rounds)]
    wall = {name: statistics.median(each[name].wall for each in rounds) for name in graders}
    cpu = {name: statistics.median(each[name].cpu for each in rounds) for name in graders}

    print(f"{'':<12}{'ms each':>10}{'CPU ms':>10}{'÷ ours':>10}{'by CPU':>10}  target")
    for name in graders:
        ratio, target = wall[name] / wall[OURS], ""
        if name in PEERS:
            target = f"{PEERS[name][2]}×: {'met' if ratio >= PEERS[name][2] else 'MISSED'}"
        elif name == WASM:
            target = "; ".join(
                f"{peer} is {wall[peer] / wall[WASM]:.1f}× this, by CPU {cpu[peer] / cpu[WASM]:.1f}"
                f" ({aim}×: {'met' if wall[peer] >= aim * wall[WASM] else 'MISSED'})"
                for peer, aim in WASM_TARGETS.items()
                if peer in wall
            )
        elif name == FLOOR:
            verdict = "met" if ratio * MOST_OVER_FLOOR >= 1 else "MISSED"
            target = f"ours is {1 / ratio:.1f}× this; {MOST_OVER_FLOOR}×: {verdict}"
        print(
            f"{name:<12}{1000 * wall[name]:>10.1f}{1000 * cpu[name]:>10.1f}"
            f"{ratio:>10.2f}{cpu[name] / cpu[OURS]:>10.2f}  {target}"
        )


if __name__ == "__main__":
    main()
