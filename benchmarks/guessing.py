"""What copying and guessing earn on a set of every numeric type, and how varied each type is."""

import argparse
import json
import statistics

from grader.catalog import built_in_types
from grader.spec.audit import audit
from grader.spec.issuer import Issuer, fingerprint
from grader.spec.loader import parse_spec


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=1200, help="for counting distinct variants")
    draws = parser.parse_args().draws
    problems = [{"id": name, "type": name} for name in built_in_types() if name != "choice"]
    spec = parse_spec(json.dumps({"problems": problems}))
    rows = []
    print(f"{'type':<16}{'distinct':>9}{'guess':>7}{'copy':>7}")
    for entry, found in zip(spec.entries, audit(spec, 100, "guessing"), strict=True):
        assert not found.faults, found.faults
        issuer = Issuer(spec.catalog, spec.conventions, "guessing")
        distinct = {fingerprint(issuer.variant(entry, str(n)).given) for n in range(draws)}
        points = sum(spec.catalog.points(entry.problem).values())
        rows.append((found.blind_guess, found.neighbour, points))
        name = entry.problem.type
        print(f"{name:<16}{len(distinct):>9}{found.blind_guess:>7.0%}{found.neighbour:>7.0%}")
    guesses, copies, weights = zip(*rows, strict=True)
    guess, copy = (statistics.fmean(shares, weights) for shares in (guesses, copies))
    print(f"{'the whole set':<25}{guess:>7.0%}{copy:>7.0%}")


if __name__ == "__main__":
    main()
