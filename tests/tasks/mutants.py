"""Bugs that nobody listed: every small mechanical change to every sound implementation."""

import ast
import warnings
from collections import Counter
from copy import deepcopy
from pathlib import Path

import numpy as np

from grader import tasks
from grader.tasks.source import standalone
from tests.tasks import algorithms, sound
from tests.tasks.contracts import is_still_right
from tests.tasks.running import mark, trial_of

SWAPS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotIn: [ast.In],
}
OPPOSITES = {"min": "max", "all": "any", "argmax": "argmin", "triu": "tril", "ones": "zeros"}
OPPOSITES |= {after: before for before, after in OPPOSITES.items()}


def changes(node):
    """What may stand in the place of one node."""
    for field in ("op", "ops"):
        old = getattr(node, field, None)
        for new in SWAPS.get(type(old[0] if field == "ops" and old else old), ()):
            changed = deepcopy(node)
            setattr(changed, field, [new()] if field == "ops" else new())
            yield changed
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(float(value)) if abs(value) < 0.01:
            yield from map(ast.Constant, (0.0, 1e-4, 0.01, 1.0, -value))
        case ast.Constant(int(value) | float(value)):
            yield from map(ast.Constant, (value + 1, value - 1))
        case ast.Attribute(value, "T") | ast.UnaryOp(_, value) | ast.Call(ast.Name("abs"), [value]):
            yield value
        case ast.Attribute(value, name) if name in OPPOSITES:
            yield ast.Attribute(value, OPPOSITES[name], ast.Load())
        case ast.Name(name, ast.Load()) if name in OPPOSITES:
            yield ast.Name(OPPOSITES[name], ast.Load())
        case ast.Name(name, ast.Load()) if name in ("A", "Q", "S", "U", "Vt"):
            yield ast.Attribute(node, "T", ast.Load())
        case ast.Name(name, ast.Load()) if name in ("i", "j", "k", "row"):
            yield from (ast.BinOp(node, op, ast.Constant(1)) for op in (ast.Add(), ast.Sub()))
        case ast.Tuple([first, second], ast.Load()):
            yield ast.Tuple([second, first], ast.Load())
        case ast.BinOp(left, ast.Sub() | ast.Div() | ast.MatMult() as op, right):
            yield from (ast.BinOp(right, op, left), left)
        case ast.BinOp(left, ast.Add() | ast.Mult(), right):
            yield from (left, right)


def mutants(source):
    tree = ast.parse(source)
    for parent in list(ast.walk(tree)):
        for field, held in ast.iter_fields(parent):
            for index, child in enumerate(held if isinstance(held, list) else [held]):
                for new in changes(child) if isinstance(child, ast.AST) else ():
                    listed = isinstance(held, list)
                    setattr(
                        parent, field, [*held[:index], new, *held[index + 1 :]] if listed else new
                    )
                    yield ast.unparse(tree)
                    setattr(parent, field, held)


def sources(name):
    """Each model answer and sample solution, with its helpers, as source that defines `f`."""
    yield from (standalone(method, "f") for method in tasks.load(name).methods)
    texts = (Path(module.__file__).read_text().replace("by.", "") for module in (algorithms, sound))
    body = ast.parse("\n".join(texts)).body
    helpers = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    table = next(node.value for node in body if isinstance(node, ast.Assign))
    for solution in table.values[list(sound.SOUND).index(name)].values:
        used = [solution]
        for node in used:
            names = (inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name))
            used += [
                helpers[n] for n in dict.fromkeys(names) if n in helpers and helpers[n] not in used
            ]
        yield "\n".join([*map(ast.unparse, used[:0:-1]), f"f = {ast.unparse(solution)}"])


def function_of(source):
    names = vars(algorithms) | vars(sound)
    with warnings.catch_warnings(action="ignore"):
        exec(source, names)
    return names["f"]


def survey(name, every=1):
    """Counts of mutants by fate, and the source of each wrong one that earns full marks."""
    counts, missed, trial = Counter(), [], trial_of(name)
    changed = dict.fromkeys(mutant for source in sources(name) for mutant in mutants(source))
    for source in list(changed)[::every]:
        function = function_of(source)
        with np.errstate(all="ignore"):
            loses = mark(trial, function).share < 1
        right = is_still_right(name, function)
        counts["still right" if right else "caught" if loses else "missed"] += 1
        counts["right, yet loses"] += right and loses
        if not (right or loses):
            missed.append(source)
    return counts, missed
