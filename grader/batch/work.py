"""One attempt's files, read into memory with the student's own archives opened."""

import hashlib
import html
import posixpath
import re
from collections.abc import Callable, Container, Iterable, Sequence
from pathlib import Path

from msgspec import Struct, msgpack

from grader.platforms import downloads as limits
from grader.platforms.canvas.platform import REUSED
from grader.platforms.downloads import (
    ARCHIVE,
    DownloadedFile,
    Unusable,
    archive_files,
    open_download,
)
from grader.platforms.registry import PLATFORMS
from grader.platforms.uploads import Upload
from grader.submission import true_name

LINE_BREAK = re.compile(r"<(?:br|/?p|/?div|/?li|/?pre|/tr|/h\d)\b[^<>]*>", re.IGNORECASE)
TAG = re.compile(r"</?[A-Za-z!][^<>]*>")


class Work(Struct, frozen=True):
    files: dict[str, bytes]  # by relative path; an archive's files are in a folder of its name
    faults: tuple[str, ...] = ()  # a sentence for each file that could not be used

    def digest(self) -> str:
        return hashlib.sha256(msgpack.encode(self)).hexdigest()

    def content_digest(self) -> str:
        """The same for the same bytes under other names, as platforms rename a second upload."""
        digests = sorted({hashlib.sha256(data).digest() for data in self.files.values()})
        return hashlib.sha256(b"".join(digests)).hexdigest()


def gather(upload: Upload, ignores: Callable[[str], bool] | None = None) -> tuple[Work, list[str]]:
    """The attempt's work but for what is ignored, and the path in the download of every file."""
    files: dict[str, bytes] = {}
    faults: list[str] = []
    paths: list[str] = []
    room = limits.MAX_ATTEMPT_BYTES

    def add(named: Iterable[tuple[str, DownloadedFile]], depth: int) -> None:
        nonlocal room
        for name, file in named:
            paths.append(file.path)
            if ignores and ignores(file.path):
                continue
            if len(paths) > limits.MAX_ATTEMPT_FILES:
                raise Unusable(f"holds more than the limit of {limits.MAX_ATTEMPT_FILES:,} files")
            try:
                data = file.read(room)
                room -= len(data)
                if not ARCHIVE.search(name):
                    name, data = _as_written(name, data, upload)
                    files[_unused(name, files)] = data
                    continue
                if depth == limits.MAX_NESTING:
                    raise Unusable(f"is past the limit of {depth} archives inside one another")
                members = archive_files(name, data)
            except Unusable as fault:
                faults.append(f"{name} {fault}.")
                continue
            for member in members:
                inner = member._replace(path=f"{file.path}/{member.path}")
                add([(f"{name}/{member.path}", inner)], depth + 1)

    try:
        # Small files first, so that one huge data file does not use up the room for the answers.
        add(sorted(upload.files, key=lambda file: (file[1].size, file[0])), 0)
    except Unusable as fault:
        return Work({}, (f"The attempt {fault}.",)), paths
    return Work(dict(sorted(files.items())), tuple(sorted(faults))), paths


def mentions(data: bytes, names: Sequence[str]) -> bool:
    """`names` are in lower case."""
    text = searchable(data).casefold()
    return any(name in text for name in names)


def searchable(data: bytes) -> str:
    """Enough to find a name in, in UTF-16 too."""
    return data.replace(b"\0", b"").decode(errors="ignore")


def read_folder(folder: Path) -> Work:
    """The work of one attempt, whose files are all in `folder`."""
    with open_download(folder) as files:
        return gather(Upload("", None, "", files=[(each.path, each) for each in files]))[0]


def _as_written(name: str, data: bytes, upload: Upload) -> tuple[str, bytes]:
    """Undo what a platform's text box or a browser's download did to a file."""
    if upload.origin and name in PLATFORMS[upload.origin].typed_pages:
        page = data.decode(errors="replace")
        body = LINE_BREAK.sub("\n", page.rpartition("</head>")[2])
        return f"{name}.txt", html.unescape(TAG.sub("", body)).replace("\xa0", " ").encode()
    return own_name(name), data


def own_name(name: str) -> str:
    """Without an ending that a browser added, also where Canvas has made it hw.ipynb-1.json."""
    first = REUSED.sub("", name)
    return true_name(first) if true_name(first) != first else name


def _unused(name: str, taken: Container[str]) -> str:
    stem, suffix = posixpath.splitext(name)
    while name in taken:
        stem += "+"
        name = stem + suffix
    return name
