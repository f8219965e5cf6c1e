"""A student's text as HTML. Only its formulas are typeset, so all else shows as it was typed."""

import re
from html import escape

from grader.support.errors import UserError
from grader.typeset import tex
from grader.typeset.html import formula_html
from grader.typeset.markdown import printable

_LONGEST_FORMULA, _MOST_CELLS = 5000, 5000
_MOST_TYPESET = 100_000  # characters of TeX in one text

# No formula reaches past another opening, so a text of unclosed ones takes linear time.
_FORMULA = re.compile(
    r"""\$\$(?P<dollars>(?:[^$\\]|\\.)++)\$\$
    | \\\[(?P<brackets>(?:[^\\]|\\[^][])++)\\\]
    | (?P<environment>\\begin\{(?P<name>(?:align|equation|gather)\*?)\}
      (?:[^\\]|\\(?!(?:begin|end)\{(?:align|equation|gather)\*?\}).)*+\\end\{(?P=name)\})
    | \$(?![0-9](?:[^$\\]|\\.)*+(?<=[\s(])\$[^\s.,;:)])  # not a price, as in "$5 for $x$"
      (?P<dollar>(?:[^$\\\n]|\\.|\n(?!\n))++)\$(?![0-9])
    | \\\((?P<parentheses>(?:[^\\]|\\[^()])++)\\\)
    | \\.""",
    re.VERBOSE | re.DOTALL,
)


def to_safe_html(text: str) -> str:
    text = printable(text.replace("\r\n", "\n")).strip("\n")
    written, done, allowance = [], 0, _MOST_TYPESET
    for match in _FORMULA.finditer(text):
        display = match["dollars"] or match["brackets"] or match["environment"]
        if source := display or match["dollar"] or match["parentheses"]:
            allowance -= len(source)
            typeset = _typeset(source, bool(display)) if allowance >= 0 else None
            as_typed = f'<code class="as-typed">{escape(match[0])}</code>'
            written += [escape(text[done : match.start()]), typeset or as_typed]
            done = match.end()
    return f'<div class="writing">{"".join(written)}{escape(text[done:])}</div>'


def _typeset(source: str, is_display: bool) -> str | None:
    is_large = (
        len(source) > _LONGEST_FORMULA or source.count("&") * source.count("\\\\") > _MOST_CELLS
    )
    if is_large or r"\phantom" in source:  # a marker must see all that was written
        return None
    try:
        formula = tex.parse(source)
        return formula_html(formula, is_display).strip() if formula else None
    except (UserError, RecursionError):
        return None
