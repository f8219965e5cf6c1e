"""A typed formula to tokens, whether it is in NumPy, MATLAB, TeX, Unicode or plain text."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from grader.answers import Decimal, Unreadable
from grader.expressions.formulas.symbols import Symbol, size_letters
from grader.expressions.lettering import GREEK, NICKNAMES, letter
from grader.support.errors import did_you_mean, nearest

FUNCTIONS = {
    word: word
    for word in """inv pinv solve lstsq trace det norm sqrt abs exp log sin cos sign sum
    mean diag outer eye ones zeros matrix_power len min max dot transpose frac array""".split()  # noqa: SIM905
} | {
    "inverse": "inv",
    "tr": "trace",
    "Tr": "trace",
    "ln": "log",
    "sgn": "sign",
    "identity": "eye",
    "inner": "dot",
    "matmul": "dot",
    "maximum": "max",
    "minimum": "min",
    "shape": "shape",
}

_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵀᵗⁿ", "0123456789-+TTn", strict=True))
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("·⋅∙•", "·")
    | dict.fromkeys("×∗", "*")
    | dict.fromkeys("′’‘`´ʹ", "'")
    | dict.fromkeys("⊺ᵀ", "⊤")
    | dict.fromkeys("\u200b\u2060\u2061\u2062\ufeff\u20d7$", "")
    | dict(zip("∥∣÷⁄∘〈〉⟨⟩ϵϕ", "‖|//⊙<><>εφ", strict=True))
)
_FONTS = "mathbf|boldsymbol|bm|vec|mathrm|mathit|mathsf|mathbb|text|textbf|operatorname"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\(?:mathbf|mathbb|boldsymbol|bm|vec) *(?:\{ *1 *\}|1)", "𝟙"),
        (r"\\\\", ";"),
        (r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|q?quad)(?![a-z])|\\[,;:! ]|~", " "),
        (r"^\\[([](.*)\\[)\]]$", r"\1"),
        (rf"\\(?:{_FONTS}) *\{{ *([^{{}}]*?) *\}}", r"\1"),
        (rf"\\(?:{_FONTS}) +", ""),
        (r"\\(?:wide)?(hat|bar|tilde) *(?:\{ *(\\?\w+) *\}|(\\[a-z]+|\w))", r"\2\3_\1 "),
        (r"_(hat|bar|tilde) _", r"_\1_"),
        ("\u0302", "_hat"),
        ("\u0304", "_bar"),
        ("\u0303", "_tilde"),
        (r"\^ *(?:\\(?:star|ast)|\{ *(?:\\star|\\ast|\*) *\}|[⋆*])", "_star"),
        (r"\^ *(?:\\perp|\{ *\\perp *\})", "_perp"),
        (r"_ *\{ *(\w+)(?: *, *(\w+))? *\}", r"_\1\2 "),
        (r"\\begin *\{[bp]?matrix\}", "["),
        (r"\\end *\{[bp]?matrix\}", "]"),
        (r"\\[lr]?Vert|\\\||\|\|", "‖"),
        (r"\\[lr]?vert", "|"),
        (r"\\langle", "<"),
        (r"\\rangle", ">"),
        (r"\\(?:top|intercal)", "⊤"),
        (r"\\(?:dagger|dag)", "†"),
        (r"\\prime", "'"),
        (r"\\cdot", "·"),
        (r"\\times|\\ast", "*"),
        (r"\\odot|\\circ|\.\*", "⊙"),
        (r"\\[dt]frac", r"\\frac"),
        (r"\\frac *([0-9]) *([0-9])", r"\\frac{\1}{\2}"),
        (r"\\var(?=epsilon|phi|theta)", r"\\"),
        (r"\b(?:(?:np|numpy|scipy|math|linalg|la|LA)\.)+", ""),
        (r"\.'", "'"),
        (r"\*\*", "^"),
        (r"\^ *(?:T(?!r[ (])|\{ *T *\})|\.T(?![a-z])", "⊤"),  # even where T is one of the symbols
        (r"""['"]fro['"]""", "F"),
    )
]
_NUMBER = r"(?:[0-9]+(?:\.[0-9]+|\.(?![A-Za-z]))?|\.[0-9]+)"
_EXPONENT = "(?:[eE][-+]?[0-9]+)?"
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉ₙₘ", "0123456789nm")


class FormulaToken(NamedTuple):
    kind: str  # "number", "symbol", "size", "function", "end", or the sign itself
    text: str = ""
    is_spaced: bool = False


def _plain(character: str) -> str:
    """A bold or italic letter as a plain one, and ½ as (1/2)."""
    if character in "𝟏𝟙":
        return "𝟙"
    plain = unicodedata.normalize("NFKD", character)
    return f"({plain})" if "⁄" in plain[1:] else plain


