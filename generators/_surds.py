"""Square roots of rational numbers, kept exact."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile

_PRIMES = sorted(set(range(2, 1000)).difference(*(range(n * n, 1000, n) for n in range(2, 32))))


@dataclass(frozen=True)
class Surd:
    """rational + coefficient · √radicand."""

    coefficient: Fraction
    radicand: int
    rational: Fraction = Fraction(0)

    def __float__(self) -> float:
        top, bottom = self.coefficient.as_integer_ratio()
        root = math.sqrt(top * top * self.radicand / bottom**2) * (-1 if top < 0 else 1)
        if self.rational.numerator * top >= 0:
            return float(self.rational) + root
        square = self.coefficient**2 * self.radicand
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
    taken = 1
    for prime in takewhile(root.__ge__, _PRIMES):
        while radicand % (prime * prime) == 0:
            radicand, taken = radicand // prime**2, taken * prime
    return Surd(outside * taken, radicand)
