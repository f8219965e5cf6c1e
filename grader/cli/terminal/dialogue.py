"""One problem in the terminal, from its statement to its solution."""

from collections.abc import Callable

import click

from grader.answers import Typed, Unreadable
from grader.cli.terminal import views
from grader.cli.terminal.console import Console, uninterrupted
from grader.cli.terminal.entry import LineEntry
from grader.cli.terminal.workbench import Workbench, answer_in
from grader.support.errors import UserError
from grader.tutor.learner import LearnerUpdate
from grader.tutor.round import Round
from grader.wording import PartWording

_SHORT = {"h": "hint", "s": "solution", "t": "topic", "p": "progress", "q": "quit", "?": "help"}
_ALIASES = _SHORT | {"exit": "quit", "next": "skip", "topics": "topic", "fresh": "new"}


def command_in(line: str) -> str | None:
    word = line.strip().lower().lstrip(":/")
    word = _ALIASES.get(word, word)
    return word if word in views.COMMANDS else None


class _GaveUp(Exception):
    """The learner asked for the solution."""


class _Back(Exception):
    """The learner wants the previous part of the step again."""


class Dialogue:
    """`obey` carries out the commands that concern the whole quiz, and may leave by raising."""

    def __init__(
        self,
        current: Round,
        console: Console,
        workbench: Workbench,
        save: Callable[[LearnerUpdate], None],
        obey: Callable[[str], None],
    ) -> None:
        self.round, self.console, self.workbench = current, console, workbench
        self._save, self._obey = save, obey
        self._marked: dict[str, Typed] = {}
        self._typed: dict[str, Typed] = {}  # in this step
        self._last_path = ""

    def run(self, seed: str) -> None:
        current = self.round
        self.statement()
        while not current.finished:
            try:
                if current.wants_code:
                    self._code_task(seed)
                else:
                    self._step()
            except _GaveUp:
                with uninterrupted():
                    self._save(current.give_up())
                self.solution()
                return
        missed = [name for name, each in current.state.results.items() if each.status != "correct"]
        if missed:
            self.console.line("\n" + click.style("Model answers", bold=True))
            views.keys(self.console, current, missed)
        try:
            for part in current.written:
                self._written(part)
        except _GaveUp:
            self.solution()

    def statement(self) -> None:
        wording = self.round.wording
        self.console.line()
        self.console.markdown(wording.statement)
        for path in self.workbench.write_data(wording.data):
            self.console.line(f"  {path}")
        if wording.signature:
            self.console.line(f"\n    {wording.signature}")

    def solution(self) -> None:
        wording = self.round.wording
        self.console.line("\n" + click.style("Worked solution", bold=True) + "\n")
        self.console.markdown(wording.solution)
        if self.round.parts and not self.round.wants_code:
            self.console.line()
            views.keys(self.console, self.round, self.round.parts)
        for part in self.round.written:
            views.rubric(self.console, self.round, part)

    def _step(self) -> None:
        current, parts = self.round, self.round.asking
        if current.state.tries:
            self.console.say("Try once more, or type hint or solution.", "  ", dim=True)
        elif len(parts) > 1:
            self.console.line()
            self.console.say(f"The next {len(parts)} parts are marked together.", dim=True)
        self._typed = {}
        while len(self._typed) < len(parts):
            part = parts[len(self._typed)]
            if not current.state.tries:
                self._question(part)
            try:
                self._typed[part.name] = Typed(self._answer(part))
            except _Back:
                self._typed.popitem()
        self._marked |= self._typed
        with uninterrupted():
            self._save(current.submit(self._marked))
            for part in parts:
                label = part.name if len(parts) > 1 else ""
                views.mark(self.console, label, current.state.results[part.name])
        if current.will_follow_through(self._typed):
            advice = "Go on with your own answer: right work from it is recognised."
            self.console.say(advice, "  ", dim=True)

    def _written(self, part: PartWording) -> None:
        if part.prompt:
            self._question(part)
        else:
            self.console.line()
        self.console.say("Work it out on paper. Enter shows the model answer.", dim=True)
        while command := command_in(self.console.ask("> ")):
            self._command(command, part)
        if model := part.model_answer:
            self.console.line("\n" + click.style("Model answer", bold=True))
            self.console.markdown(model)
        views.rubric(self.console, self.round, part)

    def _question(self, part: PartWording) -> None:
        names = [each.name for each in self.round.wording.parts]
        lead = f"{names.index(part.name) + 1}/{len(names)}  " if len(names) > 1 else ""
        self.console.line()
        self.console.markdown(part.prompt, click.style(lead, fg="cyan", bold=True))
        if part.name in self.round.parts:
            self.console.say(f"Answer with {part.form}.", " " * len(lead), dim=True)

    def _answer(self, part: PartWording) -> str:
        """Asks until there is an answer that can be read."""
        kind = self.round.kind(part.name)
        while True:
            try:
                text = self._lines(part)
                if not text:
                    continue
                text = answer_in(text[1:]) if text.startswith("@") else text
                views.reading(self.console, kind, self.round.read(part.name, text))
                return text
            except (Unreadable, UserError) as error:
                self._unreadable(error)

    def _lines(self, part: PartWording) -> str:
        """The text of one answer, or nothing if a command came instead."""
        entry = LineEntry(self.round.kind(part.name), self.round.exercise.spec.conventions.decimal)
        prompt = f"{part.name}> "
        while True:
            try:
                line = self.console.ask(prompt)
            except EOFError:
                if self.console.interactive or not entry.text:
                    raise
                self.console.line()
                return entry.text
            if (command := command_in(line)) and not self._is_an_answer(part, line):
                self._command(command, part)
                return ""
            if line.lstrip().startswith("@") and not entry.text:
                return line.strip()
            if entry.add(line):
                return entry.text
            if entry.needs_an_empty_line and prompt.endswith("> "):
                self.console.say("Go on, or end with an empty line.", "  ", dim=True)
            prompt = "… ".rjust(len(prompt))

    def _is_an_answer(self, part: PartWording, line: str) -> bool:
        """As `h` is, to a question with eight options."""
        try:
            self.round.read(part.name, line)
        except Unreadable:
            return False
        return line.strip().isalpha()

    def _code_task(self, seed: str) -> None:
        (part,) = self.round.asking
        again = ", or nothing to try the same file again" if self._last_path else ""
        self.console.line()
        self.console.say(f"Give the path of a .py or .ipynb file that defines it{again}.", dim=True)
        line = self.console.ask("file> ").strip() or self._last_path
        if command := command_in(line):
            self._command(command, part)
        if command or not line:
            return
        try:
            result = self.workbench.grade_code(self.round, line, seed)
        except UserError as error:
            self._unreadable(error)
            return
        self._last_path, (marked,) = line, result.parts
        for note in result.notes:
            self.console.say(note, "  - ")
        if marked.status == "missing":
            self._unreadable(marked.feedback)
            return
        with uninterrupted():
            self._save(self.round.accept({part.name: marked}, {}))
            views.mark(self.console, "", marked)

    def _unreadable(self, reason: object) -> None:
        lead = click.style("  ? ", fg="magenta", bold=True)
        self.console.say(f"{reason} This costs no try.", lead)

    def _command(self, command: str, part: PartWording) -> None:
        if command == "solution":
            raise _GaveUp
        if command == "hint":
            self._hint(part)
        elif command == "show":
            self.statement()
            if not self.round.wants_code:
                self._question(part)
        elif command != "back":
            self._obey(command)
        elif self._typed:
            raise _Back
        else:
            self.console.say("There is no unmarked answer to go back to.", "  ")

    def _hint(self, part: PartWording) -> None:
        shown = self.round.state.hints.get(part.name, 0)
        if shown == len(part.hints):
            self.console.say("There is no further hint. Type solution to see it worked.", "  ")
            return
        with uninterrupted():
            self._save(self.round.hint(part.name))
        lead = click.style(f"  Hint {shown + 1}/{len(part.hints)}  ", fg="blue", bold=True)
        self.console.markdown(part.hints[shown], lead)
