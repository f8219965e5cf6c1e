"""Python strings that hold TeX, whose backslashes Python would spoil or refuse."""

import ast
import re
import warnings

from grader.answers.patterns import lazy_pattern

STRING = lazy_pattern(
    r"""([rR]?)(?:("{3}|'{3})((?>(?:(?!\2)(?:\\[\s\S]|[^\\]))*))\2"""
    r"""|(?!"{3}|'{3})(["'])((?>(?:(?!\4)(?:\\.|[^\\\n]))*))\4)"""
)
_NEW_LINE = r"n(?!abla|eq?\b|eg\b|u\b|ot|i\b|orm|mid|[lg]eq|ull|ewline|onumber)"
_TAB = r"t(?!op|ext|imes|frac|he|au|o\b|ilde|r\b|an|riangle|ag|t\b)"
_ESCAPE = lazy_pattern(
    rf"""\\(?:[\\"'\n]|{_NEW_LINE}|{_TAB}|r(?![a-z])|x[\da-f]{{2}}|u[\da-f]{{4}}|U0)"""
)


def has_bare_tex(source: str) -> bool:
    return "\\" in _ESCAPE.sub("", source)


def as_meant(string: re.Match[str]) -> str:
    """The text of a match of STRING. One TeX command with a single backslash makes it raw."""
    text = string[3] if string[2] else string[5]
    if string[1] or "\\" not in text:
        return text
    if has_bare_tex(text):
        return re.sub(rf"(?<!\\)\\{_NEW_LINE}", "\n", text)
    try:
        with warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(string[0])).encode(errors="replace").decode()
    except SyntaxError:
        return text


def unquoted(text: str) -> str:
    string = STRING.fullmatch(text.strip())
    return as_meant(string) if string else text
