"""The file that Canvas's gradebook imports."""

import re
from collections import Counter

from grader.platforms.cells import Cell, number_text
from grader.platforms.importing import DECIMALS, ImportFile, ScoreLine, Scores, usable
from grader.platforms.roster import cells_of
from grader.support.errors import UserError

PLATFORM = "canvas"
COLUMN = re.compile(r"(?P<title>.+) \(\d+\)")

_TOTAL = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")


def fill(file: ImportFile, scores: Scores) -> None:
    column = scores.column(COLUMN)
    if total := _TOTAL.search(column.header):
        other = scores.controls.column
        raise UserError(f"Canvas ignores a column named `{total[0]}`. Name another with {other}.")
    file.advice.append("In Canvas: Grades, then Import.")
    if not column.exists:
        file.advice.append(f"Canvas asks which assignment is meant, if none is `{column.title}`.")
    # Canvas scales a percentage itself, so that one is right whatever its maximum is.
    if (stated := scores.options.out_of or column.points) is None:
        out_of, unit = 100.0, "%"
        file.advice.append("Scores are percentages, which Canvas turns into its own points.")
    else:
        out_of, unit = scores.scale(file, stated), ""

    file.rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column.header]]
    namesakes = Counter(line.name for line in scores.lines)

    def row_of(line: ScoreLine) -> list[Cell] | None:
        keys = list(map(usable, _keys(line, scores)))
        # Canvas falls back on the name, and takes a row so named for the assignment's points.
        name = line.name.replace("Points Possible", "points possible")
        if namesakes[line.name] > 1 and not keys[0]:
            name = f"{name} ({line.id})"
        score = number_text(line.scaled(out_of), DECIMALS) + unit
        grade = "EX" if line.status == "excused" else score
        return [name, *keys, line.cell("section"), grade] if any(keys) else None

    scores.fill(file, row_of)
    file.rows += filter(None, map(row_of, scores.excused))


def _keys(line: ScoreLine, scores: Scores) -> list[str]:
    account = scores.account(PLATFORM, line)
    if scores.roster == PLATFORM:
        keys = [line.cell("id") or account, line.cell("sisuserid"), line.cell("sisloginid")]
        return keys if any(keys) else ["", line.id, line.id]
    # A student number under `ID` could be another student's Canvas number.
    logins = cells_of(line.columns, "login") or cells_of(line.columns, "email")
    return [account, line.id, logins[0] if logins else line.id]
