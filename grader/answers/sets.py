"""The ways in which a set of vectors is written on paper, as a plain list of them."""

import re

from grader.answers import words
from grader.answers.patterns import lazy_pattern
from grader.answers.spelling import unwrap

_VECTOR = r"[(\[<](?>(?:[^][()<>]|\([^()]*+\))*)[])>](?:\^\{?T\}?|\.T|')?"
_PARAMETER = r"\\?(?:alpha|beta|gamma|lambda|mu|[^\W\d_])(?:_?\{?\d\}?)?"
_TERM = lazy_pattern(rf"\s*+[-+]?\s*+({_PARAMETER})\s*+\*?\s*+({_VECTOR})")
_RANGE = r"\s*+(?:[,:|]|\\mid|for |where |with )\s*+\\?[^\W\d][^()\[\]=]*?"
_COMBINATION = lazy_pattern(
    rf"(?:[^=]{{1,20}}=)?\s*+\{{?((?:{_TERM.pattern})(?>(?:(?=\s*+[-+]){_TERM.pattern})*))"
    rf"(?:{_RANGE})?\}}?\.?"
)
_LABELLED = lazy_pattern(
    rf"\s*+[-\w+*\\{{}}()/. ]{{1,20}}=\s*+(?:({_VECTOR})|-?[\d./]++)"
    r"(?: *+(?:(?:is )?(?:not )?in|\\(?:not)?in|[∈∉]) *+[A-Z]\b)?"
    r"(?:\s*+[,;])?(?:\s*+(?:and|but|so|then) )?\.?"
)
_ZERO = r"(?:\\vec ?)?\{?0\}?\u20d7?"
_ONLY_ZERO = lazy_pattern(
    rf"(?i)(?:[^=]{{1,20}}=)?\s*+(?:(?:span ?)?\{{ ?(?:{_ZERO}|[(\[]0(?>(?:[,; ]++0)*)[])]"
    r"(?:\^T)?) ?\}|(?:the )?(?:trivial|zero)(?: (?:null ?|sub)?space)?"
    r"|(?:only|just) the zero vector)\.?"
)
_LONGEST = 5000  # nobody writes more by hand


def as_list(text: str) -> str:
    """`{0}`, `s(1, 0) + t(0, 1)` or `u = (1, 0), 2u = (2, 0)` as a list. Other text is kept."""
    if words.is_none(text) or words.is_empty(text):
        return "[]"
    if len(text) > _LONGEST or text.startswith("[["):
        return text
    plain = unwrap(text)
    if _ONLY_ZERO.fullmatch(plain):
        return "[]"
    vectors = combined(plain) or labelled(plain)
    return f"[{', '.join(vectors)}]" if vectors else text


def combined(text: str) -> list[str]:
    """The vectors of a general combination, in which each has a parameter of its own."""
    if len(text) > _LONGEST or text.startswith(("[", "np.")) or not re.search(r"[(\[<]", text):
        return []
    if not (combination := _COMBINATION.fullmatch(text)):
        return []
    terms = _TERM.findall(combination[1])
    return [vector for _, vector in terms] if len(dict(terms)) == len(terms) else []


def labelled(text: str) -> list[str]:
    """A number among them, such as `c = -1`, only says how the next vector came about."""
    vectors, position = [], 0
    text = text.removeprefix("{").removesuffix("}")
    while entry := _LABELLED.match(text, position):
        position = entry.end()
        if entry[1]:
            vectors.append(entry[1])
    return vectors if position == len(text) and len(vectors) > 1 else []
