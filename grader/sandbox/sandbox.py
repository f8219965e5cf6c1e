"""The sandbox's front: it runs submissions, and says how far they are confined."""

import os
from collections.abc import Iterable, Sequence
from typing import Self

from .choice import choose
from .launch import Conditions, Launcher
from .protocol import Calls, Limits, Outcome, Program, SandboxError


class Sandbox:
    """Runs one submission at a time. Use it as a context manager.

    `name` demands one kind of sandbox. Without it or `fetch`, WebAssembly is chosen only once its
    runtime has been fetched, so that checking one's own work never needs the network.

    `user` is the id of an unprivileged user for workers to become, which needs root. With it,
    file permissions stand in for Landlock where the kernel has none. `fork=False` and
    `landlock=False` act as on a system that lacks them.
    """

    def __init__(
        self,
        limits: Limits | None = None,
        *,
        name: str | None = None,
        fetch: bool = False,
        user: int | None = None,
        fork: bool = True,
        landlock: bool = True,
    ) -> None:
        self._conditions = Conditions(limits or Limits(), user, fork, landlock, fetch)
        self._launcher = choose(self._conditions, name)
        self._started = False

    def __enter__(self) -> Self:
        self._launch()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every process and remove every file of this sandbox."""
        if self._started:
            self._started = False
            self._launcher.close()

    def run(self, program: Program, names: Sequence[str], tasks: Sequence[Calls]) -> Outcome:
        """Run the program, read the values of `names`, then make each task's calls."""
        from .run import Run

        try:
            return Run(self._launch(), self._conditions.limits, program, names, tasks).finish()
        except BaseException as error:
            self.close()  # in an unknown state; the next run starts afresh
            if isinstance(error, OSError):
                raise SandboxError(f"The sandbox failed: {error}.") from error
            raise

    @property
    def name(self) -> str:
        """One of "kernel", "wasm" and "unconfined"."""
        return self._launcher.name

    def unconfined(self) -> str | None:
        """Why student code would not be confined here, or None if it would be."""
        return self._launcher.unconfined()

    def prove(self, private: Iterable[str | os.PathLike[str]] = ()) -> str | None:
        """Like `unconfined`, but tried for real, and also on the `private` files and folders."""
        from .proof import find_leak

        if self._conditions.user is None:  # or else the caller closes the grader's folder
            private = [*private, __file__]
        try:
            return self.unconfined() or find_leak(self.run, private)
        except SandboxError as error:
            return str(error)
        except OSError as error:
            return f"The confinement could not be tested: {error}."

    def _launch(self) -> Launcher:
        if not self._started:
            try:
                self._launcher.start()
            except OSError as error:
                raise SandboxError(f"The sandbox could not start: {error}.") from error
            self._started = True
        return self._launcher
