"""`grade quiz [SPEC]`"""

import os
from pathlib import Path

import click

from grader.cli.options import spec_argument


@click.command(
    short_help="Practise in the terminal.",
    epilog="""\b
Examples:
  grade quiz
  grade quiz least-squares
  grade quiz hw3.yaml --topic ls --progress mine.json""",
)
@spec_argument(required=False)
@click.option("--topic", metavar="NAME", help="Keep to one topic, or to the problem with this id.")
@click.option(
    "--progress",
    "path",
    type=click.Path(dir_okay=False, path_type=Path),
    envvar="ORTHOGRADE_PROGRESS",
    help="The progress file. By default it is in your application folder.",
)
@click.option("--report", is_flag=True, help="Print your progress, and ask nothing.")
@click.option("--seed", help="The same seed and the same progress give the same problems.")
def command(
    spec: str | None, topic: str | None, path: Path | None, report: bool, seed: str | None
) -> None:
    """Practise the whole course, or the problems of SPEC, with feedback at once.

    Mistakes come back until they are gone. Ctrl-C stops, and progress is always saved.
    """
    try:
        from grader.cli.terminal import views
        from grader.cli.terminal.terminal import TerminalQuiz
        from grader.spec.loader import load_spec
        from grader.tutor.progress_file import ProgressFile, default_path
        from grader.tutor.tutor import Tutor

        tutor = Tutor(load_spec(spec) if spec else None)
        choice = tutor.find(topic) if topic else None
        quiz = TerminalQuiz(
            tutor, ProgressFile(path or default_path()), seed or os.urandom(8).hex(), choice
        )
        if report:
            views.report(quiz.console, quiz.progress())
        else:
            quiz.run()
    except KeyboardInterrupt:
        click.echo("\nStopped before the first problem. Your progress is unchanged.")
