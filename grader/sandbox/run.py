"""One submission's run: its top level, then its tasks, on as many workers as it takes."""

import re
from collections.abc import Generator, Sequence
from typing import Any, TypeVar, cast

from .decode import Decoder, clean
from .encode import program_request, task_request
from .failures import skipped, to_fault
from .inside import wire
from .inside.faults import Failure, Place, place
from .launch import Launcher
from .protocol import Calls, Fault, Limits, Outcome, Plot, Program, Returns, SandboxError, Statement
from .watch import Halt, Watch, checked, garbled, seconds

MAX_HALTS = 5  # at top level; after that only definitions run, and after twice that nothing
_DEFINITION = r"(def|class|import|from)\s|@|\w+\s*=[^(\[]*$"
_OUT_OF_TIME = Fault("timeout", "The submission was stopped: it hung or crashed too often.")

_T = TypeVar("_T")
Waiting = Generator[None, None, _T]  # yields whenever the worker has nothing new to say


class Run:
    """A worker that hangs or crashes is replaced, and the top level is run again without the
    statement at fault. Steps are numbered: the statements, the reading of each name, the plots."""

    def __init__(
        self,
        launcher: Launcher,
        limits: Limits,
        program: Program,
        names: Sequence[str],
        tasks: Sequence[Calls],
    ) -> None:
        self._launcher, self._limits = launcher, limits
        self._program, self._names, self._tasks = program, names, tasks
        self._statements = program.statements
        self._seconds_left = limits.submission_seconds + sum(t.cpu_seconds for t in tasks)
        self._watch: Watch | None = None
        self._halts = 0
        self._forgiven = self._overdrawn = False
        self._barred: dict[int, Failure] = {
            step: _unparsed(statement)
            for step, statement in enumerate(self._statements)
            if statement.broken
        }
        self._cut: set[int] = set()  # barred for no fault of their own
        self._causes: dict[tuple[str | None, str | None], str | None] = {}
        self._forget()

    def _forget(self) -> None:
        self._values: dict[str, Any] = {}
        self._left: dict[str, Any] = {}
        self._plots: list[Plot] = []
        self._failures = dict(self._barred)
        self._remarks: list[Fault] = []

    def finish(self) -> Outcome:
        steps = self.proceed()
        try:
            while True:
                next(steps)
        except StopIteration as finished:
            return cast(Outcome, finished.value)
        finally:
            steps.close()

    def proceed(self) -> Waiting[Outcome]:
        """For a judge that must not block, as in a browser."""
        try:
            yield from self._ready_worker()
            values, left, plots = self._values.copy(), self._left, self._plots
            failures = skipped(self._failures, self._cut, self._statements)
            notes = [*self._remarks, *map(self._fault, failures)]
            returns = []
            for task in self._tasks:
                returns.append((yield from self._call(task)))
            return Outcome(values, returns, notes, left, plots)
        finally:
            if self._watch:
                self._watch.end()

    def _ready_worker(self) -> Waiting[Watch | None]:
        """A worker that has run the top level, or None if the submission's time is up."""
        while self._watch is None and self._seconds_left > 0:
            yield from self._load()
        if self._watch is None:
            for name in self._names:
                self._values.setdefault(name, _OUT_OF_TIME)
        return self._watch

    def _load(self) -> Waiting[None]:
        worker = self._launcher.worker(self._program)
        watch = self._watch = Watch(worker, self._limits, self._seconds_left)
        self._forget()
        request = program_request(
            self._program, self._names, self._tasks, self._barred, self._limits.cpu_seconds
        )
        count, step, decoder = len(self._statements), -1, Decoder()
        names = dict(enumerate(self._names, count))  # by the step that reads each
        budget = self._limits.top_level_seconds * (2 if self._overdrawn else 1)
        try:
            for event in watch.ask(request):
                match event:
                    case None:
                        yield
                    case ["step", int(new)] if step < new < count + len(names) + wire.MAX_PLOTS:
                        step = new
                        watch.begin(self._limits.cpu_seconds, self._limits.wall_seconds)
                        if watch.charged > budget and step < count:
                            self._retire()
                            self._cut_off(step, definitions=not self._overdrawn)
                            self._overdrawn = True
                            return
                    case ["remark", str(remark)] if step < 0:
                        self._remarks.append(Fault("error", clean(remark)))
                    case ["fault", failure] if step in names:
                        self._values[names[step]] = self._fault(failure)
                    case ["fault", failure] if 0 <= step < count:
                        self._failures[step] = checked(failure, Failure)
                        self._cause(self._failures[step])  # while the disk is as it was
                    case ["value", value] if step in names:
                        self._values[names[step]] = decoder.value(value)
                    case ["left", [kind, value]] if step in names:
                        if kind == "value":
                            self._left[names[step]] = decoder.value(value)
                    case ["value", value] if step >= count and len(self._plots) < wire.MAX_PLOTS:
                        if isinstance(plot := decoder.value(value), Plot):
                            self._plots.append(plot)
                    case _:
                        raise garbled()
        except Halt as halt:
            self._recover(halt, step)

    def _recover(self, halt: Halt, step: int) -> None:
        count = len(self._statements)
        if step < 0:  # no student code has run yet
            complaint = self._retire()[1].decode(errors="replace").strip().rpartition("\n")[2]
            raise SandboxError(f"The sandbox could not start: {complaint or 'its worker died'}.")
        if step < count:
            where = place(self._statements[step].cell, self._statements[step].line)
        elif step < count + len(self._names):
            where = Place(f"the value of `{self._names[step - count]}`")
        else:
            where = Place("a plot")
        failure = self._diagnose(halt, where)
        if failure is None:
            return
        self._barred[step] = self._failures[step] = failure
        self._halts += 1
        if self._halts >= 3 * MAX_HALTS:
            self._seconds_left = 0
        elif self._halts >= MAX_HALTS:
            self._cut_off(step + 1, definitions=self._halts < 2 * MAX_HALTS)

    def _cut_off(self, first: int, definitions: bool) -> None:
        """Give up on the statements from `first` on, but perhaps for the quick ones."""
        for step, statement in enumerate(self._statements[first:], first):
            if step not in self._barred and not (
                definitions and re.match(_DEFINITION, statement.source)
            ):
                self._cut.add(step)
                where = place(statement.cell, statement.line)
                self._barred[step] = Failure("timeout", where, f"was not run, as {self._why_cut()}")

    def _why_cut(self) -> str:
        if self._halts >= MAX_HALTS:
            return "too many statements before it hung or crashed"
        return f"the statements before it took over {seconds(self._limits.top_level_seconds)}"

    def _call(self, task: Calls) -> Waiting[Returns]:
        while watch := (yield from self._ready_worker()):
            values: list[Any] = []
            decoder, stopped, where = Decoder(), None, Place(f"`{task.function}`")
            watch.begin(task.cpu_seconds, self._limits.wall_seconds)
            try:
                for event in watch.ask(task_request(task)):
                    match event:
                        case None:
                            yield
                        case ["value", value] if len(values) < len(task.arguments):
                            values.append(decoder.value(value))
                        case ["fault", ["error", *_] as data] if len(values) < len(task.arguments):
                            values.append(self._fault(data))
                        case ["defined", data]:
                            defined = checked(data, Place)
                            where = defined._replace(words=f"`{task.function}` ({defined.words})")
                        case ["stop", data]:
                            stopped = self._fault(data)
                        case _:
                            raise garbled()
                if stopped is None and len(values) < len(task.arguments):
                    raise garbled()
            except Halt as halt:
                failure = self._diagnose(halt, where)
                if failure is None:
                    continue
                stopped = self._fault(failure)
            if stopped and values:  # a stopped task always has a call to blame
                del values[len(task.arguments) - 1 :]
            return Returns(values, stopped)
        return Returns([], _OUT_OF_TIME)

    def _diagnose(self, halt: Halt, where: Place) -> Failure | None:
        """End the worker and say what went wrong, or None if the step deserves another try."""
        from .halts import KILLED, explain  # most runs need neither this nor `causes`

        status, trace = self._retire(trace=halt.predicate is not None)
        if halt.predicate is None and status == KILLED and not self._forgiven:
            self._forgiven = True  # the system may have killed it for another's use of memory
            return None
        return explain(halt, status, trace, self._statements, where)

    def _retire(self, trace: bool = False) -> tuple[int, bytes]:
        watch, self._watch = self._watch, None
        assert watch
        self._seconds_left -= watch.spent
        return watch.end(trace)

    def _fault(self, data: object) -> Fault:
        failure = checked(data, Failure)
        return to_fault(failure, self._statements, self._cause(failure))

    def _cause(self, failure: Failure) -> str | None:
        from .causes import machine_cause

        key = failure.lack, failure.missing_module
        if key not in self._causes:
            self._causes[key] = machine_cause(failure, self._program, self._launcher, self._limits)
        return self._causes[key]


def _unparsed(statement: Statement) -> Failure:
    reason = (statement.broken or "").rstrip(".")
    where = place(statement.cell, statement.line)
    return Failure("error", where, f"is not valid Python: {reason}", "SyntaxError")
