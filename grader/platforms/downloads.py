"""The files in a folder or an archive. Nothing is extracted, and no link is followed."""

import io
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from grader.support.errors import UserError
from grader.support.files import MEGABYTE

MAX_DOWNLOAD_FILES = 500_000
MAX_ATTEMPT_FILES = 2_000
MAX_ATTEMPT_BYTES = 50 * MEGABYTE
MAX_NESTING = 3
MAX_UNPACKED_BYTES = 20_000 * MEGABYTE  # of a whole download that is a compressed tar

# A second upload may have become hw.tar-1.gz.
ARCHIVE = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|tar[^./]{0,40}\.(gz|bz2|xz))$", re.IGNORECASE)
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\0": "lzma"}
JUNK = re.compile(
    r"(^|/)(\.(?!\.?(/|$))[^/]*|~\$[^/]*|__MACOSX|__pycache__|site-packages|node_modules"
    r"|Thumbs\.db|desktop\.ini)(/|$)",
    re.IGNORECASE,
)
OUTSIDE = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
DAMAGED = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, ValueError, RuntimeError)
UTF8_NAME, ENCRYPTED = 0x800, 0x1
LINK = "is a link or a special file, which is never followed"


class Unusable(Exception):
    """A file cannot be used. The message ends a sentence that starts with the file's name."""


class DownloadedFile(NamedTuple):
    path: str  # relative, with forward slashes
    size: int
    opener: Callable[[], IO[bytes]] = io.BytesIO
    fault: str = ""  # why it must not be read

    def read(self, limit: int) -> bytes:
        if self.fault:
            raise Unusable(self.fault)
        if self.size <= limit:
            try:
                with self.opener() as file:
                    data = file.read(self.size + 1)
            except OSError as error:
                raise Unusable(f"cannot be read ({error.strerror or error})") from error
            except DAMAGED as error:
                raise Unusable("is damaged") from error
            if len(data) <= self.size:
                return data
            raise Unusable("changed while it was read")
        raise Unusable(f"is past the limit of {MAX_ATTEMPT_BYTES // MEGABYTE} MB for one attempt")


@contextmanager
def open_download(path: Path) -> Iterator[list[DownloadedFile]]:
    """The files of a folder or an archive, by name. They can be read until the block ends."""
    with ExitStack() as stack:
        try:
            if path.is_dir():
                files = _folder_files(path, "")
            elif _is_tar(path.name):
                packed = stack.enter_context(path.open("rb"))
                files = _tar_files(packed, stack.enter_context(TemporaryFile()), MAX_UNPACKED_BYTES)
            else:
                files = _zip_files(stack.enter_context(zipfile.ZipFile(path)))
            listed = _bounded(files, path)
        except OSError as error:
            raise UserError(f"Cannot read {path}: {error.strerror or error}.") from error
        except Unusable as fault:
            raise UserError(f"{path} {fault}.") from fault
        except DAMAGED as error:
            raise UserError(
                f"{path} is neither a folder nor a whole zip or tar. If cut off, download it again."
            ) from error
        yield listed


def _is_tar(name: str) -> bool:
    return bool(ARCHIVE.search(name)) and not name.lower().endswith(".zip")


def archive_files(name: str, data: bytes) -> list[DownloadedFile]:
    """The files of an archive that a student handed in."""
    too_many = Unusable(f"holds more than the limit of {MAX_ATTEMPT_FILES:,} files")
    try:
        if _is_tar(name):
            members = _tar_files(io.BytesIO(data), io.BytesIO(), MAX_ATTEMPT_BYTES)
            files = list(islice(members, MAX_ATTEMPT_FILES + 1))
        elif data.count(b"PK\x01\x02") > 25 * MAX_ATTEMPT_FILES:  # before its index is built
            raise too_many
        else:
            files = list(_zip_files(zipfile.ZipFile(io.BytesIO(data))))
    except (*DAMAGED, OSError) as error:
        raise Unusable("is cut off or is not an archive") from error
    if len(files) > MAX_ATTEMPT_FILES:
        raise too_many
    return files


