"""Checks the rows of assign.csv against the download, and against those before it."""

from collections.abc import Sequence

from grader.batch.decisions import Decisions
from grader.batch.intake import Intake
from grader.batch.state import State
from grader.batch.work import gather
from grader.platforms.uploads import Upload
from grader.support.errors import UserError, did_you_mean, nearest


def check_placements(intake: Intake, decisions: Decisions, state: State) -> None:
    """Refuse a row of assign.csv that names no file, unless it did in an earlier download."""
    known = {upload.source for upload in intake.everything}
    for upload in intake.everything if decisions.placements else ():
        for _, file in upload.files:
            steps = file.path.split("/")
            known.update("/".join(steps[:end]) for end in range(1, len(steps) + 1))
    accepted = set(state.facts.get("assignments") or ())
    for path, row in decisions.placements.items():
        statement = repr((path, row.students))
        if path not in known and statement not in accepted:
            holders = [
                each
                for each in intake.everything
                if any(path.startswith(f"{e.path}/") for _, e in each.files)
            ]
            inside = [inner for upload in holders for inner in gather(upload)[1]]
            if any(f"{inner}/".startswith(f"{path}/") for inner in inside):
                if not row.ignore:
                    raise UserError(
                        f"{row.where}: a file in a student's archive can only be ignored."
                    )
            elif not _was_taken_in(path, row.students, state):
                advice = did_you_mean(nearest(path, inside or known))
                raise UserError(f"{row.where}: the download has no `{path}`.{advice}")
        accepted.add(statement)
    _query_changed_files(intake, decisions, state)
    state.facts["assignments"] = sorted(accepted)


def _query_changed_files(intake: Intake, decisions: Decisions, state: State) -> None:
    """A row about one homework.py must not pass unasked to the next file of that name."""
    changed = []
    for upload in intake.everything if decisions.placements else ():
        named = {file[1].path: [file] for file in upload.files} | {upload.source: upload.files}
        for path in named.keys() & decisions.placements.keys():
            row = decisions.placements[path]
            if upload.origin and not (row.ignore or row.handed_in or row.variant):
                continue  # the platform's name says whose account it is
            fact = f"assigned {(path, row.students, row.ignore, str(row.handed_in))}"
            content = [gather(Upload(path, None, path, files=named[path]))[0].content_digest()]
            if state.facts.get(fact) not in (None, content):
                changed.append(f"{row.where} (`{path}`)")
            state.facts[fact] = content
    if changed:
        state.commit()
        raise UserError(
            f"Nothing was graded, as the work has changed since these rows were written: "
            f"{'; '.join(sorted(changed))}. If it is another student's, rename the file. "
            "Correct or remove any row that no longer holds, and run the command again."
        )


def _was_taken_in(source: str, students: Sequence[str], state: State) -> bool:
    owners = {
        student
        for student in state.histories
        for history in [state.histories[student]]
        if any(each.source == source for each in history.seen)
        or (source in history.strays and not students)
    }
    return bool(owners) and owners >= set(students)
