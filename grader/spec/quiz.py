"""The `quiz` keys of a spec."""

from msgspec import Struct


class QuizRules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How `grade serve` runs a release."""
