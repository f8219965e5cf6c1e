"""A whole quiz in the terminal: one problem after another, until the learner stops."""

from contextlib import suppress

import click

from grader.cli.terminal import views
from grader.cli.terminal.console import Console, uninterrupted
from grader.cli.terminal.sitting import Sitting, command_in
from grader.cli.terminal.workbench import Workbench
from grader.support.errors import UserError
from grader.support.phrases import counted
from grader.tutor.attempt import Attempt
from grader.tutor.learner import Outcome, record
from grader.tutor.progress import Progress, progress
from grader.tutor.store import Store
from grader.tutor.tutor import Tutor
from grader.wording import ground_rules


class _MoveOn(Exception):
    """Leave this problem: for a fresh variant of `again`, or for any exercise but `avoid`."""

    def __init__(self, again: str | None = None, avoid: str | None = None) -> None:
        self.again, self.avoid = again, avoid


class Quiz:
    def __init__(self, tutor: Tutor, store: Store, seed: str, choice: str | None = None) -> None:
        self.tutor, self.store, self.seed, self.choice = tutor, store, seed, choice
        self.console, self.workbench = Console(), Workbench()
        self._attempt: Attempt | None = None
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
        self._attempt = attempt = self.tutor.open(state)
        self._warn()
        if (rules := ground_rules(attempt.exercise.spec.conventions)) != self._rules_shown:
            self.console.line()
            self.console.markdown(rules, dim=True)
            self._rules_shown = rules
        self._dealt += 1
        self.console.heading(f"{self._dealt}. {attempt.wording.title}")
        self.console.say(state.reason, dim=True)
        before = self.progress()
        sitting = Sitting(attempt, self.console, self.workbench, self._save, self._obey)
        sitting.run(f"{self.seed}/{self._dealt}")
        self._news(before, self.progress())
        self._pause(sitting)

    def _save(self, outcome: Outcome) -> None:
        self.store.update(lambda learner: record(learner, outcome))
        self._problems += outcome.begins is not None
        self._parts += len(outcome.findings)
        self._right += sum(finding.right for finding in outcome.findings)
        self._warn()

    def _warn(self) -> None:
        if self.store.trouble and self.store.trouble != self._warned:
            click.echo(f"Warning: progress is not being saved. {self.store.trouble}", err=True)
        self._warned = self.store.trouble

    def _news(self, before: Progress, after: Progress) -> None:
        assert self._attempt is not None
        exercise = self._attempt.exercise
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

    def _pause(self, sitting: Sitting) -> None:
        self.console.line()
        self.console.say("Enter for the next problem, or solution, new, topic, progress.", dim=True)
        while line := self.console.ask("> ").strip():
            command = command_in(line)
            if command == "solution":
                sitting.solution()
            elif command == "show":
                sitting.statement()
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
        assert self._attempt is not None
        current = self._attempt.exercise.id
        if command == "quit":
            raise EOFError
        if command == "new":
            raise _MoveOn(again=current)
        if command == "skip":
            raise _MoveOn(avoid=current)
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
