"""Plain text as LaTeX that pdflatex prints with the fonts of the smallest installation."""

import unicodedata
from functools import cache

from grader.typeset import symbols
from grader.typeset.markdown import printable

_SPECIAL = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "\n": " ",
    "Ї": r"\"{I}",
    "ї": r"\"{\i}",
    "\u00a0": "~",
    "−": r"\ensuremath{-}",
}
_IN_THE_TEXT_FONT = "ßæÆœŒøØðÐþÞłŁđĐıŋŊĳĲ¡¿§¶©®°£€¥¢«»‹›‘’‚“”„–—…•·†‡µ½¼¾ªº"
_TEXT_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327\u0328",
        "`'^~=u.\"rHvdcck",
        strict=True,
    )
)
_MATH_ACCENTS = {"\u0301": "acute", "\u0308": "ddot", "\u0302": "hat", "\u0303": "tilde"}
_MATH_ACCENTS |= {"\u0300": "grave", "\u0306": "breve"}
_SURD = r"\surd"
_LOOK_ALIKES = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧοơưƠƯħĦŧŦʼʻ", "ABEZHIKMNOPTXoouOUhHtT'‘", strict=True))
_RAISED = {small: plain for plain, small in symbols.SUPERSCRIPTS.items() if small not in "*°†"}
_LOWERED = {small: plain for plain, small in symbols.SUBSCRIPTS.items()}

# Where each letter sits in the Cyrillic font of the AMS, which every TeX installation has.
_CYRILLIC = {
    letter: start + place
    for start, letters in {
        0: "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя",
        65: "АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ",
        94: "ЬЪ",
        97: "абцдефгхијклмнопчрстувщшыз",
        126: "ьъ",
    }.items()
    for place, letter in enumerate(letters)
}


def latex_text(text: str) -> str:
    """A character that those fonts lack is printed as its code, such as [U+4E2D]."""
    written: list[str] = []
    for character in printable(text):
        if character in _TEXT_ACCENTS and written:
            written[-1] = f"\\{_TEXT_ACCENTS[character]}{{{written[-1]}}}"
        else:
            written.append(_character(character))
    return "".join(written).replace("--", "-{}-")


def missing_in_latex(text: str) -> str:
    """The characters that `latex_text` prints as their codes."""
    return "".join(sorted(c for c in set(printable(text)) if "U+" in latex_text(f" {c}")))


def math_symbol(character: str) -> str:
    """One character of a formula."""
    if character in "[]<>|":
        return character
    if command := symbols.COMMAND_OF.get(character):
        return (r"\Vert" if character == "‖" else command) + " "
    if character == "−":
        return "-"
    return character if character.isascii() else f"\\text{{{latex_text(character)}}}"


@cache
def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if character.isascii() or character in _IN_THE_TEXT_FONT:
        return character
    if character in _CYRILLIC:
        return f"\\cyrillic{{{_CYRILLIC[character]}}}"
    if character in _RAISED or character in _LOWERED:
        mark, plain = ("^", _RAISED) if character in _RAISED else ("_", _LOWERED)
        return f"\\ensuremath{{{{}}{mark}{{{math_symbol(plain[character])}}}}}"
    if character in symbols.COMMAND_OF or character == "√":
        return f"\\ensuremath{{{math_symbol(character) if character != '√' else _SURD}}}"
    if character in "ℝℂℕℤℚ":
        return f"\\ensuremath{{\\mathbb{{{unicodedata.normalize('NFKC', character)}}}}}"
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    base, *accents = list(unicodedata.normalize("NFD", character))
    if not accents:
        return " " if character.isspace() else f"{{[}}U+{ord(character):04X}{{]}}"
    written = _character(base)
    for accent in accents:
        if written.startswith(("\\ensuremath", "\\cyrillic")) and accent in _MATH_ACCENTS:
            written = f"\\ensuremath{{\\{_MATH_ACCENTS[accent]}{{{written}}}}}"
        elif accent in _TEXT_ACCENTS:
            written = f"\\{_TEXT_ACCENTS[accent]}{{{written}}}"
    return written
