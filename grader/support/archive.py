"""Files as a zip that depends on their names and contents alone."""

import io
import stat
import zipfile
from collections.abc import Mapping

_UNIX = 3


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A file that starts with `#!` is marked executable, on whatever system this runs."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = _UNIX
            member.external_attr = (stat.S_IFREG | (0o755 if data[:2] == b"#!" else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
