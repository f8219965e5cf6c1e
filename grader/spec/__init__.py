"""Specs: an author's YAML, validated, and the variants drawn from it."""
