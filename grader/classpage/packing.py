"""The students' texts as the page holds them. Most of each is the same for the whole class."""

import gzip
import re
from base64 import b64encode
from collections.abc import Mapping

import msgspec

# Figures and data stand in a text as base 64. It is cut into chunks, so that an archive which
# starts with the class's files shares that start.
_ENCODED = re.compile(r"(?<![\w+/])([\w+/]{1024,}+)", re.ASCII)
_AFTER_A_PIECE = re.compile(r"(?<=\n)|(?<=\},)(?=\{)")  # a line, or an object in a JSON list
_CHUNK = 2**14


def packed(data: bytes) -> str:
    return b64encode(gzip.compress(data, 6, mtime=0)).decode()


class PackedGroup:
    """Some students' texts. Each is a list of pieces, such as lines, which are stored once."""

    def __init__(self) -> None:
        self._pieces: dict[str, int] = {}
        self._students: dict[str, dict[str, list[int]]] = {}

    def add(self, student: str, texts: Mapping[str, str]) -> None:
        numbers = self._pieces
        self._students[student] = {
            name: [numbers.setdefault(piece, len(numbers)) for piece in _pieces_of(text)]
            for name, text in texts.items()
        }

    def packed(self) -> str:
        """In sorted order, a piece stands beside those that are like it, and compresses well."""
        pieces = sorted(self._pieces)
        places = {self._pieces[piece]: place for place, piece in enumerate(pieces)}
        students = {
            student: {name: [places[number] for number in text] for name, text in texts.items()}
            for student, texts in self._students.items()
        }
        return packed(msgspec.json.encode({"pieces": pieces, "students": students}))


def _pieces_of(text: str) -> list[str]:
    pieces = []
    for place, run in enumerate(_ENCODED.split(text)):
        if place % 2:
            pieces += [run[start : start + _CHUNK] for start in range(0, len(run), _CHUNK)]
        else:
            pieces += _AFTER_A_PIECE.split(run)
    return pieces
