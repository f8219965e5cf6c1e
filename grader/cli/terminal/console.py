"""Lines in and out, at a terminal or through a pipe."""

import io
import shutil
import signal
import sys
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click

from grader.answers.typed import MAX_CHARACTERS
from grader.selfcheck.report import printable
from grader.typeset import to_text

_WIDEST, _NARROWEST = 88, 30
_LONGEST_ECHO = 300


class Console:
    def __init__(self) -> None:
        self.interactive = sys.stdin is not None and sys.stdin.isatty()
        self._returned: list[str] = []
        if self.interactive:
            with suppress(ImportError):  # Windows has none, and edits lines by itself
                import readline  # noqa: F401
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding=None if self.interactive else "utf-8", errors="replace")

    @property
    def width(self) -> int:
        return max(min(shutil.get_terminal_size().columns - 1, _WIDEST), _NARROWEST)

    def line(self, text: str = "") -> None:
        """Text that is already laid out and styled."""
        click.echo(text)

    def say(self, text: str, lead: str = "", **style: Any) -> None:
        """Plain text, wrapped, and hanging from a `lead` that may be styled."""
        indent = len(click.unstyle(lead))
        width = max(self.width - indent, _NARROWEST // 2)
        lines = textwrap.wrap(
            printable(text), width, break_long_words=False, break_on_hyphens=False
        )
        self._hang([click.style(line, **style) if style else line for line in lines], lead)

    def markdown(self, text: str, lead: str = "", **style: Any) -> None:
        width = max(self.width - len(click.unstyle(lead)), _NARROWEST // 2)
        lines = printable(to_text(text, width)).split("\n")
        self._hang([click.style(line, **style) if style else line for line in lines], lead)

    def heading(self, title: str) -> None:
        rule = "─" * max(self.width - len(title) - 4, 0)
        self.line(f"\n── {click.style(printable(title), bold=True)} {rule}".rstrip())

    def ask(self, prompt: str) -> str:
        """One line. Raises EOFError at the end of the input."""
        if self.interactive:
            return input(prompt)
        click.echo(prompt, nl=False)
        text = self._returned.pop() if self._returned else _piped_line()
        click.echo(printable(text[:_LONGEST_ECHO]))
        return text

    def give_back(self, text: str) -> None:
        """Let the next prompt have a piped line."""
        self._returned.append(text)

    def _hang(self, lines: list[str], lead: str) -> None:
        blank = " " * len(click.unstyle(lead))
        for index, line in enumerate(lines):
            self.line(((blank if index else lead) + line).rstrip())


def _piped_line() -> str:
    """A line past the limit on answers keeps just enough of its length to be refused."""
    text = piece = sys.stdin.readline(MAX_CHARACTERS + 2) if sys.stdin else ""
    if not text:
        raise EOFError
    while piece and not piece.endswith("\n"):
        piece = sys.stdin.readline(MAX_CHARACTERS)
    return text.rstrip("\r\n").removeprefix("\ufeff")


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C back until the block is done."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed: list[bool] = []
    before = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if pressed:
        raise KeyboardInterrupt