def _bounded(files: Iterator[DownloadedFile], path: Path) -> list[DownloadedFile]:
    listed = list(islice(files, MAX_DOWNLOAD_FILES + 1))
    if len(listed) > MAX_DOWNLOAD_FILES:
        raise UserError(f"{path} holds more than the limit of {MAX_DOWNLOAD_FILES:,} files.")
    return sorted(listed, key=lambda file: file.path)


def _folder_files(folder: Path | str, prefix: str) -> Iterator[DownloadedFile]:
    try:
        with os.scandir(folder) as listing:
            items = list(listing)
    except OSError as error:
        if not prefix:
            raise UserError(f"Cannot read {folder}: {error.strerror}.") from error
        yield DownloadedFile(prefix[:-1], 0, fault=f"cannot be read ({error.strerror})")
        return
    for item in items:
        path = prefix + _plain_name(item.name)
        if JUNK.search(path):
            continue
        if OUTSIDE.search(path):  # by way of backslashes in its name
            yield DownloadedFile(path, 0, fault="leads outside its folder")
        elif item.is_dir(follow_symlinks=False) and path.count("/") < 50:
            yield from _folder_files(item.path, path + "/")
        elif item.is_file(follow_symlinks=False):
            yield DownloadedFile(path, item.stat().st_size, partial(_open_file, item.path))
        else:
            yield DownloadedFile(path, 0, fault=LINK)


def _open_file(path: str) -> IO[bytes]:
    return Path(path).open("rb")


def _zip_files(archive: zipfile.ZipFile) -> Iterator[DownloadedFile]:
    for info in archive.infolist():
        path = _plain_name(_zip_name(info))
        if not path or path.endswith("/") or JUNK.search(path):
            continue
        fault = ""
        if OUTSIDE.search(path):
            fault = "leads outside its archive"
        elif stat.S_ISLNK(info.external_attr >> 16):
            fault = LINK
        elif info.flag_bits & ENCRYPTED:
            fault = "is locked with a password"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # The other methods cannot be unpacked in bounded memory.
            fault = "is compressed by a method other than Deflate"
        yield DownloadedFile(path, info.file_size, partial(archive.open, info), fault)


def _zip_name(info: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    try:
        return (
            info.filename if info.flag_bits & UTF8_NAME else info.filename.encode("cp437").decode()
        )
    except UnicodeError:
        return info.filename


def _tar_files(packed: IO[bytes], room: IO[bytes], limit: int) -> Iterator[DownloadedFile]:
    """`room` takes the tar itself if it is compressed, as its files are read in any order."""
    tar = _unpacked(packed, room, limit)
    length = tar.seek(0, os.SEEK_END)

    def content(member: tarfile.TarInfo) -> IO[bytes]:
        tar.seek(member.offset_data)
        return io.BytesIO(tar.read(member.size))

    tar.seek(0)
    with tarfile.open(fileobj=tar, mode="r:") as archive:
        for member in archive:
            path = _plain_name(member.name)
            if member.isdir() or JUNK.search(path):
                continue
            if OUTSIDE.search(path):
                yield DownloadedFile(path, 0, fault="leads outside its archive")
            elif not member.isfile() or member.issparse():
                yield DownloadedFile(path, 0, fault=LINK)
            else:
                fault = "is cut off" if member.offset_data + member.size > length else ""
                yield DownloadedFile(path, member.size, partial(content, member), fault)


def _unpacked(packed: IO[bytes], room: IO[bytes], limit: int) -> IO[bytes]:
    start = packed.read(8)
    name = next((name for magic, name in _COMPRESSIONS.items() if start.startswith(magic)), None)
    if name is None:
        return packed
    packed.seek(0)
    try:
        library = import_module(name)
    except ImportError as error:
        raise Unusable(f"needs a Python that has `{name}`") from error
    try:
        with library.open(packed) as stream:
            while block := stream.read(MEGABYTE):
                room.write(block)
                if room.tell() > limit:
                    raise Unusable(f"unpacks past the limit of {limit // MEGABYTE:,} MB")
    except getattr(library, "LZMAError", ()) as error:
        raise tarfile.ReadError from error
    return room


def _plain_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    name = re.sub(r"[\x00-\x1f\x7f]", "?", name.replace("\\", "/"))
    return re.sub(r"(?<=/)(\.?/)+|^(\./+)+", "", name)
