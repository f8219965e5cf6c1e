"""Tokens to a tree. Factors are left in a chain, since only their shapes can group them."""

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from math import pi

from grader.answers import Unreadable
from grader.expressions.formulas.spelling import FormulaToken
from grader.expressions.formulas.symbols import Symbol
from grader.expressions.tree import Node, apply, constant, name
from grader.model import givens
from grader.support.phrases import counted

DEEPEST = 25
TOUCHING, SPACED = "", " "  # factors with no sign between them
ENTRYWISE, ENTRYWISE_IF_ALIKE = "⊙", "* in a sum"

_CLOSING = {"(": ")", "[": "]", "{": "}", "‖": "‖", "|": "|", "<": ">"}
_JOINTS = {"*", "@", "·", "/", "⊙", "\\"}
_STARTS = {"number", "symbol", "size", "function", "I", "𝟙", "pi", "e", "√", *_CLOSING}
_ENDS = {"number", "symbol", "size", "pi", "e", ")", "]", "}"}
_ARGUMENTS = dict.fromkeys(
    ("dot", "outer", "solve", "lstsq", "matrix_power"), (2,)
) | dict.fromkeys(("norm", "min", "max", "ones", "zeros", "eye"), (1, 2))
_RAISED_MARKS = {"⊤": ["T"], "'": ["T"], "†": ["pinv"], "+": ["pinv"], "-⊤": ["inv", "T"]}
_MARKS = {"⊤": "T", "'": "T", "†": "pinv"}


def parse(tokens: Iterable[FormulaToken], symbols: tuple[Symbol, ...]) -> Node:
    parser = _Parser(list(tokens), symbols)
    return parser.items("end")


def with_cells_apart(tokens: list[FormulaToken]) -> list[FormulaToken]:
    """With a comma for each space that parts two entries in MATLAB, as in `[7 -2; 2 9]`."""
    result, opened = tokens[:1], list[str]()
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if before.kind in ("(", "[", "{"):
            opened.append(before.kind)
        elif before.kind in (")", "]", "}"):
            del opened[-1:]
        starts = token.kind in _STARTS or (token.kind in ("+", "-") and not after.is_spaced)
        if opened[-1:] == ["["] and before.kind in _ENDS and token.is_spaced and starts:
            result.append(FormulaToken(","))
        result.append(token)
    return result + tokens[-1:]


