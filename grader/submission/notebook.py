"""The cells of a Jupyter notebook, with the pictures that were saved in them."""

import binascii
import json
from contextlib import suppress
from typing import Any

from msgspec import Struct, field

from grader.answers.patterns import lazy_pattern
from grader.answers.pictures import media_type
from grader.support.errors import UserError

_NBFORMAT = 4
_MAX_CONTAINERS = 2_000_000  # each costs about 30 times the bytes that it takes in the file
_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
_PASTED = lazy_pattern(
    r"""(?:!\[[^][\n]*+\]\(|<img src=["'])"""
    r"""(?:attachment:[^)"'\n!<]*+|data:image/[\w+]++;base64,([\w+/=\s]*+))(?:\)|["'][^<>]*+>)"""
)


class Cell(Struct, frozen=True):
    number: int | None  # among all the cells, counted from 1; a script is one cell without
    source: str
    is_code: bool = True
    saved: dict[str, Any] = field(default_factory=dict)  # as the notebook has it

    @property
    def tags(self) -> list[str]:
        match self.saved:
            case {"metadata": {"tags": list(tags)}}:
                return [tag for tag in tags if isinstance(tag, str)]
        return []

    @property
    def prose(self) -> str:
        """Without the pictures that were pasted into it."""
        return _PASTED.sub("", self.source)

    def pictures(self) -> list[bytes]:
        """Those that the cell drew, or that were pasted into it."""
        bundles = []
        match self.saved:
            case {"outputs": list(outputs)}:
                bundles = [output.get("data") for output in outputs if isinstance(output, dict)]
            case {"attachments": dict(attachments)}:
                bundles = list(attachments.values())
        encoded = [] if self.is_code else _PASTED.findall(self.source)
        for bundle in bundles:
            if isinstance(bundle, dict):
                encoded += [_text(bundle[kind]) or "" for kind in _PICTURE_TYPES if kind in bundle][
                    :1
                ]
        return [picture for text in encoded if media_type(picture := _decoded(text))]


def read_cells(name: str, text: str) -> list[Cell]:
    cells = []
    for number, cell in enumerate(_cells(name, text), 1):
        if isinstance(cell, dict):
            is_code = cell.get("cell_type") == "code"
            source = _text(cell.get("source") or cell.get("input") or "")
            if source is None and is_code:
                raise UserError(f"{name} is damaged: cell {number} does not hold text.")
            cells.append(Cell(number, source or "", is_code, cell))
    return cells


def code_cells(name: str, text: str) -> dict[int | None, str]:
    return {cell.number: cell.source for cell in read_cells(name, text) if cell.is_code}


def _text(source: Any) -> str | None:
    lines = source if isinstance(source, list) else [source]
    if not all(isinstance(line, str) for line in lines):
        return None
    # JSON can spell half of a surrogate pair, which no later step could encode.
    text = "".join(lines).encode(errors="replace").decode()
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decoded(text: str) -> bytes:
    if not text.lstrip().startswith("<"):  # SVG is saved as it is
        with suppress(ValueError):
            return binascii.a2b_base64(text)
    return text.encode()


def _cells(name: str, text: str) -> list[Any]:
    if text.count("[") + text.count("{") > _MAX_CONTAINERS:
        raise UserError(f"{name} holds too much output. Clear its outputs and save it again.")
    try:
        notebook = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        if not text.lstrip().startswith("{"):
            raise UserError(f"{name} is not a notebook. If it is Python, end it in .py.") from None
        raise UserError(f"{name} is cut off or damaged. Save the notebook again.") from None
    match notebook:
        case {"nbformat": int(version)} if version > _NBFORMAT:
            raise UserError(f"{name} has notebook format {version}. Save it in format {_NBFORMAT}.")
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}]}:
            return cells
    raise UserError(f"{name} is not a notebook: it has no cells.")
