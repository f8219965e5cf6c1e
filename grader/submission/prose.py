"""Finds the answers to written parts in Python and in Markdown cells."""

import re
from collections.abc import Sequence, Set
from inspect import cleandoc

from msgspec.structs import replace

from grader.answers.patterns import lazy_pattern
from grader.answers.words import is_placeholder
from grader.submission.lines import NAME, RESTART, logical_end
from grader.submission.model import Kinds
from grader.submission.notebook import Cell
from grader.submission.splitting import parse
from grader.submission.strings import STRING, as_meant
from grader.submission.writings import Position, Writings

_MOST_ANSWERS_IN_A_CELL = 200  # any more are left to Python
_HEAD = lazy_pattern(rf"(?m)^([ \t]*+)({NAME})[ \t]*+(?:: *+str *+)?[=:](?!=)[ \t]*+")
_GAP = r"(?:\s|\\\n)*+"
_BEFORE_STRINGS = lazy_pattern(rf"(?:\.{{3}})?{_GAP}(\(?){_GAP}")
_LINE_END = lazy_pattern(r"[ \t;]*+(?:\.{3} *+)?(?:#.*+)?(?=\n|\Z)")
_COMMENTS = lazy_pattern(r"(?:\.{3})?[ \t]*+((?:#.*+)?(?>(?:\n[ \t]*+#.*+)*))(?=\n|\Z)")
_TITLE = lazy_pattern(
    r"(?i)[\s#>*_`]*+(?:answer(?: to| for)?:? )?[*`]*+([^\W_](?:\\?_(?=[^\W_])|[^\W_])*+)"
    r"(?:[*_`]*+ *+[:=][*_`]*+|[*_`]*+ *+(?=\n|\Z))"
)
_NEW_PROBLEM = lazy_pattern(r"(?i)\s*+##? +(?:\d|(?:problem|question|exercise|task|part)\b)")
_PLOTS = lazy_pattern(
    r"(?m)^[^#\n]*?\b(?:plot\w*+|scatter|imshow|matshow|hist|bar|semilog[xy]|loglog|contourf?"
    r"|quiver|arrow|stem|show|savefig|subplots|figure)\("
)


def with_plain_strings(cell: Cell, kinds: Kinds) -> Cell:
    """Each written answer as one valid string, so that none of its lines is taken for code."""
    if not cell.is_code:
        return cell
    source, pieces, position, answers = cell.source, [], 0, 0
    while head := _HEAD.search(source, position):
        kind = kinds.get(head[2].casefold())
        found = None
        if kind and kind.by_hand and (answers := answers + 1) <= _MOST_ANSWERS_IN_A_CELL:
            found = _answer(source, head.end(), kinds)
        if found is None:
            pieces.append(source[position : head.end()])
            position = head.end()
            continue
        text, end = found
        statement = f"{head[1]}{head[2]} = {cleandoc(text)!r}"
        pieces += [source[position : head.start()], statement]
        pieces.append("\n" * source.count("\n", head.start(), end))
        position = end
    return replace(cell, source="".join([*pieces, source[position:]]))


def _answer(source: str, start: int, kinds: Kinds) -> tuple[str, int] | None:
    """The text that starts here and where it ends, or None if Python has to work it out."""
    if strings := _strings(source, start):
        return strings
    if comments := _COMMENTS.match(source, start):
        if text := re.sub(r"(?m)^[ \t]*+# ?", "", comments[1]).strip():
            return text, comments.end()
        if source.startswith("...", start):
            return None
    lines = source[start:].split("\n")
    if isinstance(parse("_ = " + "\n".join(lines[: logical_end(lines, 0)])), list):
        return None
    ends = (index for index in range(1, len(lines)) if _ends_prose(lines, index, kinds))
    text = "\n".join(lines[: next(ends, len(lines))]).rstrip()
    return text.removeprefix("...").removeprefix('r"""').strip("\"' "), start + len(text)


