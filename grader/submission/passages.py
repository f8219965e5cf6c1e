"""Takes the answers to written parts out of a typed file, before its other lines are read."""

from collections import Counter
from inspect import cleandoc

from msgspec import Struct

from grader.answers.patterns import lazy_pattern
from grader.answers.words import is_placeholder
from grader.submission.heads import HEAD, with_plain_names, without_markup
from grader.submission.lines import indent
from grader.submission.model import Kinds
from grader.submission.strings import unquoted

_SENTENCE = lazy_pattern(r"\b(?:is|are|has|gives|so|since|because|would|which) [a-z]")
_OPENING = lazy_pattern(r"\A\s*+(?:\.{3}|[|>][-+]?(?= *+\n))")  # the starter's, or YAML's


class _Head(Struct, frozen=True):
    name: str
    value: str


def without_prose(text: str, kinds: Kinds) -> tuple[str, dict[str, str]]:
    """The file with a blank line for each of prose, and that prose by its answer's name."""
    if not any(kind.by_hand for kind in kinds.values()):
        return text, {}
    lines = text.split("\n")
    heads = _heads(lines, kinds)
    given = Counter(head.name for head in heads.values() if not is_placeholder(head.value))
    passages: dict[str, list[str]] = {}
    current: list[str] | None = None
    for index, line in enumerate(lines):
        head = heads.get(index)
        if head and kinds[head.name].by_hand:
            current = passages.setdefault(head.name, [])
            _drop_last_comments(current)
            current.append(head.value.removeprefix("..."))
        elif current is None:
            continue
        elif head and not _is_quoted(head, given[head.name] > 1, text_above=current[-1]):
            current = None
            continue
        else:
            current.append(line)
            given[head.name if head else ""] -= 1
        lines[index] = ""
    prose = {name: _cleaned(passage) for name, passage in passages.items()}
    return "\n".join(lines), {name: words for name, words in prose.items() if words}


def _heads(lines: list[str], kinds: Kinds) -> dict[int, _Head]:
    """The lines that begin with an answer's name. Under `ls:`, an `x` stands for `ls_x`."""
    heads, parent, margin = {}, "", 0
    for index, line in enumerate(lines):
        if not (head := HEAD.match(plain := with_plain_names(without_markup(line)))):
            continue
        name, value = head[1].casefold(), plain[head.end() :]
        if indent(line) > margin and f"{parent}_{name}" in kinds:
            name = f"{parent}_{name}"
        if name in kinds:
            heads[index] = _Head(name, value)
        elif not value and any(known.startswith(f"{name}_") for known in kinds):
            parent, margin = name, indent(line)
    return heads


def _is_quoted(head: _Head, is_given_elsewhere: bool, text_above: str) -> bool:
    """Whether a line of prose only happens to begin with another answer's name."""
    is_set_apart = text_above.strip()[:1] in ("", "#")
    return is_given_elsewhere and (not is_set_apart or bool(_SENTENCE.search(head.value)))


def _drop_last_comments(passage: list[str]) -> None:
    """In a starter they are the next part's wording."""
    while passage and passage[-1].strip()[:1] in ("", "#"):
        passage.pop()


def _cleaned(passage: list[str]) -> str:
    _drop_last_comments(passage)
    text = cleandoc(unquoted(_OPENING.sub("", "\n".join(passage))))
    return "" if is_placeholder(text) else text.strip()
