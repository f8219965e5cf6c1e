"""class.html: one page for a whole class, which needs no server."""
