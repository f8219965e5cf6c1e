"""What a course platform can tell us, and what it takes back. Each overrides what it knows."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from grader.platforms.directory import Directory, Match
from grader.platforms.downloads import DownloadedFile
from grader.platforms.importing import Importer, Scores
from grader.platforms.uploads import Upload, Worksheet
from grader.support.tables import Row


class Platform:
    name: ClassVar[str]
    import_names: ClassVar[tuple[str, ...]] = ()  # of every import file that it may get
    typed_pages: ClassVar[tuple[str, ...]] = ()  # its names for what was typed into its text box
    feedback_advice: ClassVar[str] = ""  # how to upload a zip of feedback, if it takes one
    returns_own_files: ClassVar[bool] = False  # it names feedback as the student named their file
    # Another platform's can look like these, so that one is asked first.
    has_vague_headers: ClassVar[bool] = False
    has_vague_file_names: ClassVar[bool] = False
    has_zoned_times: ClassVar[bool] = False
    reuses_sources: ClassVar[bool] = False  # all of a student's attempts have one name

    # Rosters

    def exports(self, headers: Sequence[str]) -> bool:
        return False

    def retitled(self, header: list[str], body: list[Row]) -> list[str]:
        """The header in English, where its export in another language would mislead."""
        return header

    def students_among(self, header: list[str], body: list[Row]) -> list[Row]:
        return body

    def points_possible(self, header: list[str], body: list[Row]) -> dict[str, str]:
        """What the assignments' columns are worth, where their headers do not say."""
        return {}

    def is_key(self, title: str) -> bool:
        """Whether a column makes better ids than any other."""
        return False

    def private_id(self, columns: Mapping[str, str]) -> str:
        """The number in a roster row that means nothing outside this platform."""
        return ""

    # Downloads

    def claims(self, path: str) -> bool:
        """Whether it names a student's file so."""
        return False

    def is_index(self, path: str) -> bool:
        """Whether it adds this file to a download of its own accord."""
        return False

    def uploads(self, files: Sequence[DownloadedFile], worksheet: Worksheet | None) -> list[Upload]:
        """From the files that it claims, and its indexes."""
        return []

    def match(
        self,
        uploads: Sequence[Upload],
        directory: Directory,
        worksheet: Worksheet | None,
        is_minority: bool,
    ) -> list[Match]:
        """`is_minority`: most of the download is named otherwise."""
        return [directory.match_person(upload.people[0]) for upload in uploads]

    def account(self, upload: Upload, directory: Directory) -> str:
        """The id that its import of grades goes by, if the download gives it."""
        return ""

    # Grades

    def importers(self, scores: Scores) -> Iterator[tuple[str, Importer]]:
        """The name of each import file for these scores, and what fills it."""
        return iter(())
