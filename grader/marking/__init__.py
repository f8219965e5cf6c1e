"""The rules of fair marking that every problem type shares."""
