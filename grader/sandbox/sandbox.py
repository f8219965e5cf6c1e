"""The sandbox's front: it chooses how workers start, and says how far they are confined."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Self

from .protocol import Calls, Limits, Outcome, Program, SandboxError

if TYPE_CHECKING:
    from .launch import Launcher

SWITCH = "ORTHOGRADE_SANDBOX"


class Sandbox:
    """Runs one submission at a time. Use it as a context manager.

    `user` is the id of an unprivileged user for workers to become, which needs root. With it,
    file permissions stand in for Landlock where the kernel has none. `fork=False` and
    `landlock=False` act as on a system that lacks them.
    """

    def __init__(
        self,
        limits: Limits | None = None,
        *,
        user: int | None = None,
        fork: bool = True,
        landlock: bool = True,
    ) -> None:
        self._limits = limits or Limits()
        self._user = user
        self._landlock = landlock
        self._why_plain = _why_plain(fork, user)
        self._launcher: Launcher | None = None

    def __enter__(self) -> Self:
        self._launch()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every process and remove every file of this sandbox."""
        launcher, self._launcher = self._launcher, None
        if launcher:
            launcher.close()

    def run(self, program: Program, names: Sequence[str], tasks: Sequence[Calls]) -> Outcome:
        """Run the program, read the values of `names`, then make each task's calls."""
        from .run import Run

        try:
            return Run(self._launch(), self._limits, program, names, tasks).finish()
        except BaseException as error:
            self.close()  # in an unknown state; the next run starts afresh
            if isinstance(error, OSError):
                raise SandboxError(f"The sandbox failed: {error}.") from error
            raise

    def unconfined(self) -> str | None:
        """Why student code would not be confined here, or None if it would be."""
        if self._why_plain:
            return self._why_plain
        from .inside import landlock, seccomp

        if not seccomp.available():
            return "System calls cannot be filtered on this kernel or processor."
        if self._user is None and not (self._landlock and landlock.version()):
            return "Landlock, which needs Linux 5.13 or later, is not available here."
        return None

    def prove(self, private: Iterable[str | os.PathLike[str]] = ()) -> str | None:
        """Like `unconfined`, but tried for real, and also on the `private` files and folders."""
        from .proof import find_leak

        if self._user is None:  # otherwise it is for the caller to close the grader's folder
            private = [*private, __file__]
        try:
            return self.unconfined() or find_leak(self.run, private)
        except SandboxError as error:
            return str(error)
        except OSError as error:
            return f"The confinement could not be tested: {error}."

    def _launch(self) -> "Launcher":
        if self._launcher is None:
            try:
                if self._why_plain:
                    from .plain import PlainLauncher

                    self._launcher = PlainLauncher(self._limits)
                else:
                    from .forked import ForkLauncher

                    self._launcher = ForkLauncher(self._limits, self._user, self._landlock)
            except OSError as error:
                raise SandboxError(f"The sandbox could not start: {error}.") from error
        return self._launcher


def _why_plain(fork: bool, user: int | None) -> str | None:
    """Why workers must be plain subprocesses, if they must."""
    if os.environ.get(SWITCH) == "unconfined":
        return f"The environment variable {SWITCH} turns the confinement off."
    if not (fork and sys.platform == "linux" and os.access("/proc/self/stat", os.R_OK)):
        return "Student code can be confined only on Linux."
    if user is not None and (user <= 0 or os.geteuid() != 0):
        return "Only root can run student code as another user, who must be unprivileged."
    return None
