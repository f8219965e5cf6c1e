"""Hands a set to a course platform: Moodle, Canvas or Gradescope."""
