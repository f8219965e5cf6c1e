"""The files that an instructor takes away. The gradebook's are made as `grade batch` makes them."""

import tempfile
from pathlib import Path

from msgspec.structs import replace

from grader.gradebook import GradebookOptions, csv_bytes, feedback_page, write_gradebook
from grader.gradebook.records import Concern, StudentRecord, result_json
from grader.platforms.roster import cells_of, folder_name
from grader.release import Release
from grader.web.quiz.grades import candidates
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


def records(quiz: Quiz) -> list[StudentRecord]:
    return [who.record for who in candidates(quiz)]


def feedback(record: StudentRecord, release: Release, solutions: bool = False) -> str:
    return feedback_page(record, release.students[record.id], release.catalog, solutions)


def gradebook(
    quiz: Quiz, records: list[StudentRecord], options: GradebookOptions
) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory(prefix="orthograde-") as folder:
        release, options = quiz.edition.release, replace(options, from_form=True)
        written = write_gradebook(Path(folder), records, release, concerns(quiz), options)
        return {path.name: path.read_bytes() for path in written}


def students_files(quiz: Quiz, records: list[StudentRecord], solutions: bool) -> dict[str, bytes]:
    """Each student's feedback and result, by relative path."""
    files = {}
    for record in records:
        name = folder_name(record.id)
        files[f"feedback/{name}.html"] = feedback(record, quiz.edition.release, solutions).encode()
        if record.result:
            files[f"results/{name}.json"] = result_json(record)
    return files
