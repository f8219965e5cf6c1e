"""How a line of a typed file names its answer."""

import re

from grader.answers.patterns import lazy_pattern
from grader.submission.lines import NAME

KEY = rf"""[`"'“”*]*+({NAME})[`"'“”*]*+[^\S\n]*+(?::=|<-(?= )|[=:≈＝：])(?:\*\*|=)?[^\S\n]*+"""
HEAD = lazy_pattern(rf"[\s\u200b\ufeff]*+(?:(?:[-*•]|\(?(?:\d++[a-z]?|[a-z])[.)])\s++)?{KEY}")
_SPLIT_NAME = lazy_pattern(r"(?m)^([^\S\n]*+)([^\W\d]\w*+(?:[ .-][^\W\d]\w*+){1,3})(?= *+[=:])")
# A prompt or a number before the name, as in `>> ls_x = 1` and `Problem 2(a): ls_x = 1`.
_LEAD_IN = lazy_pattern(
    r"(?mi)^ *+(?:>++|(?:q|question|problem|exercise|part|answer)? ?[\d.]*+(?:\(?[a-z]\))?[.):]?)"
    r" ++(?=[^\W\d_]\w*+ *+[=:])"
)
_MARKED_UP = lazy_pattern(r"(?m)^( *+)(`|\*\*|\$)(\w++ *+[=:](?:(?!\2).)*)\2 *+$")


def without_markup(text: str) -> str:
    return _MARKED_UP.sub(r"\1\3", text.replace("\\_", "_"))


def with_plain_names(text: str) -> str:
    """`ls x = 1` and `Q1. ls_x = 1` as `ls_x = 1`."""
    text = _LEAD_IN.sub("", text)
    return _SPLIT_NAME.sub(lambda name: name[1] + re.sub("[ .-]", "_", name[2]), text)
