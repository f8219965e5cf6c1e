"""Bounded reading of users' files, and writing that is never seen half done."""

import os
from pathlib import Path

from grader.support.errors import UserError

MEGABYTE = 2**20


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > limit:
        raise UserError(f"{path} is larger than the limit of {limit / MEGABYTE:g} MB.")
    return data


def decode(data: bytes, name: str) -> str:
    """The text of a file saved as UTF-8, UTF-16 or Windows-1252, with `\\n` ending each line."""
    from charset_normalizer import from_bytes

    # The library scores mathematical symbols as noise, and would then prefer Windows-1252 to valid
    # UTF-8. With a sample of one character, the first encoding that decodes the whole file wins.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise UserError(f"{name} is not plain text, or holds NUL bytes. Save it as UTF-8.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit), str(path))


def write_atomic(path: Path, data: bytes | str, *, private: bool = False) -> None:
    """Replace `path` in one step. A `private` file is readable by its owner alone."""
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data.encode() if isinstance(data, str) else data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
