"""A recursive-descent parser for numbers, vectors and matrices, which computes as it reads."""

import math
from enum import Enum, auto

import numpy as np

from grader.answers import arithmetic
from grader.answers.arithmetic import Value
from grader.answers.tokens import CLOSERS, END, IMAGINARY, NAME, NUMBER, TOO_DEEP, Token
from grader.answers.typed import MAX_DEPTH, MAX_ENTRIES, NoValue, Unreadable, quoted

CONSTANTS = {"pi": math.pi, "nan": math.nan} | dict.fromkeys(
    ("inf", "infinity", "infty", "oo"), math.inf
)
ARRAYS = frozenset({"array", "asarray", "matrix", "mat", "vector"})
STACKS = frozenset({"c", "list", "rbind", "cbind"})  # as R spells lists, rows and columns
FRACTIONS = frozenset({"fraction", "rational"})
CASTS = frozenset({"float", "float32", "float64", "double", "decimal", "int32", "int64"})
WORDS = frozenset({*CONSTANTS, *ARRAYS, *FRACTIONS, *CASTS, "sqrt", "frac", "span", "dtype"})

_OPERAND_STARTS = frozenset({NUMBER, NAME, "√", *CLOSERS})
_MAX_WORK = 20 * MAX_ENTRIES


class Doubt(Enum):
    """A place where notations disagree. Each names the less usual reading."""

    JOINED = auto()  # `1 -2` and `2 √3` are one number, not two
    TIGHT = auto()  # `1/2√3` is 1/(2√3)
    PYTHON_LISTS = auto()  # `[0]*3` repeats and `[1] + [2]` concatenates


