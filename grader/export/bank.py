"""Draws a spec's variants, and has a platform's writer pose each problem."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from grader.export.markable import markable
from grader.model.problems import Problem
from grader.platforms.quiz import Bank, Essay, Lot, QuizWriter, pooled
from grader.spec.issuer import Issuer, fingerprint
from grader.spec.model import Spec, SpecEntry
from grader.support.errors import UserError
from grader.support.parallel import parallel_map

_VARIANTS_WORTH_A_PROCESS = 80
_BORROWS = "it uses another problem's data without printing it, and each is drawn alone"


class _Posing(NamedTuple):
    """What became of one problem."""

    lots: list[Lot[Any]]
    left_out: dict[str, str]
    essays: list[str]
    attached: list[str]


def draw_bank(
    spec: Spec,
    count: int,
    seed: str,
    writer: QuizWriter,
    processes: int = 1,
    advance: Callable[[], object] = lambda: None,
) -> Bank:
    bank = Bank(spec.conventions, spec.catalog.assets)
    entries = {at: entry for at, entry in enumerate(spec.entries) if entry.stands_alone}
    bank.left_out = {each.problem.id: _BORROWS for each in spec.entries if not each.stands_alone}
    random = sum(entry.options is not None for entry in entries.values())
    processes = spec.processes(min(processes, random, random * count // _VARIANTS_WORTH_A_PROCESS))
    lots = {}
    posed = parallel_map(partial(_pose, spec, count, seed, writer), entries, processes)
    for entry, posing in zip(entries.values(), posed, strict=True):
        lots[entry.problem.id] = posing.lots
        bank.left_out |= posing.left_out
        bank.essays += posing.essays
        bank.attached += posing.attached
        advance()
    for pool in spec.pools:
        ids = [entry.problem.id for entry in pool.entries if lots.get(entry.problem.id)]
        # Platforms draw each place alone. Dealing a pool out keeps one problem from coming twice.
        places = min(pool.pick, len(ids))
        for place in range(places):
            bank.lots += pooled({id: lots[id] for id in ids[place::places]})
    if not bank.lots:
        reasons = [f"  {part}: {reason}" for part, reason in bank.left_out.items()]
        advice = "Gradescope can mark it all, and so can `grade batch`."
        raise UserError("\n".join(["This platform can mark no part of the set.", *reasons, advice]))
    return bank


def distinct_variants(issuer: Issuer, entry: SpecEntry, count: int) -> Iterator[Problem]:
    seen = set()
    for number in range(count):
        problem = issuer.variant(entry, str(number))
        if (mark := fingerprint(problem.given)) not in seen:
            seen.add(mark)
            yield problem


def _pose(spec: Spec, count: int, seed: str, writer: QuizWriter, index: int) -> _Posing:
    catalog, conventions = spec.catalog, spec.conventions
    variants = distinct_variants(Issuer(catalog, conventions, seed), spec.entries[index], count)
    problem, left_out = markable(variants, conventions, catalog, writer.objection)
    if problem is None:
        return _Posing([], left_out, [], [])
    page, fields = problem.variants[0]
    essays = [page.part_id(n) for n, field in fields.items() if isinstance(field, Essay)]
    attached = [file.name for file in page.question_files]
    return _Posing(writer.pose(problem, catalog.assets), left_out, essays, attached)
