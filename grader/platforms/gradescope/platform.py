"""Gradescope's export of submissions."""

import re
from collections.abc import Sequence

from grader.platforms.directory import Directory, Match
from grader.platforms.downloads import MAX_ATTEMPT_BYTES, DownloadedFile, Unusable
from grader.platforms.platform import Platform
from grader.platforms.uploads import Person, Upload, Worksheet, merged, order_of
from grader.support.errors import UserError
from grader.support.files import decode

_NAME = re.compile(r"(?P<folder>submission_\d+)(?:/(?P<file>.+)|\.\w+)")
_METADATA = "submission_metadata.yml"


class Gradescope(Platform):
    name = "gradescope"
    has_zoned_times = True

    def claims(self, path: str) -> bool:
        return bool(_NAME.fullmatch(path))

    def is_index(self, path: str) -> bool:
        return path == _METADATA

    def uploads(self, files: Sequence[DownloadedFile], worksheet: Worksheet | None) -> list[Upload]:
        uploads = merged(_upload(found, f) for f in files if (found := _NAME.fullmatch(f.path)))
        for metadata in (file for file in files if self.is_index(file.path)):
            _describe(uploads, metadata)
        return uploads

    def match(
        self,
        uploads: Sequence[Upload],
        directory: Directory,
        worksheet: Worksheet | None,
        is_minority: bool,
    ) -> list[Match]:
        # Students choose their own names there, so a name is never enough.
        return [
            directory.match_group(upload.people, names=False)
            if upload.people
            else Match((), f"The download has no {_METADATA} that lists it.")
            for upload in uploads
        ]


def _upload(found: re.Match[str], file: DownloadedFile) -> Upload:
    files = [(found["file"] or file.path, file)]
    return Upload(file.path.partition("/")[0], Gradescope.name, found["folder"], files=files)


def _describe(uploads: list[Upload], metadata: DownloadedFile) -> None:
    import yaml

    try:
        text = decode(metadata.read(2 * MAX_ATTEMPT_BYTES), metadata.path)
        # The base loader keeps a student number such as 0123 as text.
        records = yaml.load(text, yaml.CBaseLoader)
        for upload in uploads:
            record = records.get(upload.source, {})
            upload.people = tuple(
                Person(_text(who, ":name"), (_text(who, ":sid"), _text(who, ":email")))
                for who in record.get(":submitters") or ()
            )
            upload.time = _text(record, ":created_at")
            upload.order = order_of(upload.time)
    except (Unusable, yaml.YAMLError, AttributeError, RecursionError) as error:
        raise UserError(
            f"{_METADATA} is cut off or damaged. Export the submissions again."
        ) from error


def _text(record: dict[str, object], key: str) -> str:
    value = record.get(key)
    return value.strip() if isinstance(value, str) else ""
