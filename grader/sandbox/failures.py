"""Turns failures into the Faults and notes of an Outcome, trusting nothing that a worker said."""

from collections.abc import Mapping, Sequence, Set

from .decode import clean
from .inside.faults import EXCEPTIONS, Failure, place
from .protocol import Fault, Statement


def to_fault(failure: Failure, statements: Sequence[Statement], clause: str = "") -> Fault:
    """The place and the exception are from fixed ranges, so that code cannot write in them."""
    text = clean(clause or failure.clause)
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
    )


def to_notes(
    failures: Mapping[int, Failure], cut: Set[int], statements: Sequence[Statement]
) -> list[Fault]:
    """One for each statement that failed, and one for all those that were `cut` off."""
    notes, first_cut = [], min(cut, default=None)
    for step, failure in sorted(failures.items()):
        if step == first_cut:
            others = len(cut) - 1
            more = {0: "", 1: "; nor was a later one"}.get(
                others, f"; nor were {others:,} later ones"
            )
            notes.append(to_fault(failure, statements, failure.clause + more))
        elif step < len(statements) and step not in cut:
            start = place(statements[step].cell, statements[step].line)
            is_at_start = (failure.place.line, failure.place.cell) == (start.line, start.cell)
            reason = f"it {failure.predicate}" if is_at_start else failure.clause
            notes.append(to_fault(failure, statements, f"{start.words} was skipped: {reason}"))
    return notes