class _Parser:
    def __init__(self, tokens: list[FormulaToken], symbols: tuple[Symbol, ...]) -> None:
        self._tokens, self._at = tokens, 0
        self._shapes = {symbol.name: symbol.shape for symbol in symbols}
        self._open: list[str] = []  # what closes each bracket that we are in
        self._depth = 0

    @property
    def _next(self) -> FormulaToken:
        return self._tokens[self._at]

    def _take(self, *kinds: str) -> FormulaToken | None:
        token = self._next
        if token.kind not in kinds:
            return None
        self._at = min(self._at + 1, len(self._tokens) - 1)
        return token

    def _unexpected(self) -> Unreadable:
        token = self._next
        if token.kind == "end":
            is_open = self._open[-1] != "end"
            return Unreadable(
                f"A closing `{self._open[-1]}` is missing."
                if is_open
                else "The formula ends too soon."
            )
        if token.kind in ")]}" and token.kind != self._open[-1]:
            return Unreadable(f"The `{token.kind}` closes no bracket.")
        before = self._tokens[self._at - 1]
        after = f" after `{before.text or before.kind}`" if self._at else " at the start"
        return Unreadable(f"`{token.text or token.kind}` cannot stand{after}.")

    def _rows(self, closing: str) -> list[list[Node]]:
        self._open.append(closing)
        rows = [[self._sum()]]
        while closing != "end" and (separator := self._take(",", "&", ";")):
            if self._next.kind == closing:
                break
            if separator.kind == ";":
                rows.append([])
            rows[-1].append(constant("fro") if self._take("F") else self._sum())
        if not self._take(closing):
            raise self._unexpected()
        self._open.pop()
        return rows

    def items(self, closing: str) -> Node:
        """One thing, or a vector or a matrix of several."""
        rows = self._rows(closing)
        if len(rows) == 1 or all(len(row) == 1 for row in rows):
            cells = [cell for row in rows for cell in row]
            return cells[0] if len(cells) == 1 else apply("list", *cells)
        return apply("list", *(apply("list", *row) for row in rows))

    def _sum(self) -> Node:
        tree = self._signed()
        while sign := self._take("+", "-"):
            tree = apply(sign.kind, tree, self._signed())
        return tree

    def _minus_signs(self) -> bool:
        is_negative = False
        while sign := self._take("+", "-"):
            is_negative ^= sign.kind == "-"
        return is_negative

    def _signed(self) -> Node:
        is_negative = self._minus_signs()
        factors, joints = [self._factor()], []
        while True:
            token = self._next
            if self._take(*_JOINTS):
                joints.append(token.kind)
                is_opposite = self._minus_signs()
                factors.append(apply("negate", self._factor()) if is_opposite else self._factor())
            elif token.kind in _STARTS and token.kind != self._open[-1]:
                before = self._tokens[self._at - 1].kind
                if token.kind == "number" and (
                    before == "number" or (before == "symbol" and not token.is_spaced)
                ):
                    raise self._unexpected()
                joints.append(SPACED if token.is_spaced else TOUCHING)
                factors.append(self._factor())
            else:
                break
        if len(factors) > DEEPEST:
            raise Unreadable(f"A product is limited to {DEEPEST} factors.")
        tree = Node("chain", tuple(factors), tuple(joints)) if joints else factors[0]
        return apply("negate", tree) if is_negative else tree

    def _factor(self) -> Node:
        self._depth += 1
        if self._depth > DEEPEST:
            raise Unreadable(f"A formula is limited to {DEEPEST} levels of brackets.")
        tree = self._atom()
        for _ in range(DEEPEST):
            if mark := self._take(*_MARKS):
                tree = apply(_MARKS[mark.kind], tree)
            elif self._take("^"):
                tree = self._raised(tree)
            elif self._take("."):
                tree = self._method(tree)
            elif self._is_indexed(tree):
                tree = self._indexed(tree)
            else:
                break
        self._depth -= 1
        return tree

    def _is_indexed(self, tree: Node) -> bool:
        is_index = self._peek("[", "number", "]") or self._peek("[", "number", ",", "number", "]")
        return is_index and not self._next.is_spaced and tree.op != "constant"

    def _indexed(self, tree: Node) -> Node:
        self._take("[")
        return apply("index", tree, *self._rows("]")[0])

    def _peek(self, *kinds: str) -> bool:
        return tuple(t.kind for t in self._tokens[self._at : self._at + len(kinds)]) == kinds

    def _raised(self, base: Node) -> Node:
        for marks, ops in _RAISED_MARKS.items():
            for kinds in (marks, f"({marks})", f"{{{marks}}}"):
                if self._peek(*kinds):
                    self._at += len(kinds)
                    return reduce(lambda tree, op: apply(op, tree), ops, base)
        is_negative = self._minus_signs()
        exponent = self._atom()
        if self._is_indexed(exponent):
            exponent = self._indexed(exponent)
        if self._peek("^", "number"):
            raise Unreadable("A power of a power needs brackets.")
        return apply("^", base, apply("negate", exponent) if is_negative else exponent)

    def _method(self, subject: Node) -> Node:
        if self._take("⊤"):
            return apply("T", subject)
        if self._take("I"):
            return apply("inv", subject)
        if not (function := self._take("function")):
            raise self._unexpected()
        if function.text == "shape":
            return apply("shape", subject)
        if self._peek("(", ")"):
            self._at += 2
            return _called(function.text, [subject])
        if not self._take("("):
            raise self._unexpected()
        return _called(function.text, [subject, *self._rows(")")[0]])

    def _atom(self) -> Node:
        if not (token := self._take(*_STARTS)):
            raise self._unexpected()
        match token.kind:
            case "number":
                return constant(_number(token.text))
            case "symbol":
                return self._entry(token.text)
            case "size":
                return name(token.text)
            case "pi":
                return constant(pi)
            case "e":
                return apply("exp", constant(Fraction(1)))
            case "I" | "𝟙":
                size = [self._atom()] if self._take("_") else []
                return apply("eye" if token.kind == "I" else "ones", *size)
            case "√":
                return apply("sqrt", self._argument())
            case "function":
                return self._call(token.text)
            case "‖" | "|":
                inside = self.items(token.kind)
                if not self._take("_"):
                    return apply("norm" if token.kind == "‖" else "bars", inside)
                return apply(
                    "norm", inside, constant("fro") if self._take("F") else self._argument()
                )
            case "<":
                return _called("dot", self._rows(">")[0])
        return self.items(_CLOSING[token.kind])

    def _argument(self) -> Node:
        """What follows a root sign, `\\frac` or a subscript."""
        self._depth += 1
        tree = self._atom() if self._depth <= DEEPEST else self._factor()
        self._depth -= 1
        return tree

    def _call(self, function: str) -> Node:
        if function == "frac":
            return apply("/", self._argument(), self._argument())
        if opening := self._take("(", "{"):
            return _called(function, self._rows(_CLOSING[opening.kind])[0])
        return _called(function, [self._factor()])

    def _entry(self, symbol: str) -> Node:
        """The symbol, or its entry x₁ or A₁₂."""
        shape = self._shapes[symbol]
        touches = self._next.kind == "number" and not self._next.is_spaced and shape.rows.isdigit()
        if not shape.axes or not (self._take("_") or touches):
            return name(symbol)
        digits = self._next.text
        if not (digits.isdigit() and len(digits) == shape.axes and "0" not in digits):
            raise Unreadable(f"`{symbol}` has no entry `{digits}`. Entries count from 1.")
        self._take("number")
        return apply("index", name(symbol), *(constant(Fraction(int(d) - 1)) for d in digits))


def _called(function: str, args: list[Node]) -> Node:
    if len(args) not in _ARGUMENTS.get(function, (1,)):
        raise Unreadable(f"`{function}` cannot take {counted(len(args), 'argument')}.")
    if function == "dot":
        return Node("chain", tuple(args), ("@",))
    if function in ("sum", "mean", "min", "max"):
        args = list(map(_over_entries, args))
    return apply("T" if function == "transpose" else function, *args)


def _over_entries(node: Node) -> Node:
    """`sum(A*B)`, `sum(A**2)` and `sum(|x|)` work entry by entry."""
    if node.op == "chain":
        joints = tuple(ENTRYWISE_IF_ALIKE if joint == "*" else joint for joint in node.value)
        return Node("chain", node.args, joints)
    return Node({"^": "**", "bars": "abs"}.get(node.op, node.op), node.args, node.value)


def _number(text: str) -> Fraction:
    """0.333 is a third, as the sheet's tolerance has it."""
    try:
        number = givens.number(text)
    except ValueError as error:
        raise Unreadable(f"{error}.") from None
    decimals = len(text.partition(".")[2])
    simple = number.limit_denominator(30)
    is_rounded = decimals >= 3 and "e" not in text.lower() and 10**6 % simple.denominator
    return simple if is_rounded and abs(simple - number) < Fraction(1, 10**decimals) else number
