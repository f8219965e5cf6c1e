"""Problems, results and their numbers, as plain data."""
