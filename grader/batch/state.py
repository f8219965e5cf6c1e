"""The tables of an output folder's store."""

import hashlib

from msgspec import Struct, msgpack

from grader.batch.changes import Change, Published
from grader.batch.history import History
from grader.batch.store import Store
from grader.batch.work import Work
from grader.gradebook.records import StudentRecord
from grader.gradebook.settling import Verdict
from grader.release import Release


class Cached(Struct, frozen=True):
    key: str
    verdict: Verdict


class Destination(Struct, frozen=True):
    """Where the grades go. A run that does not say goes by the one before."""

    column: str | None = None
    out_of: float | None = None
    platform: str | None = None
    had_worksheet: bool = False


class State:
    def __init__(self, store: Store) -> None:
        self.commit = store.commit
        self.works = store.table("works", Work)  # by digest
        self.histories = store.table("ledgers", History)  # by student, as are the next two
        self.records = store.table("records", StudentRecord)
        self.published = store.table("published", Published)
        self.verdicts = store.table("verdicts", Cached)  # by `verdict_name`
        self.changes = store.table("changes", list[Change])  # by the run's number
        self.destination = store.table("destination", Destination)  # under the key ""
        self.facts = store.table("facts", list[str])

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
