"""The files that an instructor takes away. The gradebook's are made as `grade batch` makes them."""

import tempfile
from collections.abc import Container, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.gradebook.feedback import feedback_page
from grader.gradebook.records import Concern, result_json
from grader.gradebook.withholding import Withholding
from grader.gradebook.writing import write_gradebook
from grader.platforms.cells import csv_bytes
from grader.platforms.importing import GradebookOptions
from grader.platforms.roster import cells_of, folder_name
from grader.web.quiz.grades import Candidate
from grader.web.quiz.rules import Quiz


def links_csv(quiz: Quiz, base: str) -> bytes:
    release = quiz.edition.release
    rows = (
        [id, name, next(iter(cells_of(release.columns[id], "email")), ""), quiz.links.url(id, base)]
        for id, name in release.names.items()
    )
    return csv_bytes([["id", "name", "email", "link"], *rows])


def concerns(quiz: Quiz) -> list[Concern]:
    found = [
        Concern(id, "This id has `extra_time`, but is not on the roster. Correct the spec.")
        for id in quiz.edition.strangers
    ]
    if quiz.trouble:
        found.append(Concern("release", f"Its latest change was not taken up. {quiz.trouble}"))
    if trouble := quiz.edition.decisions.read().trouble:
        found.append(Concern("grades", f"None is given until this is put right. {trouble}"))
    return found


def feedback(who: Candidate, solutions: bool = False, withheld: Container[str] = ()) -> str:
    edition = who.edition
    return feedback_page(
        who.record, edition.problem_set(who.id), edition.release.catalog, solutions, withheld
    )


def gradebook(
    quiz: Quiz, everyone: Sequence[Candidate], options: GradebookOptions
) -> dict[str, bytes]:
    records, options = [who.record for who in everyone], replace(options, from_form=True)
    with tempfile.TemporaryDirectory(prefix="orthograde-") as folder:
        written = write_gradebook(
            Path(folder), records, quiz.edition.release, concerns(quiz), options
        )
        return {path.name: path.read_bytes() for path in written}


def students_files(quiz: Quiz, everyone: Sequence[Candidate], solutions: bool) -> dict[str, bytes]:
    """Feedback and results, by relative path. They have no key of one who can still work."""
    working = {who.id for who in everyone if who.phase not in ("ended", "missed")}
    withholding = Withholding(quiz.edition.release, working if solutions else ())
    files = {}
    for who in everyone:
        name, withheld = folder_name(who.id), withholding.among(who.edition.problem_set(who.id))
        page = feedback(who, solutions and who.id not in working, withheld)
        files[f"feedback/{name}.html"] = page.encode()
        if who.record.result:
            files[f"results/{name}.json"] = result_json(who.record)
    return files
