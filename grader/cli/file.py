"""`grade FILE`"""

import shutil
from pathlib import Path

import click

_EXISTING = click.Path(exists=True, path_type=Path)


@click.command(
    short_help="Grade one submission. The word `file` may be left out.",
    epilog="""\b
Examples:
  grade submission.py
  grade answers.txt --problems hw3/problems.json --json""",
)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--problems", type=_EXISTING, help="Your problems.json, if it is not beside FILE.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--fail-under",
    type=click.FloatRange(0, 100),
    metavar="PCT",
    help="Exit with status 1 below this percentage of all the points.",
)
@click.option(
    "--with",
    "companions",
    type=_EXISTING,
    multiple=True,
    help="A module, data file or folder that your code needs. May be repeated.",
)
@click.option(
    "--plugin",
    "plugins",
    type=_EXISTING,
    multiple=True,
    help="Your instructor's Python file of further problem types.",
)
def command(
    file: Path,
    problems: Path | None,
    as_json: bool,
    fail_under: float | None,
    companions: tuple[Path, ...],
    plugins: tuple[Path, ...],
) -> None:
    """Grade FILE (.py, .ipynb, .txt or .yaml) and explain each lost point."""
    from grader.sandbox import Sandbox

    may_run = not {".py", ".ipynb"}.isdisjoint(suffix.lower() for suffix in file.suffixes[-2:])
    sandbox = Sandbox()
    try:
        if may_run:
            sandbox.__enter__()  # its NumPy loads while ours does
        import msgspec

        from grader.catalog import load_catalog
        from grader.selfcheck import checking, report
        from grader.submission import MAX_BYTES, read_submission
        from grader.support.files import read_bytes

        extras = checking.read_companions(companions, file.parent)
        saved = read_bytes(file, MAX_BYTES)
        submission = read_submission(file.name, saved, extras)
        if may_run and (reason := sandbox.unconfined()):
            click.echo(f"Note: code runs unconfined, with time limits only. {reason}", err=True)
        catalog = load_catalog(plugins)
        result = checking.self_check(submission, problems, file.parent, catalog, sandbox, saved)
    finally:
        sandbox.close()
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(result).decode()))
    else:
        click.echo(report.render(result, min(shutil.get_terminal_size().columns, 100)))
    if fail_under is not None and 100 * result.score < fail_under * result.max_score - 1e-6:
        raise SystemExit(1)
