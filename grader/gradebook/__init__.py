"""What a graded class becomes: gradebook files, a class report and each student's feedback."""

from grader.gradebook.feedback import feedback_page
from grader.gradebook.writing import FILES, Gradebook, write_gradebook
from grader.platforms.cells import csv_bytes
from grader.platforms.importing import GradebookOptions

__all__ = [
    "FILES",
    "Gradebook",
    "GradebookOptions",
    "csv_bytes",
    "feedback_page",
    "write_gradebook",
]
