"""`grade generate SPEC`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.options import spec_argument
from grader.cli.progress import progress
from grader.support.errors import suggest
from grader.support.phrases import counted, some

if TYPE_CHECKING:
    from grader.platforms.roster import Student
    from grader.release.issuing import Issued

_FORMATS = ("pdf", "html", "tex", "md", "ipynb", "txt", "page", "none")


def _formats(ctx: click.Context, param: click.Parameter, value: str | None) -> list[str] | None:
    if value is None:
        return None
    names = value.lower().replace(",", " ").split()
    for name in names:
        if name not in _FORMATS:
            raise click.BadParameter(f"there is no format `{name}`. {suggest(name, _FORMATS)}")
    if not names or ("none" in names and len(names) > 1):
        raise click.BadParameter("give some formats, or `none` alone.")
    return [name for name in _FORMATS if name in names and name != "none"]


def _complete_formats(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    chosen, comma, last = incomplete.rpartition(",")
    return [chosen + comma + name for name in _FORMATS if name.startswith(last)]


@click.command(
    epilog="""\b
Examples:
  grade generate hw3.yaml --roster roster.csv --out hw3
  grade generate least-squares --count 3 --format html,ipynb --out trial"""
)
@spec_argument()
@click.option(
    "--roster",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV, TSV or xlsx file, or a course platform's export.",
)
@click.option("--id-column", help="The roster's column that identifies students.")
@click.option("--count", type=click.IntRange(1, 100_000), help="Numbered students, with no roster.")
@click.option(
    "--seed", help="Makes the draw repeatable. By default a release draws its own secret."
)
@click.option(
    "--format",
    "formats",
    callback=_formats,
    shell_complete=_complete_formats,
    metavar="LIST",
    help=f"Any of {', '.join(_FORMATS)}. A new release gets pdf,html.",
)
@click.option("--amend", is_flag=True, help="Apply the spec's corrections, keeping the variants.")
@click.option("--jobs", type=click.IntRange(1), help="Processes to use. By default, one a core.")
@click.option("--out", type=click.Path(path_type=Path), required=True, help="The release's folder.")
def command(
    spec: str,
    roster: Path | None,
    id_column: str | None,
    count: int | None,
    seed: str | None,
    formats: list[str] | None,
    amend: bool,
    jobs: int | None,
    out: Path,
) -> None:
    """Issue a problem set, with a variant for each student.

    Run it again into the same folder to add late enrolments; nobody else's variant changes.
    """
    if (roster is None) == (count is None):
        raise click.UsageError("Give either --roster FILE or --count N.")
    if seed is not None and not seed.strip():
        raise click.UsageError("--seed is empty. Leave it out to draw a secret.")
    from grader.platforms.moodle.handing import ADVICE
    from grader.platforms.roster import Student
    from grader.platforms.roster_file import read_roster
    from grader.release.issuing import issue_release
    from grader.release.sheets import missing_glyphs
    from grader.spec.loader import load_spec
    from grader.spec.quiz import QuizRules
    from grader.support.parallel import cores
    from grader.typeset.latex_text import missing_in_latex

    loaded = load_spec(spec)
    if roster:
        students = read_roster(roster, id_column)
        if not id_column and (column := _id_column(students)).casefold() != "id":
            click.echo(f"Students' ids come from the column `{column}`.")
    else:
        students = [Student(f"s{number + 1:03}", "", {}) for number in range(count or 0)]
    if "page" in (formats or ()):
        _fetch_runtime()
    summary = issue_release(
        loaded,
        students,
        out,
        seed=seed,
        formats=formats,
        amend=amend,
        processes=jobs or cores(),
        progress=progress,
    )
    page = _write_page(out, jobs or cores()) if "page" in summary.formats else None
    problems = [entry.problem for entry in loaded.entries]
    printed = [repr(loaded.conventions), repr(problems), *(s.name + s.id for s in students)]
    has_pdfs = "pdf" in summary.formats or loaded.exam
    if has_pdfs and (missing := missing_glyphs(printed, loaded.catalog.assets)):
        click.echo(
            f"Warning: no installed font has {' '.join(missing)}, so the PDFs show boxes for "
            "them. Install one that does, delete those PDFs, and run this again.",
            err=True,
        )
    if "tex" in summary.formats and (missing := missing_in_latex(" ".join(printed))):
        click.echo(
            f"Warning: pdflatex lacks {' '.join(missing)}, and prints their codes.", err=True
        )
    _report(summary, out, page, is_quiz=loaded.quiz != QuizRules())
    if summary.handout_zip:
        click.echo(f"{summary.handout_zip} gives each student their files. {ADVICE}")
    if loaded.exam:
        click.echo(f"Print {out / 'exam.pdf'} double-sided. The markers' key is {out / 'key.pdf'}.")


def _fetch_runtime() -> None:
    """First, so that a failure leaves nothing half made."""
    from grader.classpage.runtime import runtime
    from grader.wasm.runtime import deno, is_fetched

    deno()
    if not is_fetched():
        click.echo("Preparing the page's judge; the first time takes a minute.", err=True)
        runtime()


def _write_page(out: Path, processes: int) -> Path:
    from grader.classpage.writing import write_class_page
    from grader.release import Release

    return write_class_page(Release.load(out), out, processes, progress)


def _id_column(students: list["Student"]) -> str:
    titles = students[0].columns
    return next((t for t in titles if all(s.columns[t] == s.id for s in students)), "id")


def _report(summary: "Issued", out: Path, page: Path | None, is_quiz: bool) -> None:
    if summary.off_roster:
        click.echo(f"Not on the roster, but kept: {some(summary.off_roster)}.", err=True)
    if summary.edited:
        click.echo(f"Edited since issue, so left alone: {some(summary.edited)}.", err=True)
    for correction in summary.corrections:
        click.echo(f"Corrected: {correction}.")
    people = counted(summary.students, "student")
    if len(summary.added) == summary.students and is_quiz and not page:
        click.echo(f"Issued to {people}. Keep {out} private, and run `grade serve {out}`.")
        return
    if len(summary.added) == summary.students:
        folders = f"Hand each their own folder in {out / 'students'}."
        click.echo(f"Issued to {people}. {f'Post {page} for the class.' if page else folders}")
        click.echo(f"Keep the rest of {out} private: it holds the solutions and the secret.")
        return
    if summary.added:
        click.echo(f"Added: {some(summary.added)}.")
    click.echo(f"{out} has {people}; files were written for {summary.rewritten}.")
    if page:
        click.echo(f"Post the new {page}.")
