"""Sheets, solutions, starters and exam papers, from a student's problems."""

from grader.sheets.files import class_files, student_files
from grader.sheets.handout import FORMATS, Layout
from grader.sheets.pdf import missing_glyphs

__all__ = ["FORMATS", "Layout", "class_files", "missing_glyphs", "student_files"]
