"""Tells pictures and PDF files by their contents, whatever they are called."""

import re

from grader.support.files import MEGABYTE

MAX_PICTURE_BYTES = 25 * MEGABYTE

_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/heic": rb"....ftyp(?:hei[cx]|mif1)",
    "image/svg+xml": rb"(?:\xef\xbb\xbf)?\s*+(?>(?:<[?!][^>]*+>\s*+)*)<svg\b",
    "application/pdf": rb"%PDF-",
}


def media_type(data: bytes) -> str | None:
    head = data[:2000]
    known = (name for name, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL))
    return next(known, None)
