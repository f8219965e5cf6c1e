"""Which names a statement may set, and which values it may change in place."""

import ast
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct, field

from grader.answers.patterns import lazy_pattern
from grader.submission.lines import NAME
from grader.submission.magics import RUNS_ITS_CODE
from grader.submission.splitting import parse

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Definition = Function | ast.ClassDef

_CHANGES_ITS_OBJECT = frozenset(
    {"append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort", "add", "discard"}
    | {"update", "fill", "itemset", "partition", "put", "resize", "__setitem__", "__imul__"}
    | {"col_del", "col_op", "col_swap", "row_del", "row_op", "row_swap"}
)
_CHANGES_ITS_ARGUMENT = frozenset(
    {"at", "copyto", "fill_diagonal", "place", "put", "put_along_axis", "putmask", "shuffle"}
    | {"setattr", "setitem", "heapify", "heappop", "heappush", "insort"}
)
_COPIES_ONE_LEVEL = frozenset({"copy", "list", "sorted", "tuple"})
_MAKES_A_COPY = _COPIES_ONE_LEVEL | {
    *("array", "astype", "deepcopy", "flatten", "tolist", "solve", "lstsq", "inv", "pinv", "dot"),
    *("len", "range", "float", "zeros", "zeros_like", "outer", "norm", "round", "column_stack"),
}
_EXITS = frozenset({"exit", "quit", "_exit", "SystemExit"})
_REACHES_ANY_NAME = frozenset({"exec", "globals", "vars", "locals", "setattr", "__main__"})
_MAX_ALIAS_DEPTH = 12  # keeps the work on deeply nested calls linear

_BROKEN_DEFINITION = lazy_pattern(rf"^(?:async +)?(?:def|class)\s++({NAME})", re.MULTILINE)
_BROKEN_ASSIGNMENT = lazy_pattern(
    rf"^[^\S\n]*+({NAME}(?>(?: *+, *+{NAME})*)) *+(?:\[[^]\n]*+\] *+|:[^=\n]*+)?[-+*/@]?=(?!=)",
    re.MULTILINE,
)


class Effects(Struct):
    binds: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)  # those of `binds` that an import sets
    modules: set[str] = field(default_factory=set)
    stars: list[str] = field(default_factory=list)  # modules of `from module import *`
    writes: set[str] = field(default_factory=set)  # as in `x[0] = 1`
    changes: set[str] = field(default_factory=set)  # in place, by any means
    reads: set[str] = field(default_factory=set)
    global_names: set[str] = field(default_factory=set)
    shares: list[tuple[set[str], set[str]]] = field(default_factory=list)  # aliases, and of what
    arguments: set[str] = field(default_factory=set)  # what is passed to any call
    has_call: bool = False
    may_exit: bool = False
    reaches_any_name: bool = False
    definitions: list[tuple[str, Definition]] = field(default_factory=list)


def effects_of(nodes: Iterable[ast.AST]) -> Effects:
    """What running the nodes may do. The body of a function runs only when it is called."""
    found = Effects()
    stack = list(nodes)
    while stack:
        node = stack.pop()
        if isinstance(node, ast.Name):
            (found.reads if isinstance(node.ctx, ast.Load) else found.binds).add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            found.binds.add(node.name)
            found.definitions.append((node.name, node))
            stack += [ast.Call(each, [], []) for each in node.decorator_list]
        elif isinstance(node, ast.comprehension):  # its variable is its own
            found.shares.append((_targets(node.target), _with_items(sources(node.iter))))
            stack += [node.iter, *node.ifs]
        elif isinstance(node, ast.AnnAssign) and node.value is None:
            continue
        elif not isinstance(node, ast.Constant):
            _record(node, found)
            stack += ast.iter_child_nodes(node)
            if isinstance(node, ast.Call) and (code := code_in(node)):
                stack += inner if isinstance(inner := parse(code), list) else []
    found.may_exit |= not _EXITS.isdisjoint(found.reads)
    found.reaches_any_name |= not _REACHES_ANY_NAME.isdisjoint(found.reads)
    return found


def magic_in(call: ast.Call) -> list[str]:
    """The name, options and any cell of a magic, as an exported notebook spells it."""
    name = _called_name(call)
    if name not in ("magic", "run_line_magic", "run_cell_magic"):
        return []
    words = [each.value for each in call.args if isinstance(each, ast.Constant)]
    texts = [word for word in words if isinstance(word, str)]
    return texts[0].split(" ", 1) if name == "magic" and texts else texts


def code_in(call: ast.Call) -> str | None:
    """The code that a magic such as `%time` runs among the file's own names."""
    match magic_in(call):
        case [name, *_, code] if name in RUNS_ITS_CODE:
            return code
    return None


