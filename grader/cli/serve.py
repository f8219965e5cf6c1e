"""`grade serve [RELEASE]`"""

import sys
from codecs import BOM_UTF8
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.options import complete_spec
from grader.support.errors import UserError, suggest

if TYPE_CHECKING:
    from grader.web.address import Address
    from grader.web.quiz.rules import Quiz

_HEADER = b"id,name,email,link"  # of a file of links
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command(
    epilog="""\b
Examples:
  grade serve
  grade serve --spec least-squares
  grade serve quiz1 --url https://quiz.example.edu
  grade serve quiz1 --links links.csv"""
)
@click.argument("release", required=False, type=click.Path(path_type=Path))
@click.option(
    "--spec",
    help="Practise this spec or built-in set, in place of the whole course.",
    shell_complete=complete_spec,
)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--url", help="The address that students use, if a proxy stands in front.")
@click.option(
    "--database",
    type=_FILE,
    help="By default quiz.db in the release, or practice.db in your application folder.",
)
@click.option("--links", type=_FILE, help="Write the students' links to this CSV file, and exit.")
@click.option("--instructor-link", is_flag=True, help="Print the instructor's link, and exit.")
@click.option("--revoke", multiple=True, metavar="ID", help="Replace a student's link, and exit.")
@click.option("--revoke-instructor", is_flag=True, help="Replace the instructor's link, and exit.")
@click.option("--backup", type=_FILE, help="Copy the database to this new file, and exit.")
def command(
    release: Path | None,
    spec: str | None,
    port: int,
    host: str,
    url: str | None,
    database: Path | None,
    links: Path | None,
    instructor_link: bool,
    revoke: tuple[str, ...],
    revoke_instructor: bool,
    backup: Path | None,
) -> None:
    """Practise in a browser, or run a release as a graded quiz.

    The options that exit can be used while the server runs.
    """
    has_errand = links or instructor_link or revoke or revoke_instructor or backup
    if release is None and has_errand:
        raise click.UsageError("Links and backups belong to a graded quiz. Give its RELEASE.")
    if release and spec:
        raise click.UsageError("Give either a RELEASE to grade or a --spec to practise.")
    if release and release.suffix in (".yaml", ".yml"):
        raise UserError(f"{release} is a spec. Practise it with --spec, or `grade generate` it.")
    from grader.web.address import Address

    address = Address(host, port, url)
    if release is None:
        _practise(spec, database, address)
        return
    from grader.web.quiz.links import INSTRUCTOR
    from grader.web.quiz.rules import Quiz

    quiz = Quiz(release, database)
    with closing(quiz.database):
        if not has_errand:
            _serve(quiz, address)
            return
        base = (address == Address() and quiz.database.get("base")) or address.base
        _revoke(quiz, revoke)
        if revoke_instructor:
            quiz.links.revoke(INSTRUCTOR)
        _write(quiz, base, links, backup)
        for person in (*revoke, INSTRUCTOR) if instructor_link or revoke_instructor else revoke:
            click.echo(quiz.links.url(person, base))


def _revoke(quiz: "Quiz", people: tuple[str, ...]) -> None:
    students = quiz.edition.release.students
    for person in people:
        if person not in students:
            raise UserError(f"There is no student `{person}`. {suggest(person, students)[:200]}")
    for person in people:
        quiz.links.revoke(person)


def _write(quiz: "Quiz", base: str, links: Path | None, backup: Path | None) -> None:
    from grader.support.files import write_atomic
    from grader.web.quiz.exports import links_csv

    if links:
        if links.exists() and not links.read_bytes().removeprefix(BOM_UTF8).startswith(_HEADER):
            raise UserError(f"{links} holds something else. Name a new file.")
        write_atomic(links, links_csv(quiz, base), private=True)
        click.echo(f"Wrote links to {base} in {links}. Send each student their own alone.")
    if backup:
        if backup.exists():
            raise UserError(f"{backup} exists. Name a new file.")
        write_atomic(backup, quiz.database.snapshot(), private=True)
        click.echo(f"Copied {quiz.database.path} to {backup}.")


def _serve(quiz: "Quiz", address: "Address") -> None:
    from grader.web import server
    from grader.web.apps import quiz_app
    from grader.web.quiz.links import INSTRUCTOR
    from grader.web.quiz.workers import Workers

    release = quiz.edition.release
    if strangers := quiz.edition.strangers:
        raise UserError(
            f"`extra_time` names `{strangers[0]}`, who is not on the roster. "
            f"{suggest(strangers[0], release.students)[:200]} Correct it with `generate --amend`."
        )
    with (
        server.alone_with(quiz.database.path),
        server.listening(address) as (listener, address),
        Workers(quiz) as workers,
    ):
        quiz.database.set("base", address.base)
        if workers.unconfined:
            click.echo(
                f"Warning: code will be stored but not graded. {workers.unconfined} "
                "Serve this release from Linux, now or later, to grade it.",
                err=True,
            )
        if not (address.is_secure or (address.is_loopback and not address.url)):
            click.echo("Warning: without HTTPS, others on the network can read answers.", err=True)
        errand = f"grade serve {quiz.folder}"
        # What is not a terminal may be a log, where no secret belongs.
        link = quiz.links.url(INSTRUCTOR, address.base) if sys.stdout.isatty() else None
        click.echo(f"Serving {release.conventions.title} at {address.base} (Ctrl-C stops it).")
        click.echo(f"Your page:       {link or f'{errand} --instructor-link'}")
        click.echo(f"Students' links: on your page, or {errand} --links links.csv")
        server.run(quiz_app(quiz, workers, address), listener, address)


def _practise(spec: str | None, database: Path | None, address: "Address") -> None:
    from grader.spec.loader import load_spec
    from grader.tutor.tutor import Tutor
    from grader.web import server
    from grader.web.apps import practice_app
    from grader.web.practice.rounds import Practice

    tutor = Tutor(load_spec(spec) if spec else None, code=False)
    practice = Practice(tutor, database or Path(click.get_app_dir("orthograde"), "practice.db"))
    with (
        closing(practice.database),
        server.listening(address) as (listener, address),
        server.alone_with(practice.database.path),
    ):
        click.echo(f"Practise at {address.base} (Ctrl-C stops it).")
        server.run(practice_app(practice, address), listener, address)
