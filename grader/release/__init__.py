"""A release: the frozen record of a problem set, and the files that were handed out."""

from grader.release.manifest import FILE, Release

__all__ = ["FILE", "Release"]
