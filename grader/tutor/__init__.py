"""Practice that adapts. The tutor makes every decision, for the terminal and the browser alike."""
