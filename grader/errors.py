"""The error that a user can put right, and help with misspelt names."""

from collections.abc import Iterable


class UserError(Exception):
    """The job cannot be done. The command prints the message alone and exits with status 2."""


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
