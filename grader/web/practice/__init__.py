"""Practice in the browser."""
