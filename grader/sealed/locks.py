"""Locks a message with an answer, so that only that answer, or one very near it, opens it.

Each number falls in a cell of a grid, and the cells make the password. For each entry, a lock names
whichever of two staggered grids has the number well inside a cell, so no near answer is missed.
"""

import hashlib
import math
from collections.abc import Iterator
from functools import reduce
from operator import xor

import numpy as np
from msgspec import Struct

from grader.marking.tolerance import Floats

_TAG_BYTES, _KEY_BYTES, _PIECE_BYTES = 5, 6, 8
_FEWEST_ENTRIES_FOR_A_SPARE = 3


class Lattice(Struct, frozen=True, array_like=True):
    """Numbers that differ by at most `unit` plus a `share` of their size are near."""

    unit: float
    share: float

    def positions(self, value: Floats) -> Floats:
        """In cells, on a scale on which near numbers are under a quarter of a cell apart."""
        entries = np.nan_to_num(np.ravel(value))
        stretched = np.log(self.unit + self.share * np.abs(entries)) - math.log(self.unit)
        return np.asarray(np.sign(entries) * stretched / self.share * (1 - self.share) / 4.1)


class Lock(Struct, frozen=True, array_like=True):
    box: bytes  # a tag that tells the right password, and then the message
    staggers: bytes = b""
    spare: bytes = b""  # stands in for any one entry


def lock(
    salt: str, answer: Floats | str, message: bytes, grid: Lattice, spare: bool = False
) -> Lock:
    """With a `spare`, an answer with one wrong entry among several opens it too."""
    if isinstance(answer, str):
        return Lock(_crypt(f"{salt}\0{answer}", bytes(_TAG_BYTES) + message))
    staggered = np.abs(grid.positions(answer) % 1 - 0.5) > 0.25
    filler = np.resize(staggered[::-1], -staggered.size % 8)  # zeros would show the size
    staggers = np.packbits(np.append(staggered, filler)).tobytes()
    pieces = _pieces(salt, answer, grid, staggers)
    box = _crypt(f"{salt}\0{sum(pieces)}", bytes(_TAG_BYTES) + message)
    if spare and len(pieces) >= _FEWEST_ENTRIES_FOR_A_SPARE:
        return Lock(box, staggers, reduce(xor, pieces).to_bytes(_PIECE_BYTES))
    return Lock(box, staggers)


def disguised(locked: Lock) -> Lock:
    """Filled out, so that it does not tell None from a vector, or one small size from another."""
    noise = hashlib.shake_128(locked.box).digest(2 * _PIECE_BYTES)
    staggers = locked.staggers + noise[len(locked.staggers) : _PIECE_BYTES]
    return Lock(locked.box, staggers, locked.spare or noise[_PIECE_BYTES:])


def unlock(salt: str, answer: Floats | str, locked: Lock, grid: Lattice) -> bytes | None:
    for password in _passwords(salt, answer, locked, grid):
        if not any(_crypt(password, locked.box[:_TAG_BYTES])):
            return _crypt(password, locked.box)[_TAG_BYTES:]
    return None


def hide(salt: str, text: bytes) -> tuple[bytes, bytes]:
    """A short key, and the text under it. Equal texts hide alike, so a class's copies compress."""
    key = hashlib.shake_128(salt.encode() + text).digest(_KEY_BYTES)
    return key, reveal(key, text)


def reveal(key: bytes, hidden: bytes) -> bytes:
    return _crypt(key.hex(), hidden)


def _passwords(salt: str, answer: Floats | str, locked: Lock, grid: Lattice) -> Iterator[str]:
    if isinstance(answer, str):
        yield f"{salt}\0{answer}"
        return
    pieces = _pieces(salt, answer, grid, locked.staggers)
    total = sum(pieces)
    yield f"{salt}\0{total}"
    if locked.spare:
        difference = reduce(xor, pieces, int.from_bytes(locked.spare))
        yield from (f"{salt}\0{total - piece + (piece ^ difference)}" for piece in pieces)


def _pieces(salt: str, answer: Floats, grid: Lattice, staggers: bytes) -> list[int]:
    staggered = np.unpackbits(np.frombuffer(staggers.ljust(1), np.uint8), count=answer.size)
    cells = np.floor(grid.positions(answer) + staggered / 2).astype(int).tolist()
    lead = f"{salt}\0{answer.shape}"
    return [
        int.from_bytes(hashlib.shake_128(f"{lead} {place} {cell}".encode()).digest(_PIECE_BYTES))
        for place, cell in enumerate(cells)
    ]


def _crypt(password: str, data: bytes) -> bytes:
    stream = hashlib.shake_128(password.encode(errors="replace")).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
