"""Answers in words: truth values, None, and the options of a choice."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from grader.answers.patterns import lazy_pattern
from grader.answers.spelling import unwrap

T = TypeVar("T")

_NONE = frozenset(
    {"none", "null", "nil", "dne", "na", "n/a", "doesnotexist", "doesn'texist", "nonexistent"}
    | {"noneexists", "noneexist", "thereisnone", "nosuchthing", "nosuchvector", "nosuchpoint"}
    | {"nosolution", "nothing", "~"}
)
_EMPTY = frozenset({"empty", "emptyset", "theemptyset", "set()", "noneofthem", "noneoftheabove"})
_TRUTHS = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "✓", "✔"), True) | dict.fromkeys(
    ("false", "f", "no", "n", "0", "0.0", "✗", "✘"), False
)
_IGNORED = lazy_pattern(r"[\s_-]++|(?<=[a-z])\.(?= ?[a-z])")
_PLACEHOLDER = lazy_pattern(
    r"""(?:[\s"'\[(]*+(?:\.{3}|…|\?|_{2})(?>(?:[][\s"'(),;.…?_]|#.*+)*)|""|''|(?>(?:\s|#.*+)*))"""
)
_AROUND = " \t\n\"'`()[]{}.,;!*"
_LONGEST_WORD = 200
_REASONED = lazy_pattern(
    r"(?i)(\(?[a-z][a-z _-]*?)(?:[,.;:)] | \(|(?<=\w\w) -+ | (?=because |since ))(.*[a-z]{2}.*)"
)
_HEDGE = lazy_pattern(
    r"(?i)\?|\b(?:or|but|if|unless|maybe|perhaps|sure|wait|actually)\b|\A(?:and|also)\b"
)


def _key(text: str) -> str:
    """A word without its case, spaces and hyphens. A minus sign before a number stays."""
    text = text.lstrip(_AROUND.replace(".", "")).rstrip(_AROUND).casefold()
    sign = "-" if re.match(r"- ?[\d.]", text) else ""
    return sign + _IGNORED.sub("", text)


def is_none(raw: Any) -> bool:
    if not isinstance(raw, str):
        return raw is None
    return bool(re.search("[nN~]", raw[:_LONGEST_WORD])) and _key(unwrap(raw)) in _NONE


def is_placeholder(text: str) -> bool:
    """Whether this is what stands in for an answer not yet given: `...`, `?` or nothing."""
    return bool(_PLACEHOLDER.fullmatch(text))


def without_placeholder(text: str) -> str:
    """An answer without the starter's `...`, if that was left before or after it."""
    if "..." not in text or is_placeholder(text):
        return text
    return re.sub(r"\A\.{3} *+|(?<=[])\s])\.{3}(?= *+(?:#.*+)?\Z)", "", text).rstrip()


def is_empty(text: str) -> bool:
    return _IGNORED.sub("", unwrap(text)).casefold().rstrip(".") in _EMPTY


def verdict(text: str, named: Callable[[str], T | None]) -> T | None:
    """What `text` names, alone or before a reason that neither hedges nor names anything else."""
    if (whole := named(text)) is not None or len(text) > _LONGEST_WORD:
        return whole
    reasoned = _REASONED.fullmatch(" ".join(unwrap(text).split()))
    if not reasoned or _HEDGE.search(reasoned[2]):
        return None
    first, reason = named(reasoned[1]), re.findall("[A-Za-z]+", reasoned[2])
    if isinstance(first, bool):  # in a sentence, `y` and `t` are variables
        reason = [word for word in reason if len(word) > 1]
        first = first if len(reasoned[1]) > 1 else None
    if first is True and re.match(r"(?i)it(?: is|'s| does) ?n[o']t", reasoned[2]):
        return None
    phrases = (" ".join(reason[i : i + size]) for i in range(len(reason)) for size in (1, 2, 3))
    return first if all(named(phrase) in (None, first) for phrase in phrases) else None


def truth(text: str) -> bool | None:
    word = re.sub(r"^(?:\[1\] |(?:np\.|numpy\.)?(?:bool_?\(|array\()?)", "", unwrap(text))
    return _TRUTHS.get(_key(word))


def option(text: str, options: Sequence[str], aliases: Mapping[str, str]) -> str | None:
    """The one option that `text` names. Options that differ only in case must be typed exactly."""
    if text in options:
        return text
    text = unwrap(text)
    if text in options:
        return text
    key = _key(re.sub(r"(?i)\Aoption ", "", text))
    matches = [name for name in options if _key(name) == key]
    matches = matches or [name for alias, name in aliases.items() if _key(alias) == key]
    if not matches and key in ("true", "false", "yes", "no"):
        matches = [name for name in options if _TRUTHS.get(_key(name)) == _TRUTHS[key]]
        matches = [name for name in matches if len(name) > 1 and name.isalpha()]
    return matches[0] if len(set(matches)) == 1 else None


def several(text: str, options: Sequence[str]) -> list[str]:
    """The items of a list of options, however it is punctuated."""
    if option(text, options, {}):
        return [text]
    if is_none(text) or is_empty(text):
        return []
    text = unwrap(text)
    if not text:
        return [text]
    items = []
    for piece in re.split(r"[,;&+\n]|\band\b", text):
        if not (piece := piece.strip(_AROUND)):
            continue
        if option(piece, options, {}):
            items.append(piece)
        elif all(len(name) == 1 for name in options) and _are_letters(piece, options):
            items += piece
        else:
            items += piece.split()
    return items


def _are_letters(piece: str, options: Sequence[str]) -> bool:
    """Whether `piece` is options run together, as in "acd"."""
    return len(set(piece)) == len(piece) and all(option(letter, options, {}) for letter in piece)
