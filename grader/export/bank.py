"""Draws a spec's variants, and keeps the parts that a platform can mark in all of them."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from grader.export.fields import Unmarkable, field_for, obstacle
from grader.export.page import Page
from grader.marking.rubric import Rubric
from grader.model.problems import Problem
from grader.platforms.quiz import Bank, BankProblem, BankVariant, Field, Objection, Slot
from grader.spec.issuer import Issuer, fingerprint
from grader.spec.model import Spec, SpecEntry
from grader.support.errors import UserError
from grader.wording import word


def draw_bank(
    spec: Spec,
    count: int,
    seed: str,
    objection: Objection,
    advance: Callable[[], object] = lambda: None,
) -> Bank:
    bank = Bank(spec.conventions, spec.catalog.assets)
    issuer = Issuer(spec.catalog, spec.conventions, seed)
    for pool in spec.pools:
        problems = []
        for entry in pool.entries:
            if spec.catalog.type_of(entry.problem).runs_code:
                bank.left_out[entry.problem.id] = "it is code, which must be run"
            elif problem := _markable(
                spec, _distinct(issuer, entry, count), objection, bank.left_out
            ):
                problems.append(problem)
            advance()
        # Platforms draw each place alone. Dealing a pool out keeps one problem from coming twice.
        places = min(pool.pick, len(problems))
        bank.slots += [Slot(problems[place::places]) for place in range(places)]
    if not bank.slots:
        reasons = [f"  {part}: {reason}" for part, reason in bank.left_out.items()]
        advice = "Gradescope can mark it all, and so can `grade batch`."
        raise UserError("\n".join(["This platform can mark no part of the set.", *reasons, advice]))
    return bank


def _distinct(issuer: Issuer, entry: SpecEntry, count: int) -> list[Problem]:
    drawn = (issuer.variant(entry, str(number)) for number in range(count))
    return list({fingerprint(problem.given): problem for problem in drawn}.values())


def _markable(
    spec: Spec, problems: list[Problem], objection: Objection, left_out: dict[str, str]
) -> BankProblem | None:
    first = problems[0]
    points, asked = spec.catalog.points(first), spec.catalog.asked(first)
    # The tolerance moves to the conventions, as the question states it in its own way.
    tolerance = first.tolerance or spec.conventions.tolerance
    conventions = replace(spec.conventions, tolerance=tolerance)
    while asked:  # the wording and the other parts may change when a part is dropped
        wordings = [
            word(replace(one, ask=asked, tolerance=None), conventions, spec.catalog)
            for one in problems
        ]
        rubrics = [wording.rubric for wording in wordings]
        fields, reasons = _fields(rubrics, objection)
        if not reasons:
            variants = [
                BankVariant(Page(wording), {name: fields[name][place] for name in asked})
                for place, wording in enumerate(wordings)
            ]
            return BankProblem(
                first.id, variants, {name: points[first.part_id(name)] for name in asked}
            )
        for name in asked:
            if partners := [
                other for other in rubrics[0].declared[name].together if other in reasons
            ]:
                reasons.setdefault(name, f"it is judged with `{first.part_id(partners[0])}`")
        left_out.update({first.part_id(name): reason for name, reason in reasons.items()})
        asked = tuple(name for name in asked if name not in reasons)
    return None


def _fields(
    rubrics: list[Rubric[Any]], objection: Objection
) -> tuple[dict[str, list[Field]], dict[str, str]]:
    """Each part's field in every variant, or else the reasons why some parts have none."""
    fields: dict[str, list[Field]] = {}
    reasons: dict[str, str] = {}
    for name in rubrics[0].ask:
        if found := [reason for rubric in rubrics if (reason := obstacle(rubric.part(name)))]:
            reasons[name] = (
                found[0] if len(found) == len(rubrics) else f"{found[0]} in some variants"
            )
    if reasons:
        return fields, reasons
    for name in rubrics[0].ask:
        try:
            fields[name] = [field_for(rubric, name) for rubric in rubrics]
            if reason := objection(fields[name]):
                reasons[name] = reason
        except Unmarkable as error:
            reasons[name] = str(error)
    return fields, reasons
