"""The few Linux calls that Python does not wrap."""

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)
_libc.syscall.restype = ctypes.c_long
_FUNCTIONS = {name: getattr(_libc, name) for name in ("syscall", "prctl", "capset")}


def call(function: str, *arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = _FUNCTIONS[function](*words)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{function} {arguments[0]!r} failed: {os.strerror(number)}")
    return result


def prctl(option: int, first: int = 0, second: bytes | None = None) -> int:
    return call("prctl", option, first, second, 0, 0)


def address(data: bytes) -> int:
    return ctypes.cast(data, ctypes.c_void_p).value or 0  # type: ignore[arg-type]
