"""Jobs on a Dask cluster. Each carries its own files, so the machines share no disk."""

import logging
import queue
import secrets
import threading
import time
from collections.abc import Generator, Iterable
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from typing import Any

from msgspec import msgpack
from msgspec.structs import replace

from grader.batch.version import grader_version
from grader.batch.worker import Done, JobRunner, Setup, StudentJob, given_up
from grader.support.errors import UserError
from grader.support.files import MEGABYTE

CONNECT_SECONDS = 15
WORKERLESS_SECONDS = 60
MAX_BYTES_IN_FLIGHT = 256 * MEGABYTE
RESUME = "What was graded is kept: run the same command to carry on."


def run_on_cluster(
    setup: Setup, jobs: Iterable[StudentJob], address: str
) -> Generator[Done, None, None]:
    """Yields each job's outcome as it ends. Dask runs a lost worker's jobs again elsewhere."""
    try:
        import distributed
    except ImportError as error:
        raise UserError("--scheduler needs Dask: pip install 'orthograde[cluster]'.") from error
    dask: Any = distributed
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs tracebacks of its own
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot reach a Dask scheduler at {address}: {error}.") from error
    setup = replace(setup, private=())
    with client, closing(JobRunner(setup)) as here:
        flight = _Flight(client, setup, here, dask.KilledWorker)
        try:
            for job in jobs:
                if not job.needs_grading:
                    yield here.run(job)
                    continue
                while flight.is_full():
                    yield flight.next_done()
                flight.submit(job)
            while flight.pending:
                yield flight.next_done()
        except (CancelledError, OSError, dask.client.ClosedClientError) as error:
            raise UserError(f"The scheduler at {address} was lost. {RESUME}") from error
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.run(_close_runners, on_error="ignore")


class _Flight:
    """The jobs under way: enough to keep every worker busy, and no more than memory holds."""

    def __init__(self, client: Any, setup: Setup, here: JobRunner, killed: type[Exception]) -> None:
        self._client, self._here, self._killed = client, here, killed
        self._setup = msgpack.encode(setup)
        self.pending: dict[Any, tuple[StudentJob, int]] = {}
        self._ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._bytes = self._threads = 0
        self._counted = self._staffed = time.monotonic()
        self._count_threads()
        try:
            client.run(exec, "import grader.batch.cluster")
        except ImportError as error:
            raise UserError(f"Orthograde is not installed on every worker: {error}.") from error

    def _count_threads(self) -> None:
        self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        if self._threads:
            self._staffed = self._counted
        elif self._counted - self._staffed > WORKERLESS_SECONDS:
            raise UserError(f"The cluster has had no workers for {WORKERLESS_SECONDS} s. {RESUME}")

    def is_full(self) -> bool:
        return len(self.pending) > 4 * self._threads or self._bytes > MAX_BYTES_IN_FLIGHT

    def submit(self, job: StudentJob) -> None:
        packed = msgpack.encode(job)
        future = self._client.submit(
            _run_job, self._setup, packed, key=f"grade-{secrets.token_hex(8)}"
        )
        self.pending[future] = job, len(packed)
        self._bytes += len(packed)
        future.add_done_callback(self._ended.put)

    def next_done(self) -> Done:
        while True:
            if self._client.status != "running":
                raise CancelledError
            if time.monotonic() - self._counted > 1:
                self._count_threads()
            try:
                future = self._ended.get(timeout=1)
                # If its worker has died since, the result is made again, perhaps by nobody.
                done = msgpack.decode(future.result(timeout=2), type=Done)
            except queue.Empty:
                continue
            except TimeoutError:
                self._ended.put(future)
                continue
            except self._killed:
                done = self._here.run(given_up(self.pending[future][0], "Its workers kept dying."))
            self._bytes -= self.pending.pop(future)[1]
            return done


# On a worker: the runners that no thread is using, each with its warm sandbox.
_idle: list[JobRunner] = []
_lock = threading.Lock()


def _run_job(packed_setup: bytes, packed_job: bytes) -> bytes:
    setup = msgpack.decode(packed_setup, type=Setup)
    if setup.version != grader_version():
        raise UserError(
            "A worker has another version of Orthograde, NumPy or Python than this machine, and "
            "might grade differently. Install the same on all, and restart the workers."
        )
    with _lock:
        runner = _idle.pop() if _idle else None
    if runner and runner.setup != setup:
        runner.close()
        runner = None
    runner = runner or JobRunner(setup)
    try:
        return msgpack.encode(runner.run(msgpack.decode(packed_job, type=StudentJob)))
    finally:
        with _lock:
            _idle.append(runner)


def _close_runners() -> None:
    with _lock:
        while _idle:
            _idle.pop().close()
