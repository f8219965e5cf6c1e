"""Which solutions would give a classmate's answer away, while that classmate can still hand in."""

from collections.abc import Iterable
from itertools import islice

from grader.catalog import built_in_types
from grader.model.problems import Problem, ProblemSet
from grader.release import Release
from grader.spec.issuer import fingerprint
from grader.support.errors import UserError

_VARIANTS_COMPARED = 12


class Withholding:
    """`working` are the students who can still hand in."""

    def __init__(self, release: Release, working: Iterable[str]) -> None:
        self._release = release
        self._open: dict[str, set[bytes]] = {}  # their variants, by problem
        for student in working:
            for problem in release.students[student].problems:
                self._open.setdefault(problem.id, set()).add(fingerprint(problem.given))
        self.common = [
            each.id for each in release.problems if each.id in self._open and self._is_common(each)
        ]

    def among(self, problem_set: ProblemSet) -> tuple[str, ...]:
        """The ids of the problems whose keys and solutions must wait."""
        return tuple(
            each.id
            for each in problem_set.problems
            if each.id in self._open
            and (each.id in self.common or fingerprint(each.given) in self._open[each.id])
        )

    def _is_common(self, problem: Problem) -> bool:
        """Whether some answer serves for every variant. A proof's does, whatever its numbers."""
        release = self._release
        if release.recipes[problem.id].options is None:
            return True
        if problem.type in built_in_types():
            return False
        if any(part.written for part in release.catalog.outline(problem)):
            return True
        issued = (p for each in release.students.values() for p in each.problems)
        variants = islice((each for each in issued if each.id == problem.id), _VARIANTS_COMPARED)
        try:
            keys = list(map(self._keys, variants))
        except UserError:
            return True
        return any(len(set(of_a_part)) == 1 for of_a_part in zip(*keys, strict=True))

    def _keys(self, problem: Problem) -> list[str]:
        """An option is known by its words, as its letter differs between students."""
        rubric = self._release.catalog.rubric(problem, self._release.conventions)
        keys = []
        for part in rubric.parts.values():
            letters = part.key if isinstance(part.key, frozenset) else [part.key]
            words = sorted(part.labels.get(each, "") for each in letters) if part.labels else ()
            keys.append("\n".join(words) or part.kind.source(part.key))
        return keys
