"""`grade quiz`: practice in the terminal."""
