"""Draws each student's variants."""

import hashlib
from collections.abc import Iterator, Mapping
from itertools import combinations
from random import Random
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.catalog import Catalog
from grader.generators import base
from grader.marking.marks import as_answer, mark_answers
from grader.marking.rubric import Rubric
from grader.marking.tolerance import matches
from grader.model import givens
from grader.model.problems import Conventions, Problem
from grader.spec.model import Spec, SpecEntry
from grader.support.errors import UserError

_MOST_ATTEMPTS = 5000
# After this many usable draws the best is taken: some options allow few variants, or no clean one.
_MOST_CANDIDATES = 25


def hidden_mistakes(rubric: Rubric[Any]) -> int:
    """How many named mistakes would pass on this variant, or be taken for one another."""
    count = 0
    for name, part in rubric.parts.items():
        slips = [
            (slip.name, as_answer(slip.value)) for slip in part.mistakes() if not slip.may_pass
        ]
        for _, value in slips:
            if part.verify:
                count += mark_answers(rubric, {name: value})[name].status == "correct"
            else:
                count += matches(value, as_answer(part.key), rubric.tolerance)
        for (first, value), (second, other) in combinations(slips, 2):
            count += first != second and matches(value, other, rubric.tolerance)
    return count


def fingerprint(given: Mapping[str, Any]) -> bytes:
    return hashlib.blake2b(msgspec.json.encode(given, order="sorted"), digest_size=8).digest()


class Issuer:
    """A variant depends on the seed, the student and the problem's id alone, except that one
    which this issuer has already given out, or been told of, is drawn again."""

    def __init__(self, catalog: Catalog, conventions: Conventions, seed: str) -> None:
        self.catalog, self.conventions, self.seed = catalog, conventions, seed
        self._issued: set[bytes] = set()

    def remember(self, given: Mapping[str, Any]) -> None:
        self._issued.add(fingerprint(given))

    def picks(self, spec: Spec, student: str) -> Iterator[SpecEntry]:
        for pool in spec.pools:
            if pool.pick == len(pool.entries):
                yield from pool.entries
                continue
            ids = sorted(entry.problem.id for entry in pool.entries)
            picked = self._stream(student, ids[0], "pool").sample(ids, pool.pick)
            yield from (entry for entry in pool.entries if entry.problem.id in picked)

    def variant(self, entry: SpecEntry, student: str) -> Problem:
        problem = entry.problem
        rubric_type = self.catalog.type_of(problem)
        requests = self._requests(problem, student)
        if entry.options is None:
            fixed = givens.decode(problem.given, rubric_type.Given)
            return replace(problem, given=givens.encode(rubric_type.vary(fixed, next(requests))))
        candidates: list[tuple[bool, int, dict[str, Any]]] = []
        for request in requests:
            if (given := rubric_type.draw(entry.options, request)) is None:
                continue
            plain = givens.encode(given)
            rubric = rubric_type(given, problem.ask, self.conventions, problem.tolerance)
            try:
                rubric.validate()
            except ValueError as error:
                raise UserError(f"{entry.where}: {error}.") from error
            repeated = fingerprint(plain) in self._issued
            flaws = 0 if repeated else hidden_mistakes(rubric)
            candidates.append((repeated, flaws, plain))
            if not (repeated or flaws) or len(candidates) == _MOST_CANDIDATES:
                break
        if not candidates:
            raise UserError(
                f"{entry.where}: no `{problem.type}` problem fits the options of `{problem.id}` "
                f"in {_MOST_ATTEMPTS:,} draws. Try other sizes, or fix the data with `given`."
            )
        *_, best = min(candidates, key=lambda candidate: candidate[:2])
        self.remember(best)
        return replace(problem, given=best)

    def _requests(self, problem: Problem, student: str) -> Iterator[base.Draw]:
        rng = self._stream(student, problem.id, "numbers")
        steady_seed = self._stream(student, problem.id, "verdicts").getrandbits(64)
        for _ in range(_MOST_ATTEMPTS):
            yield base.Draw(rng, Random(steady_seed), self.catalog.asked(problem))

    def _stream(self, *labels: str) -> Random:
        return Random("\0".join((self.seed, *labels)))
