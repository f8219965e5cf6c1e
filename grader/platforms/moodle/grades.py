"""Moodle's two ways to import grades: the assignment's worksheet, and the gradebook's own."""

from grader.model.result import format_points
from grader.platforms.cells import Cell
from grader.platforms.importing import DECIMALS, ImportFile, ScoreLine, Scores, usable
from grader.platforms.moodle.worksheet import grade_columns
from grader.platforms.roster import cells_of, role_of
from grader.support.errors import UserError
from grader.support.phrases import some

GRADEBOOK, WORKSHEET = "import-moodle.csv", "import-moodle-worksheet.csv"


def fill_gradebook(file: ImportFile, scores: Scores) -> None:
    options = scores.options
    # Moodle gives the grade of a row without a key to the student of the row before.
    keys = [
        head
        for head in scores.row
        if role_of(head) in ("id", "login", "email")
        and all(line.columns.get(head) for line in scores.graded)
    ]
    if not keys and cells_of(scores.row, "participant"):
        if not options.worksheet:
            raise UserError(f"The roster has participant numbers only. {scores.controls.for_ids}")
        return
    file.advice.append(
        "In Moodle: Grades, then Import, CSV file. Map one column of ids to the user, "
        "and one column of scores to the grade item."
    )
    scales = [options.out_of] if options.out_of else list(dict.fromkeys([scores.max_score, 100.0]))
    if len(scales) > 1:
        file.advice.append(
            f"Take the one with the item's maximum, or give {scores.controls.out_of}."
        )
    title = (options.column or scores.title).strip()
    heads = [f"{title} (out of {format_points(scale)})" for scale in scales]
    file.rows = [[*(keys or ["id"]), *heads]]

    def row_of(line: ScoreLine) -> list[Cell] | None:
        ids = [line.columns[head] for head in keys] or [line.id]
        scaled = (round(line.scaled(scale), DECIMALS) for scale in scales)
        return [*ids, *scaled] if all(map(usable, ids)) else None

    scores.fill(file, row_of)
    scores.excuse_by_hand(file)


def fill_worksheet(file: ImportFile, scores: Scores) -> None:
    header, *body = scores.options.worksheet
    columns = grade_columns(header, body)
    file.advice.append(
        "In Moodle's assignment: Upload grading worksheet. Moodle skips a student who was "
        "graded there after the worksheet was downloaded."
    )
    out_of = scores.scale(file, columns.maximum)
    file.rows = [[header[index] for index in columns.kept]]
    rows = {scores.options.worksheet_students.get(row[0]): row for row in body}

    def row_of(line: ScoreLine) -> list[Cell] | None:
        score = min(line.scaled(out_of), out_of)
        return columns.filled(rows[line.id], score) if line.id in rows else None

    scores.fill(file, row_of, "no row of the worksheet is known to be theirs")
    if above := [line.id for line in scores.graded if line.scaled(out_of) > out_of + 1e-6]:
        file.trouble.append(f"Moodle allows no more than the maximum: {some(above)} get that.")
    scores.excuse_by_hand(file)
