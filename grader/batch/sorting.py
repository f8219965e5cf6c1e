"""Sorts a download's files into uploads, and asks each platform whose its own are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from grader.batch.decisions import Decisions
from grader.platforms.directory import Directory, Match
from grader.platforms.downloads import DownloadedFile
from grader.platforms.registry import PLATFORMS, claimant_of
from grader.platforms.uploads import Upload, Worksheet, merged


def sort_files(
    files: Iterable[DownloadedFile],
    directory: Directory,
    decisions: Decisions,
    worksheet: Worksheet | None,
) -> list[Upload]:
    """A name that no platform writes is an upload of its own."""
    # A file or folder that assign.csv gives to a student leaves the folder that it lies in.
    given = {path for path, row in decisions.placements.items() if row.students and "/" in path}
    claimed: dict[str, list[DownloadedFile]] = defaultdict(list)
    by_hand = []
    for file in files:
        source = file.path.partition("/")[0]
        if not directory.named_by_hand(source) and (platform := claimant_of(file.path)):
            claimed[platform.name].append(file)
            continue
        path = file.path if given else ""
        while path and path not in given:
            path = path.rpartition("/")[0]
        source = path or source
        name = file.path[len(source) + 1 :] or source.rpartition("/")[2]
        by_hand.append(Upload(source, None, source, files=[(name, file)]))

    uploads = []
    for name, theirs in claimed.items():
        is_index = PLATFORMS[name].is_index
        theirs += [each.files[0][1] for each in by_hand if is_index(each.files[0][1].path)]
        by_hand = [each for each in by_hand if not is_index(each.files[0][1].path)]
        uploads += PLATFORMS[name].uploads(theirs, worksheet)
    return merged(by_hand) + uploads


def match_uploads(
    uploads: Sequence[Upload], directory: Directory, worksheet: Worksheet | None
) -> list[Match]:
    found = {}
    for name, platform in PLATFORMS.items():
        if theirs := [upload for upload in uploads if upload.origin == name]:
            is_minority = 2 * len(theirs) <= len(uploads)
            found[name] = iter(platform.match(theirs, directory, worksheet, is_minority))
    matches = [
        next(found[upload.origin]) if upload.origin else directory.match_by_hand(upload.key)
        for upload in uploads
    ]
    accounts = defaultdict(set)
    for upload, match in zip(uploads, matches, strict=True):
        for student in match.students:
            accounts[student, upload.origin].add(upload.key)
    shared = "Two accounts on the platform have this name."
    return [
        Match((), shared, frozenset(match.students))
        if match.by_name and len(accounts[match.students[0], upload.origin]) > 1
        else match
        for upload, match in zip(uploads, matches, strict=True)
    ]
