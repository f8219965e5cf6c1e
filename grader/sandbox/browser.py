"""The judge's side in a browser, where it cannot wait for a worker. See grader/wasm/page.js.

So a function that runs code is called twice: the first call starts the run and is abandoned, the
page carries the run on a step at a time, and the second call is handed its outcome.
"""

import json
import os
import traceback
from binascii import b2a_base64
from collections.abc import Callable, Sequence
from time import monotonic
from typing import Any

from .inside import wire
from .launch import Ending, Usage
from .protocol import Calls, Limits, Outcome, Program, SandboxError
from .run import Run, Waiting
from .sandbox import Sandbox

_calls: dict[int, "BrowserSandbox"] = {}
answerers: list[
    Callable[[bytes, Sandbox], bytes]
] = []  # the page's one, added as its image is built


class _Started(BaseException):
    """Not an Exception, so that it passes through the judge."""


class PageWorker:
    """Both the launcher and its one worker at a time. The page does as `commands` say."""

    name = "wasm"

    def __init__(self) -> None:
        self.commands: list[list[str]] = []
        self.heard, self.status = "", None

    def unconfined(self) -> None:
        return None

    def lacks(self, package: str) -> bool:
        return package != "numpy"

    def start(self) -> None:
        pass

    def close(self) -> None:
        pass

    def worker(self, program: Program) -> "PageWorker":
        self.commands.append(["start"])
        self.heard, self.status, self._started = "", None, monotonic()
        return self

    def send(self, request: bytes) -> None:
        self.commands.append(["send", b2a_base64(request, newline=False).decode()])

    def receive(self, timeout: float) -> bytes | None:
        heard, self.heard = self.heard, ""
        return heard.encode() if heard or self.status is None else None

    def usage(self) -> Usage:
        return Usage((monotonic() - self._started) / wire.WASM_SLOWNESS, 0)  # there is no CPU clock

    def end(self, trace: bool = False) -> Ending:
        self.commands.append(["end"])
        return Ending(self.status or 0, b"")


class BrowserSandbox(Sandbox):
    """It serves one request from the page."""

    def __init__(self, request: bytes) -> None:
        self._request, self._started = request, False
        self._launcher = self._page = PageWorker()
        self._outcomes: list[Outcome | SandboxError] = []
        self._running: Waiting[Outcome] | None = None

    def run(self, program: Program, names: Sequence[str], tasks: Sequence[Calls]) -> Outcome:
        outcome = next(self._replay, None)
        if outcome is None:
            self._running = Run(self._page, Limits(), program, names, tasks).proceed()
            raise _Started
        if isinstance(outcome, SandboxError):
            raise outcome
        return outcome

    def advance(self, heard: str, status: Any) -> dict[str, Any]:
        """Go as far as can be without waiting. The reply has a `result` once that is the end."""
        self._page.heard, self._page.status = self._page.heard + heard, status
        reply: dict[str, Any] = {}
        while not reply and not self._is_waiting():
            self._replay = iter(self._outcomes)
            try:
                reply["result"] = answerers[0](self._request, self).decode()
            except _Started:
                continue
        reply["commands"], self._page.commands = self._page.commands, []
        return reply

    def _is_waiting(self) -> bool:
        if self._running:
            try:
                next(self._running)
                return True
            except StopIteration as finished:
                self._outcomes.append(finished.value)
            except SandboxError as error:
                self._outcomes.append(error)
        self._running = None
        return False


def receive() -> None:
    """One message from the page, and its reply."""
    with open("/dev/host", "r+b", buffering=0) as host:  # noqa: PTH123
        message = json.loads(host.readall())
        number = message["id"]
        if "request" in message:
            _calls[number] = BrowserSandbox(message["request"].encode())
        try:
            if message.get("stop"):
                reply = {"error": "stopped"}
            else:
                reply = _calls[number].advance(message.get("heard", ""), message.get("status"))
        except Exception:
            reply = {"error": traceback.format_exc()}
        if "result" in reply or "error" in reply:
            del _calls[number]
        os.write(host.fileno(), json.dumps(reply).encode())
