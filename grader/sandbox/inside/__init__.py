"""The code that runs beside the student's. It imports nothing from the rest of the grader."""
