"""A question's words: Markdown with TeX, as Jinja templates over its values."""

import re
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import numpy as np
from jinja2 import Environment, Template, TemplateError, meta, nodes, pass_context
from jinja2.runtime import Context

from grader.generators import exact
from grader.model import numerals
from grader.model.notation import Notation
from grader.model.numerals import Numerals
from grader.support import templating
from grader.support.errors import nearest, suggest

HELPERS = ("n", "f")

# What is mathematics or code already, or else a `{{ … }}`. A price opens no formula: "$5, or $6".
_PIECE = re.compile(
    r"\\\(.*?\\\)|\\\[.*?\\\]|\\begin\{(\w+\*?)\}.*?\\end\{\1\}|\\.|`[^`]*`|\$\$.+?\$\$"
    r"|\$(?!\d[^$]*+(?:\$\d|(?<=\s)\$[^\s.,;:)]))[^$]++\$|\{\{(?![-+])(.+?)(?<!-)\}\}",
    re.DOTALL,
)


def _is_mathematics(value: Any) -> bool:
    return isinstance(value, np.ndarray | list | Fraction | exact.Surd | float)


@pass_context
def _as_tex(context: Context, value: Any) -> Any:
    return context["_numerals"].tex(value) if _is_mathematics(value) else value


@pass_context
def _in_prose(context: Context, value: Any) -> Any:
    return f"${_as_tex(context, value)}$" if _is_mathematics(value) else value


@cache
def _environment() -> Environment:
    environment = templating.environment(finalize=_as_tex)
    environment.filters.update(in_prose=_in_prose, decimal=numerals.decimal)
    environment.globals.update(variables=numerals.variables, zip=zip)
    return environment


def _spaced(text: str) -> str:
    r"""In `\frac{{{ a }}}{2}`, the first brace is TeX's."""
    return re.sub(r"\{(?=\{\{)", "{ ", text)


@lru_cache(maxsize=4096)
def _template(text: str) -> Template:
    def with_dollars(piece: re.Match[str]) -> str:
        if piece[2] is None:
            return piece[0]
        is_tex = piece[2].strip().startswith("f.")
        return f"${piece[0]}$" if is_tex else f"{{{{ ({piece[2]}) | in_prose }}}}"

    return _environment().from_string(_PIECE.sub(with_dollars, _spaced(text)))


def render(text: str, values: Mapping[str, Any], n: Notation, f: Numerals) -> str:
    """A value that is printed outside a formula becomes one. Raises ValueError."""
    if not re.search(r"\{[{%#]", text):
        return text.strip()
    counts = {
        name: int(value)
        for name, value in values.items()
        if isinstance(value, Fraction) and value.denominator == 1
    }
    try:
        return _template(text).render({"n": n, "f": f, **values, **counts, "_numerals": f}).strip()
    except (TemplateError, ArithmeticError, TypeError, LookupError) as error:
        raise ValueError(f"this text cannot be filled in: {error}.") from error


def names_in(text: str, known: Collection[str]) -> tuple[set[str], set[str]]:
    """The names that a text uses, and those that it prints whole. Raises ValueError."""
    if not re.search(r"\{[{%#]", text):
        return set(), set()
    try:
        tree = _environment().parse(_spaced(text))
        used = meta.find_undeclared_variables(tree)
    except TemplateError as error:
        advice = "Between `{{` and `}}` stands a name from `let`. In TeX, write `{ {` and `{ #`."
        raise ValueError(f"{str(error).rstrip('.')}. {advice}") from error
    for name in sorted(used - {*known, *HELPERS}):
        advice = suggest(name, known) if known else "Define it under `let`."
        member = re.search(rf"\b{re.escape(name)}\.(\w+)", text)
        if member and not nearest(name, known):
            advice = f"To print another problem's data, write `let: {{{member[1]}: {member[0]}}}`."
        raise ValueError(f"`{name}` is not defined here. {advice}")
    printed = (node for output in tree.find_all(nodes.Output) for node in output.nodes)
    return used, {name for node in printed for name in _printed_whole(node)} & set(known)


def mentioned(*texts: str) -> set[str]:
    """Every word inside the texts' tags."""
    return set(re.findall(r"\w+", " ".join(re.findall(r"(?s)\{[{%].*?[%}]\}", " ".join(texts)))))


def _printed_whole(node: nodes.Node) -> Iterator[str]:
    """An entry, a length or a result shows too little of a value for students to be given it."""
    match node:
        case nodes.Name():
            yield node.name
        case nodes.Getattr(attr="T") | nodes.Filter(name="decimal") if node.node:
            yield from _printed_whole(node.node)
        case nodes.Call(node=nodes.Getattr(node=nodes.Name(name="f"))):
            for argument in node.args:
                yield from _printed_whole(argument)
