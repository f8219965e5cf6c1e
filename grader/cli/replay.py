"""`grade replay ID`"""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from grader.batch.appeal import Replay

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(epilog="\b\nExample:\n  grade replay ada --release hw3 --out hw3-grades --save ada")
@click.argument("student", metavar="ID")
@click.option("--release", required=True, type=_FOLDER, help="The folder that was handed out.")
@click.option("--out", required=True, type=_FOLDER, help="The folder that `grade batch` wrote.")
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write the student's files, as they were graded, to this new folder.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--trust", is_flag=True, help="Run student code even where it cannot be confined.")
def command(
    student: str, release: Path, out: Path, save: Path | None, as_json: bool, trust: bool
) -> None:
    """Grade one student's work again, step by step, for an appeal.

    It uses the files that `grade batch` kept, and the same hidden cases. It changes no grade.
    """
    from grader.batch.appeal import replay, save_files
    from grader.gradebook.records import result_json

    replayed = replay(student, release, out, trust=trust)
    if replayed.unconfined:
        outcome = "Code ran unconfined." if trust else "No code was run: see --trust."
        click.echo(f"{replayed.unconfined} {outcome}", err=True)
    if save:
        save_files(replayed.works, save)
    if as_json:
        click.echo(result_json(replayed.record).decode(), nl=False)
    else:
        click.echo("\n".join(_account(replayed)))


def _account(replayed: "Replay") -> Iterator[str]:
    from grader.batch.changes import Published, change
    from grader.selfcheck import report

    record = replayed.record
    yield f"Attempts seen: {', '.join(replayed.sources)}"
    yield f"Counted:       {record.source}\n"
    if record.result:
        yield report.render(record.result, min(shutil.get_terminal_size().columns, 100)) + "\n"
    yield from (adjustment.description for adjustment in record.adjustments)
    if record.reason:
        yield record.reason
    before, now = Published.of(replayed.recorded, ""), Published.of(record, "")
    if difference := change(record, before, now):
        yield f"Final: {now}. The gradebook has {before} ({difference.why})."
        yield "To update it, run `grade batch` with --regrade."
    else:
        yield f"Final: {now}, as in the gradebook."
