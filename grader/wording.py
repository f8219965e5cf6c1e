"""A variant's words, written once in Markdown with TeX, for every format to typeset."""

import re
from collections import UserDict
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from jinja2 import Environment, Template, pass_context
from jinja2.runtime import Context
from msgspec.structs import asdict

from grader.catalog import Catalog
from grader.generators import exact
from grader.marking import tolerance
from grader.marking.rubric import Rubric
from grader.model import datafiles, numerals
from grader.model.notation import Notation
from grader.model.numerals import Numerals
from grader.model.pictures import Picture
from grader.model.problems import Conventions, Problem, Rewording
from grader.support import templating
from grader.support.assets import NO_ASSETS, Assets
from grader.typeset import escape_markdown
from grader.typeset.figures import link_figures

_DIGITS_IN_A_SOLUTION, _DIGITS_UNDER_A_SET_TOLERANCE = 6, 14
_BLANK_LINES = re.compile("\n\n\n+")
_STATEMENT = re.compile(r"\{\{-?\s*statement\b")

_NUMERIC = (np.ndarray, list, float, exact.Surd, Fraction)

# Each block's text under one notation, or None if it reads more than that.
_constant: dict[tuple[Template, str, Notation, bool], str | None] = {}
_recent: "WeakKeyDictionary[Catalog, dict[str, Wording]]" = WeakKeyDictionary()


@pass_context
def _finalize(context: Context, value: Any) -> Any:
    is_numeric = type(value) is not str and isinstance(value, _NUMERIC)
    return context["f"].tex(value) if is_numeric else value


def _equipped(environment: Environment) -> Environment:
    environment.filters.update(text=escape_markdown, decimal=numerals.decimal)
    environment.globals.update(variables=numerals.variables, elimination=exact.elimination, zip=zip)
    return environment


@cache
def _file(name: str, assets: Assets) -> Template:
    return _equipped(templating.for_files(assets, finalize=_finalize)).get_template(name)


@cache
def _inline(source: str, assets: Assets) -> Template:
    return _equipped(templating.environment(assets, finalize=_finalize)).from_string(source)


class _Watched(UserDict[str, Any]):
    """Notes whether a template asks for anything that may differ between variants."""

    varies = False

    def __contains__(self, name: object) -> bool:
        self.varies |= name not in ("n", "own_text")
        return name in self.data

    def __getitem__(self, name: str) -> Any:
        return self.data[name] if name in self else super().__getitem__(name)


@dataclass(eq=False)
class PartWording:
    """Each text is rendered when first read, so a sheet never works out a key."""

    wording: "Wording"
    id: str
    name: str
    points: float

    @cached_property
    def prompt(self) -> str:
        if self._own.ask:
            return self.wording.authors(self._own.ask, f"`ask` of `{self.name}`")
        return self.wording.block(f"ask_{self.name}")

    @property
    def _own(self) -> Rewording:
        return self.wording.problem.parts.get(self.name) or Rewording()

    @property
    def form(self) -> str:
        return self.wording.rubric.part(self.name).kind.form

    @cached_property
    def hints(self) -> list[str]:
        if self._own.hints is not None:
            return [self.wording.authors(hint, "`hints`") for hint in self._own.hints]
        block = self.wording.rubric.hints_block(self.name)
        return [hint for hint in self.wording.block(block, rounding=True).split("\n\n") if hint]

    @property
    def source(self) -> str:
        """The key as Python."""
        part = self.wording.rubric.part(self.name)
        return part.kind.source(part.key)

    @property
    def model_answer(self) -> str:
        """Of a written part."""
        return link_figures(str(self.wording.rubric.part(self.name).key), self.wording.figures)

    @cached_property
    def key(self) -> str:
        part = self.wording.rubric.part(self.name)
        tex = part.kind.key_tex(part.key, self.wording.numerals(rounding=True))
        return f"${tex}$" if tex else escape_markdown(part.kind.show(part.key))


