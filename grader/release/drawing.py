"""Draws what a student lacks. The variants are the same however many processes share the class."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from grader.release.manifest import Enrolment, Variants
from grader.spec.issuer import Issuer, fingerprint
from grader.spec.model import Spec
from grader.support.ledger import Ledger


class _Tentative:
    """The issued variants as one draw sees them, with what it adds and what it took to be new."""

    def __init__(self, issued: set[bytes]) -> None:
        self._issued = issued
        self.added: set[bytes] = set()
        self.thought_new: set[bytes] = set()

    def __contains__(self, key: bytes) -> bool:
        if key in self._issued or key in self.added:
            return True
        self.thought_new.add(key)
        return False

    def add(self, key: bytes) -> None:
        self.added.add(key)


class Drawer:
    """With `corrected`, each student's copy of fixed data is made again."""

    def __init__(
        self, spec: Spec, secret: str, students: Iterable[Enrolment], corrected: bool
    ) -> None:
        self._spec, self._corrected = spec, corrected
        self._issuer = Issuer(spec.catalog, spec.conventions, secret)
        givens = (given for student in students for given in student.variants.values())
        self._issued = set(map(fingerprint, filter(None, givens)))

    def complete(self, student: Enrolment, place: int, ledger: Ledger | None) -> Enrolment:
        """Processes that share a `ledger` draw ahead, and again if an earlier place got there."""
        if ledger is None:
            variants, tentative = self._draw(student)
            self._issued |= tentative.added
        else:
            with ledger.place(place) as wait:
                self._issued.update(ledger.news())
                variants, tentative = self._draw(student)
                wait()
                self._issued.update(news := ledger.news())
                if not tentative.thought_new.isdisjoint(news):
                    variants, tentative = self._draw(student)
                ledger.add(tentative.added)
        return replace(student, encoded_variants=msgspec.Raw(msgspec.json.encode(variants)))

    def _draw(self, student: Enrolment) -> tuple[Variants, _Tentative]:
        variants, tentative = student.variants, _Tentative(self._issued)
        issuer = self._issuer.knowing(tentative)
        for entry in issuer.picks(self._spec, student.id):
            id = entry.problem.id
            if id not in variants or (entry.options is None and self._corrected):
                given = issuer.variant(entry, student.id, variants).given
                variants[id] = None if given == entry.problem.given else given
        return variants, tentative
