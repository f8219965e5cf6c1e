"""Fetching. The network here is a loopback port with nothing behind it."""

import shutil
import socket

import pytest

from grader.sandbox import Sandbox
from grader.support.errors import UserError
from grader.wasm import runtime


@pytest.fixture
def offline(tmp_path, monkeypatch):
    """An empty cache, and the folder of a full one."""
    runtime.fetch()
    full = runtime.cache()
    monkeypatch.setattr(runtime, "cache", lambda: tmp_path)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", "http://{}:{}".format(*closed.getsockname()))
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        yield full


def test_with_no_network_the_message_says_what_to_fetch(offline, tmp_path):
    reason = Sandbox(fork=False, fetch=True).prove()
    assert "npm pack pyodide@" in reason and "pip download" in reason and str(tmp_path) in reason
    assert all(name in reason for name in runtime.SHA256)


def test_checking_ones_own_work_fetches_nothing(offline):
    assert Sandbox(fork=False).name == "unconfined"


def test_files_put_there_by_hand_are_used_only_with_the_pinned_hash(offline, tmp_path):
    (tmp_path / "package").mkdir()
    for name in runtime.SHA256:
        shutil.copy(offline / name, tmp_path / ("" if name.endswith(".whl") else "package"))
    assert runtime.fetch().keys() == runtime.SHA256.keys() and runtime.is_fetched()
    (tmp_path / runtime.MSGSPEC).write_bytes(b"another")
    with pytest.raises(UserError, match=f"{tmp_path}:\n    {runtime.MSGSPEC}$"):
        runtime.fetch()
