"""Reads a .txt or .yaml file of `name = value` or `name: value` lines. Nothing in it is run."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.answers import Typed, Unreadable, words
from grader.answers.patterns import lazy_pattern
from grader.answers.readings import readings
from grader.answers.spelling import flow_list, is_block_list
from grader.answers.typed import quoted
from grader.sandbox.protocol import Program
from grader.submission.heads import HEAD, KEY, with_plain_names, without_markup
from grader.submission.lines import (
    NAMED_VECTOR,
    NUMBERED_ENTRY,
    carries_on,
    indent,
    is_row,
    with_names_first,
)
from grader.submission.model import Kinds, Submission
from grader.submission.passages import without_prose
from grader.submission.strings import unquoted

_LETTER = lazy_pattern(r" *+[a-z],?")
_LABEL = lazy_pattern(KEY)
_ANSWER_NAME = lazy_pattern(r"\w+_[^\W\d]")
_TABLE_ROW = lazy_pattern(r"\s*+([^\W\d_][^\W_]*+_\w++)\t++")
_BRACKET_OR_ENTRY = lazy_pattern(rf"[][(){{}}]|[,;]\s*+{KEY}")
_JSON_OBJECT = lazy_pattern(rf"\s*+\{{(\s*+{KEY}.*)\}}\s*+", re.DOTALL)
_DECORATION = lazy_pattern(r"\s*+(?:[-=_*~.`]{3,}+\w*+|\(?\d++\)|\d++\.|\d++([-./])\d++\1\d++)\s*+")
_ROW_START = lazy_pattern(r"\s*+(?:[-−+\[(\\$]|\d)")
_CALL = lazy_pattern(r"[\w.]++[({]")
_BLOCK_SCALAR = lazy_pattern(r"[|>][-+]?\s*+")


class _Entry(Struct):
    name: str
    line: int
    margin: int
    lines: list[str]
    depth: int  # brackets still open
    parent: str = ""

    @property
    def text(self) -> str:
        block = "\n".join(self.lines[1:])
        if not self.lines[0] and block and is_block_list(block):
            return flow_list(block)
        return "\n".join(self.lines).strip().rstrip(",")

    def takes_entry(self, line: str) -> bool:
        """Whether a line such as `x2 = 5` carries on a vector that is given entry by entry."""
        last = self.lines[-1].lstrip()
        return any(
            label.match(line.lstrip()) and (not last or label.match(last))
            for label in (NUMBERED_ENTRY, NAMED_VECTOR)
        )

    def takes(self, line: str, *, after_gap: bool) -> bool:
        """Whether a line that names no answer carries on this one."""
        last = self.lines[-1]
        if self.depth > 0:
            return not after_gap or bool(_ROW_START.match(line)) or line.lstrip()[0] in "])"
        if _DECORATION.fullmatch(line) and indent(line) <= self.margin:
            return False
        if carries_on(last, line) and (not after_gap or last.endswith(("=", "*"))):
            return True
        if not last:
            is_word = not after_gap and not any(map(str.isdigit, line))
            starts_value = _ROW_START.match(line) or (not after_gap and _CALL.match(line))
            return is_row(last, line) or is_word or indent(line) > self.margin or bool(starts_value)
        if not self.lines[0] and last.lstrip().startswith("-") and line.lstrip().startswith("-"):
            return True
        if after_gap:
            return False
        if line.lstrip().startswith("+ ") or last.endswith((" +", " -")):  # a formula goes on
            return not _DECORATION.fullmatch(line)
        if _LETTER.fullmatch(last) and _LETTER.fullmatch(line):
            return True
        is_due = indent(line) > self.margin or last.endswith(",")
        starts_value = _ROW_START.match(line) or (last.endswith(",") and _CALL.match(line.lstrip()))
        return is_row(last, line) or (is_due and bool(starts_value))


def read_listing(name: str, whole: str, kinds: Kinds) -> Submission:
    text, prose = without_prose(whole, kinds)
    if braced := _JSON_OBJECT.fullmatch(text):
        text = braced[1]
    text = without_markup(text)
    given = _given(text)
    if (joined := with_plain_names(text)) != text:  # these never displace a name spelt in full
        given = _given(joined) | given
    typed = {key: answer for entries in given.values() for key, answer in _answers(entries)}
    for key, answer in typed.items():
        if (kind := kinds.get(key.casefold())) and (kind.symbolic or kind.by_hand):
            typed[key] = replace(answer, text=unquoted(answer.text))
    typed |= {key: Typed(words) for key, words in prose.items()}
    notes = []
    if re.search(r"^def \w++\(.*+\n\s++(?!\.\.\.)\S", text, re.MULTILINE):
        notes.append(f"The code in {name} was not run. Hand in code as a .py or .ipynb file.")
    again = partial(read_listing, name, whole)
    return Submission(name, typed, frozenset(), Program([]), notes, {None: whole}, again)


def _given(text: str) -> dict[str, list[tuple[str, int, str]]]:
    """For each name in lower case: how it was spelt, on which line, and with what value."""
    given: dict[str, list[tuple[str, int, str]]] = {}
    for entry in _entries(with_names_first(text)):
        if not words.is_placeholder(value := words.without_placeholder(entry.text)):
            # Under `ls:`, an `x` stands for `ls_x`.
            for key in (entry.name, f"{entry.parent}_{entry.name}")[: 2 if entry.parent else 1]:
                given.setdefault(key.casefold(), []).append((key, entry.line, value))
    return given


def _answers(entries: list[tuple[str, int, str]]) -> list[tuple[str, Typed]]:
    """One answer for every spelling of a name, which is unreadable if their values differ."""
    answer = Typed(entries[0][2])
    for (_, line, value), (_, next_line, other) in pairwise(entries):
        if not _same(value, other):
            problem = (
                f"This answer is given twice: as {quoted(value)} on line {line} and as "
                f"{quoted(other)} on line {next_line}. Keep one."
            )
            answer = Typed(other, problem)
            break
    return [(key, answer) for key, _, _ in entries]


def _entries(text: str) -> list[_Entry]:
    entries: list[_Entry] = []
    current = parent = None
    after_gap = False
    for number, written in enumerate(text.split("\n"), 1):
        line = written.partition("#")[0].rstrip()
        if not line:
            after_gap = after_gap or not written.strip()
            continue
        head = HEAD.match(line) or _TABLE_ROW.match(line)
        if current and current.takes_entry(line):
            current.lines.append(line)
        elif head and not (current and current.depth > 0 and head[1] == "dtype"):
            margin = indent(line)
            if current and current.lines == [""] and current.margin < margin:
                parent = current
            elif parent and margin <= parent.margin:
                parent = None
            for key, value in _on_one_line(head[1], line[head.end() :]):
                value = "" if _BLOCK_SCALAR.fullmatch(value) else value
                owner = parent.name if parent else ""
                entries.append(
                    current := _Entry(key, number, margin, [value], _depth(value), owner)
                )
        elif current and current.takes(line, after_gap=after_gap):
            current.lines.append(line)
            current.depth += _depth(line)
        else:
            current = None
        after_gap = False
    return entries


def _on_one_line(name: str, rest: str) -> Iterator[tuple[str, str]]:
    """The entries of a line such as `a = 1; b = [2, 3]`. In `a = x1 = 1, x2 = 2` there is one."""
    depth = start = 0
    for match in _BRACKET_OR_ENTRY.finditer(rest):
        if match[1] is None:
            depth += 1 if match[0] in "([{" else -1
        elif depth <= 0 and (_ANSWER_NAME.match(match[1]) or not _LABEL.match(rest, start)):
            yield name, rest[start : match.start()]
            name, start = match[1], match.end()
    yield name, rest[start:]


def _depth(text: str) -> int:
    opened = sum(map(text.count, ("(", "[", "{", "\\begin", "⎡", "⎛")))
    return opened - sum(map(text.count, (")", "]", "}", "\\end", "⎦", "⎠")))


def _same(one: str, other: str) -> bool:
    if one.casefold().split() == other.casefold().split():
        return True
    try:
        pairs = readings(one), readings(other)
    except Unreadable:
        return words.truth(one) is not None and words.truth(one) == words.truth(other)
    return len(pairs[0]) == len(pairs[1]) and all(
        np.array_equal(first.array.squeeze(), second.array.squeeze())
        for first, second in zip(*pairs, strict=True)
    )
