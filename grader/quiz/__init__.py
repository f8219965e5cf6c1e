"""Practice that adapts: a tutor with no I/O, and a terminal front end to it."""
