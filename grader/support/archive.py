"""Files as a zip that depends on their names and contents alone."""

import io
import stat
import zipfile
from collections.abc import Iterable, Mapping
from typing import BinaryIO

_UNIX = 3


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    write_zip(buffer, files.items())
    return buffer.getvalue()


def write_zip(file: BinaryIO, members: Iterable[tuple[str, bytes]]) -> None:
    """A member that starts with `#!` is marked executable, on whatever system this runs."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members:
            member = zipfile.ZipInfo(name)
            member.create_system = _UNIX
            member.external_attr = (stat.S_IFREG | (0o755 if data[:2] == b"#!" else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
