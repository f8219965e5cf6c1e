"""What share of mechanical bugs lose marks? Exits with 1 below 99%.

Run from the repository's root: python -m benchmarks.mutants [TASK ...]
"""

import sys
from collections import Counter
from importlib import import_module

from grader.tasks import NAMES

FATES = ("caught", "missed", "still right", "right, yet loses")

survey = import_module("tests.tasks.mutants").survey  # the tests are not type-checked


def main() -> None:
    totals: Counter[str] = Counter()
    print(f"{'task':<22}", *(f"{fate:>17}" for fate in FATES))
    for name in sys.argv[1:] or NAMES:
        counts, missed = survey(name)
        print(f"{name:<22}", *(f"{counts[fate]:>17}" for fate in FATES), flush=True)
        for source in missed:
            print(source, end="\n\n", file=sys.stderr)
        totals += counts
    share = totals["caught"] / (totals["caught"] + totals["missed"])
    print(f"{totals['caught']:,} caught, {totals['missed']} missed: {share:.2%}")
    sys.exit(share < 0.99)


if __name__ == "__main__":
    main()
