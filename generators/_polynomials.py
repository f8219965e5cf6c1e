"""Reads a sum of terms as an author writes it, such as `2x1^2 - x1 x2` or `3 - t/2`."""

import re
from fractions import Fraction

from .base import require

Term = tuple[Fraction, tuple[str, ...]]  # a coefficient, and a variable for each factor

_PLAIN = str.maketrans(
    dict(zip("−–₀₁₂₃₄₅₆₇₈₉·×", "--0123456789**", strict=True))
    | {"²": "^2", "³": "^3"}
    | dict.fromkeys("_{}$", "")
)
_NUMBER = r"(?:\d{1,12}(?:\.\d{1,12})?|\.\d{1,12})(?![\d.])"
_FACTOR = re.compile(r" ?\*? ?([a-z]\d{0,2})(?!\d)(?: ?\^ ?(\d)(?!\d))?")
_TERM = re.compile(
    rf" ?(?P<sign>\+ ?-|[-+]|^) ?"
    rf"(?:(?P<top>{_NUMBER})(?: ?/ ?(?P<bottom>{_NUMBER}))?)?"
    rf"(?P<factors>(?:{_FACTOR.pattern})*)(?: ?/ ?(?P<divisor>{_NUMBER}))?"
)


def read_terms(text: str, example: str) -> list[Term]:
    """The terms in the order written. Raises ValueError, whose message shows `example`."""
    plain = re.sub(r"\\[dt]?frac\{(\w+)\}\{(\w+)\}", r"\1/\2", text).replace("**", "^")
    plain = " ".join(plain.translate(_PLAIN).lower().split())
    plain = re.sub(r"\((\d+ ?/ ?\d+)\)", r"\1", plain)
    terms: list[Term] = []
    position = 0
    while position < len(plain) or not terms:
        term = _TERM.match(plain, position)
        if not term or not (term["top"] or term["factors"]):
            rest = plain[position:].strip()[:30]
            raise ValueError(f"cannot read `{rest}`. Write a sum without brackets, as in {example}")
        divisor = Fraction(term["bottom"] or 1) * Fraction(term["divisor"] or 1)
        require(divisor, f"`{term[0].strip()}` divides by zero")
        coefficient = Fraction(term["top"] or 1) / divisor * (-1 if "-" in term["sign"] else 1)
        powers = _FACTOR.findall(term["factors"])
        terms.append((coefficient, tuple(v for v, power in powers for _ in range(int(power or 1)))))
        position = term.end()
    return terms


def write_terms(terms: list[Term]) -> str:
    """Text that `read_terms` reads back."""
    text = ""
    for coefficient, factors in terms:
        monomial = f"{factors[0]}^2" if factors[1:] == factors[:1] != () else " ".join(factors)
        size = "" if abs(coefficient) == 1 and factors else str(abs(coefficient))
        sign = (" - " if text else "-") if coefficient < 0 else (" + " if text else "")
        text += sign + f"{size} {monomial}".strip()
    return text or "0"
