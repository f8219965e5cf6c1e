"""One rubric for each problem type, in a module of the same name."""
