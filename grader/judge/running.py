"""Runs as much of a submission as its answers need, which is often none of it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from grader.judge.scores import failure, not_marked
from grader.model.result import Mark
from grader.sandbox import Calls, Fault, Outcome, Sandbox, SandboxError
from grader.sandbox.differences import doubt
from grader.sandbox.protocol import Returns
from grader.submission import Submission

NOT_RUN = Mark(
    "ungraded",
    feedback="Not marked: this needs your code to be run, which is not safe here.",
    cause="code cannot be run safely on this machine",
)


class CodeRun:
    """Answers go by their wanted names, whatever letter case the student gave them."""

    def __init__(self, submission: Submission) -> None:
        self._submission = submission
        self._names: dict[str, str] = {}
        self.calls: list[tuple[str, Calls]] = []
        self._doubt: str | None = None
        self.outcome: Outcome | None = None
        self.failure: Mark | None = None  # of the sandbox itself
        self.left: dict[str, Any] = {}  # the values at the error where Python would have stopped

    def computed(self, name: str) -> str | None:
        """The student's spelling of `name`, if only running their code can give its value."""
        written = self._submission.find(name)
        return None if written in self._submission.typed else written

    def plan(self, names: Sequence[str], calls: Mapping[str, Calls]) -> bool:
        """Whether anything has to be run."""
        for name in names:
            written = self._submission.find(name)
            if written and (self.computed(name) or written in self._submission.reassigned):
                self._names[name] = written
        for name, each in calls.items():
            if written := self.computed(name):
                self.calls.append(
                    (name, each if written == name else replace(each, function=written))
                )
                if written in self._submission.reassigned:
                    self.calls.append((name, replace(each, function=written, as_left=True)))
        return bool(self._names or self.calls or self._submission.draws)

    def run(
        self, sandbox: Sandbox, issued: Mapping[str, bytes], libraries: Sequence[str] | None
    ) -> None:
        program = self._submission.program
        program = replace(
            program,
            files={**program.files, **issued},
            libraries=libraries,
            plots=program.plots or self._submission.draws,
        )
        try:
            self.outcome = sandbox.run(
                program, [*self._names.values()], [each for _, each in self.calls]
            )
        except SandboxError as error:
            self.failure = failure(error)
            return
        self._doubt = doubt(sandbox.name, self._submission.program)
        left = self.outcome.left
        self.left = {name: left[each] for name, each in self._names.items() if each in left}

    def unsettled(self, name: str) -> Mark | None:
        """The mark to wait with, if code that was not run may leave another value in `name`."""
        return (self.failure or NOT_RUN) if name in self._names and not self.outcome else None

    def earlier(self, name: str) -> object:
        """What `name` held before a value was typed that Python cannot work out, or None."""
        written = self._submission.find(name) or ""
        if (typed := self._submission.overwritten.get(written, False)) is not None:
            return typed or None
        value = self.outcome.names.get(written) if self.outcome else None
        return None if isinstance(value, Fault) else value

    def trusted(self, mark: Mark) -> Mark:
        """A computed answer loses nothing where the sandbox may be what changed it."""
        is_lost = mark.status in ("wrong", "partial", "error", "unreadable")
        return not_marked(self._doubt) if self._doubt and is_lost else mark

    def returns(self, function: str) -> list[Returns]:
        """Of the last function of that name, and of another if Python would have left that."""
        found = zip(self.calls, self.outcome.returns, strict=True) if self.outcome else ()
        return [
            returned
            for (name, calls), returned in found
            if name == function and (returned.values or not calls.as_left)
        ]

    @property
    def notes(self) -> list[str]:
        return [note.message for note in self.outcome.notes] if self.outcome else []

    @property
    def machine_trouble(self) -> Mark | None:
        """The mark of whatever the code would have made, if the machine kept it from doing so."""
        if self.outcome is None:
            return self.failure or NOT_RUN
        return next((fault_mark(note) for note in self.outcome.notes if note.cause), None)

    @property
    def not_found(self) -> list[str]:
        return list(dict.fromkeys(_looked_for(self.outcome))) if self.outcome else []


def _looked_for(outcome: Outcome) -> Iterator[str]:
    returned = (value for each in outcome.returns for value in (*each.values, each.stopped))
    for fault in (*outcome.notes, *outcome.names.values(), *returned):
        if isinstance(fault, Fault) and fault.missing_module:
            package = fault.missing_module.partition(".")[0]
            yield from (f"{package}.py", package)
        elif isinstance(fault, Fault) and fault.missing_file:
            yield fault.missing_file


def fault_mark(fault: Fault, discreet: bool = False) -> Mark:
    """A `discreet` mark does not name a missing library, as the name is the student's own text."""
    if fault.cause:
        return not_marked(
            "the machine lacks something that the code needs" if discreet else fault.cause
        )
    if fault.kind in ("timeout", "missing"):
        return Mark(fault.kind, feedback=fault.message)
    return Mark("error", feedback=fault.message)
