"""Which page has which pile open."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from grader.support.files import write_atomic

HELD_SECONDS = 150  # an open page renews its hold well within this


class Holds:
    """By `tab`, which is one open page. Pages outlast a server, so a `file` tells the next one."""

    def __init__(self, file: Path | None = None, clock: Callable[[], float] = time.monotonic):
        self._file, self._clock = file, clock
        self._by_tab: dict[str, tuple[str, str]] = {}  # a pile, and who has it
        with suppress(OSError, msgspec.DecodeError):
            if file:
                self._by_tab = msgspec.json.decode(
                    file.read_bytes(), type=dict[str, tuple[str, str]]
                )
        self._renewed = dict.fromkeys(self._by_tab, clock())

    def of(self, tab: str) -> str:
        return self._by_tab.get(tab, ("", ""))[0]

    def by_others(self, tab: str) -> dict[str, str]:
        """Who has each pile."""
        for lapsed in [t for t, at in self._renewed.items() if self._clock() - at > HELD_SECONDS]:
            del self._by_tab[lapsed], self._renewed[lapsed]
        return {pile: who for other, (pile, who) in self._by_tab.items() if other != tab and pile}

    def take(self, tab: str, pile: str, who: str) -> str | None:
        """In place of what the tab held. Returns the name of anyone who has the pile already."""
        other = self.by_others(tab).get(pile)
        hold, self._renewed[tab] = ("" if other else pile, who), self._clock()
        if self._by_tab.get(tab) != hold:
            self._by_tab[tab] = hold
            with suppress(OSError):  # a mark is never overwritten unseen, held or not
                if self._file:
                    write_atomic(self._file, msgspec.json.encode(self._by_tab))
        return other
