"""Draws what a class lacks. The variants are the same however many processes share the work."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.release.manifest import Enrolment, Manifest, Variants
from grader.spec.issuer import Issuer
from grader.spec.model import Spec
from grader.support.parallel import parallel_map

_AT_ONCE = 8  # students

Proposals = dict[str, dict[str, Any] | None]  # givens, by problem id


class Drawer:
    """With `corrected`, each student's copy of fixed data is made again."""

    def __init__(self, spec: Spec, manifest: Manifest, corrected: bool) -> None:
        self._spec, self._secret, self._corrected = spec, manifest.secret, corrected
        self._issuer = Issuer(spec.catalog, spec.conventions, manifest.secret)
        for student in manifest.students:
            for given in filter(None, student.variants.values()):
                self._issuer.remember(given)

    def complete(self, students: Sequence[Enrolment], processes: int) -> Iterator[Enrolment]:
        new = [student.id for student in students if not student.variants]
        proposals = self._proposals(new, min(processes, len(new) // (2 * _AT_ONCE)))
        for student in students:
            variants = student.variants
            self._fill(student.id, variants, {} if variants else next(proposals, {}))
            yield replace(student, encoded_variants=msgspec.Raw(msgspec.json.encode(variants)))
        next(proposals, None)  # ends the processes

    def _proposals(self, students: list[str], processes: int) -> Iterator[Proposals]:
        spec = self._spec
        if processes > 1 and any(entry.options for entry in spec.entries) and spec.can_travel:
            propose = partial(_propose, spec, Issuer(spec.catalog, spec.conventions, self._secret))
            groups = (students[at : at + _AT_ONCE] for at in range(0, len(students), _AT_ONCE))
            for group in parallel_map(propose, groups, processes):
                yield from group

    def _fill(self, student: str, variants: Variants, proposed: Proposals) -> None:
        for entry in self._issuer.picks(self._spec, student):
            id = entry.problem.id
            if id not in variants or (entry.options is None and self._corrected):
                given = self._issuer.variant(entry, student, variants, proposed.get(id)).given
                variants[id] = None if given == entry.problem.given else given


def _propose(spec: Spec, issuer: Issuer, students: list[str]) -> list[Proposals]:
    """Draws as if nothing had been issued, which gives the right variant unless it is a repeat."""
    return [
        {entry.problem.id: issuer.first_choice(entry, id) for entry in issuer.picks(spec, id)}
        for id in students
    ]
