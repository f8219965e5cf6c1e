"""The hidden cases of the code tasks, in named groups.

No draw may be lucky, so every group starts with fixed cases that spring its traps. Where drawn
entries may be negative or fractional, fixed ones are too. The drawn cases after them stop a
function from looking its answers up.
"""

from . import drawing, gradients, spans, symmetric, systems

__all__ = ["drawing", "gradients", "spans", "symmetric", "systems"]
