"""Runs student code in a confined process, and brings plain data back."""

from .protocol import (
    Calls,
    Fault,
    Limits,
    Opaque,
    Outcome,
    Plot,
    Program,
    Returns,
    SandboxError,
    Statement,
)
from .sandbox import Sandbox

__all__ = [
    "Calls",
    "Fault",
    "Limits",
    "Opaque",
    "Outcome",
    "Plot",
    "Program",
    "Returns",
    "Sandbox",
    "SandboxError",
    "Statement",
]
