"""The problems and data that a starter notebook carries, so that it needs no file beside it."""

import re
from base64 import b64decode
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from grader.support.errors import UserError
from grader.support.files import MEGABYTE

_MOST_BYTES = 200 * MEGABYTE

_CARRIED = re.compile(rb'orthograde_(problems|files) = (?:b64decode\()?\\?"([\w+/=]*+)')


def carried_by(saved: bytes) -> tuple[bytes | None, dict[str, bytes]]:
    found = dict(_CARRIED.findall(saved))
    try:
        problems = b64decode(found.get(b"problems", b"")) or None
        if not found.get(b"files"):
            return problems, {}
        with ZipFile(BytesIO(b64decode(found[b"files"]))) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError("it is too large")
            return problems, {name: archive.read(name) for name in archive.namelist()}
    except (ValueError, BadZipFile) as error:
        raise UserError(f"The notebook's first cell is not as it was issued: {error}.") from error
