"""Which system calls a worker may make: only those listed. See seccomp(2).

So there are no sockets, processes, tracing or io_uring, and none of the changes to a file
that Landlock overlooks (its mode, owner, times and attributes).
"""

import errno
import os
import struct
import sys

from .kernel import address, prctl
from .syscalls import CHECKED, FREE

_SET_SECCOMP, _MODE_FILTER = 22, 2
_PROCESSORS = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}  # column, audit number

# Classic BPF. A jump skips one number of instructions if its test holds, and another if not.
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _PROCESSOR, _ARGUMENTS = 0, 4, 16  # offsets in struct seccomp_data
_OWN_PID = 0x7E57AB1E  # filled in after the fork

Code = list[tuple[int, int, int, int]]


def _fail(number: int) -> Code:
    return [(_RETURN, 0, 0, 0x00050000 | number)]


_ALLOW: Code = [(_RETURN, 0, 0, 0x7FFF0000)]
_DENY = _fail(errno.EPERM)


def available() -> bool:
    if os.uname().machine not in _PROCESSORS or sys.maxsize < 1 << 32:
        return False
    try:
        prctl(_SET_SECCOMP, _MODE_FILTER, None)
    except OSError as error:
        return error.errno == errno.EFAULT  # it got as far as looking for our filter
    return False


class Filter:
    """Built once, and then applied by each worker to itself."""

    def __init__(self) -> None:
        column, processor = _PROCESSORS[os.uname().machine]
        verdicts = {numbers[column]: _ALLOW for numbers in FREE.values()}
        verdicts |= {CHECKED[name][column]: code for name, code in _checks().items()}
        last = max(number for number in verdicts if number is not None)
        ranges: list[tuple[int, Code]] = []
        for number in range(last + 2):  # the final range denies all above, x32 calls included
            verdict = verdicts.get(number, _DENY)
            if not ranges or ranges[-1][1] != verdict:
                ranges.append((number, verdict))
        code = [(_LOAD, 0, 0, _PROCESSOR), (_IF_EQUAL, 1, 0, processor), *_DENY]
        code += [(_LOAD, 0, 0, _NUMBER), *_search(ranges)]
        self._program = b"".join(struct.pack("HBBI", *instruction) for instruction in code)

    def apply(self) -> None:
        program = self._program.replace(struct.pack("I", _OWN_PID), struct.pack("I", os.getpid()))
        prctl(_SET_SECCOMP, _MODE_FILTER, struct.pack("HP", len(program) // 8, address(program)))


def _search(ranges: list[tuple[int, Code]]) -> Code:
    """A binary search for the range that holds the call's number."""
    if len(ranges) == 1:
        return ranges[0][1]
    middle = len(ranges) // 2
    below = _search(ranges[:middle])
    return [(_IF_AT_LEAST, len(below), 0, ranges[middle][0]), *below, *_search(ranges[middle:])]


def _only(argument: int, values: list[int], mask: int | None = None, error: Code = _DENY) -> Code:
    """Allow a call if the low 32 bits of an argument, once masked, are one of `values`."""
    code = [(_LOAD, 0, 0, _ARGUMENTS + 8 * argument)]
    code += [(_AND, 0, 0, mask)] if mask else []
    code += [(_IF_EQUAL, len(values) - index, 0, value) for index, value in enumerate(values)]
    return code + error + _ALLOW


def _checks() -> dict[str, Code]:
    # Before Linux 6.2, Landlock lets a file be truncated by opening it for anything but writing.
    modes = [os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_TRUNC]
    clone_thread, duplicate_cloexec = 0x10000, 1030
    shared, anonymous = 0x01, 0x20
    set_nonblocking, clear_cloexec, set_cloexec = 0x5421, 0x5450, 0x5451
    return {
        "open": _only(1, modes, os.O_ACCMODE | os.O_TRUNC),
        "openat": _only(2, modes, os.O_ACCMODE | os.O_TRUNC),
        # Duplicating and flags, but no locks, and no F_SETOWN, which signals other processes.
        "fcntl": _only(1, [*range(5), duplicate_cloexec]),
        "ioctl": _only(1, [set_nonblocking, clear_cloexec, set_cloexec], error=_fail(errno.ENOTTY)),
        # Shared anonymous memory outlives its mapping, and so escapes the memory limit.
        "mmap": _only(3, [0, shared, anonymous], shared | anonymous),
        "clone": _only(0, [clone_thread], clone_thread),
        "clone3": _fail(errno.ENOSYS),  # its flags cannot be seen; libc then uses clone
        "kill": _only(0, [_OWN_PID]),
        "tgkill": _only(0, [_OWN_PID]),
        "prlimit64": _only(0, [0]),
    }
