"""Sheets, solutions, starters and exam papers, from a student's problems."""

from grader.release.sheets.files import class_files, public_files, student_files
from grader.release.sheets.handout import FORMATS, Style
from grader.release.sheets.pdf import missing_glyphs

__all__ = ["FORMATS", "Style", "class_files", "missing_glyphs", "public_files", "student_files"]
