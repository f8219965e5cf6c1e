"""How names are written: `lam` is λ, `x_hat` is x̂ and `a1` is a₁."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from grader.model.notation import Notation
from grader.typeset.symbols import COMMANDS

GREEK = {
    command[1:]: sign
    for command, (_, sign) in COMMANDS.items()
    if re.fullmatch("[Α-Ωα-ωϑϕϖϱϵℓ]", sign)
}
NICKNAMES = {
    "lam": "lambda",
    "lamb": "lambda",
    "lmbda": "lambda",
    "lambda_": "lambda",
    "eps": "epsilon",
    "sig": "sigma",
} | {sign: word for word, sign in GREEK.items()}

_MARKS = {
    "hat": r"\hat{%s}",
    "bar": r"\bar{%s}",
    "tilde": r"\tilde{%s}",
    "star": r"%s^\star",
    "perp": r"%s^\perp",
}
_STEMS = "|".join(sorted([*GREEK, *NICKNAMES], key=len, reverse=True))
_NAME = re.compile(
    rf"({_STEMS}|[A-Za-z])(?:_?({'|'.join(_MARKS)}))?(?:_?([0-9]+)|_([A-Za-z0-9]+))?"
)


class Letter(NamedTuple):
    stem: str  # a Latin letter, or the name of a Greek one
    mark: str
    subscript: str


@cache
def letter(name: str) -> Letter | None:
    """None for a name that is a word."""
    if not (match := _NAME.fullmatch(name)):
        return None
    return Letter(NICKNAMES.get(match[1], match[1]), match[2] or "", match[3] or match[4] or "")


@dataclass(frozen=True)
class Lettering:
    renamed: Mapping[str, str] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, notation: Notation) -> "Lettering":
        return cls({"A": notation.A, "x": notation.x, "b": notation.b, "a": notation.a})

    def name(self, name: str) -> str:
        """The name in this notation, without the id of the problem that it comes from."""
        own = name.rpartition(".")[2]
        parts = letter(own)
        if parts and parts.stem in self.renamed:
            return self.renamed[parts.stem] + own.removeprefix(parts.stem)
        return own

    def tex(self, name: str) -> str:
        own = self.name(name)
        if not (parts := letter(own)):
            return r"\mathrm{" + own.replace("_", r"\_") + "}"
        text = f"\\{parts.stem}" if parts.stem in GREEK else parts.stem
        text = _MARKS.get(parts.mark, "%s") % text
        if len(parts.subscript) > 1 and not parts.subscript.isdigit():
            return rf"{text}_{{\mathrm{{{parts.subscript}}}}}"
        return f"{text}_{{{parts.subscript}}}" if parts.subscript else text
