"""What the terminal shows: problems, marks, topics and progress."""

from collections.abc import Iterable
from typing import Any

import click
import numpy as np

from grader.answers import Kind
from grader.answers.writing import show_numbers
from grader.cli.terminal.console import Console
from grader.model.numerals import is_large
from grader.model.result import PartResult, format_points
from grader.selfcheck.report import printable
from grader.support.phrases import counted
from grader.tutor.progress import Progress, Revisit
from grader.tutor.round import Round
from grader.wording import PartWording

COMMANDS = {
    "hint": "a hint for this part; ask again for a stronger one",
    "solution": "the worked solution, which ends the problem",
    "new": "the same exercise with fresh numbers",
    "skip": "another exercise",
    "back": "change the last answer, if it is not marked yet",
    "show": "print the problem again",
    "topic": "choose what to practise",
    "progress": "what is mastered, what is to be revisited and what is next",
    "help": "this list",
    "quit": "stop, as Ctrl-C does; progress is saved after every answer",
}
_FORMS = (
    "Write numbers as -2/7, 0.125 or sqrt(5)/4, a vector as 1 -2 or [1, -2], and a matrix as "
    "[1 2; 3 4], as [[1, 2], [3, 4]] or with one row a line. An empty line ends an answer of "
    "several lines. @FILE takes the answer from a file."
)
_VERDICTS = {
    "correct": ("✓", "green", "Right."),
    "partial": ("~", "yellow", "Not quite."),
    "ungraded": ("–", "cyan", ""),
}
_BAR = 10


def instructions(console: Console) -> None:
    console.say(_FORMS)
    console.line()
    for name, effect in COMMANDS.items():
        console.say(effect, f"  {click.style(f'{name:<10}', bold=True)}")


def reading(console: Console, kind: Kind, value: Any) -> None:
    """How an answer was read. A matrix is set out as one, so that a slip in its rows shows."""
    lead = click.style("  Read as ", dim=True)
    is_matrix = np.ndim(value) == 2 and np.size(value) > 0 and kind.layout.control != "vectors"
    if is_matrix and not is_large(value):
        cells = [[rf"\text{{{show_numbers(entry)}}}" for entry in row] for row in value]
        rows = r" \\ ".join(map(" & ".join, cells))
        console.markdown(rf"$\begin{{bmatrix}} {rows} \end{{bmatrix}}$", lead, dim=True)
    elif kind.symbolic and (tex := kind.value_tex(value)):
        console.markdown(f"${tex}$", lead, dim=True)
    else:
        console.say(kind.show(value), lead, dim=True)


def mark(console: Console, name: str, result: PartResult) -> None:
    sign, colour, verdict = _VERDICTS.get(result.status, ("✗", "red", ""))
    if result.status == "correct" and result.feedback:
        verdict = ""  # the feedback says in what sense it is right
    lead = click.style(f"  {sign} ", fg=colour, bold=True)
    console.say(" ".join(filter(None, [name and f"{name}:", verdict, result.feedback])), lead)
    for detail in result.details:
        for line in printable(detail).split("\n"):
            console.line(f"      {line}")


def keys(console: Console, current: Round, names: Iterable[str]) -> None:
    for name in names:
        console.markdown(current.parts[name].key, f"  {name}: ")


def rubric(console: Console, current: Round, part: PartWording) -> None:
    outline = current.exercise.spec.catalog.outline(current.state.problem)
    if items := next(each.rubric_items for each in outline if each.id == part.id):
        console.line("\n" + click.style("A marker looks for", bold=True))
    for text, points in items:
        console.markdown(f"{text} ({counted(format_points(points), 'point')})", "  • ")


def topics(console: Console, progress: Progress) -> list[str]:
    """Prints a numbered menu, and returns the choice that each number stands for."""
    choices: list[str] = []

    def offer(choice: str, title: str, note: str, indent: str = "", bold: bool = False) -> None:
        choices.append(choice)
        label = click.style(printable(title), bold=bold)
        console.line(f"  {len(choices):>2}  {indent}{label}  {click.style(note, dim=True)}")

    several = len(progress.topics) > 1
    for each in progress.topics:
        if several:
            offer(each.topic.id, each.topic.title, f"{each.mastery:.0%}", bold=True)
        for row in each.exercises:
            offer(row.exercise.id, row.exercise.title, row.level, "  " if several else "")
    return choices


def report(console: Console, progress: Progress) -> None:
    console.heading("Progress")
    for each in progress.topics:
        console.line()
        console.say(each.topic.title, _bar(each.mastery), bold=True)
        for row in each.exercises:
            if row.level == "new":
                continue
            left = [skill.part for skill in row.skills if skill.mastery < 1]
            some = 0 < len(left) < len(row.skills)
            note = f"still to master: {', '.join(left)}" if some else row.level
            console.say(f"{row.exercise.title} · {note}", _bar(row.mastery) + "  ")
        if new := sum(row.level == "new" for row in each.exercises):
            console.say(f"{counted(new, 'exercise')} not begun", " " * (_BAR + 6), dim=True)
    if progress.revisits:
        console.line("\n" + click.style("To revisit", bold=True))
        for revisit in progress.revisits:
            console.say(_revisit(revisit), "  • ")
    console.line()
    standing(console, progress)


def standing(console: Console, progress: Progress) -> None:
    waiting = len(progress.revisits)
    revisits = f" {counted(waiting, 'mistake')} to revisit." if waiting else ""
    if progress.skills:
        skills = counted(progress.skills, "skill")
        console.say(f"Mastered: {progress.mastered} of {skills}.{revisits}")
    console.say(f"Next: {progress.next.exercise.title}")


def _revisit(revisit: Revisit) -> str:
    when = f"after {counted(revisit.due_in, 'problem')}" if revisit.due_in else "now"
    return (
        f"{revisit.exercise.title}, {revisit.part}: {revisit.mistake}. "
        f"{counted(revisit.checks_left, 'check')} to go, the next {when}."
    )


def _bar(share: float) -> str:
    full = int(share * _BAR + 1e-9)
    return f"  {click.style('█' * full, fg='green')}{click.style('░' * (_BAR - full), dim=True)}  "
