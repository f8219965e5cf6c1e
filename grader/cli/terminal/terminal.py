"""A whole quiz in the terminal: one problem after another, until the learner stops."""

from contextlib import suppress

import click

from grader.cli.terminal import views
from grader.cli.terminal.console import Console, uninterrupted
from grader.cli.terminal.dialogue import Dialogue, command_in
from grader.cli.terminal.workbench import Workbench
from grader.support.errors import UserError
from grader.support.phrases import counted
from grader.tutor.learner import LearnerUpdate, record
from grader.tutor.progress import Progress, progress
from grader.tutor.progress_file import ProgressFile
from grader.tutor.round import Round
from grader.tutor.tutor import Tutor
from grader.wording import ground_rules


class _MoveOn(Exception):
    """Leave this problem: for a fresh variant of `again`, or for any exercise but `avoid`."""

    def __init__(self, again: str | None = None, avoid: str | None = None) -> None:
        self.again, self.avoid = again, avoid


class TerminalQuiz:
    def __init__(
        self, tutor: Tutor, store: ProgressFile, seed: str, choice: str | None = None
    ) -> None:
        self.tutor, self.store, self.seed, self.choice = tutor, store, seed, choice
        self.console, self.workbench = Console(), Workbench()
        self._round: Round | None = None
        self._rules_shown = ""
        self._warned: str | None = None
        self._problems = self._dealt = self._parts = self._right = 0

    def run(self) -> None:
        try:
            self._welcome()
            move = _MoveOn()
            while True:
                try:
                    self._problem(move)
                    move = _MoveOn()
                except _MoveOn as wish:
                    move = wish
        except (KeyboardInterrupt, EOFError):
            with suppress(KeyboardInterrupt), uninterrupted():
                self._summary()
        finally:
            with suppress(KeyboardInterrupt), uninterrupted():
                self.workbench.close()

    def progress(self) -> Progress:
        return progress(self.tutor, self.store.learner, self.choice)

    def _welcome(self) -> None:
        topics = self.tutor.topics
        self.console.say(topics[0].title if len(topics) == 1 else "Linear algebra", bold=True)
        self.console.say("Type an answer, or hint, solution, new, topic, progress, help or quit.")

    def _problem(self, move: _MoveOn) -> None:
        choice, avoid = move.again or self.choice, move.avoid
        state = self.store.update(
            lambda learner: self.tutor.deal(learner, self.seed, choice, avoid=avoid)
        )
        self._round = current = self.tutor.start(state)
        self._warn()
        if (rules := ground_rules(current.exercise.spec.conventions)) != self._rules_shown:
            self.console.line()
            self.console.markdown(rules, dim=True)
            self._rules_shown = rules
        self._dealt += 1
        self.console.heading(f"{self._dealt}. {current.wording.title}")
        self.console.say(state.reason, dim=True)
        before = self.progress()
        dialogue = Dialogue(current, self.console, self.workbench, self._save, self._obey)
        dialogue.run(f"{self.seed}/{self._dealt}")
        self._problems += not current.parts
        self._news(before, self.progress())
        self._pause(dialogue)

    def _save(self, update: LearnerUpdate) -> None:
        self.store.update(lambda learner: record(learner, update))
        self._problems += update.begins is not None
        self._parts += len(update.observations)
        self._right += sum(observation.right for observation in update.observations)
        self._warn()

    def _warn(self) -> None:
        if self.store.trouble and self.store.trouble != self._warned:
            click.echo(f"Warning: progress is not being saved. {self.store.trouble}", err=True)
        self._warned = self.store.trouble

    def _news(self, before: Progress, after: Progress) -> None:
        assert self._round is not None
        exercise = self._round.exercise
        earned = after.mastered_parts(exercise) - before.mastered_parts(exercise)
        waiting = {(each.exercise, each.part, each.mistake) for each in after.revisits}
        news = [
            f"You no longer make this mistake: {each.mistake}."
            for each in before.revisits
            if (each.exercise, each.part, each.mistake) not in waiting
        ]
        if earned:
            news.append(f"Mastered: {', '.join(p for p in exercise.parts if p in earned)}.")
        for line in news:
            self.console.say(line, click.style("  ★ ", fg="yellow", bold=True))

    def _pause(self, dialogue: Dialogue) -> None:
        self.console.line()
        self.console.say("Enter for the next problem, or solution, new, topic, progress.", dim=True)
        while line := self.console.ask("> ").strip():
            command = command_in(line)
            if command == "solution":
                dialogue.solution()
            elif command == "show":
                dialogue.statement()
            elif command == "skip":
                return
            elif command and command not in ("hint", "back"):
                self._obey(command)
            elif self.console.interactive:
                self.console.say("This problem is over. Press Enter, or type help.", "  ")
            else:
                self.console.give_back(line)
                return

    def _obey(self, command: str) -> None:
        assert self._round is not None
        exercise = self._round.exercise.id
        if command == "quit":
            raise EOFError
        if command == "new":
            raise _MoveOn(again=exercise)
        if command == "skip":
            raise _MoveOn(avoid=exercise)
        if command == "topic":
            self._choose_topic()
        elif command == "progress":
            self.store.sync()
            views.report(self.console, self.progress())
            self.console.line()
        else:
            views.instructions(self.console)

    def _choose_topic(self) -> None:
        self.console.heading("Topics")
        self.console.line("   0  Everything, in teaching order")
        choices = views.topics(self.console, self.progress())
        menu: dict[str, str | None] = {"0": None, "all": None, "everything": None}
        menu |= {str(number): choice for number, choice in enumerate(choices, 1)}
        while line := self.console.ask("Number or title (Enter to stay)> ").strip():
            if command_in(line) == "quit":
                raise EOFError
            with suppress(UserError):
                self.choice = menu[line.lower()] if line.lower() in menu else self.tutor.find(line)
                raise _MoveOn
            self.console.say(f"Choose a number from 0 to {len(choices)}.", "  ")

    def _summary(self) -> None:
        self.store.sync()
        self.console.line()
        self.console.heading("Summary")
        done = counted(self._problems, "problem")
        tally = f": {self._right} of {counted(self._parts, 'part')} right at the first try"
        self.console.say(f"You worked on {done}{tally if self._parts else ''}.")
        views.standing(self.console, self.progress())
        if self.store.trouble:
            self.console.say(f"Progress was not saved. {self.store.trouble}", fg="red")
        else:
            self.console.say(f"Progress is saved in {self.store.path}", dim=True)
