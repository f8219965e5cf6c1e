"""Finds the assignments that state an answer outright, and gives Python the value as meant."""

import ast
import builtins
import keyword
import re
from collections.abc import Set
from typing import Any

from msgspec import Struct

from grader.answers import sets, words
from grader.answers.parser import WORDS
from grader.answers.patterns import lazy_pattern
from grader.answers.readings import Parse, readings
from grader.answers.spelling import plain_characters
from grader.answers.tokens import MODULES
from grader.answers.typed import NoValue, Unreadable
from grader.submission.lines import LABELLED_ENTRY, NAME, NUMBERED_ENTRY
from grader.submission.splitting import Piece
from grader.submission.strings import STRING, as_meant, has_bare_tex, unquoted

_TARGET = lazy_pattern(rf"({NAME})[^\S\n]*+(?::=|(?::[\w .\[\]|]++)?=(?!=))[^\S\n]*+")
_LABEL = lazy_pattern(rf"({NAME}) *+: *+(?!(?:float|int|bool|str|list|tuple|np\.ndarray)(?:\[|\Z))")
_UNSIGNED = r"(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
_ORDINARY = lazy_pattern(rf"(?>(?:[\[(\s]*+-?{_UNSIGNED}(?: ?/ ?{_UNSIGNED})?[])\s]*+(?:,|\Z))+)")
# As a starter writes its givens, which are most of a file.
PLAIN_ARRAY = lazy_pattern(
    r"np\.array\(\[(?!.*(?://|\]\s*+[-/\[]))[][\d\s,./-]*+dtype=float\)", re.DOTALL
)
_DECIMAL_COMMA = lazy_pattern(r"-?0,(?!1\Z)\d*[1-9]")  # nobody means the pair (0, 667)
_PYTHON_WORDS = frozenset({*vars(builtins), *keyword.kwlist})
_R_CALL = lazy_pattern(r"(?<![\w.])(?:c|[rc]bind|list(?=\(c\())(?=\()")
_NOT_CODE = lazy_pattern(r"""#.*+|"[^"\n]*+"|(?<![\w)\]])'[^'\n]*+'""")
_WORD = lazy_pattern(
    rf"{_UNSIGNED}(?:[ij]\b)?|[.^] ?T\b|\^\{{T\}}|\.transpose\(\)|\\[a-z]++(?:\{{[a-zA-Z]++\}})?"
    rf"|({NAME}(?>(?:\.{NAME})*))"
)
_CODE = lazy_pattern(r"[A-Za-z][(\[]|@")
_MAKES_TEXT = lazy_pattern(r""""|(?:\Af?|[\s(+,])'|\Astr\(""")
_PHRASE = lazy_pattern(r"(?>(?:[^\W\d]\w*+(?![(\[])(?>(?:[-'/][^\W\d]\w*+)*)|[][(){}, ]|\.\Z)+)")


class Scope(Struct, frozen=True):
    assigned: Set[str]  # every name that the file sets, other than by an import
    imported: Set[str]
    functions: Set[str]
    is_open: bool  # `from module import *` or `globals()` may define any name

    @property
    def has_numpy(self) -> bool:
        return "np" in self.imported and "np" not in self.assigned


class Literal(Struct, frozen=True):
    names: list[str]
    text: str
    python: str | None  # the statement to run in its place, or None if it has no value
    mutable: bool = False
    certain: bool = True  # False: only running it tells a word from an imported name
    entries: list[Any] | None = None
    fallback: str | None = None  # to run if that statement fails
    in_python: list[Any] | None = None  # the value, where other notations would find another


def assignment(piece: Piece) -> tuple[list[str], str] | None:
    """The names and the text of the value, for `a = b = value` and for `a: value`."""
    names: list[str] = []
    position = 0
    if piece.node is not None and not isinstance(piece.node, ast.Assign | ast.AnnAssign):
        return None
    while target := _TARGET.match(piece.source, position):
        labels = (label.match(piece.source, position) for label in (NUMBERED_ENTRY, LABELLED_ENTRY))
        if names and piece.node is None and any(labels):
            break
        names.append(target[1])
        position = target.end()
    if isinstance(piece.node, ast.Assign) and len(names) != len(piece.node.targets):
        return None
    if not names and "=" not in piece.source and (label := _LABEL.match(piece.source)):
        names, position = [label[1]], label.end()
    are_names = all(name.isidentifier() and not keyword.iskeyword(name) for name in names)
    return (names, piece.source[position:]) if names and are_names else None


