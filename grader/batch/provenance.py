"""What work was made from, by its starter's stamp. That never says whose the work is."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from grader.batch.decisions import Decisions
from grader.batch.history import Receipt
from grader.batch.work import Work, mentions, searchable
from grader.model.stamp import DIGITS, Stamp, stamps_in
from grader.release import Release
from grader.submission import SUFFIXES


def inspect(work: Work, names: Sequence[str]) -> tuple[tuple[Stamp, ...], bool]:
    """The work's stamps, and whether it is only text in which none of the answers' `names` is."""
    texts = [data for path, data in work.files.items() if path.lower().endswith(SUFFIXES)]
    answering = [t for t in texts if mentions(t, names)]
    stamps = [stamps_in(searchable(text)) for text in answering or texts]
    # Last week's script, handed in as a helper, says nothing of the file that has the answers.
    is_stamped = all(stamps) or not answering
    found = tuple(dict.fromkeys(stamp for each in stamps for stamp in each)) if is_stamped else ()
    is_text = len(texts) == len(work.files) and any(map(bytes.strip, texts)) and not work.faults
    return found, is_text and not answering


class Provenance:
    def __init__(self, release: Release, decisions: Decisions) -> None:
        self._release, self._decisions = release, decisions
        self._ours = release.stamp("").release

    def is_another_assignment(self, receipts: Sequence[Receipt]) -> bool:
        """Whether most of a download is. One or two files may be their students' own slips."""
        foreign = sum(self._is_foreign(each) for each in receipts)
        strange = sum(self._is_foreign(each) or each.unrelated for each in receipts)
        return 2 * strange > len(receipts) and (foreign > 1 or strange > 2)

    def code(self, receipts: Sequence[Receipt]) -> str:
        """What admits this download, and no other work but more from the same starters."""
        releases = Counter(each.stamps[0].release for each in receipts if self._is_foreign(each))
        if 2 * releases.total() > len(receipts):
            return releases.most_common(1)[0][0]
        contents = " ".join(sorted(each.content for each in receipts))
        return hashlib.sha256(contents.encode()).hexdigest()[:DIGITS]

    def is_ours(self, receipt: Receipt) -> bool:
        return self._is_admitted(receipt) or any(s.release == self._ours for s in receipt.stamps)

    def _is_admitted(self, receipt: Receipt) -> bool:
        return any(stamp.release in self._decisions.admitted for stamp in receipt.stamps)

    def _is_foreign(self, receipt: Receipt) -> bool:
        return bool(receipt.stamps) and not self.is_ours(receipt)

    def holders(self, receipt: Receipt) -> list[str]:
        return list(filter(None, map(self._release.holder, receipt.stamps)))

    def objection(self, receipt: Receipt, student: str) -> str:
        """Why the work cannot be graded as the student's variant, if it cannot."""
        if self._decisions.variant_for(receipt.source) or self._is_admitted(receipt):
            return ""
        if receipt.astray:
            return "It came in the download of another assignment."
        if self._is_foreign(receipt):
            return "It was made from the starter of another release."
        holders, sets = self.holders(receipt), self._release.students
        if not receipt.stamps or student in holders:
            return ""
        if any(sets[holder].problems == sets[student].problems for holder in holders):
            return ""
        whose = f"the variant of {holders[0]}" if holders else "a variant that nobody was given"
        return f"It was made from {whose}, by a mistyped id or another student's starter."
