"""The five classes of symmetric matrices, and the other names that students give them."""

from typing import get_args

from grader.generators import exact

CLASSES: tuple[str, ...] = get_args(exact.Definiteness)

_SPELLINGS = {
    "positive_definite": ("pd", "spd", "pos def"),
    "positive_semidefinite": ("psd", "pos semidef", "positive semidefinite and singular"),
    "negative_definite": ("nd", "neg def"),
    "negative_semidefinite": ("nsd", "neg semidef", "negative semidefinite and singular"),
    "indefinite": ("id", "ind", "indef"),
}
ALIASES = {alias: name for name, aliases in _SPELLINGS.items() for alias in aliases}
