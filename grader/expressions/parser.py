"""An author's text to a tree. Python's parser reads it, and nothing is ever run."""

import ast
import re
import warnings
from fractions import Fraction

from grader.expressions import functions
from grader.expressions.errors import ExpressionError, Position
from grader.expressions.tree import Node, constant, name
from grader.model import givens
from grader.support.errors import did_you_mean, nearest

MOST_CHARACTERS, DEEPEST = 20_000, 100

_SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.MatMult: "@",
    ast.USub: "negate",
    ast.Not: "not",
    ast.And: "and",
    ast.Or: "or",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Is: "==",
    ast.IsNot: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "in",
}
_LAMBDA = "_lambda_"
_RESPELT = {"^": "**", "−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "ᵀ": ".T", "lambda": _LAMBDA}
_PIECE = re.compile(r"""(?s)"[^"]*"|'[^']*'|\blambda\b|.""")
_LIBRARY = re.compile(r"^((np|numpy|scipy|math|la|linalg)\.)+")
_WORDS = {"true": True, "false": False, "null": None, **functions.CONSTANTS}


def parse(text: str) -> Node:
    if len(text) > MOST_CHARACTERS:
        raise ExpressionError(f"An expression is limited to {MOST_CHARACTERS:,} characters.")
    return _Reader(text).tree()


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        pieces = [(_RESPELT.get(m[0], m[0]), m.start()) for m in _PIECE.finditer(text)]
        self.python = "".join(piece for piece, _ in pieces)
        # Python counts in bytes of what it was given, and a message in the author's characters.
        self.origins = [at for piece, at in pieces for _ in piece.encode(errors="replace")]
        self.origins.append(len(text))

    def tree(self) -> Node:
        if not self.text:
            raise ExpressionError("The expression is empty.")
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse(self.python, mode="eval").body
        except SyntaxError as error:
            raise self._unreadable(error) from None
        except (RecursionError, MemoryError):
            raise self._too_deep() from None
        except ValueError:
            raise ExpressionError("This holds a character that is not text.") from None
        return self._node(body, 0)

    def _too_deep(self) -> ExpressionError:
        return ExpressionError(f"An expression is limited to {DEEPEST} levels of nesting.")

    def _unreadable(self, error: SyntaxError) -> ExpressionError:
        if "too many nested" in error.msg:
            return self._too_deep()
        before = self.python[: error.offset - 1] if error.offset else self.python
        at = self.origins[len(before.encode(errors="replace"))]
        reason = "This cannot be read."
        if re.search("never closed|unmatched|does not match|unterminated", error.msg):
            reason = "This bracket or quote has no partner."
        elif self.text[at : at + 1] == "=" or "assignment" in error.msg:
            reason = "Write `==` to compare. An expression holds no `=`."
        elif re.search(r"\^ ?(T|\\top)|\w'", self.text):
            reason += " Write a transpose and a product as in `r.T @ r`."
        elif at == len(self.text):
            reason = "The expression ends too soon."
        elif re.search(r"[\w)\]] *$", before) or "literal" in error.msg or "comma" in error.msg:
            reason += " Is a `*`, `@` or comma missing?"
        return ExpressionError(reason, Position(self.text, at, at + 1))

    def _place(self, node: ast.expr | ast.keyword) -> Position:
        return Position(
            self.text, self.origins[node.col_offset], self.origins[node.end_col_offset or 0]
        )

    def _node(self, node: ast.expr | None, depth: int) -> Node:
        if node is None:
            return constant(None)
        if depth > DEEPEST:
            raise self._too_deep()
        place = self._place(node)

        def made(op: str, *args: ast.expr | None) -> Node:
            return Node(op, tuple(self._node(each, depth + 1) for each in args), None, place)

        match node:
            case ast.Constant(value=bool() | str() | None):
                return constant(node.value, place)
            case ast.Constant(value=int() | float()):
                return constant(_number(place), place)
            case ast.Attribute(attr="T" | "shape"):
                return made(node.attr, node.value)
            case ast.Name() | ast.Attribute() if dotted := _dotted(node):
                word = _LIBRARY.sub("", dotted)
                return constant(_WORDS[word], place) if word in _WORDS else name(dotted, place)
            case ast.List() | ast.Tuple():
                return made("list", *node.elts)
            case ast.UnaryOp(op=ast.UAdd()):
                return self._node(node.operand, depth + 1)
            case ast.UnaryOp() if type(node.op) in _SIGNS:
                return made(_SIGNS[type(node.op)], node.operand)
            case ast.BinOp() if type(node.op) in _SIGNS:
                between = self.text[self._place(node.left).end : self._place(node.right).start]
                return made("^" if "^" in between else _SIGNS[type(node.op)], node.left, node.right)
            case ast.BoolOp():
                return made(_SIGNS[type(node.op)], *node.values)
            case ast.Compare():
                return _chain(made("list", node.left, *node.comparators), node.ops)
            case ast.IfExp():
                return made("if", node.test, node.body, node.orelse)
            case ast.Slice():
                return made("slice", node.lower, node.upper, node.step)
            case ast.Subscript():
                indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
                return made("index", node.value, *indices)
            case ast.Call():
                function, args = self._call(node)
                return made(function, *args)
        raise ExpressionError("This is not part of the language of expressions.", place)

    def _call(self, call: ast.Call) -> tuple[str, list[ast.expr | None]]:
        """The function, and an argument or None for each of its parameters."""
        word, args = _LIBRARY.sub("", _dotted(call.func)), list(call.args)
        if isinstance(call.func, ast.Attribute) and word != call.func.attr:
            word, args = call.func.attr, [call.func.value, *args]
        function = functions.SYNONYMS.get(word, word)
        if word not in functions.FUNCTIONS and word not in functions.SYNONYMS:
            advice = did_you_mean(nearest(word, functions.FUNCTIONS))
            reason = f"`{word}` is not a function." if word else "This is not a function."
            advice = advice or " For a product, write `*` or `@` before the bracket."
            raise ExpressionError(reason + advice, self._place(call.func))
        parameters = functions.parameters(function)
        usage = f"`{word}({', '.join(p if due else f'{p}=' for p, due in parameters.items())})`"
        given = dict(zip(parameters, args, strict=False))
        for keyword in call.keywords:
            if keyword.arg not in parameters or keyword.arg in given:
                raise ExpressionError(f"This argument does not fit {usage}.", self._place(keyword))
            given[keyword.arg] = keyword.value
        if len(args) > len(parameters) or any(d and p not in given for p, d in parameters.items()):
            advice = " It takes one list, as in `[A, B]`." if "stack" in function else ""
            raise ExpressionError(f"The arguments do not fit {usage}.{advice}", self._place(call))
        return function, [given.get(parameter) for parameter in parameters]


def _number(place: Position) -> Fraction:
    try:
        return givens.number(place.words.replace("_", ""))
    except ValueError as error:
        raise ExpressionError(f"{error}.", place) from None


def _dotted(node: ast.expr) -> str:
    """Such as `ls.A`; nothing if the node is not a name."""
    words = []
    while isinstance(node, ast.Attribute):
        words.append(node.attr)
        node = node.value
    if not isinstance(node, ast.Name):
        return ""
    return ".".join([node.id, *reversed(words)]).replace(_LAMBDA, "lambda")


def _chain(operands: Node, signs: list[ast.cmpop]) -> Node:
    """`a < b < c` is `a < b and b < c`."""
    links = []
    for sign, left, right in zip(signs, operands.args, operands.args[1:], strict=False):
        place = operands.place
        if len(signs) > 1:
            place = Position(place.text, left.place.start, right.place.end)
        link = Node(_SIGNS[type(sign)], (left, right), None, place)
        links.append(Node("not", (link,), None, place) if isinstance(sign, ast.NotIn) else link)
    return links[0] if len(links) == 1 else Node("and", tuple(links), None, operands.place)