def literal(piece: Piece, names: list[str], text: str, scope: Scope) -> Literal | None:
    """The assignment as a literal, unless its value takes code to compute."""
    value: ast.expr | None = getattr(piece.node, "value", None)
    head = "".join(f"{name} = " for name in names)
    if value is not None:
        if _DECIMAL_COMMA.fullmatch(text):
            return Literal(names, text, head + text.replace(",", "."))
        if _ORDINARY.fullmatch(text):
            return Literal(names, text, piece.source, mutable="[" in text)
        if PLAIN_ARRAY.fullmatch(text) and scope.has_numpy:
            return Literal(names, text, piece.source, mutable=True)
        if _picks_an_entry(value) or text.startswith(("0x", "0b", "0o")):
            return None
        if isinstance(value, ast.Constant):
            is_plain_string = isinstance(value.value, str) and "\\" not in text
            meant = str(value.value) if is_plain_string else unquoted(text)
            return Literal(names, meant, piece.source)
        if isinstance(value, ast.List) and (strings := _strings(value, text)):
            return Literal(names, text, piece.source, mutable=True, entries=strings)
        if isinstance(value, ast.List | ast.Tuple | ast.Set) and _all_constant(value.elts):
            return Literal(names, text, piece.source, mutable=True)

    code = plain_characters(_NOT_CODE.sub("", text)).strip().rstrip(";")
    if value is not None and "//" in code:  # Python's floor division, not Julia's fraction
        return None
    if sets.combined(code) and _are_parameters(code, scope):
        return Literal(names, text, None)
    if value is None and sets.labelled(code):
        return Literal(names, text, None)
    if value is None and NUMBERED_ENTRY.match(code):
        code = NUMBERED_ENTRY.sub("", code)
    if "c" not in scope.functions:
        code = _R_CALL.sub("", code)
    used = {word for word in _WORD.findall(code) if word}
    roots = {word.partition(".")[0] for word in used}
    if not roots.isdisjoint(scope.assigned):
        return None
    if unknown := {word for word in used if not _is_notation(word)}:
        if not roots.isdisjoint(scope.imported) or any("." in word for word in unknown):
            return None
        if _PHRASE.fullmatch(code) and (value is None or not unknown <= _PYTHON_WORDS):
            meant = head + _word_source(code)
            if value is None:
                return Literal(names, text, meant)
            return Literal(names, text, piece.source, certain=not scope.is_open, fallback=meant)
        is_code = value is not None or _CODE.search(code) or unknown & _PYTHON_WORDS
        return None if is_code else _numeric(piece, names, text, head, needs_import=True)
    return _numeric(piece, names, text, head, needs_import=not roots <= scope.imported)


def formula(
    piece: Piece, names: list[str], text: str, strings: Set[str], *, is_used: bool
) -> Literal | None:
    """A formula, in quotes or not, unless code puts its text together from `strings`."""
    head = "".join(f"{name} = " for name in names)
    text = re.sub(r"#.*+", "", text).strip().rstrip(";")
    if string := STRING.fullmatch(text):
        return Literal(names, as_meant(string), head + repr(as_meant(string)))
    if piece.node is None:
        return Literal(names, text, head + repr(text))
    if text in strings or _MAKES_TEXT.search(text):
        return None
    # Its letters may be variables too, and later code may then use its value.
    guarded = f"try: {piece.source}\nexcept Exception: pass"
    return Literal(names, text, guarded if is_used else head + repr(text))


def _numeric(
    piece: Piece, names: list[str], text: str, head: str, *, needs_import: bool
) -> Literal | None:
    is_python = getattr(piece.node, "value", None) is not None
    try:
        found = readings(text)
    except NoValue:
        return Literal(names, text, piece.source if is_python and "^" not in text else None)
    except Unreadable:
        return None if is_python else Literal(names, text, None)
    alike = [one for one in found if not one.python_differs and one.commas == "entries"]
    reading = alike[0] if is_python and alike else _likeliest(text, found)
    python = head + _value_source(reading, keep_list=is_python)
    mutable = reading.array.ndim > 0
    if not (is_python and alike):
        return Literal(names, text, python, mutable)
    return Literal(
        names,
        text,
        piece.source,
        mutable,
        fallback=python if needs_import else None,
        in_python=reading.array.tolist() if mutable and len(found) > 1 else None,
    )


def _are_parameters(code: str, scope: Scope) -> bool:
    """Whether the letters of `s(1, 0) + t*(0, 1)` stand for any numbers, and not for Python's."""
    called = set(re.findall(rf"({NAME})\(", code)) - WORDS
    others = set(re.findall(NAME, code)) - called - WORDS
    is_defined = called & scope.functions or others & scope.assigned
    return not (is_defined or called & scope.imported or called == {"c"})


def _strings(value: ast.List, text: str) -> list[Any] | None:
    """A list of strings, or of lists of them, as Python reads it."""
    nodes = [
        each for row in value.elts for each in (row.elts if isinstance(row, ast.List) else [row])
    ]
    are_strings = all(isinstance(n, ast.Constant) and isinstance(n.value, str) for n in nodes)
    return ast.literal_eval(value) if nodes and are_strings and not has_bare_tex(text) else None


def _picks_an_entry(value: ast.expr) -> bool:
    """As `[6][0]` does, where `[1][2]` can only be two rows."""
    match value:
        case ast.Subscript(ast.List(entries), ast.Constant(int(index))):
            return index < len(entries)
    return False


def _all_constant(nodes: list[ast.expr]) -> bool:
    return all(isinstance(node, ast.Constant) for node in nodes)


def _is_notation(word: str) -> bool:
    module, _, name = word.removesuffix(".T").removesuffix(".transpose").rpartition(".")
    return module in ("", *MODULES) and name.lower() in WORDS


def _word_source(phrase: str) -> str:
    if words.is_none(phrase):
        return "None"
    truth = words.truth(phrase) if len(phrase) > 1 else None
    return repr(phrase if truth is None else truth)


def _likeliest(text: str, found: list[Parse]) -> Parse:
    """With no shape to go by, `[1,2; 3,4]` is a matrix, and `(0,5; 1,5)` has decimal commas."""
    commas = [reading for reading in found if reading.commas == "decimals"]
    is_matlab = text.lstrip().startswith("[") and not re.search(r"\d,0\d|\d,\d++ ", text)
    return commas[0] if commas and not is_matlab else found[0]


def _value_source(reading: Parse, *, keep_list: bool) -> str:
    array = reading.array
    if array.ndim == 0 or (keep_list and isinstance(reading.value, list)):
        return _nested_source(array.tolist())
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]  # a column would broadcast against the flat vectors around it
    return f"__import__('numpy').array({_nested_source(array.tolist())}, dtype=float)"


def _nested_source(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_nested_source, value))}]"
    if value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    return repr(value) if repr(value)[-1].isdigit() else f"float('{value}')"
