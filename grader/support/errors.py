"""The errors that a user can put right, and help with misspelt names."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

PLUGIN_PREFIX = "orthograde_plugin_"  # of the module and the file name of an author's code


class UserError(Exception):
    """The job cannot be done. The command prints the message alone and exits with status 2."""


Place = tuple[str | int, ...]  # the keys and positions that lead to a value in a spec


class Misplaced(ValueError):
    """A fault at a place inside a problem's keys, for whoever has the spec to give its line."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(place, message)
        self.place, self._message = place, message

    def __str__(self) -> str:
        return self._message


@contextmanager
def placing(*place: str | int) -> Iterator[None]:
    """Give a ValueError in the block this place, unless it has one."""
    try:
        yield
    except Misplaced:
        raise
    except ValueError as error:
        raise Misplaced(place, str(error)) from error


def plugin_fault(error: Exception) -> str | None:
    """The error with its file and line, if it arose in an author's code, in whatever process."""
    from traceback import format_exception

    trace = "".join(format_exception(error))
    places = re.findall(rf'File "{PLUGIN_PREFIX}\w+/(.+)", (line \d+)', trace)
    return f"{', '.join(places[-1])}: {type(error).__name__}: {error}" if places else None


def nearest(name: str, candidates: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The candidate most like `name`, whatever the letter case, if any is close enough."""
    from difflib import get_close_matches

    by_folded = {candidate.casefold(): candidate for candidate in candidates}
    matches = get_close_matches(name[:100].casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def did_you_mean(match: str | None) -> str:
    """A question to add to a message, with the space before it, or nothing."""
    return f" Did you mean `{match}`?" if match else ""


def suggest(name: str, candidates: Iterable[str]) -> str:
    """A sentence that gives the nearest valid name, or all of them when none is near."""
    valid = list(candidates)
    match = nearest(name, valid)
    return f"Did you mean `{match}`?" if match else f"Choose from: {', '.join(valid)}."
