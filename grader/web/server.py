"""Listens, and runs an application under waitress until it is stopped."""

import errno
import gc
import logging
import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout
from flask import Flask
from waitress.server import create_server

from grader.support.errors import UserError
from grader.web.address import Address
from grader.web.limits import MOST_UPLOADED_BYTES

_THREADS = 8
_WANTED_FILES, _SPARE_FILES = 3 * 8192, 100
_FILES_A_CONNECTION = 3  # its socket, and waitress may spill a request and a reply into files
_WINDOWS_CONNECTIONS = 500  # `select` watches no more there
_IDLE_SECONDS = 30


@contextmanager
def listening(address: Address) -> Iterator[tuple[socket.socket, Address]]:
    """The socket, and the address with its real port, as port 0 asks for any free one."""
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listener = socket.create_server((address.host, address.port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"Port {address.port} is in use. Give another with --port.") from error
        raise UserError(f"Cannot listen on {address.host}: {error.strerror}.") from error
    with listener:
        yield listener, replace(address, port=listener.getsockname()[1])


@contextmanager
def alone_with(database: Path) -> Iterator[None]:
    lock = FileLock(f"{database}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UserError(f"Another server is using {database}.") from None
    try:
        yield
    finally:
        lock.release()


def _most_connections() -> int:
    if sys.platform == "win32":
        return _WINDOWS_CONNECTIONS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _WANTED_FILES if hard == resource.RLIM_INFINITY else min(_WANTED_FILES, hard)
    if 0 <= soft < wanted:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            soft = wanted
    return max((min(soft, wanted) - _SPARE_FILES) // _FILES_A_CONNECTION, 10)


def run(app: Flask, listener: socket.socket, address: Address) -> None:
    """Until Ctrl-C or SIGTERM. No request is logged."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server = create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        ident="",
        url_prefix=address.prefix,
        connection_limit=_most_connections(),
        channel_timeout=_IDLE_SECONDS,
        cleanup_interval=_IDLE_SECONDS // 3,
        asyncore_use_poll=os.name != "nt",
        max_request_header_size=32_000,
        max_request_body_size=2 * MOST_UPLOADED_BYTES,
    )
    gc.freeze()  # or each full collection would stall every request to look through the libraries
    server.run()
