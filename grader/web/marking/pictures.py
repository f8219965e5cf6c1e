"""Draws a student's picture or PDF again as plain pixels, so the browser never gets their bytes."""

import hashlib
import io
import subprocess
import sys
import tempfile
import threading
from collections import OrderedDict
from pathlib import Path

from PIL import Image, ImageOps

from grader.answers.pictures import MAX_PICTURE_BYTES, media_type
from grader.support.errors import UserError
from grader.support.files import MEGABYTE

MAX_PIXELS = 60_000_000
MAX_PAGES = 40
_LONGEST_SIDE = 2000
_SECONDS = 30
_KEPT_BYTES = 200 * MEGABYTE
_DOCUMENTS = {"application/pdf": "pdf", "image/svg+xml": "svg"}


class Darkroom:
    """Keeps the latest, as one PDF is offered for each of a student's written parts."""

    def __init__(self) -> None:
        self._kept: OrderedDict[bytes, list[bytes] | str] = OrderedDict()
        self._locks = [threading.Lock() for _ in range(2)]  # one for documents, which are slower
        self._keeping = threading.Lock()

    def pages(self, data: bytes) -> list[bytes]:
        """Each as a PNG or JPEG file. Raises UserError if it cannot be shown."""
        key = hashlib.sha256(data).digest()
        if (found := self._kept.get(key)) is None:
            with self._locks[media_type(data) in _DOCUMENTS]:
                found = self._kept.get(key) or self._keep(key, data)
        if isinstance(found, str):
            raise UserError(found)
        return found

    def _keep(self, key: bytes, data: bytes) -> list[bytes] | str:
        try:
            found: list[bytes] | str = _drawn(data)
        except UserError as error:
            found = str(error)
        with self._keeping:
            self._kept[key] = found
            while len(self._kept) > 100 or self._size() > _KEPT_BYTES:
                self._kept.popitem(last=False)
        return found

    def _size(self) -> int:
        return sum(len(page) for pages in self._kept.values() for page in pages)


def turned(page: bytes, quarters: int) -> bytes:
    if not quarters % 4:
        return page
    with Image.open(io.BytesIO(page)) as picture:
        return _saved(picture.rotate(-90 * quarters, expand=True), picture.format == "JPEG")


def _drawn(data: bytes) -> list[bytes]:
    if len(data) > MAX_PICTURE_BYTES:
        raise UserError(f"It is larger than the limit of {MAX_PICTURE_BYTES // MEGABYTE} MB.")
    if not (kind := media_type(data)):
        raise UserError("It is no picture.")
    return _document(data, _DOCUMENTS[kind]) if kind in _DOCUMENTS else [_photograph(data, kind)]


def _photograph(data: bytes, kind: str) -> bytes:
    """Upright, no larger than a screen, and without its notes of who took it and where."""
    too_large = UserError(f"It has more than the limit of {MAX_PIXELS // 10**6} megapixels.")
    name = kind.removeprefix("image/").upper()
    if name == "HEIC":
        from pi_heif import register_heif_opener  # type: ignore[import-untyped]

        register_heif_opener()
        name = "HEIF"
    try:
        with Image.open(io.BytesIO(data), formats=[name]) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise too_large
            picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), reducing_gap=1.0)
            upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise UserError("It is damaged.") from None
    on_paper = Image.new("RGB", upright.size, "white")
    on_paper.paste(upright, mask=upright)
    return _saved(on_paper, name in ("JPEG", "HEIF"))


def _saved(picture: Image.Image, is_photograph: bool) -> bytes:
    file = io.BytesIO()
    picture.save(file, "JPEG" if is_photograph else "PNG", quality=88, compress_level=2)
    return file.getvalue()


def _document(data: bytes, suffix: str) -> list[bytes]:
    """In a process of its own, which can be stopped."""
    with tempfile.TemporaryDirectory(prefix="orthograde-") as folder:
        (file := Path(folder, f"work.{suffix}")).write_bytes(data)
        script = Path(__file__).with_name("rasterise.py")
        command = [sys.executable, "-P", str(script), str(file), str(MAX_PAGES)]
        try:
            done = subprocess.run(command, capture_output=True, timeout=_SECONDS, check=False)
        except subprocess.TimeoutExpired:
            raise UserError(f"It takes more than {_SECONDS} seconds to draw.") from None
        pages = [page.read_bytes() for page in sorted(Path(folder).glob("*.png"))]
    if done.returncode or not pages:
        raise UserError(f"It is damaged or locked, or has more than {MAX_PAGES} pages.")
    return pages
