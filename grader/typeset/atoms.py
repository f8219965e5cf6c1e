"""Which symbol a token of TeX is, and which part it plays in its row."""

from functools import lru_cache

from grader.typeset import symbols
from grader.typeset.formula import Atom, Row, Scripts, Space

_SYNTAX = {"", *"{}&^_'~%#$\\"}
_BEFORE_AN_OPERAND = {"bin", "rel", "open", "punct", "large", "name", "limit"}


@lru_cache(maxsize=4096)
def atom_of(token: str, font: str) -> Atom | None:
    """The symbol that a token stands for, if it stands for one."""
    if token in _SYNTAX:
        return None
    if token[0] in "0123456789":
        return Atom("number", token, font)
    if known := symbols.COMMANDS.get(token) or symbols.CHARACTERS.get(token):
        return Atom(*known, font if known[1].isalpha() else "")
    return None if token[0] == "\\" else Atom("letter" if token.isalpha() else "ord", token, font)


def settle_kinds(row: Row, continues: bool) -> None:
    """Tell a sign from an operator, and an opening bar from a closing one, by what precedes it."""
    previous = "ord" if continues else "open"
    open_bars: list[str] = []
    for place, node in enumerate(row):
        atom = node.base if isinstance(node, Scripts) else node
        if not isinstance(atom, Atom):
            previous = previous if isinstance(node, Space) else "ord"
            continue
        kind, text, font = atom
        if kind == "bin" and previous in _BEFORE_AN_OPERAND:
            kind = "ord"
        elif kind == "bar":
            if open_bars[-1:] == [text] and previous not in _BEFORE_AN_OPERAND:
                kind = "close"
                open_bars.pop()
            else:
                kind = "open"
                open_bars.append(text)
        elif text == "…" and previous in ("bin", "rel") and place + 1 < len(row):
            text = "⋯"
        if kind != atom.kind or text != atom.text:
            if isinstance(node, Scripts):
                node.base = Atom(kind, text, font)
            else:
                row[place] = Atom(kind, text, font)
        previous = kind
