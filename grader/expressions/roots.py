"""Arithmetic on a + b√c, which is exact for as long as the result has that form."""

import math
from fractions import Fraction
from typing import Any

from grader.expressions.errors import Undefined
from grader.generators import exact

_ZERO = Fraction(0)


class ExactRoot(exact.Surd):
    """Two unlike roots add up to a float."""

    def __add__(self, other: Any) -> Any:
        if isinstance(other, Fraction | int):
            return ExactRoot(self.coefficient, self.radicand, self.rational + other)
        if isinstance(other, ExactRoot) and (scale := self._coefficient_of(other)) is not None:
            return _made(self.coefficient + scale, self.radicand, self.rational + other.rational)
        return (
            float(self) + float(other) if isinstance(other, ExactRoot | float) else NotImplemented
        )

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, Fraction | int):
            return _made(self.coefficient * other, self.radicand, self.rational * other)
        if not isinstance(other, ExactRoot):
            return float(self) * other if isinstance(other, float) else NotImplemented
        if (scale := self._coefficient_of(other)) is not None:
            return _made(
                self.coefficient * other.rational + scale * self.rational,
                self.radicand,
                self.rational * other.rational + self.coefficient * scale * self.radicand,
            )
        if self.rational or other.rational:
            return float(self) * float(other)
        common = math.gcd(self.radicand, other.radicand)
        radicand = self.radicand * other.radicand // common**2
        return ExactRoot(self.coefficient * other.coefficient * common, radicand)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "ExactRoot":
        return ExactRoot(-self.coefficient, self.radicand, -self.rational)

    def __abs__(self) -> "ExactRoot":
        return -self if self < 0 else self

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __rtruediv__(self, other: Any) -> Any:
        size = self.rational**2 - self.coefficient**2 * self.radicand
        return ExactRoot(-self.coefficient / size, self.radicand, self.rational / size) * other

    def __truediv__(self, other: Any) -> Any:
        return self * (Fraction(1) / other)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, exact.Surd) and self - lifted(other) == 0

    def __hash__(self) -> int:
        return hash((self.rational, self.coefficient**2 * self.radicand))

    def __lt__(self, other: Any) -> bool:
        return float(self - other) < 0

    def __gt__(self, other: Any) -> bool:
        return float(self - other) > 0

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def _coefficient_of(self, other: "ExactRoot") -> Fraction | None:
        """The other's root as a multiple of this radicand's, found without factoring either."""
        if other.radicand == self.radicand:
            return other.coefficient
        product = self.radicand * other.radicand
        root = math.isqrt(product)
        return other.coefficient * root / self.radicand if root * root == product else None


def _made(coefficient: Fraction, radicand: int, rational: Fraction) -> Fraction | ExactRoot:
    return ExactRoot(coefficient, radicand, rational) if coefficient else rational


def lifted(number: Any) -> Any:
    if type(number) is exact.Surd:
        return ExactRoot(number.coefficient, number.radicand, number.rational)
    return number


def square_root(number: Any) -> Any:
    if number < 0:
        raise Undefined("This is the square root of a negative number.")
    return lifted(exact.sqrt(number)) if isinstance(number, Fraction) else math.sqrt(number)


def pure_root(number: Any) -> Any:
    """√c of the number b√c, and 1 for any other."""
    if isinstance(number, ExactRoot) and not number.rational:
        return ExactRoot(Fraction(1), number.radicand, _ZERO)
    return Fraction(1)
