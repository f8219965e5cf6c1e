"""What a Gradescope autograder carries: whose problems are which, with their keys."""

from msgspec import Struct

from grader.catalog import Catalog
from grader.model.problems import ProblemSet
from grader.platforms.registry import directory_of
from grader.platforms.roster import Student
from grader.platforms.uploads import Person
from grader.release import Release
from grader.release.manifest import Manifest
from grader.support.assets import Assets
from grader.support.errors import UserError

FILE = "assignment.json"


def written_parts(problem_set: ProblemSet, catalog: Catalog) -> dict[str, float]:
    """The points, by part id, that are left to Gradescope's manual grading."""
    outlines = (part for problem in problem_set.problems for part in catalog.outline(problem))
    return {part.id: part.points for part in outlines if part.written}


class Cargo(Struct, frozen=True, kw_only=True):
    """It is read only by the copy of the package that travels with it."""

    format: int = 1
    plugins: dict[str, str]
    files: dict[str, bytes]  # data that students' code reads
    cases_seed: str
    common: ProblemSet | None = None  # where everyone has the same, and nobody has to be matched
    release: Manifest | None = None

    @property
    def sample(self) -> ProblemSet:
        """Somebody's problems."""
        return self.common or next(iter(self._release().students.values()))

    def catalog(self) -> Catalog:
        return Catalog(self.plugins, Assets(files=self.files))

    def roster(self) -> list[Student]:
        return self._release().roster() if self.release else []

    def variant_of(self, people: list[Person]) -> ProblemSet:
        """By an address or id that the roster has. A name is never enough."""
        if not people:
            raise UserError("Gradescope does not say who handed this in.")
        release = self._release()
        directory = directory_of(release.roster())
        sets = []
        for person in people:
            match = directory.match_person(person, names=False)
            if not match.students:
                who = ", ".join(filter(None, [person.name, *person.ids]))
                raise UserError(
                    f"No variant is known for {who}. {match.doubt} The instructor can correct the "
                    "roster, run `grade generate` and `grade export` again, and regrade."
                )
            sets.append(release.students[match.students[0]])
        if any(other.problems != sets[0].problems for other in sets):
            raise UserError("This group's members have different variants. Hand in one each.")
        return sets[0]

    def _release(self) -> Release:
        assert self.release
        return Release(self.release)
