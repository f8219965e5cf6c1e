"""The built-in code tasks."""
