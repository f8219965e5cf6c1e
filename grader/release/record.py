from grader.release.manifest import FILE

__all__ = ["FILE"]
