"""`grade mark --release DIR --out DIR`"""

import getpass
import sys
from contextlib import closing
from pathlib import Path

import click

from grader.support.errors import UserError
from grader.support.phrases import counted

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(
    short_help="Mark proofs, plots and work in review, in a browser.",
    epilog="""\b
Examples:
  grade mark --release hw3 --out hw3-grades
  grade mark --release hw3 --out hw3-grades --marker Ana --marker Ben""",
)
@click.option("--release", required=True, type=_FOLDER, help="The folder that `generate` wrote.")
@click.option("--out", required=True, type=_FOLDER, help="The folder that `batch` wrote.")
@click.option(
    "--marker",
    "markers",
    multiple=True,
    metavar="NAME",
    help="Who marks; each gets a private link. By default those of last time, or you.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8001, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--url", help="The address that markers use, if a proxy stands in front.")
def command(
    release: Path, out: Path, markers: tuple[str, ...], port: int, host: str, url: str | None
) -> None:
    """Mark what the grader left for a person, one part at a time across the class.

    Each mark is saved in marks.csv at once, and the gradebook follows.
    """
    from grader.batch.marking import BatchMarking
    from grader.web import server
    from grader.web.address import Address
    from grader.web.marking.app import LINKS, earlier_tokens, issue_links, link, marking_app
    from grader.web.marking.dealer import Dealer
    from grader.web.marking.holds import Holds

    names = [" ".join(name.split()) for name in markers]
    if not all(name[:1].isalnum() and name.isprintable() for name in names):
        raise UserError("A marker's name must start with a letter or a digit.")
    dealer = Dealer(BatchMarking(release, out), Holds(out / ".marking-holds.json"))
    with dealer.stacks() as stacks:
        waiting = sum(stack.size - stack.marked for stack in stacks.values())
    with (
        server.alone_with(out / LINKS),
        server.listening(Address(host, port, url)) as (listener, address),
        closing(dealer),
    ):
        names = names or list(earlier_tokens(out / LINKS)) or [getpass.getuser()]
        tokens = issue_links(out / LINKS, names, address.base)
        if not (address.is_secure or (address.is_loopback and not address.url)):
            click.echo("Warning: without HTTPS, others on the network can read answers.", err=True)
        click.echo(f"{counted(waiting, 'answer')} to mark at {address.base} (Ctrl-C stops it).")
        if sys.stdout.isatty():  # anything else may be a log, where no secret belongs
            for who, token in tokens.items():
                click.echo(f"  {who}: {link(address.base, token)}")
        click.echo(f"Each marker's private link is in {out / LINKS}.")
        server.run(marking_app(dealer, tokens, address), listener, address)
    if dealer.trouble:
        raise UserError(f"The marks are saved, but the gradebook is behind them. {dealer.trouble}")
    click.echo(f"\nThe gradebook in {out} has every mark.")