def _strings(source: str, start: int) -> tuple[str, int] | None:
    """Strings alone, side by side in brackets or added up."""
    before = _BEFORE_STRINGS.match(source, start)
    assert before
    between = re.compile(rf"{_GAP}\+?{_GAP}" if before[1] else r"(?:[ \t+]|\\\n)*+")
    texts, position, end = [], before.end(), start
    while string := STRING.match(source, position):
        texts.append(as_meant(string))
        end = position = string.end()
        if gap := between.match(source, end):
            position = gap.end()
    if before[1]:
        if not source.startswith(")", position):
            return None
        end = position + 1
    rest = _LINE_END.match(source, end)
    return ("".join(texts), rest.end()) if texts and rest else None


def _ends_prose(lines: list[str], index: int, kinds: Kinds) -> bool:
    line = lines[index]
    head = _HEAD.match(line)
    if (head and head[2].casefold() in kinds) or line.startswith(("def ", "import ")):
        return True
    is_code = line.startswith("#") or (RESTART.match(line) and isinstance(parse(line), list))
    return not lines[index - 1].strip() and bool(is_code)


def writings(cells: Sequence[Cell], kinds: Kinds) -> Writings:
    """`cells` are those of a notebook, or the one of a script."""
    names = {name for name, kind in kinds.items() if kind.by_hand}
    places: dict[str, Position] = {}
    texts: dict[str, str] = {}
    pictures: list[tuple[Position, bytes]] = []
    loose: list[tuple[Position, str]] = []
    unsaved, current = set(), None
    for cell in cells:
        where, saved = (cell.number or 0, 0), cell.pictures()
        if cell.is_code:
            if any(head[2].casefold() in kinds for head in _HEAD.finditer(cell.source)):
                current = None
            _note_assignments(cell, names, places, texts)
            if not saved and _PLOTS.search(cell.source):
                unsaved.add(cell.number)
        elif _is_handed_out(cell, kinds) and not _titled(cell, names):
            current, saved = None, []
        elif titled := _titled(cell, names):
            current, text = titled
            places[current], texts[current] = where, text or texts.get(current, "")
        elif current and not _NEW_PROBLEM.match(cell.source):
            where = places[current]
            texts[current] = f"{texts[current]}\n\n{cell.prose}".strip()
        else:
            current = None
            if re.search(r"(?m)^[^#\n]", cell.prose) and not is_placeholder(cell.prose):
                loose.append((where, cell.prose))
        pictures += [(where, picture) for picture in saved]
    found = Writings(places, texts, pictures, frozenset(unsaved))
    for name in names:
        if not texts.get(name):
            texts[name] = "\n\n".join(text for where, text in loose if found.belongs(where, name))
    return found


def _note_assignments(
    cell: Cell, names: Set[str], places: dict[str, Position], texts: dict[str, str]
) -> None:
    """`why = A is invertible` is Python, so its words are kept in case it gives no text."""
    source = cell.source
    last = {head[2].casefold(): head for head in _HEAD.finditer(source)}
    for name in names & last.keys():
        line = source.count("\n", 0, last[name].start()) + 1
        places[name] = (cell.number, 0) if cell.number else (0, line)
        rest = source[last[name].end() :]
        string = STRING.match(rest.lstrip("rf"))
        words = cleandoc(as_meant(string)) if string else rest.partition("\n")[0]
        if not is_placeholder(words):
            texts[name] = words


def _titled(cell: Cell, names: Set[str]) -> tuple[str, str] | None:
    """The part that a Markdown cell answers, by its first words or its tag, and its text."""
    text, title = cell.prose, _TITLE.match(cell.prose)
    tagged = (tag.removeprefix("answer:").casefold() for tag in cell.tags)
    name = next((tag for tag in tagged if tag in names), None)
    if title and (written := title[1].replace("\\", "").casefold()) in names:
        name, text = written, text[title.end() :]
    text = text.strip().removeprefix("...").strip()
    return (name, "" if is_placeholder(text) else text) if name else None


def _is_handed_out(cell: Cell, kinds: Kinds) -> bool:
    """Whether this is the starter's own wording. Colab gives its cells new ids."""
    has_id = re.fullmatch(r"cell-\d++", str(cell.saved.get("id")))
    listed = re.findall(r"(?m)^`(\w++)`: ", cell.source)
    is_heading = cell.number == 1 and cell.source.startswith("# ")
    return bool(has_id) or is_heading or any(name.casefold() in kinds for name in listed)
