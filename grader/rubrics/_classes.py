"""The class of a form from signs and minors, rightly and by the usual shortcuts."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

from grader.generators import exact
from grader.marking.tolerance import Floats


def class_of_minors(minors: Floats) -> str | None:
    """The class that leading minors show, unless a determinant of 0 leaves it open."""
    if (minors > 0).all():
        return "positive_definite"
    if (minors[::2] < 0).all() and (minors[1::2] > 0).all():
        return "negative_definite"
    return "indefinite" if minors[-1] else None


def class_of_signs(values: Iterable[Fraction]) -> str:
    signs = sorted({(value > 0) - (value < 0) for value in values})
    return exact.definiteness(exact.array(np.diag(signs)))


def shortcuts(
    Q: exact.Array, minors: exact.Array, truth: str, name: str, x: str
) -> Iterator[tuple[str, str, str]]:
    """Each wrong way to a class: its name, the class that it gives, and its feedback."""
    text = f"{x}ᵀ{name}{x}"
    yield (
        "semidefinite_as_definite",
        truth.replace("semi", ""),
        f"Definite is strict: {text} may be 0 only at {x} = 0. Check whether {name} is singular.",
    )
    yield (
        "definite_as_semidefinite",
        truth.replace("_definite", "_semidefinite"),
        "Here the semidefinite classes are for singular matrices only. Check the determinant.",
    )
    if not all(minors[:-1]):
        for sign, kind in ((1, "positive_semidefinite"), (-1, "negative_semidefinite")):
            if all(minor * sign**k >= 0 for k, minor in enumerate(minors, 1)):
                yield (
                    "semidefinite_from_leading_minors",
                    kind,
                    "The leading minors suggest this, but once one of them is 0 they cannot "
                    "decide. Complete the square.",
                )
    if truth.startswith("negative"):
        yield (
            "minors_as_eigenvalues",
            class_of_signs(minors),
            "The signs of the leading minors suggest this, but they are not eigenvalues: "
            f"negating {name} flips only the 1st, 3rd, … of them.",
        )
    if np.triu(Q, 1).any():
        yield (
            "judged_by_entries",
            class_of_signs(entry for entry in Q.flat if entry),
            "The signs of the entries suggest this, but they do not decide it: a cross term "
            f"of {text} takes both signs, whatever the sign of its entry.",
        )
    yield (
        "judged_by_diagonal",
        class_of_signs(Q.diagonal()),
        f"The diagonal suggests this, but it tests {text} only along the axes. The "
        "other entries can change its sign in other directions.",
    )
    yield (
        "judged_by_determinant",
        class_of_signs(minors[-1:]),
        "The determinant alone suggests this, but it is the product of the eigenvalues, and "
        "hides their separate signs.",
    )
