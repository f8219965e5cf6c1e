"""A formula as one line of plain text, in NumPy's spelling, that reads back as itself."""

import math

import numpy as np

from grader.expressions import values
from grader.expressions.tree import Node

_SUM, _PRODUCT, _ATOM = range(3)
_SIGNS = {"*": "*", "@": "@", "inner": "@", "outer": "@", "/": "/"}


def source(node: Node) -> str:
    return _written(node)[0]


def _operand(node: Node, level: int) -> str:
    text, own = _written(node)
    return text if own >= level else f"({text})"


def _value(value: object) -> tuple[str, int]:
    if isinstance(value, np.ndarray):
        return f"[{', '.join(_value(item)[0] for item in value)}]", _ATOM
    if isinstance(value, str):
        return repr(value), _ATOM
    text = "pi" if value == math.pi else str(value)
    if " " in text or text.startswith("-"):
        return text, _SUM
    return text, _ATOM if values.is_whole(value) or isinstance(value, float) else _PRODUCT


def _written(node: Node) -> tuple[str, int]:
    op, args = node.op, node.args
    match op:
        case "name":
            return node.value, _ATOM
        case "constant":
            return _value(node.value)
        case "+" | "-":
            return f"{source(args[0])} {op} {_operand(args[1], _PRODUCT)}", _SUM
        case "negate":
            return f"-{_operand(args[0], _PRODUCT)}", _SUM
        case "*" if node.value == "entrywise":
            return f"({_operand(args[0], _ATOM)} .* {_operand(args[1], _ATOM)})", _ATOM
        case "*" | "@" | "inner" | "outer" | "/":
            right = _operand(args[1], _ATOM)
            return f"{_operand(args[0], _PRODUCT)}{_SIGNS[op]}{right}", _PRODUCT
        case "chain":
            factors = [_operand(factor, _ATOM) for factor in args]
            return "".join(map("".join, zip(["", *node.value], factors, strict=True))), _PRODUCT
        case "**" | "^" | "matrix_power":
            exponent = f"({source(args[1])})" if args[1].args else _operand(args[1], _ATOM)
            return f"{_operand(args[0], _ATOM)}**{exponent}", _PRODUCT
        case "T":
            return f"{_operand(args[0], _ATOM)}.T", _ATOM
        case "eye" if not args:
            return "I", _ATOM
        case "index":
            return f"{_operand(args[0], _ATOM)}[{', '.join(map(source, args[1:]))}]", _ATOM
    given = ", ".join(source(each) for each in args if not each.is_number(None))
    return f"[{given}]" if op == "list" else f"{op}({given})", _ATOM
