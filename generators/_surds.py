"""Square roots of rational numbers, kept exact."""

import math
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Surd:
    """rational + coefficient · √radicand."""

    coefficient: Fraction
    radicand: int
    rational: Fraction = Fraction(0)

    def __float__(self) -> float:
        square = self.coefficient**2 * self.radicand
        root = -math.sqrt(square) if self.coefficient < 0 else math.sqrt(square)
        if self.rational * self.coefficient >= 0:
            return float(self.rational) + root
        # Through the conjugate, as the sum itself would cancel digits.
        return float(self.rational**2 - square) / (float(self.rational) - root)

    def __str__(self) -> str:
        top, bottom = self.coefficient.as_integer_ratio()
        factor = "" if abs(top) == 1 else f"{abs(top)}*"
        root = f"{factor}sqrt({self.radicand})" + (f"/{bottom}" if bottom > 1 else "")
        if self.rational:
            return f"{self.rational} {'-' if top < 0 else '+'} {root}"
        return f"-{root}" if top < 0 else root


def sqrt(square: Fraction, times: Fraction = Fraction(1)) -> Fraction | Surd:
    """`times` · √`square`, with small square factors taken out of the root."""
    radicand, outside = square.numerator * square.denominator, times / square.denominator
    root = math.isqrt(radicand)
    if root * root == radicand or not times:
        return outside * root
    for factor in range(2, min(root, 1000) + 1):
        while radicand % (factor * factor) == 0:
            radicand, outside = radicand // factor**2, outside * factor
    return Surd(outside, radicand)
