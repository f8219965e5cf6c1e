"""The letters that a course writes: A, x, b or X, w, y."""

import re
from dataclasses import dataclass, replace

from grader.model.problems import Conventions

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_NAMING = re.compile(r"(?:[$,&]|\\q?quad)\s*([A-Za-z])\s*&?=\s*\{\{\s*([Ab])\s*\}\}")


@dataclass(frozen=True)
class Notation:
    A: str
    x: str
    b: str
    xhat: str
    sign: int  # the residual is sign · (Ax̂ − b)

    @classmethod
    def of(cls, conventions: Conventions) -> "Notation":
        sign = 1 if conventions.residual == "Ax-b" else -1
        if conventions.notation == "xw":
            return cls("X", "w", "y", "ŵ", sign)
        return cls("A", "x", "b", "x̂", sign)

    def as_in(self, text: str) -> "Notation":
        """With the letters that an author's text gives the data, as in `$M = {{ A }}$`."""
        letters = {given: letter for letter, given in _NAMING.findall(text)}
        named = replace(self, **letters)
        return named if len({named.A, named.x, named.b}) == 3 else self

    @property
    def a(self) -> str:
        """The letter of a column of the matrix."""
        return self.A.lower()

    @property
    def gram(self) -> str:
        return f"{self.A}ᵀ{self.A}"

    @property
    def rhs(self) -> str:
        return f"{self.A}ᵀ{self.b}"

    @property
    def fit(self) -> str:
        return f"{self.A}{self.xhat}"

    @property
    def residual(self) -> str:
        return " − ".join((self.fit, self.b)[:: self.sign])

    @property
    def opposite_residual(self) -> str:
        return " − ".join((self.b, self.fit)[:: self.sign])

    @property
    def hat(self) -> str:
        """x̂ in TeX."""
        return rf"\hat{{{self.x}}}"

    @property
    def residual_tex(self) -> str:
        return " - ".join((self.A + self.hat, self.b)[:: self.sign])


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)
