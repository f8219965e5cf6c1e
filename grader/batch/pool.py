"""Jobs on this machine's cores. A worker that dies is replaced, and none outlives the run."""

import multiprocessing
import signal
import sys
import threading
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from msgspec import msgpack

from grader.batch.worker import Done, JobRunner, Setup, StudentJob, given_up
from grader.support.errors import UserError

TRIES = 3


def run_locally(
    setup: Setup, jobs: Iterable[StudentJob], processes: int
) -> Generator[Done, None, None]:
    """Yields each job's outcome as it ends. Jobs are drawn only as workers become free."""
    with closing(JobRunner(setup)) as here:
        workers: list[_Worker] = []
        try:
            for job in jobs:
                # A page for a known verdict is quicker made than sent, unless it holds solutions.
                if processes == 1 or not (job.solutions or job.needs_grading):
                    yield here.run(job)
                    continue
                if len(workers) < processes:
                    workers.append(_Worker(setup, workers))
                    workers[-1].start(job)
                    continue
                worker, done = _next_done(workers, here)
                worker.start(job)
                yield done
            while any(worker.job for worker in workers):
                yield _next_done(workers, here)[1]
        finally:
            for worker in workers:
                worker.stop()


def _next_done(workers: list["_Worker"], here: JobRunner) -> tuple["_Worker", Done]:
    while True:
        busy: dict[Any, _Worker] = {worker.line: worker for worker in workers if worker.job}
        for line in wait(busy):
            if done := busy[line].finish(here):
                return busy[line], done


class _Worker:
    def __init__(self, setup: Setup, team: list["_Worker"]) -> None:
        self._setup, self._team = setup, team
        self.job: StudentJob | None = None
        self._deaths = 0
        self._launch()

    def _launch(self) -> None:
        # A forked worker has everything imported already, which is much of a small class's time.
        may_fork = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if may_fork else "spawn")
        self.line, theirs = context.Pipe()
        inherited = [worker.line for worker in {self, *self._team}] if may_fork else []
        self._process = context.Process(
            target=_serve, args=(self._setup, theirs, inherited), daemon=True
        )
        self._process.start()
        theirs.close()

    def start(self, job: StudentJob, deaths: int = 0) -> None:
        self.job, self._deaths = job, deaths
        with suppress(OSError):  # `finish` notices a dead worker
            self.line.send_bytes(msgpack.encode(job))

    def finish(self, here: JobRunner) -> Done | None:
        """The outcome, or None if the job had to be started again."""
        job, self.job = self.job, None
        assert job
        try:
            reply = _REPLY.decode(self.line.recv_bytes())
        except (EOFError, OSError):
            self.stop()
            self._launch()
            if self._deaths + 1 == TRIES:
                return here.run(given_up(job, f"Its process died {TRIES} times."))
            self.start(job, self._deaths + 1)
            return None
        if isinstance(reply, str):
            raise UserError(reply)
        return reply

    def stop(self) -> None:
        self.line.close()
        if self.job:
            self._process.kill()
        self._process.join()


_REPLY: msgpack.Decoder[Done | str] = msgpack.Decoder(Done | str)


def _serve(setup: Setup, line: Connection, inherited: list[Connection]) -> None:
    """Ends when the line does, as it will if the run is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for other in inherited:  # or no line would end with the run
        other.close()
    decode = msgpack.Decoder(StudentJob).decode
    with closing(JobRunner(setup)) as runner, suppress(EOFError, ConnectionError):
        while True:
            job = decode(line.recv_bytes())
            try:
                line.send_bytes(msgpack.encode(runner.run(job)))
            except UserError as error:
                line.send_bytes(msgpack.encode(str(error)))
