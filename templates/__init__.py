"""Wording and layout: Jinja templates, styles and scripts."""
