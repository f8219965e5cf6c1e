"""A real Dask scheduler and two workers, all on loopback."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
from msgspec import msgpack

from grader.batch import cluster
from grader.batch.worker import Setup
from grader.support.errors import UserError
from tests.batch.course import COMMAND, RIGHT, invoke
from tests.batch.test_interruptions import coding_class, finished, wait_until

distributed = pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def test_a_cluster_that_loses_a_worker_gives_the_local_gradebook(tmp_path, confined):
    course, expected = coding_class(tmp_path / "course", 16)
    contact = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments):
            process = stack.enter_context(subprocess.Popen(list(map(str, arguments)), cwd=tmp_path))
            stack.callback(process.kill)
            return process

        dask = [sys.executable, "-m", "dask"]
        start(*dask, "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", contact)
        wait_until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        options = [*LOOPBACK, "--no-nanny", "--nthreads", 1, "--local-directory", tmp_path]
        workers = [start(*dask, "worker", address, *options) for _ in range(2)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2)

        run = start(*COMMAND, *course.arguments("--scheduler", address))
        wait_until(lambda: finished(course) >= 3 or run.poll() is not None)
        workers[0].kill()
        assert run.wait(300) == 0
    assert course.standings() == expected
    assert invoke(*course.arguments("--jobs", 1, out=tmp_path / "local")).exit_code == 0
    assert course.outputs() == course.outputs(tmp_path / "local")


def test_a_worker_with_another_version_refuses_to_grade():
    setup = Setup(plugins={}, cases_seed="", version="older")
    with pytest.raises(UserError, match="another version"):
        cluster._run_job(msgpack.encode(setup), b"")


def test_a_scheduler_that_does_not_answer(course, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    course.hand_in({"ada.py": RIGHT})
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        ran = invoke(*course.arguments("--scheduler", f"tcp://127.0.0.1:{silent.getsockname()[1]}"))
    assert ran.exit_code == 2
    assert "Cannot reach a Dask scheduler" in ran.stderr
