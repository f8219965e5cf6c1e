"""A result as text for a terminal. Styles are dropped by `click.echo` when it is piped."""

import re
import textwrap

import click

from grader.model.result import PartResult, Result, Status, format_points
from grader.support.phrases import percent

_LOOKS: dict[Status, tuple[str, str]] = {
    "correct": ("✓", "green"),
    "partial": ("~", "yellow"),
    "wrong": ("✗", "red"),
    "missing": ("·", "blue"),
    "unreadable": ("?", "magenta"),
    "error": ("!", "red"),
    "timeout": ("!", "red"),
    "ungraded": ("–", "cyan"),
    "unmarked": ("–", "cyan"),
}
_INDENT = " " * 6
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Text from a student must not be able to move the cursor or repaint the screen."""
    return _CONTROL.sub(" ", text)


def _wrapped(text: str, width: int, indent: str = _INDENT) -> list[str]:
    return textwrap.wrap(
        printable(text),
        width,
        initial_indent=indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
    )


def part_lines(part: PartResult, width: int = 80, id_width: int = 0) -> list[str]:
    sign, colour = _LOOKS[part.status]
    score = f"{'–' if part.score is None else format_points(part.score):>4}"
    status = part.status + (f" ({part.mistake})" if part.mistake else "")
    lines = [
        f"  {click.style(sign, fg=colour, bold=True)} {printable(part.id):<{id_width}}  "
        f"{score} / {format_points(part.max_score):<4}  {click.style(status, fg=colour)}"
    ]
    if part.answer is not None and part.status != "correct":
        read = textwrap.shorten(f"Read as {part.answer}", 3 * width, placeholder=" …")
        lines += [click.style(line, dim=True) for line in _wrapped(read, width)]
    if part.lesson or part.status != "missing":
        lines += _wrapped(part.feedback, width)
    for detail in part.details:
        lines += [f"{_INDENT}  {line}" for line in printable(detail).split("\n")]
    if part.hint:
        lines += _wrapped(f"Hint: {part.hint}", width)
    return lines


def render(result: Result, width: int = 80) -> str:
    heading = " · ".join(filter(None, [result.title, result.student]))
    lines = [click.style(printable(heading), bold=True), ""]
    id_width = max((len(part.id) for part in result.parts), default=0)
    for part in result.parts:
        lines += part_lines(part, width, id_width)
    if result.notes:
        lines += ["", click.style("Notes", bold=True)]
        for note in result.notes:
            lines += ["  -" + "\n".join(_wrapped(note, width, " " * 4))[3:]]
    return "\n".join([*lines, "", click.style(_summary(result), bold=True)])


def _summary(result: Result) -> str:
    pending = sum(part.max_score for part in result.parts if part.score is None)
    at_least = "at least " if any(p.cause and p.score is not None for p in result.parts) else ""
    summary = f"Score: {at_least}{format_points(result.score)} / {format_points(result.max_score)}"
    if pending:
        return f"{summary}, with {format_points(pending)} not marked here"
    if result.max_score:
        summary += f" ({percent(result.score / result.max_score)})"
    return summary