class Parser:
    """One reading of the tokens: the usual one, but for the doubts in `taken`."""

    def __init__(self, tokens: list[Token], taken: frozenset[Doubt]) -> None:
        self.met: set[Doubt] = set()
        self.only_commas = True  # no space, semicolon or line break has parted two entries
        self.python_differs = False  # Python would fail on this text, or find another value
        self._tokens = tokens
        self._taken = taken
        self._position = 1
        self._next = tokens[1]
        self._group = tokens[0]  # the innermost open bracket
        self._spaces_part = True
        self._depth = 0
        self._work = 0

    def parse(self) -> Value:
        if self._next.kind == END:
            raise Unreadable("This answer is empty.")
        return self._contents(END)

    def _take(self) -> Token:
        token = self._next
        if token.kind == END:
            raise self._unexpected()
        self._position += 1
        self._next = self._tokens[self._position]
        return token

    def _expect(self, kind: str) -> Token:
        if self._next.kind != kind:
            raise self._unexpected()
        return self._take()

    def _unexpected(self) -> Unreadable:
        if self._next.kind in (END, "\n"):
            return Unreadable("This answer stops where a number should follow.")
        if self._next.text == ".":
            return Unreadable("This answer has a stray `.`, or dots in place of numbers.")
        return Unreadable(f"{quoted(self._next.text)} cannot be read here.")

    def _doubt(self, doubt: Doubt) -> bool:
        self.met.add(doubt)
        return doubt in self._taken

    def _contents(self, closer: str) -> Value:
        """Rows of entries, up to the closing bracket."""
        lines: list[list[list[Value]]] = [[]]
        while self._next.kind != closer:
            lines[-1].append(self._row(closer))
            if self._next.kind != closer and self._take().kind == "\n":
                lines.append([])
        rows = [row for line in lines for row in line]
        if len(rows) > 1:
            self.only_commas, self.python_differs = False, True
            if len(lines) > 1 and all(len(row) == 1 for row in rows) and len(lines[0]) > 1:
                return [[row[0] for row in line] for line in lines]  # `1;2` on each line
            return [row if len(row) > 1 or isinstance(row[0], float) else row[0] for row in rows]
        if not rows:
            return []
        is_list = closer in "]>" or (closer == ")" and "," in self._group.separators)
        return rows[0] if is_list or len(rows[0]) > 1 else rows[0][0]

    def _row(self, closer: str) -> list[Value]:
        runs: list[list[Value]] = [[]]  # the entries between one comma and the next
        while True:
            runs[-1].append(self._sum())
            has_comma = self._next.kind == ","
            if has_comma:
                self._take()
            if self._next.kind in (closer, ";", "\n"):
                break
            if has_comma:
                runs.append([])
            elif self._starts_entry():
                self.only_commas, self.python_differs = False, True
            else:
                raise self._unexpected()
        if len(runs) > 1 and all(len(run) > 1 for run in runs):
            return list(runs)  # `1 2, 3 4`
        return [entry for run in runs for entry in run]

    def _starts_entry(self) -> bool:
        """Whether the next token begins another entry, with no comma before it."""
        token, group = self._next, self._group
        if not self._spaces_part:
            return False
        if token.kind == "[" and self._tokens[self._position - 1].kind == "]":
            return True
        if not token.space:
            return False
        if token.kind in ("+", "-"):
            if self._tokens[self._position + 1].space:
                return False
        elif token.kind not in _OPERAND_STARTS:
            return False
        if token.kind == NUMBER or "\t" in token.space:
            return True
        is_plain_row = group.kind in ("[", "<") or bool(group.separators)
        return (is_plain_row and "," not in group.separators) or not self._doubt(Doubt.JOINED)

    def _sum(self) -> Value:
        value = self._product()
        while self._next.kind in ("+", "-") and not self._starts_entry():
            is_plus = self._take().kind == "+"
            term = self._product()
            if (
                is_plus
                and isinstance(value, list)
                and isinstance(term, list)
                and self._doubt(Doubt.PYTHON_LISTS)
            ):
                value = self._counted(value + term)
                continue
            self._note_lists(value, term)
            term = term if is_plus else arithmetic.multiply(-1.0, term)
            value = self._counted(arithmetic.add(value, term))
        return value

    def _product(self) -> Value:
        value = self._signed()
        while True:
            if self._next.kind == "*":
                self._take()
                value = self._times(value, self._signed())
            elif self._next.kind == "/":
                self._take()
                divisor = self._signed()
                while self._is_implied_factor() and self._doubt(Doubt.TIGHT):
                    divisor = self._counted(arithmetic.multiply(divisor, self._power()))
                self._note_lists(value, divisor)
                value = self._counted(arithmetic.divide(value, divisor))
            elif self._is_implied_factor():
                self.python_differs = True
                value = self._counted(arithmetic.multiply(value, self._power()))
            else:
                return value

    def _is_implied_factor(self) -> bool:
        kind = self._next.kind
        return kind in _OPERAND_STARTS and kind != NUMBER and not self._starts_entry()

    def _times(self, left: Value, right: Value) -> Value:
        items, count = (left, right) if isinstance(left, list) else (right, left)
        copies = int(count) if isinstance(count, float) and count.is_integer() else 0
        if isinstance(items, list) and copies > 1 and self._doubt(Doubt.PYTHON_LISTS):
            if max(arithmetic.as_array(items).size, 1) * copies > MAX_ENTRIES:
                raise NoValue(f"This answer has more than {MAX_ENTRIES:,} entries.")
            return self._counted(items * copies)
        self._note_lists(left, right)
        return self._counted(arithmetic.multiply(left, right))

    def _note_lists(self, *operands: Value) -> None:
        """Python has no arithmetic on lists, unless an array takes part."""
        types = set(map(type, operands))
        self.python_differs |= list in types and np.ndarray not in types

    def _counted(self, value: Value) -> Value:
        if not isinstance(value, float):
            self._work += arithmetic.as_array(value).size + 20
            if self._work > _MAX_WORK:
                raise NoValue("This answer leaves too much arithmetic undone.")
        return value

    def _signed(self) -> Value:
        if self._next.kind not in ("+", "-"):
            return self._power()
        sign = 1.0
        while self._next.kind in ("+", "-"):
            sign *= -1.0 if self._take().kind == "-" else 1.0
        value = self._power()
        if isinstance(value, float):
            return sign * value
        self._note_lists(value)
        return self._counted(arithmetic.multiply(sign, value))

    def _power(self) -> Value:
        self._depth += 1
        if self._depth > 2 * MAX_DEPTH + 2:
            raise NoValue(TOO_DEEP)
        value = self._atom()
        while self._next.kind in ("'", ".T"):
            flat_is_row = self._take().kind == "'"
            self.python_differs |= flat_is_row or isinstance(value, list)
            value = arithmetic.transpose(value, flat_is_row=flat_is_row)
        if self._next.kind == "^":
            self.python_differs |= self._take().text == "^"
            value = arithmetic.power(value, self._signed())
        self._depth -= 1
        return value

    def _atom(self) -> Value:
        if self._next.kind not in _OPERAND_STARTS:
            raise self._unexpected()
        token = self._take()
        if token.kind == NUMBER:
            return token.value
        if token.kind in CLOSERS:
            return self._bracketed(token)
        word = token.text.lower()
        if word in CONSTANTS:
            return CONSTANTS[word]
        if word in ("sqrt", "√"):
            if self._next.kind in ("(", "{"):
                return arithmetic.root(self._argument())
            return arithmetic.root(self._expect(NUMBER).value)
        if word == "frac":
            return self._counted(arithmetic.divide(self._argument(), self._argument()))
        if word == "span":
            return self._argument(spaces_part=True)
        if token.text in STACKS and self._next.kind == "(":
            self.python_differs = True
            stacked = self._argument()
            return arithmetic.transpose(stacked, flat_is_row=False) if word == "cbind" else stacked
        if word in ARRAYS | FRACTIONS | CASTS:
            return self._call(word)
        if token.text in ("i", "j"):
            raise NoValue(IMAGINARY)
        raise Unreadable(f"{quoted(token.text)} is not a number.")

    def _argument(self, *, spaces_part: bool = False) -> Value:
        if self._next.kind not in CLOSERS:
            raise self._unexpected()
        return self._bracketed(self._take(), spaces_part=spaces_part)

    def _bracketed(self, opener: Token, *, spaces_part: bool = True) -> Value:
        outer = self._group, self._spaces_part
        self._group, self._spaces_part = opener, spaces_part
        value = self._contents(CLOSERS[opener.kind])
        self._take()
        self._group, self._spaces_part = outer
        return value

    def _call(self, function: str) -> Value:
        outer = self._group, self._spaces_part
        self._group, self._spaces_part = self._expect("("), False
        value = self._sum()
        if self._next.kind == ",":
            self._take()
            if function in FRACTIONS and self._next.kind != ")":
                value = arithmetic.divide(value, self._sum())
            elif function in ARRAYS and self._next.kind == "[":  # Maxima's rows
                self.python_differs = True
                value = [value, *self._row(")")]
            elif function in ARRAYS and self._next.kind != ")":
                self._dtype(value)
        if self._next.kind == ",":
            self._take()
        self._expect(")")
        self._group, self._spaces_part = outer
        if function.startswith("int") and not arithmetic.scalar(value, "this").is_integer():
            raise Unreadable(f"`{function}` would cut this number short.")
        if function in ARRAYS and not isinstance(value, float):
            return self._counted(arithmetic.as_array(value))
        return value

    def _dtype(self, value: Value) -> None:
        if self._next.text == "dtype":
            self._take()
            self._expect("=")
        is_quoted = self._next.kind == "(" and self._take()
        dtype = self._expect(NAME).text
        if is_quoted:
            self._expect(")")
        array = arithmetic.as_array(value)
        is_whole = dtype.startswith("int") and np.array_equal(array, np.trunc(array))
        if not (is_whole or dtype.startswith(("float", "double", "object"))):
            raise Unreadable(f"The type {quoted(dtype)} would change these numbers.")
