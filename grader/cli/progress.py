"""Progress with the time left, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_SECONDS_BETWEEN_LOG_LINES = 10


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[..., None]]:
    """Yields `advance(steps=1)`. A terminal gets a bar; a log gets a line now and then."""
    if sys.stderr.isatty() and total:
        with click.progressbar(length=total, label=label, show_pos=True, file=sys.stderr) as bar:
            yield lambda steps=1: bar.update(steps)
        return
    started = reported = time.monotonic()
    done = 0

    def advance(steps: int = 1) -> None:
        nonlocal done, reported
        done += steps
        if done and (now := time.monotonic()) - reported >= _SECONDS_BETWEEN_LOG_LINES:
            reported = now
            left = (now - started) / done * (total - done)
            click.echo(f"{label}: {done}/{total}, about {left:.0f} s left", err=True)

    yield advance