def normalised(text: str, decimal: Decimal) -> str:
    text = re.sub(
        "[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵗⁿ]+ᵀ?", lambda run: f"^({''.join(map(_RAISED.__getitem__, run[0]))})", text
    )
    text = re.sub("[₀-₉ₙₘ]+", lambda run: f"_{run[0].translate(_SUBSCRIPTS)} ", text)
    text = "".join(map(_plain, text.translate(_SIGNS))).translate(_SIGNS)
    text = " ".join(text.split())
    if not re.search(r"\\[a-z]{2}|\{", text):
        text = text.replace(" \\ ", "\\")  # MATLAB's division, where TeX would have a space
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    if decimal == "comma" or (decimal is None and not re.search(r"[([<][^)\]>]*[0-9],[0-9]", text)):
        text = re.sub(r"(?<![\w.])([0-9]+)(?:,|\{,\})(?=[0-9])", r"\1.", text)
    return text.rpartition("=")[2].strip().rstrip(".;,").strip()


def _spellings(name: str) -> set[str]:
    if not (parts := letter(name)):
        return {name}
    stems = {parts.stem} | {word for word, stem in NICKNAMES.items() if stem == parts.stem}
    if parts.stem in GREEK:
        stems |= {f"\\{parts.stem}", unicodedata.normalize("NFKD", GREEK[parts.stem])}
    for ending in filter(None, (parts.mark, parts.subscript)):
        stems = {stem + joint + ending for stem in stems for joint in ("", "_")}
    return stems


@lru_cache(maxsize=256)
def _vocabulary(symbols: tuple[Symbol, ...]) -> tuple[re.Pattern[str], dict[str, FormulaToken]]:
    words = {word: FormulaToken("pi") for word in ("pi", "\\pi", "π")}
    words |= {
        "e": FormulaToken("e"),
        "I": FormulaToken("I"),
        "Id": FormulaToken("I"),
        "T": FormulaToken("⊤"),
        "F": FormulaToken("F"),
    }
    words |= {size: FormulaToken("size", size) for size in size_letters(symbols)}
    words |= {
        s: FormulaToken("symbol", each.name) for each in symbols for s in _spellings(each.name)
    }
    words |= {each.name: FormulaToken("symbol", each.name) for each in symbols}
    patterns = {word: re.escape(word) for word in words}
    for word, function in FUNCTIONS.items():
        # With symbols t and r, `tr` is a function only before a bracket.
        is_product = all(character in words for character in word)
        for spelt in {word, f"\\{word}"} - set(words):
            words[spelt] = FormulaToken("function", function)
            patterns[spelt] = re.escape(spelt) + (
                r"(?= *[({])" if is_product and spelt == word else ""
            )
    longest_first = sorted(patterns, key=len, reverse=True)
    return re.compile("|".join(patterns[word] for word in longest_first)), words


def tokens(text: str, symbols: tuple[Symbol, ...]) -> Iterator[FormulaToken]:
    """Of text that was `normalised`. Letters need no space between them."""
    pattern, words = _vocabulary(symbols)
    has_letter_e = any(symbol.name[0] in "eE" for symbol in symbols)
    number = re.compile(_NUMBER if has_letter_e else _NUMBER + _EXPONENT)
    at = 0
    while at < len(text):
        is_spaced = text[at] == " "
        while text[at] == " ":
            at += 1
        if match := pattern.match(text, at):
            yield words[match[0]]._replace(is_spaced=is_spaced)
        elif match := number.match(text, at):
            yield FormulaToken("number", match[0], is_spaced)
        elif match := re.compile(r"[-+*/@·⊙^'⊤†√𝟙()[\]{}‖|<>,;&_.\\]").match(text, at):
            yield FormulaToken(match[0], match[0], is_spaced)
        elif text[at] == "t" and re.search(r"[\^.][({]?-?$", text[:at]):
            match = re.compile("t").match(text, at)
            yield FormulaToken("⊤")
        if not match:
            raise _unknown(text, at, symbols)
        at = match.end()
    yield FormulaToken("end")


def _unknown(text: str, at: int, symbols: tuple[Symbol, ...]) -> Unreadable:
    if not text[at].isalpha():
        return Unreadable(f"`{text[at]}` cannot be part of a formula.")
    word = next(m[0] for m in re.finditer(r"[^\W\d_]+|.", text) if m.end() > at)
    names = [symbol.name for symbol in symbols]
    match = nearest(word, [*names, *FUNCTIONS], 0.75) if len(word) > 2 else None
    if match is None:
        word = word if len(word) > 3 else text[at]
        match = nearest(word, names)
    return Unreadable(f"`{word[:30]}` is not one of this formula's letters.{did_you_mean(match)}")
