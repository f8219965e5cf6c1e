"""Turns pasted, typeset and quoted text into the plain notation that the parser reads."""

import re
import unicodedata

from grader.answers.patterns import lazy_pattern
from grader.answers.printouts import without_printout
from grader.answers.typed import MAX_CHARACTERS, MAX_DEPTH, NoValue, Unreadable

_PUNCTUATION = str.maketrans(
    {
        **dict.fromkeys("−‐‑‒–—―﹣－﹘➖", "-"),
        **dict.fromkeys("÷∕", "/"),
        **dict.fromkeys("“”„‟«»″", '"'),
        **dict.fromkeys("‘’‚‛′´", "'"),
        **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " "),
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\u2061\u2062\ufeff\u00ad", ""),
    }
)
_LOOKALIKES = _PUNCTUATION | str.maketrans(
    {
        **dict.fromkeys("×·⋅∙•∗✕", "*"),
        **dict.fromkeys("\u2028\u2029\x85\x0b\x0c", "\n"),
        **dict.fromkeys("⟨〈〈⎢⎜", "["),
        **dict.fromkeys("⟩〉〉⎥⎟", "]"),
        **dict.fromkeys("⎡⎛", "[["),
        **dict.fromkeys("⎤⎞", "]"),
        **dict.fromkeys("⎣⎝", "["),
        **dict.fromkeys("⎦⎠", "]]"),
        **dict.fromkeys("ᵀᵗ", "^T"),
        "⊤": "T",
        "ˆ": "^",
        "π": "pi",
        "∞": "inf",
        "∅": "[]",
        "≈": "=",
    }
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SPACER_ROW = r"[⎢⎜] *+[⎥⎟]"
_VULGAR_FRACTION = rf"(?<!\d)(\d*+)([¼-¾⅐-⅞]|(?<![{_RAISED}])[{_RAISED}]++[⁄/][₀-₉]++)"

_WRAPPERS = r"\\(?:text(?:bf|rm|it|tt)?|math(?:rm|sf|bf|it)|operatorname|boxed)\b"
_TEX = (
    (r"\\\\(?:\[[\d.]++[a-z]{2}\])?|\\cr\b", ";"),
    (r"\\h?phantom\{[^{}]*+\}", ""),
    (r"\\[()\[\]]|\$|\\(?:left|right|[bB]igg?[lr]?|displaystyle)(?![a-z])|\\!", ""),
    (r"\\[,;: ]|\\q?quad|~", " "),
    (_WRAPPERS + r" ?\{([^{}]*+)\}", r"\1"),
    (_WRAPPERS, ""),
    (r"\\begin\{array\}\{[lcr| ]*+\}|\\begin\{[pbB]?(?:small)?matrix\}|\\langle", "["),
    (r"\\end\{(?:array|[pbB]?(?:small)?matrix)\}|\\rangle", "]"),
    (r"\\(?:emptyset|varnothing)", "[]"),
    (r"\\(?:top|intercal)", "T"),
    (r"\\(?:cdot|times)", "*"),
    (r"\\div", "/"),
    (r"\\approx", "="),
    (r"(?<![\d.])([1-9]\d{0,2})\{,\}(?=\d{3}(?!\d))", r"\1,"),  # which may group thousands
    (r"\{,\}", "."),
    (r"\\[dt]?frac ?(\d) ?(\d)", r"\\frac{\1}{\2}"),
    (r"\\[dt]?frac ?(\d)", r"\\frac{\1}"),
    (r"\\(?:[cdt]|nice)frac", r"\\frac"),
    (r"\\(?=[{}]|frac|sqrt(?!\[)|pi|infty)", ""),
)
_FROM_TEX = [(lazy_pattern(pattern), plain) for pattern, plain in _TEX]

_COMMENT = lazy_pattern(r"#[^\n]*+")
_STRING = lazy_pattern(r"""[rR]?("{3}|'{3}|"|'|`{3}|`)((?>(?:(?!\1).)*))\1""", re.DOTALL)
_INNER_STRING = lazy_pattern(r""""([^"\n]*+)"|(?<![\w)\]}>'])'([^'\n]*+)'""")
_NUMBER_FIRST = r"\(?(?:\w++\.)?(?i:sqrt|frac|pi ?[*/])"  # `sqrt(2) = 1.41` has no label
_SYMBOLS = r"\(?(?:[^\W\d]|[\\‖|])(?>(?:\([\w ,./-]{0,20}\)|[^=,;\[\n]){0,30})"
_LABELS = lazy_pattern(
    rf"(?>(?:(?!{_NUMBER_FIRST})(?:{_SYMBOLS}|[(\[][a-z][\w, ]{{0,30}}[)\]])?\s*+=(?!=)\s*+)*)"
)
_NAMED_ENTRY = lazy_pattern(r"\b([A-Za-z])(?:_?\{?(\d)\}?)? ?= ?")
_NO_ONE_VALUE = lazy_pattern(
    r"[≤≥≠±]|[<>!]=|\A(?:[^\W\d] ?)?>|\A[^\W\d] ?<[^>]*+\Z|\+/-|\A\+-|\+- "
)
_TEX_MIXED_NUMBER = lazy_pattern(r"(?<![\w.^])(\d++)( ?)frac\{(\d++)\}\{(\d++)\}")
_SPACED_EXPONENT = lazy_pattern(r"(?<=[\d.]) ?[eE] ?(?:([-+]) ?)?(\d)")
_BULLET = lazy_pattern(r"[ \t]*+-(?:[ \t]++|$)")


def plain_punctuation(text: str) -> str:
    """Undoes what a word processor or a web page does to dashes, quotes and spaces."""
    return text.translate(_PUNCTUATION)


def plain_characters(text: str) -> str:
    """ASCII for each look-alike: dashes, smart quotes, odd spaces, ½, ² and tall brackets."""
    if text.isascii():
        return text
    text = re.sub(_SPACER_ROW, "", text)
    text = re.sub(_VULGAR_FRACTION, _spell_fraction, text)
    text = re.sub(f"[⁺⁻]?[{_RAISED}]++", r"^(\g<0>)", text)
    # Before NFKC, which would flatten ᵀ, and after it, as it makes a U+2212 of ⁻.
    text = unicodedata.normalize("NFKC", text.translate(_LOOKALIKES))
    return text.translate(_LOOKALIKES).replace("⁄", "/")


def _spell_fraction(match: re.Match[str]) -> str:
    fraction = unicodedata.normalize("NFKC", match[2])
    if not match[1] and re.fullmatch(
        r"\d ", match.string[max(match.start() - 2, 0) : match.start()]
    ):
        return fraction  # `2 ½` is one number or two, but no product
    return f"({match[1] or 0}+{fraction})"


def unwrap(text: str) -> str:
    """The answer alone, in plain characters, without comments, quotes or TeX."""
    if len(text) > MAX_CHARACTERS or len(text := plain_characters(text)) > MAX_CHARACTERS:
        raise NoValue(f"This answer is longer than the limit of {MAX_CHARACTERS:,} characters.")
    text = _COMMENT.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    if "\n" in text.strip() and is_block_list(text):
        text = flow_list(text)
    text = text.strip()
    if string := _STRING.fullmatch(text.rstrip(";")):
        text = string[2]
        if "\\" in text and not re.search(r"(?<!\\)\\(?![\\n])", text):
            text = text.replace("\\\\", "\\")  # the backslashes of TeX, doubled for Python
        text = re.sub(r"\\n(?![a-z])", "\n", text)
    if "\\" in text or "$" in text or "{,}" in text:
        text = _from_tex(re.sub(r"(?<!\\)\\\n", " ", text))
    return text.strip()


def _from_tex(text: str) -> str:
    for pattern, plain in _FROM_TEX:
        text = pattern.sub(plain, text)
    return _TEX_MIXED_NUMBER.sub(_spell_mixed_number, text)


def _spell_mixed_number(match: re.Match[str]) -> str:
    if float(match[3]) >= float(match[4]):
        return match[0]
    return match.expand(r"\1 \3/\4" if match[2] else r"(\1+\3/\4)")


def _without_names(text: str) -> str:
    """The values alone of `x1 = 5, x2 = 7`, `x = 5 and y = 7` or `Ax = b = [5, 7]`."""
    names = ["".join(name) for name in _NAMED_ENTRY.findall(text)]
    names = [name for name in names if len(name) > 1] or names
    numbered = [f"{names[0][0]}{number + 1}" for number in range(len(names))]
    are_letters = "".join(names) in ("xy", "xyz", "uv", "uvw") and not re.search("= ?[yv]", text)
    if names and (names == numbered or are_letters):
        text = _NAMED_ENTRY.sub("", re.sub(r",? and (?=[A-Za-z]\S{0,4} ?=)", ", ", text))
    return _LABELS.sub("", text, count=1)


def notation(text: str) -> str:
    """A numeric answer, ready to be split into tokens."""
    is_tex = "\\begin" in text or "&" in text
    if "=" in text and not text.isascii():
        text = re.sub(
            r"(?m)^[^\n=⎡⎢⎣]{0,30}= *+(?=[⎢⎣])", "", text
        )  # the name beside a tall matrix
    text = unwrap(text)
    if _NO_ONE_VALUE.search(text):
        raise Unreadable("This answer is a range or an inequality, where one value is due.")
    text = without_printout(_without_names(text) if "=" in text else text)
    if is_tex:  # spaces mean nothing there, and `&` parts the entries
        text = re.sub(r"(?<![\d\s])\s++|(?<!\s)\s++(?!\d)", "", text).replace("&", ", ")
    if '"' in text or "'" in text:
        text = _INNER_STRING.sub(_unquote, text)
    if "and" in text:
        vectors = re.split(r",? and |(?<=])and(?=\[)", text)
        if all(re.search(r"[])}>]", vector) for vector in vectors):  # `1 and 1/2` is no list
            text = ", ".join(vectors)
    if "\n" in text and (text.lstrip().startswith("(") or "," in text):
        text = re.sub(r"\n *+(?=[-+] )", " ", text)  # a sum broken before its sign
    if ".inf" in text.lower():
        text = re.sub(r"(?i)(?<!\w)\.inf", "inf", text)  # as YAML spells it
    if "x" in text:
        text = re.sub(r"(?<=\d) ?x ?(?=10(?:\^|\*\*))", "*", text)
    if " e" in text.lower() or "e " in text.lower():
        text = _SPACED_EXPONENT.sub(r"e\1\2", text)
    if "..." in text:
        text = re.sub(r"(?<=\.\d{3})(\d*+)\.{3}", r"\1", text)  # `0.333...`
    if re.search(r"\.\d*+\(\d++\)", text):
        raise Unreadable("Write a repeating decimal as a fraction, and a product with `*`.")
    text = text.strip()
    return text if text.endswith("..") else text.removesuffix(".")


def _unquote(string: re.Match[str]) -> str:
    entry = string[1] or string[2] or ""
    return entry if re.fullmatch(r"-?\d++,\d++", entry) else f"({entry})"


def is_block_list(text: str) -> bool:
    return all(_BULLET.match(line) for line in text.split("\n") if line.strip())


def flow_list(block: str) -> str:
    """A YAML block list, nested or not, written with brackets."""
    pieces: list[str] = []
    # `- 1, 2` is a row and `- 0,5` may be a number, so a comma cannot also part such items.
    separator = "; " if "," in block and "[" not in block else ", "
    columns: list[int] = []  # where the dash of each open list stands
    for line in block.split("\n"):
        position = 0
        while bullet := _BULLET.match(line, position):
            column, position = line.index("-", position), bullet.end()
            while len(columns) > 1 and column < columns[-1]:
                pieces.append("]")
                columns.pop()
            is_open = bool(pieces) and pieces[-1] in ("[", separator)
            if not columns or (column > columns[-1] and is_open):
                pieces.append("[")
                columns.append(column)
            else:
                pieces.append(separator)
            if len(columns) > MAX_DEPTH:
                return "[" * len(columns)  # which the parser refuses
        if item := _COMMENT.sub("", line[position:]).strip():
            pieces.append(item)
    return "".join(pieces) + "]" * len(columns)
