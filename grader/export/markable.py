"""Keeps the parts of a problem that a platform can take in all of its variants."""

from collections.abc import Iterable

from msgspec.structs import replace

from grader.catalog import Catalog
from grader.export.fields import Unmarkable, field_for, obstacle
from grader.export.forms import Narrowed, narrowed
from grader.export.page import Page
from grader.model.problems import Conventions, Problem
from grader.platforms.quiz import BankProblem, BankVariant, Essay, Field, Objection
from grader.wording import Wording, word


def markable(
    problems: Iterable[Problem], conventions: Conventions, catalog: Catalog, objection: Objection
) -> tuple[BankProblem | None, dict[str, str]]:
    """With the reasons, by part id, for leaving the others out."""
    # Each is worded as it is drawn, while the catalog still holds its rubric.
    wordings = [word(problem, conventions, catalog) for problem in problems]
    first = wordings[0].problem
    rubric_type = catalog.type_of(first)
    if rubric_type.runs_code:
        return None, {first.id: "it is code, which must be run"}
    outline = {part.name: part for part in catalog.outline(first)}
    # The tolerance moves to the conventions, as the question states it in its own way.
    conventions = replace(conventions, tolerance=first.tolerance or conventions.tolerance)
    asked, left_out = tuple(outline), dict[str, str]()
    while asked:  # the wording and the other parts may change when a part is dropped
        if first.tolerance or left_out:
            posed = (replace(one.problem, ask=asked, tolerance=None) for one in wordings)
            wordings = [word(one, conventions, catalog) for one in posed]
        variants = narrowed(wordings)
        fields, reasons = _fields(variants, objection)
        if not reasons:
            essays = {name for name in asked if isinstance(fields[name][0], Essay)}
            banked = [
                BankVariant(
                    _page(one.wording, essays, conventions, catalog),
                    {n: fields[n][place] for n in asked},
                )
                for place, one in enumerate(variants)
            ]
            return BankProblem(first.id, banked, {n: outline[n].points for n in asked}), left_out
        for name in asked:
            if partners := [p for p in rubric_type.declared[name].together if p in reasons]:
                reasons.setdefault(name, f"it is judged with `{outline[partners[0]].id}`")
        left_out |= {outline[name].id: reason for name, reason in reasons.items()}
        asked = tuple(name for name in asked if name not in reasons)
    return None, left_out


def _page(wording: Wording, essays: set[str], conventions: Conventions, catalog: Catalog) -> Page:
    problem, marked = wording.problem, None if essays else wording
    others = tuple(name for name in wording.rubric.ask if name not in essays)
    if essays and others and not problem.definition.get("solution"):
        marked = word(replace(problem, ask=others), conventions, catalog)
    return Page(wording, catalog.assets, marked)


def _fields(
    variants: list[Narrowed], objection: Objection
) -> tuple[dict[str, list[Field]], dict[str, str]]:
    """Each part's field in every variant, or else the reasons why some parts have none."""
    rubrics = [one.wording.rubric for one in variants]
    fields: dict[str, list[Field]] = {}
    reasons: dict[str, str] = {}
    for name in rubrics[0].ask:
        if found := [reason for rubric in rubrics if (reason := obstacle(rubric.part(name)))]:
            is_always = len(found) == len(rubrics)
            reasons[name] = found[0] if is_always else f"{found[0]} in some variants"
    if reasons:
        return fields, reasons
    for name in rubrics[0].ask:
        try:
            fields[name] = [field_for(v.wording.rubric, name, name in v.padded) for v in variants]
            if reason := objection(fields[name]):
                reasons[name] = reason
        except Unmarkable as error:
            reasons[name] = str(error)
    return fields, reasons
