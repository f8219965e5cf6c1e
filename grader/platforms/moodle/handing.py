"""How a zip's folders are named for Moodle to give their files to students."""

import re
from collections.abc import Mapping

from grader.platforms.moodle.worksheet import has_groups, participant_number
from grader.platforms.roster import cells_of, name_in

ADVICE = (
    "In Moodle's assignment, with “Feedback files” among its feedback types: "
    "Upload multiple feedback files in a zip."
)


def folder(name: str, number: str) -> str:
    """Moodle reads the number after the first underscore, and drops any other name silently."""
    plain = " ".join(re.sub(r"[\W_]+", " ", name).split())[:80]
    return f"{plain or 'Participant'}_{number}_assignfeedback_file"


def folder_for(columns: Mapping[str, str]) -> str | None:
    """From a row of a grading worksheet. A group's assignment goes by numbers that it lacks."""
    numbers = list(filter(None, map(participant_number, cells_of(columns, "participant"))))
    return folder(name_in(columns), numbers[0]) if numbers and not has_groups(columns) else None
