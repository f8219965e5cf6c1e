"""The tables of an output folder's store."""

import hashlib

from msgspec import Struct, msgpack
from msgspec.structs import replace

from grader.batch.changes import Change, Published
from grader.batch.history import History, Receipt
from grader.batch.store import Store
from grader.batch.work import Work
from grader.gradebook.records import Concern, StudentRecord
from grader.gradebook.settling import Verdict
from grader.release import Release


class Cached(Struct, frozen=True):
    key: str
    verdict: Verdict


class LastWritten(Struct, frozen=True):
    """What a student's record and files were made from, and how the files were left."""

    key: str
    files: str
    sandbox: str = ""


class Destination(Struct, frozen=True):
    """Where the grades go, and how the last batch made them. `grade mark` goes by it too."""

    column: str | None = None
    out_of: float | None = None
    platform: str | None = None
    had_worksheet: bool = False
    worksheet: list[list[str]] = []
    worksheet_students: dict[str, str] = {}
    solutions: bool = False
    trust: bool = False
    concerns: list[Concern] = []  # about the download


class State:
    def __init__(self, store: Store) -> None:
        self.commit = store.commit
        self.works = store.table("works", Work)  # by digest, as is the next
        self.pictures = store.table("pictures", bytes)
        self.histories = store.table("ledgers", History)  # by student, as are the next four
        self.records = store.table("records", StudentRecord)
        self.written = store.table("written", LastWritten)
        self.returned = store.table("returned", dict[str, bytes])
        self.published = store.table("published", Published)
        self.verdicts = store.table("verdicts", Cached)  # by `verdict_name`
        self.changes = store.table("changes", list[Change])  # by the run's number
        self.destination = store.table("destination", Destination)  # under the key ""
        self.out_of = store.table("out_of", dict[str, float])  # `MarksFile`'s, likewise
        self.facts = store.table("facts", list[str])
        if store.format == 1:
            self._number_arrivals(store)
        store.upgraded()

    def _number_arrivals(self, store: Store) -> None:
        """Format 1 listed the attempts that stood, where now the latest arrivals do."""

        class Listed(Struct):
            standing: tuple[Receipt, ...] = ()

        listed = store.table("ledgers", Listed)
        for student in self.histories:
            history, standing = self.histories[student], listed[student].standing
            contents = {each.content for each in standing}
            # An attempt that did not stand must not come back by its place in the platform's order.
            seen = (
                replace(each, arrival=len(history.seen) if each in standing else place)
                for place, each in enumerate(history.seen if standing else ())
                if each.content in contents or (each.order is None and not each.shares_source)
            )
            self.histories[student] = replace(history, seen=tuple(seen))

    def is_for(self, release: Release) -> bool:
        """Whether the folder is new, or was used for this release, before or after corrections."""
        return self.facts.get("release") in (None, [_identity(release)])

    def remember(self, release: Release) -> None:
        self.facts["release"] = [_identity(release)]


def verdict_name(student: str, digest: str) -> str:
    return f"{digest} {student}"


def _identity(release: Release) -> str:
    """Of the secret and of the problems as first issued, which no correction changes."""
    issued = {
        id: (recipe.problem.type, recipe.problem.given, recipe.options)
        for id, recipe in release.recipes.items()
    }
    return hashlib.sha256(msgpack.encode((release.cases_seed, issued), order="sorted")).hexdigest()
