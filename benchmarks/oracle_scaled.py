"""Answers just inside and just outside the tolerance, on badly scaled data with many right answers.

Exits with 1 on a false verdict.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.oracle import scaled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdicts", type=int, default=1_000_000)
    parser.add_argument("--seed", default="benchmark")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("parts", nargs="*", help="as the table names them")
    arguments = parser.parse_args()
    cases = [case for case in scaled.CASES if case.__name__ in (arguments.parts or [case.__name__])]
    each = len(cases) * scaled.TRUTHS * scaled.VERDICTS_FOR_A_TRUTH
    compare = partial(scaled.compare, problems=-(-arguments.verdicts // each), seed=arguments.seed)
    total = failures = 0
    print(f"{'part':<16}{'inside':>9}{'outside':>9}{'false':>7}")
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for case, (counts, false) in zip(cases, pool.map(compare, cases), strict=True):
            print(
                f"{case.__name__:<16}{counts['inside']:>9}{counts['outside']:>9}{len(false):>7}",
                flush=True,
            )
            for line in false:
                print(case.__name__, line, file=sys.stderr)
            total, failures = total + counts.total(), failures + len(false)
    print(f"{total:,} verdicts, {failures} false")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
