"""What a graded class becomes: gradebook files, a class report and each student's feedback."""

from grader.gradebook.cells import csv_bytes
from grader.gradebook.feedback import feedback_page
from grader.gradebook.records import GradebookOptions
from grader.gradebook.writing import FILES, write_gradebook

__all__ = ["FILES", "GradebookOptions", "csv_bytes", "feedback_page", "write_gradebook"]
