"""Moodle's two ways to import grades: the assignment's worksheet, and the gradebook's own."""

from grader.model.result import format_points
from grader.platforms.cells import Cell
from grader.platforms.importing import DECIMALS, ImportFile, ScoreLine, Scores, usable
from grader.platforms.moodle.worksheet import GradeSheet
from grader.platforms.roster import cells_of, role_of
from grader.support.errors import UserError
from grader.support.phrases import some

GRADEBOOK, WORKSHEET = "import-moodle.csv", "import-moodle-worksheet.csv"


def fill_gradebook(file: ImportFile, scores: Scores) -> None:
    """It shuts its students out of every later worksheet, so it holds only those who need it."""
    options = scores.options
    lines, maximum = _beyond_the_worksheet(scores)
    if maximum and not lines:
        return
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
        "and one column of scores to the grade item. Moodle then refuses these students' "
        "grades from a grading worksheet."
    )
    stated = maximum or options.out_of
    scales = [stated] if stated else list(dict.fromkeys([scores.max_score, 100.0]))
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

    scores.fill(file, row_of, lines=lines)
    if not maximum:
        scores.excuse_by_hand(file)


def fill_worksheet(file: ImportFile, scores: Scores) -> None:
    sheet = GradeSheet(scores.options.worksheet)
    file.advice.append(
        "In Moodle's assignment: Upload grading worksheet, and tick “Allow updating records that "
        "have been modified more recently in Moodle than in the spreadsheet”."
    )
    out_of = scores.scale(file, sheet.maximum)
    if sheet.has_workflow:
        file.trouble.append(
            "The assignment has a marking workflow, so Moodle holds each grade back from the "
            "student and the gradebook until you set its state to Released."
        )
    file.rows = [sheet.header]
    rows = {scores.options.worksheet_students.get(row[0]): row for row in sheet.body}

    def row_of(line: ScoreLine) -> list[Cell] | None:
        score = min(line.scaled(out_of), out_of)
        return sheet.filled(rows[line.id], score) if line.id in rows else None

    scores.fill(file, row_of, "no row of the worksheet is known to be theirs")
    if locked := _locked(scores, sheet):
        file.trouble.append(
            f"Moodle will skip {some([line.id for line in locked])}, whose grades are overridden "
            f"or locked in its gradebook. Lift that there, or import {GRADEBOOK}, "
            "which has them alone."
        )
    if above := [line.id for line in scores.graded if line.scaled(out_of) > out_of + 1e-6]:
        file.trouble.append(f"Moodle allows no more than the maximum: {some(above)} get that.")
    scores.excuse_by_hand(file)


def _locked(scores: Scores, sheet: GradeSheet) -> list[ScoreLine]:
    students = scores.options.worksheet_students
    locked = {students.get(row[0]) for row in sheet.body if sheet.is_locked(row)}
    return [line for line in scores.graded if line.id in locked]


def _beyond_the_worksheet(scores: Scores) -> tuple[list[ScoreLine], float | None]:
    """Those whom no worksheet can reach, and the assignment's maximum if that is known."""
    if not scores.options.worksheet:
        return scores.graded, None
    try:
        sheet = GradeSheet(scores.options.worksheet)
    except UserError:
        return scores.graded, None
    return _locked(scores, sheet), sheet.maximum
