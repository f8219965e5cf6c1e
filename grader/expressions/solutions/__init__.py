"""Worked solutions, derived from the expression of a key."""
