"""The line in a starter that says which release and variant it was made from."""

import re

from msgspec import Struct

DIGITS = 12

_WRITTEN = re.compile(rf"Orthograde stamp 1-([0-9a-f]{{{DIGITS}}})-([0-9a-f]{{{DIGITS}}})\b")


class Stamp(Struct, frozen=True):
    """Two keyed digests, which tell nothing to anyone who lacks the release."""

    release: str
    variant: str

    @property
    def line(self) -> str:
        return f"# Orthograde stamp 1-{self.release}-{self.variant} (leave this line in)"


def stamps_in(text: str) -> tuple[Stamp, ...]:
    """There are several where starters were pasted together."""
    return tuple(dict.fromkeys(Stamp(*digests) for digests in _WRITTEN.findall(text)))
