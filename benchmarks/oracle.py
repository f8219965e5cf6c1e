"""Holds the grader to SymPy on many variants of every type. Exits with 1 on a false verdict."""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from grader.catalog import built_in_types
from tests.oracle.harness import compare

CHUNK = 250
KINDS = ("exact", "rounded", "alternative", "perturbed", "impostor")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variants", type=int, default=100_000, help="over all types")
    parser.add_argument("--seed", default="benchmark")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("types", nargs="*", default=built_in_types())
    arguments = parser.parse_args()
    chunks = -(-arguments.variants // (len(arguments.types) * CHUNK))
    totals, failures = Counter(), 0
    print(f"{'type':<16}", *(f"{kind:>11}" for kind in (*KINDS, "false")))
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for name in arguments.types:
            seeds = [f"{arguments.seed}{index}" for index in range(chunks)]
            results = list(pool.map(compare, [name] * chunks, [CHUNK] * chunks, seeds))
            counts = sum((counted for counted, _ in results), Counter())
            false = [line for _, lines in results for line in lines]
            print(
                f"{name:<16}", *(f"{counts[k]:>11}" for k in KINDS), f"{len(false):>11}", flush=True
            )
            for line in false[:3]:
                print(line, file=sys.stderr)
            totals += counts
            failures += len(false)
    print(f"{totals['exact']:,} variants, {totals.total():,} verdicts, {failures} false")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
