"""A release: the frozen record of a problem set, and the files that were handed out."""

from grader.release.record import FILE, Release

__all__ = ["FILE", "Release"]
