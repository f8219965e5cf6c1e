"""Turns failures into the Faults and notes of an Outcome, trusting nothing that a worker said."""

from collections.abc import Mapping, Sequence, Set

from grader.support.phrases import counted

from .decode import clean
from .inside.faults import EXCEPTIONS, Failure, place
from .protocol import Fault, Statement


def to_fault(failure: Failure, statements: Sequence[Statement], cause: str | None) -> Fault:
    """The place and the exception are from fixed ranges, so that code cannot write in them."""
    text = clean(failure.clause)
    _, line, cell = failure.place
    ends = (each.line + each.source.count("\n") for each in statements if each.cell == cell)
    if line is None or not any(0 < line <= end for end in ends):
        line = cell = None
    known = failure.exception is None or failure.exception in EXCEPTIONS
    return Fault(
        failure.kind,
        text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else "."),
        line,
        cell,
        failure.exception if known else "Exception",
        failure.missing_module and clean(failure.missing_module),
        failure.missing_file and clean(failure.missing_file),
        cause,
    )


def skipped(
    failures: Mapping[int, Failure], cut: Set[int], statements: Sequence[Statement]
) -> list[Failure]:
    """One for each reason why statements failed, and one for all those that were `cut` off."""
    groups: dict[str | None, list[int]] = {}
    for step, failure in sorted(failures.items()):
        if step < len(statements):
            reason = failure.missing_module or failure.missing_file or failure.first
            groups.setdefault(None if step in cut else reason or failure.clause, []).append(step)
    notes = []
    for first, *later in groups.values():
        failure, statement = failures[first], statements[first]
        if first in cut:
            more = {0: "", 1: "; nor was a later one"}.get(
                len(later), f"; nor were {len(later):,} later ones"
            )
            notes.append(failure._replace(predicate=failure.predicate + more))
            continue
        start = place(statement.cell, statement.line)
        # One import statement is run once for each name in it.
        others = {place(statements[step].cell, statements[step].line) for step in later} - {start}
        subject = "it" if failure.place[1:] == start[1:] and not others else failure.place.words
        also = f" and {counted(len(others), 'later statement')} were" if others else " was"
        where = failure.place._replace(words=f"{start.words}{also} skipped: {subject}")
        notes.append(failure._replace(place=where))
    return notes