def _record(node: ast.AST, found: Effects) -> None:
    match node:
        case ast.Call():
            _record_call(node, found)
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
            found.changes |= sources(node.value)
            if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Name):
                found.writes.add(node.value.id)
        case ast.Assign(targets=targets, value=value):
            names = {name for target in targets for name in _targets(target)}
            found.shares.append((names, sources(value)))
            if copied := _shallowly_copied(value):
                found.shares.append((_items(names), sources(*copied)))
            if isinstance(value, ast.Lambda):
                found.definitions += [(name, value) for name in names]
        case ast.For(target=target, iter=value):
            found.shares.append((_targets(target), _with_items(sources(value))))
        case ast.AnnAssign(target, value=ast.expr() as value) | ast.NamedExpr(target, value):
            found.shares.append((_targets(target), sources(value)))
        case ast.AugAssign(target=ast.Name(id=name)):
            found.changes.add(name)
        case ast.ImportFrom(module=module, names=aliases):
            found.modules.add(module or "")
            if aliases[0].name == "*":
                found.stars.append(module or "")
        case ast.Import(names=aliases):
            found.modules.update(alias.name for alias in aliases)
        case ast.alias(name=name, asname=asname) if name != "*":
            found.imports.add(bound := asname or name.partition(".")[0])
            found.binds.add(bound)
        case ast.Global(names=declared):
            found.global_names.update(declared)
        case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
            found.binds.add(name)


def _record_call(call: ast.Call, found: Effects) -> None:
    arguments = sources(*call.args, *(keyword.value for keyword in call.keywords))
    name = _called_name(call)
    if isinstance(call.func, ast.Attribute) and name in _CHANGES_ITS_OBJECT:
        found.changes |= (receiver := sources(call.func.value))
        found.shares.append((_items(receiver), arguments))
    if name in _CHANGES_ITS_ARGUMENT:
        found.changes |= sources(*call.args[:1])
    for keyword in call.keywords:
        if keyword.arg == "out":
            found.changes |= sources(keyword.value)
        elif keyword.arg == "copy" or (keyword.arg or "").startswith("overwrite"):
            found.changes |= arguments
    found.arguments |= _with_items(arguments)
    found.has_call = True
    found.may_exit |= name in _EXITS
    match magic_in(call):
        case ["pylab", *_]:
            found.stars.append("pylab")
        case ["run", options] if script := re.search(r"(?:\./)?([\w/]++)(?:\.py|$)", options):
            found.stars.append(script[1])


def _called_name(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or str(getattr(call.func, "id", ""))


def _targets(target: ast.expr) -> set[str]:
    names = sources(target)
    return _items(names) if isinstance(target, ast.Subscript | ast.Attribute) else names


def _items(names: set[str]) -> set[str]:
    """`y[]` stands for what was put into `y`, which `y[0] = 1` leaves alone."""
    return {f"{name.removesuffix('[]')}[]" for name in names}


def _with_items(names: set[str]) -> set[str]:
    return names | _items(names)


def _shallowly_copied(value: ast.expr) -> list[ast.expr]:
    match value:
        case ast.Call() if _called_name(value) in _COPIES_ONE_LEVEL:
            return [value.func, *value.args]
        case ast.BinOp(left, ast.Add(), right):
            return [left, right]
    return []


def sources(*expressions: ast.AST) -> set[str]:
    """The names whose values the results may be, hold, or be a view of."""
    names = set()
    level = list(expressions)
    for _ in range(_MAX_ALIAS_DEPTH):
        nodes, level = level, []
        for node in nodes:
            if isinstance(node, ast.Name):
                names.add(node.id)
            elif isinstance(node, ast.Subscript | ast.Attribute):
                level.append(node.value)
                if isinstance(node.value, ast.Name):
                    names |= _items({node.value.id})
            elif isinstance(node, ast.Call):
                if _called_name(node) not in _MAKES_A_COPY:
                    level += [node.func, *node.args, *node.keywords]
            elif not isinstance(node, ast.Constant | ast.BinOp | ast.UnaryOp | ast.Compare):
                level += ast.iter_child_nodes(node)
    return names


def broken_effects(source: str) -> Effects:
    """The names that a statement which does not parse was meant to set."""
    if definition := _BROKEN_DEFINITION.search(source):
        return Effects(binds={definition[1]})
    return Effects(binds=set(_assigned(source)))


def _assigned(source: str) -> Iterator[str]:
    is_block = source.partition("\n")[0].partition("#")[0].rstrip().endswith(":")
    is_block = is_block or source.startswith(("if ", "for ", "while ", "with "))
    for match in _BROKEN_ASSIGNMENT.finditer(source):
        if is_block or match.start() == 0:
            yield from (name.strip() for name in match[1].split(","))
