"""`grade batch SUBMISSIONS`"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.progress import progress
from grader.support.phrases import counted

if TYPE_CHECKING:
    from grader.batch.summary import BatchSummary

_MOST_SHOWN = 10


@click.command(
    epilog="""\b
Examples:
  grade batch submissions.zip --release hw3 --out hw3-grades
  grade batch moodle.zip --worksheet Grades.csv --release hw3 --out hw3-grades""",
)
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--release",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that `grade generate` wrote.",
)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the grades go. Use the same folder for every run on this release.",
)
@click.option("--jobs", type=click.IntRange(1, 60), help="Processes to use.  [default: every core]")
@click.option(
    "--worksheet",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Moodle's grading worksheet for this assignment.",
)
@click.option("--column", help="The assignment's column in the platform's gradebook.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="POINTS",
    help="The assignment's maximum on the platform, if the roster does not say.",
)
@click.option("--solutions", is_flag=True, help="Add the worked solutions to the feedback.")
@click.option("--regrade", is_flag=True, help="Grade unchanged submissions again too.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on the Dask cluster at this address.")
@click.option("--trust", is_flag=True, help="Run student code even where it cannot be confined.")
def command(
    submissions: Path,
    release: Path,
    out: Path,
    jobs: int | None,
    worksheet: Path | None,
    column: str | None,
    out_of: float | None,
    solutions: bool,
    regrade: bool,
    scheduler: str | None,
    trust: bool,
) -> None:
    """Grade a class from a folder or a course platform's zip.

    Run it again at any time: it carries on where it stopped, and grades only what has changed.
    Overrides, deadlines and extensions go in the plain files that it starts in the --out folder.
    """
    if jobs and scheduler:
        raise click.UsageError("With --scheduler, the cluster's workers take the place of --jobs.")
    if out_of is not None and math.isnan(out_of):
        raise click.BadParameter("give a number of points.", param_hint="--out-of")
    from grader.batch.summary import BatchOptions
    from grader.batch.unchanged import LastRun

    options = BatchOptions(
        jobs=jobs,
        scheduler=scheduler,
        worksheet=worksheet,
        column=column,
        out_of=out_of,
        solutions=solutions,
        trust=trust,
        regrade=regrade,
    )
    last_run = LastRun(submissions, release, out, options)
    if not (summary := last_run.repeated()):
        from grader.batch.run import grade_class

        summary = grade_class(submissions, release, out, options, last_run, progress)
    for warning in _warnings(summary, out):
        click.echo(warning, err=True)
    click.echo("\n".join(_outcome(summary, out)))


def _warnings(summary: "BatchSummary", out: Path) -> Iterator[str]:
    for concern in summary.concerns[:_MOST_SHOWN]:
        yield f"{concern.subject}: {concern.message}"
    if len(summary.concerns) > _MOST_SHOWN:
        yield f"{len(summary.concerns) - _MOST_SHOWN:,} more are listed in {out / 'report.html'}."
    for name in summary.edited:
        yield (
            f"A file that was edited by hand is now {out / name}. "
            f"To keep a changed score, put it in {out / 'overrides.csv'}."
        )


def _outcome(summary: "BatchSummary", out: Path) -> Iterator[str]:
    order = ("graded", "missing", "excused", "unreadable", "review")
    counts = summary.standings
    listed = ", ".join(f"{counts[status]:,} {status}" for status in order if status in counts)
    students = counted(f"{sum(counts.values()):,}", "student")
    yield f"{students}: {listed}."
    yield f"Submissions graded in this run: {summary.newly_graded:,}."
    if summary.changes:
        points = [change.points or 0 for change in summary.changes]
        gained, lost = sum(each > 0 for each in points), sum(each < 0 for each in points)
        others = len(points) - gained - lost
        yield f"Since the last run: {gained:,} gained, {lost:,} lost, {others:,} changed otherwise."
        largest = sorted(summary.changes, key=lambda each: (-abs(each.points or 0), each.id))
        for change in largest[:_MOST_SHOWN]:
            yield f"  {change.id}: {change.before} → {change.after}"
        yield f"Changes:   {out / 'changes.csv'}"
    yield f"Gradebook: {out / 'grades.csv'}"
    for name in summary.to_upload:
        yield (
            f"To upload: {out / name}" if name.startswith("import") else f"Feedback:  {out / name}"
        )
    column, out_of = summary.column, summary.out_of
    given = [f"--column {column!r}" if column else "", f"--out-of {out_of:g}" if out_of else ""]
    if any(given):
        yield f"Made with: {' '.join(given).strip()} (remembered for later runs)"
    yield f"Report:    {out / 'report.html'}"