class Wording:
    def __init__(self, problem: Problem, conventions: Conventions, catalog: Catalog) -> None:
        self.problem, self._assets = problem, catalog.assets
        self.figures = catalog.assets.figures
        self.rubric: Rubric[Any] = catalog.rubric(problem, conventions)
        self._context: dict[str, Any] = self.rubric.template_names() | {"n": self.rubric.n}
        self._context["own_text"] = bool(problem.text) and not _STATEMENT.search(problem.text)
        self.signature: str = self._context.get("signature", "")
        self.model: str = self._context.get("model", "")
        outline = catalog.outline(problem)
        self.parts = [PartWording(self, part.id, part.name, part.points) for part in outline]
        self.points = sum(part.points for part in outline)

    def numerals(self, rounding: bool) -> Numerals:
        tight = self.rubric.tolerance is not None
        digits = _DIGITS_UNDER_A_SET_TOLERANCE if tight else _DIGITS_IN_A_SOLUTION
        return Numerals(digits if rounding else None, self._is_measured)

    @cached_property
    def _is_measured(self) -> bool:
        return any(numerals.is_measured(array.ravel().tolist()) for array in self.givens.values())

    def block(self, name: str, rounding: bool = False) -> str:
        """One block of the problem's template, or nothing if it has none of that name."""
        key = self._template, name, self.rubric.n, self._context["own_text"]
        if (known := _constant.get(key)) is not None:
            return known
        names = self._names(self.numerals(rounding))
        if key in _constant:
            return self._render(name, names)
        text = self._render(name, watched := _Watched(names))
        _constant[key] = None if watched.varies else text
        return text

    @cached_property
    def _template(self) -> Template:
        with templating.reporting(f"The wording of `{self.problem.id}`"):
            if self.rubric.wording:
                return _inline(self.rubric.wording, self._assets)
            return _file(self.rubric.template, self._assets)

    def _names(self, f: Numerals) -> dict[str, Any]:
        return {**self._template.environment.globals, **self._context, "f": f}

    def _render(self, name: str, names: Any) -> str:
        template = self._template
        if name not in template.blocks:
            return ""
        with templating.reporting(f"The wording of `{self.problem.id}`"):
            text = "".join(template.blocks[name](template.new_context(names, shared=True)))
        return link_figures(_BLANK_LINES.sub("\n\n", text).strip(), self.figures)

    @cached_property
    def title(self) -> str:
        return self.problem.title or self.block("title")

    @cached_property
    def statement(self) -> str:
        return self.stated(data_files=True)

    def stated(self, data_files: bool) -> str:
        """Without `data_files`, for a page that links them itself."""
        paragraphs = [self.block("statement")]
        if self.problem.text:
            paragraphs = [self.authors(self.problem.text, "`text`", statement=paragraphs[0])]
        if data_files and self.data:
            names = ", ".join(f"`{name}`" for name in self.data)
            paragraphs.append(f"The full data is in {names}.")
        if self.problem.tolerance:
            paragraphs.append(f"*In this problem:* {tolerance.describe(self.problem.tolerance)}")
        return "\n\n".join(paragraphs)

    def authors(self, text: str, key: str, **more: Any) -> str:
        """A text of the spec, which sees the public givens by name."""
        given = self.rubric.given
        public = {k: v for k, v in asdict(given).items() if k not in given.private}
        context = public | {"n": self._context["n"], "f": self.numerals(rounding=False)}
        with templating.reporting(f"The {key} of problem `{self.problem.id}`"):
            rendered = _inline(text, self._assets).render(context | more)
        return link_figures(rendered.strip(), self.figures)

    @cached_property
    def solution(self) -> str:
        f = Numerals(_DIGITS_IN_A_SOLUTION, self._is_measured)
        text = self._render("solution", self._names(f))
        if own := self.problem.solution:
            keys = {name: part.key for name, part in self.rubric.parts.items()}
            f.has_rounded &= "steps" in own
            unnamed = {
                name: key for name, key in keys.items() if not hasattr(self.rubric.given, name)
            }
            text = self.authors(own, "`solution`", **unnamed | {"steps": text, "f": f})
        return f"{text}\n\nSome numbers are rounded." if f.has_rounded else text

    @cached_property
    def pictures(self) -> list[Picture]:
        return self.rubric.pictures()

    @cached_property
    def givens(self) -> dict[str, exact.Array]:
        return datafiles.arrays(self.problem, self.rubric.given)

    @cached_property
    def data(self) -> dict[str, str]:
        return datafiles.files(self.problem, self.rubric.data_files)


def word(problem: Problem, conventions: Conventions, catalog: Catalog) -> Wording:
    """The latest is kept, so that fixed data is worded once for a whole class."""
    recent = _recent.setdefault(catalog, {})
    kept = recent.get(problem.id)
    if kept is None or kept.rubric is not catalog.rubric(problem, conventions):
        kept = recent[problem.id] = Wording(problem, conventions, catalog)
    return kept


def ground_rules(conventions: Conventions) -> str:
    """The tolerance and the residual's definition, which every sheet prints."""
    template = _file("problems/_ground_rules.md.j2", NO_ASSETS)
    return template.render(
        n=Notation.of(conventions),
        tolerance=tolerance.describe(conventions.tolerance),
        decimal=conventions.decimal,
    ).strip()
