"""Grades a class: from a platform's download, through the sandbox, to the gradebook."""
