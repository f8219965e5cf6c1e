"""A graded quiz in the browser."""
