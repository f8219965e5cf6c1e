"""Reads a student's file into typed answers and a program, without running any of it."""

from collections.abc import Mapping
from pathlib import PurePath
from types import MappingProxyType

from msgspec.structs import replace

from grader.answers.patterns import lazy_pattern
from grader.submission.model import MAX_BYTES, Submission, check_size
from grader.support.errors import UserError
from grader.support.files import MEGABYTE, decode

__all__ = ["MAX_BYTES", "SUFFIXES", "Submission", "read_submission", "true_name"]

SUFFIXES = (".py", ".ipynb", ".txt", ".yaml", ".yml")

_OTHER_FORMATS = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a zip archive or a Word document",
    b"\xd0\xcf\x11\xe0": "a Word document",
    b"{\\rtf": "rich text (in TextEdit, choose Format > Make Plain Text)",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"<!DOCTYPE html": "a web page",
    b"<!doctype html": "a web page",
}
_ADDED_SUFFIX = lazy_pattern(r"(?i)(\.py|\.ipynb)\.(?:txt|json)$")
# A starter notebook carries its data files, which the judge supplies itself.
_CARRIED_DATA = lazy_pattern(r'(?m)^(orthograde_(?:files|problems) = (?:b64decode\()?")[\w+/=]*+')
_NOTEBOOK = lazy_pattern(r'\s*+\{\s*+"(?:cells|nbformat|nbformat_minor|metadata)"\s*+:')


def read_submission(
    name: str, data: bytes, files: Mapping[str, bytes] = MappingProxyType({})
) -> Submission:
    """Raises UserError if the file as a whole cannot be read. `files` were handed in with it."""
    suffix = PurePath(true_name(name)).suffix.lower()
    text = _text(name, suffix, data)
    is_notebook = suffix == ".ipynb" or bool(_NOTEBOOK.match(text))
    if suffix != ".py" and not is_notebook:
        from grader.submission.listing import read_listing

        check_size(name, [text])
        return read_listing(name, text, {})

    from grader.submission.code import read_code
    from grader.submission.notebook import Cell, read_cells

    cells = read_cells(name, text) if is_notebook else [Cell(None, text)]
    cells = [replace(cell, source=_CARRIED_DATA.sub(r"\1", cell.source)) for cell in cells]
    check_size(name, [cell.source for cell in cells if cell.is_code])
    return read_code(name, cells, dict(files), {})


def true_name(name: str) -> str:
    """Without the ending that a browser or an editor added, as in `hw.ipynb.json`."""
    return _ADDED_SUFFIX.sub(r"\1", name)


def _text(name: str, suffix: str, data: bytes) -> str:
    kinds = f"Hand in a {', '.join(SUFFIXES[:-2])} or .yaml file."
    for start, description in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise UserError(f"{name} is {description}, which cannot be graded. {kinds}")
    if suffix not in SUFFIXES:
        raise UserError(f"{name} is not a kind of file that can be graded. {kinds}")
    if len(data) > MAX_BYTES:
        raise UserError(f"{name} is larger than the limit of {MAX_BYTES // MEGABYTE} MB.")
    text = decode(data, name)
    if not text or text.isspace():
        raise UserError(f"{name} is empty.")
    return text
