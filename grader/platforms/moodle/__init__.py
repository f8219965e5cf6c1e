"""Moodle: its rosters, downloads, grading worksheet, imports and quiz questions."""
