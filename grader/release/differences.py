"""How an edited spec differs from what a release issued, and which edits are corrections."""

from collections.abc import Iterator
from itertools import starmap
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import asdict

from grader.catalog import Catalog
from grader.model import givens
from grader.model.problems import Problem
from grader.release.manifest import Manifest, Plan, Recipe
from grader.spec.amendments import definition_changes
from grader.spec.model import Spec

# A task's other options widen its contract, which students wrote their code against.
_LONGEST_VALUE_SHOWN = 60


class Difference(NamedTuple):
    description: str
    is_correction: bool  # every issued variant stays as it is


def plan_of(spec: Spec) -> Plan:
    return Plan(
        conventions=spec.conventions,
        problems=tuple(entry.problem for entry in spec.entries),
        quiz=spec.quiz,
        plugins=spec.catalog.plugins,
        assets=spec.catalog.assets,
    )


def recipes_of(spec: Spec) -> dict[str, Recipe]:
    return {
        entry.problem.id: Recipe(
            entry.problem,
            givens.encode(entry.options) if entry.options else None,
            tuple(sorted(each.problem.id for each in pool.entries)) if picks else (),
            pool.pick if picks else 0,
        )
        for pool in spec.pools
        for picks in [pool.pick < len(pool.entries)]
        for entry in pool.entries
    }


def differences(manifest: Manifest, spec: Spec) -> Iterator[Difference]:
    old, new = manifest.plan, plan_of(spec)
    for key, text in _changed(asdict(old.conventions), asdict(new.conventions)):
        yield Difference(text, key != "residual")
    for _, text in _changed(asdict(old.quiz), asdict(new.quiz)):
        yield Difference(f"quiz: {text}", True)
    yield from _changed_files("plugin", old.plugins, new.plugins)
    yield from _changed_files("figure", old.assets.figures, new.assets.figures)
    yield from _changed_files("file", old.assets.files, new.assets.files)
    current = {problem.id: problem for problem in old.problems}
    recipes = recipes_of(spec)
    yield from (Difference(f"`{id}` is dropped", True) for id in current if id not in recipes)
    if [id for id in current if id in recipes] != [id for id in recipes if id in current]:
        yield Difference("the problems are in another order", True)
    for id, recipe in recipes.items():
        if (issued := manifest.recipes.get(id)) is None:
            yield Difference(f"`{id}` is new", False)
            continue
        if id not in current:
            yield Difference(f"`{id}` is back", True)
        for found in _problem_differences(
            issued, current.get(id, issued.problem), recipe, spec.catalog
        ):
            yield found._replace(description=f"`{id}`: {found.description}")


def _problem_differences(
    issued: Recipe, old: Problem, recipe: Recipe, catalog: Catalog
) -> Iterator[Difference]:
    new = recipe.problem
    if old.type != new.type:
        yield Difference(f"`type` was {old.type}, and is now {new.type}", False)
        return
    if (issued.pool, issued.pick) != (recipe.pool, recipe.pick):
        yield Difference("its pool changed", False)
    if (issued.options is None) != (recipe.options is None):
        yield Difference("it changed between fixed and random data", False)
    elif issued.options is not None and recipe.options is not None:
        # Read again, so that an option which a later version added takes its default.
        read = catalog.type_of(new).Options
        options = (givens.decode(each, read) for each in (issued.options, recipe.options))
        for _, text in _changed(*map(_by_value, options)):
            yield Difference(text, False)
    elif old.given != new.given and not new.definition:
        rubric_type = catalog.type_of(new)
        before, after = (givens.decode(p.given, rubric_type.Given) for p in (old, new))
        is_correction = rubric_type.is_correction(before, after)
        for key, text in _changed(_by_value(before), _by_value(after)):
            yield Difference(text, is_correction or key in rubric_type.correctable)
    yield from starmap(Difference, definition_changes(old, new))
    for key, text in _changed(asdict(old), asdict(new)):
        if key not in ("given", "definition"):
            yield Difference(text, key != "ask" or set(new.ask) <= set(issued.problem.ask))


def _by_value(data: msgspec.Struct) -> dict[str, Any]:
    """So that 2.2 is 11/5."""
    return givens.encode(data, as_written=False)


def _changed_files(noun: str, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Difference]:
    for name in sorted(old | new):
        if old.get(name) != new.get(name):
            happened = "is new" if name not in old else "changed" if name in new else "is dropped"
            yield Difference(f"the {noun} {name} {happened}", True)


def _changed(old: dict[str, Any], new: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key in old | new:
        if old.get(key) != new.get(key):
            yield key, f"`{key}` was {_shown(old.get(key))}, and is now {_shown(new.get(key))}"


def _shown(value: Any) -> str:
    if value is None or value == "":
        return "not set"
    text = msgspec.json.encode(value).decode().removesuffix(".0")
    return text if len(text) <= _LONGEST_VALUE_SHOWN else f"{text[:_LONGEST_VALUE_SHOWN]}…"
