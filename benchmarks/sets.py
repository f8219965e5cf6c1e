"""Holds expressions, formulas and the YAML sets to SymPy. Exits with 1 on a false verdict."""

import argparse
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from grader.spec.loader import load_spec
from tests.expressions import formula_oracle
from tests.expressions import oracle as expression_oracle
from tests.sets import oracle

CHUNK = 100  # variants of a problem among which none repeats


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variants", type=int, default=20_000, help="over all sets")
    parser.add_argument("--expressions", type=int, default=20_000)
    parser.add_argument("--pairs", type=int, default=2_000, help="of formulas")
    parser.add_argument("--seed", default="benchmark")
    arguments = parser.parse_args()
    false = expression_oracle.compare(arguments.expressions, arguments.seed)
    print(f"expressions: {arguments.expressions}, false {len(false)}", flush=True)
    pairs, wrong = formula_oracle.compare(arguments.pairs, arguments.seed)
    print(f"formulas: {dict(pairs)}, false {len(wrong)}", flush=True)
    false += wrong
    entries = [entry for name in oracle.SETS for entry in load_spec(name).entries]
    each = -(-arguments.variants // sum(entry.problem.type == "question" for entry in entries))
    for name in oracle.SETS:
        counts, before = Counter[str](), len(false)
        for start in range(0, each, CHUNK):
            counted, lines = oracle.compare(
                name, min(CHUNK, each - start), f"{arguments.seed}{start}"
            )
            counts += counted
            false += lines
        print(f"{name}: {dict(counts)}, false {len(false) - before}", flush=True)
    for line in false[:20]:
        print(line, file=sys.stderr)
    sys.exit(1 if false else 0)


if __name__ == "__main__":
    main()
