"""The kind of answer that is a formula."""

import json
import re
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar

from grader.answers import Decimal, Kind, Unreadable
from grader.answers.kind import Close
from grader.expressions.formulas.reading import Reading, read
from grader.expressions.formulas.source import source
from grader.expressions.formulas.symbols import Shape, Symbol
from grader.expressions.lettering import Lettering
from grader.expressions.pieces import as_text
from grader.model.numerals import Numerals

BANNABLE = {
    "inv": "an inverse",
    "pinv": "a pseudo-inverse",
    "norm": "a norm",
    "trace": "a trace",
    "det": "a determinant",
}
_QUOTED = re.compile(r"""(?s)r?(["'])(.*)\1""")


@dataclass(frozen=True)
class Formula(Kind):
    """Its values are Readings. It holds nothing of the key but its shape."""

    symbols: tuple[Symbol, ...]
    shape: Shape
    points: tuple[int, ...]  # those at which the key has a value
    without: tuple[str, ...] = ()  # of BANNABLE, where it would only restate the question

    symbolic: ClassVar[bool] = True

    @property
    def _form(self) -> str:
        *others, last = (as_text(Lettering().tex(symbol.name)) for symbol in self.symbols)
        return f"a formula in {', '.join(others)} and {last}" if others else f"a formula in {last}"

    @property
    def _advice(self) -> str:
        has_arrays = any(symbol.shape.axes for symbol in self.symbols)
        example = (
            "`M^T v`, `M^-1` or `norm(v)^2`" if has_arrays else "`3 t^2`, `1/(2 t)` or `sqrt(t)`"
        )
        return f"Write {self.form}, with pieces like {example}."

    def _read(self, raw: Any, decimal: Decimal) -> Reading:
        if isinstance(raw, Reading):
            return raw
        if isinstance(raw, bool) or not isinstance(raw, str | Real):
            raise Unreadable("This is a computed value, where a formula is due. Put it in quotes.")
        text = str(raw).strip()
        quoted = _QUOTED.fullmatch(text)
        reading = read(quoted[2] if quoted else text, self.symbols, self.shape, decimal)
        if banned := self.banned_in(reading):
            raise Unreadable(f"This part asks for a formula without {banned}.")
        return reading

    def banned_in(self, reading: Reading) -> str:
        used = {node.op for node in reading.tree.walk()}
        return " or ".join(BANNABLE[word] for word in self.without if word in used)

    def fits(self, value: Any) -> bool:
        return bool(value.sizes == self.shape)

    def misfit(self, value: Any) -> str:
        if value.misfit:
            return str(value.misfit.reason)
        return f"Your formula gives {value.sizes}, but the answer is {self.shape}."

    def matches(self, value: Any, truth: Any, close: Close) -> bool:
        return isinstance(truth, Reading) and bool(value.equals(truth, self.points))

    def fingerprint(self, value: Any) -> str:
        return str(value.fingerprint(self.points))

    def _source(self, key: Any) -> str:
        return json.dumps(source(key.tree), ensure_ascii=False)

    def _show(self, value: Any) -> str:
        text = as_text(value.tex)
        return source(value.tree) if "\n" in text else text

    def key_tex(self, key: Any, numerals: Numerals) -> str:
        return str(key.tex)

    def value_tex(self, value: Any) -> str:
        return str(value.tex)
