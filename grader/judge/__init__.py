"""The one judge behind every command."""

from grader.judge.judge import Judge

__all__ = ["Judge"]
