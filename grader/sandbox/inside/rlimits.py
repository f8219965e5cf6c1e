"""The limits that the operating system itself keeps."""

import resource
from contextlib import suppress
from typing import Any

_OPEN_FILES = 128
_STACK = 8 << 20
_CPU_BACKSTOP = 3600  # for a worker that has outlived its judge


def limit_resources(settings: dict[str, Any]) -> None:
    for kind, most in (
        (resource.RLIMIT_AS, settings["memory"]),
        (resource.RLIMIT_FSIZE, settings["disk"]),
        (resource.RLIMIT_NOFILE, _OPEN_FILES),
        (resource.RLIMIT_STACK, _STACK),
        (resource.RLIMIT_CPU, _CPU_BACKSTOP),
        (resource.RLIMIT_CORE, 1),  # unlike 0, this also stops a dump to a crash reporter
    ):
        # It fails where the limit is already lower, and for memory on macOS.
        with suppress(ValueError):
            resource.setrlimit(kind, (most, most))
