"""Draws each student's variants."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import msgspec
from msgspec.structs import replace

from grader.catalog import Catalog
from grader.generators import base
from grader.marking.marks import is_right
from grader.marking.rubric import Rubric
from grader.marking.tolerance import matches
from grader.model import givens
from grader.model.problems import Conventions, Problem
from grader.spec.model import Spec, SpecEntry
from grader.support.errors import Misplaced, UserError

if TYPE_CHECKING:
    from grader.spec.sharing import Sampler

FINGERPRINT_BYTES = 8
_MOST_ATTEMPTS = 5000
# After this many usable draws the best is taken: some options allow few variants, or no clean one.
_MOST_CANDIDATES = 25
_MOST_UNFIT_FOR_BORROWERS = 300

Issued = Mapping[str, dict[str, Any] | None]  # a student's givens by problem id; None if fixed


class Fingerprints(Protocol):
    def __contains__(self, key: bytes, /) -> bool: ...

    def add(self, key: bytes, /) -> None: ...


class _Candidate(NamedTuple):
    repeated: bool
    flaws: int
    problem: Problem


def hidden_mistakes(rubric: Rubric[Any]) -> int:
    """How many named mistakes would pass on this variant, or be taken for one another."""
    count = 0
    for name, mistakes in rubric.mistakes_to_keep_apart():
        slips = [slip for slip in mistakes if not slip.may_pass]
        count += sum(is_right(rubric, name, slip.answer) for slip in slips)
        for one, other in combinations(slips, 2):
            count += one.name != other.name and matches(one.answer, other.answer, rubric.tolerance)
    return count


def fingerprint(given: Mapping[str, Any]) -> bytes:
    encoded = msgspec.json.encode(given, order="sorted")
    return hashlib.blake2b(encoded, digest_size=FINGERPRINT_BYTES).digest()


class Issuer:
    """A variant depends on the seed, the student and the problem's id alone, except that one
    which has already been given out is drawn again."""

    def __init__(self, catalog: Catalog, conventions: Conventions, seed: str) -> None:
        self.catalog, self.conventions, self.seed = catalog, conventions, seed
        self._issued: Fingerprints = set()
        self._samplers: dict[str, Sampler] = {}
        self._lent: tuple[str, dict[str, Problem]] = "", {}  # of the latest student, by id

    def knowing(self, issued: Fingerprints) -> "Issuer":
        """One that keeps what has been given out in `issued`."""
        other = Issuer(self.catalog, self.conventions, self.seed)
        other._issued, other._samplers = issued, self._samplers
        return other

    def picks(self, spec: Spec, student: str) -> Iterator[SpecEntry]:
        for pool in spec.pools:
            if pool.pick == len(pool.entries):
                yield from pool.entries
                continue
            ids = sorted(entry.problem.id for entry in pool.entries)
            picked = self._stream(student, ids[0], "pool").sample(ids, pool.pick)
            yield from (entry for entry in pool.entries if entry.problem.id in picked)

    def variant(self, entry: SpecEntry, student: str, issued: Issued | None = None) -> Problem:
        """Borrowed data comes from what the student has been `issued`, or else is drawn too."""
        if entry.options is None:
            return self._varied(entry.problem, student)
        if self._lent[0] != student:
            self._lent = student, {}
        lent = self._lent[1]
        for source in entry.sources:
            if given := (issued or {}).get(source.problem.id):
                lent[source.problem.id] = replace(source.problem, given=given)
            elif source.problem.id not in lent and source.options:
                self.variant(source, student, issued)
        problem = self._best(entry, student, lent).problem
        self._issued.add(fingerprint(problem.given))
        lent[problem.id] = problem
        return problem

    def _varied(self, problem: Problem, student: str) -> Problem:
        rubric_type = self.catalog.type_of(problem)
        if not any("vary" in vars(each) for each in rubric_type.__mro__ if each is not Rubric):
            return problem
        fixed = givens.decode(problem.given, rubric_type.Given)
        varied = rubric_type.vary(fixed, next(self._requests(problem, student)))
        return replace(problem, given=givens.encode(varied))

    def _best(self, entry: SpecEntry, student: str, lent: Mapping[str, Problem]) -> _Candidate:
        draw = self._drawing(entry, lent)
        candidates: list[_Candidate] = []
        unfit = 0
        for request in self._requests(entry.problem, student):
            if (given := draw(request)) is None:
                continue
            problem = replace(entry.problem, given=givens.encode(given))
            with entry.blaming():
                rubric = self.catalog.rubric(problem, self.conventions)
            try:
                flaws = self._borrowers_flaws(entry, student, {**lent, problem.id: problem})
            except UserError:
                if (unfit := unfit + self._cost_of_refusal(entry)) < _MOST_UNFIT_FOR_BORROWERS:
                    continue
                if candidates:
                    break
                raise
            repeated = fingerprint(problem.given) in self._issued
            with entry.blaming(Misplaced):
                flaws += 0 if repeated else hidden_mistakes(rubric)
            candidates.append(_Candidate(repeated, flaws, problem))
            if not (repeated or flaws) or len(candidates) == _MOST_CANDIDATES:
                break
            if entry.problem.definition and not self._sampler(entry).is_random:
                break
        if not candidates:
            with entry.blaming():
                raise UserError(
                    f"no `{entry.problem.type}` problem fits the options of `{entry.problem.id}` "
                    f"in {_MOST_ATTEMPTS:,} draws. Try other sizes, or fix the data with `given`."
                )
        return min(candidates, key=lambda candidate: candidate[:2])

    def _borrowers_flaws(self, entry: SpecEntry, student: str, lent: Mapping[str, Problem]) -> int:
        """Data must suit the later problems that use it. Raises UserError if it cannot."""
        return sum(
            self._best(borrower, student, lent).flaws
            for borrower in entry.borrowers
            if all(each.problem.id in lent or not each.options for each in borrower.sources)
        )

    def _cost_of_refusal(self, entry: SpecEntry) -> int:
        """A borrower with draws of its own has tried thousands before it refuses."""
        return 50 if any(self._sampler(each).is_random for each in entry.borrowers) else 1

    def _drawing(
        self, entry: SpecEntry, lent: Mapping[str, Problem]
    ) -> Callable[[base.Draw], base.BaseGiven | None]:
        if not entry.problem.definition:
            rubric_type = self.catalog.type_of(entry.problem)
            return lambda request: rubric_type.draw(entry.options, request)
        problems = (lent.get(source.problem.id, source.problem) for source in entry.sources)
        rubrics = {each.id: self.catalog.rubric(each, self.conventions) for each in problems}
        return self._sampler(entry).drawing(entry, rubrics)

    def _sampler(self, entry: SpecEntry) -> "Sampler":
        from grader.spec.sharing import Sampler

        if entry.problem.id not in self._samplers:
            self._samplers[entry.problem.id] = Sampler(entry.problem, self.catalog)
        return self._samplers[entry.problem.id]

    def _requests(self, problem: Problem, student: str) -> Iterator[base.Draw]:
        rng = self._stream(student, problem.id, "numbers")
        steady_seed = self._stream(student, problem.id, "verdicts").getrandbits(64)
        asked = self.catalog.asked(problem)
        for _ in range(_MOST_ATTEMPTS):
            yield base.Draw(rng, Random(steady_seed), asked)

    def _stream(self, *labels: str) -> Random:
        return Random("\0".join((self.seed, *labels)))
