"""What a graded class becomes: gradebook files, a class report and each student's feedback."""
