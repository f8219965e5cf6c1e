"""A student's own run, from the terminal or a notebook."""
