"""Where a statement ends, judged from its lines alone, for source that Python cannot parse."""

import re

from grader.answers.patterns import lazy_pattern

NAME = r"[^\W\d]\w*+"
ASSIGNMENT = lazy_pattern(rf"({NAME})[^\S\n]*+(?::=|=(?!=))")
NUMBERED_ENTRY = lazy_pattern(r"[A-Za-z]_?\d ?=(?!=)")  # as in `x1 = 5, x2 = 7`
LABELLED_ENTRY = lazy_pattern(r"[A-Za-z]_?\d? ?=(?!=)[^=]*+=")  # `u = (1, 0), v = (0, 1)`
NAMED_VECTOR = lazy_pattern(r"[-+\d./*c]*+[uvw](?: ?[-+] ?\d*+[uvw])? ?= ?[(\[]")
RESTART = lazy_pattern(
    rf"{NAME}[^\S\n]*+=(?!=)|(?:async +)?def |class |import |from [\w.]+ import "
    r"|(?:if|for|while|with) .*:\s*+$|if .*__main__"
)
# A row of numbers, in any notation.
NUMERIC_LINE = lazy_pattern(
    r"(?=[^#]*?[\d¼-¾⅐-⅞⎢⎜]|\s*+\[ ++\])"
    r"(?>(?:[^\w#=:@\"'!%]|\d(?:[eE](?=[-+\d]))?|[¼-¾⅐-⅞²³πᵀ]|sqrt|frac|pi"
    r"|(?<=[.^])T|(?<=[])])')+)(?:#.*)?"
)

_COMPOUND = lazy_pattern(r"@(?! )|(?:async|def|class|if|elif|else|for|while|try|with)\b")
_NEXT_CLAUSE = lazy_pattern(r"(?:elif|else|except|finally)\b")
_MAGIC = lazy_pattern(r"\s*+(?:[\w.,()\[\] ]++= *+)?(?:!(?!=)|%(?!time\b))")
# In `A'b`, the mark is a transpose and opens no string.
_QUOTE = r"(?:(?<![\w)\]])|(?<=\b[rf]))'"
_LEXEME = lazy_pattern(
    rf"""#.*|"{{3}}|\'{{3}}|"(?>(?:[^"\\]|\\.)*)"|{_QUOTE}(?>(?:[^'\\]|\\.)*)'|[][(){{}}]|\\.?"""
)
_MAX_OPEN = 30


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def carries_on(last: str, line: str) -> bool:
    """Whether `line` can only be more of the value whose latest line is `last`."""
    last, line = last.partition("#")[0].rstrip(), line.lstrip()
    if re.match(r"[=≈](?!=)", line):
        return True
    if not NUMERIC_LINE.fullmatch(line):
        return False
    if re.match(r"\+|- ", line) or (line.startswith("-") and not last.endswith(("]", ")"))):
        return True
    is_next_row = last.endswith("]") and re.match(r"[-+]? *+\[", line)
    return last.endswith((",", "=", "*", "...")) or line.startswith("/") or bool(is_next_row)


def is_row(last: str, line: str) -> bool:
    """Whether `line` may be the row below `last`. Below `[1, 2]`, a `2.1` is a heading."""
    is_heading = last.rstrip().endswith("]") and re.fullmatch(r"\s*+\d[^(\[]*+", line)
    return bool(NUMERIC_LINE.fullmatch(line)) and not is_heading


def with_names_first(text: str) -> str:
    """Moves a name that stands beside the middle of a tall matrix up to its first row."""
    if "⎡" not in text:
        return text
    tall = rf"(?m)^ *+(⎡.*+\n(?>(?: *+⎢.*+\n)*)) *+({NAME} *+[=:] *+)(?=[⎢⎣])"
    return re.sub(tall, r"\2\1 ", text)


def statement_end(lines: list[str], start: int) -> int:
    """The index just past the statement that begins at `lines[start]`, with its body."""
    end = logical_end(lines, start)
    head = lines[start].lstrip()
    if not (_COMPOUND.match(head) or lines[end - 1].partition("#")[0].rstrip().endswith(":")):
        return end
    margin, body_margin = indent(lines[start]), None
    is_decorator = head.startswith("@")
    index = end
    while (index := _next_code(lines, index)) < len(lines):
        line = lines[index]
        if indent(line) > margin:
            body_margin = body_margin or indent(line)
            if indent(line) < body_margin and _is_stray_answer(lines, index, body_margin):
                break
        elif is_decorator and _COMPOUND.match(line.lstrip()):
            is_decorator = line.lstrip().startswith("@")
        elif _NEXT_CLAUSE.match(line.lstrip()):
            body_margin = None
        else:
            break
        index = end = logical_end(lines, index)
    return end


def _next_code(lines: list[str], index: int) -> int:
    while index < len(lines) and lines[index].lstrip()[:1] in ("", "#"):
        index += 1
    return index


def _is_stray_answer(lines: list[str], index: int, body_margin: int) -> bool:
    """Whether a line is an assignment after a block, with a slip of the space bar before it."""
    if indent(lines[index]) > 1 or not ASSIGNMENT.match(lines[index].lstrip()):
        return False
    following = _next_code(lines, logical_end(lines, index))
    return following == len(lines) or indent(lines[following]) < body_margin


def logical_end(lines: list[str], start: int) -> int:
    """Past the line on which the brackets and strings close, or before a new statement."""
    if _MAGIC.match(lines[start]):
        ends = (i for i in range(start, len(lines)) if not lines[i].endswith("\\"))
        return next(ends, len(lines) - 1) + 1
    opened: list[str] = []
    quote = ""
    for index in range(start, len(lines)):
        line, position, is_continued = lines[index], 0, False
        if index > start and not quote and RESTART.match(line):
            is_keyword_argument = opened[-1:] == ["("] and ASSIGNMENT.match(line)
            if not is_keyword_argument or len(opened) > _MAX_OPEN:
                return index
        while True:
            if quote:
                if (position := line.find(quote, position) + 3) < 3:
                    break
                quote = ""
            if not (lexeme := _LEXEME.search(line, position)):
                break
            position = lexeme.end()
            if lexeme[0] in ('"""', "'''"):
                quote = lexeme[0]
            elif lexeme[0] in ("(", "[", "{"):
                opened.append(lexeme[0])
            elif lexeme[0] in (")", "]", "}"):
                del opened[-1:]
            is_continued = lexeme[0] == "\\"
        if not (opened or quote or is_continued):
            return index + 1
    return len(lines)
