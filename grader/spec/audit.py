"""Tries a spec's problems as students will meet them, before any student does."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from grader.answers import Typed, Unreadable, is_numeric
from grader.generators import exact
from grader.marking.marks import is_right, mark_values
from grader.marking.rubric import Rubric
from grader.marking.tolerance import matches
from grader.model.numerals import is_large
from grader.model.problems import ProblemSet
from grader.spec import wording_faults
from grader.spec.findings import Findings
from grader.spec.guessing import Solved, copied_share, guessed_share
from grader.spec.issuer import Issuer, fingerprint
from grader.spec.model import Spec, SpecEntry
from grader.support.errors import Misplaced, UserError, plugin_fault, suggest
from grader.wording import Wording, word

_VARIANTS_TYPESET = 12
_VARIANTS_GUESSED = 100
_VARIANTS_WORTH_A_PROCESS = 150
_CONSTANTS = ("0", "1", "True", "False", "args[-1]", "'indefinite'")


def audit(spec: Spec, variants: int, seed: str, cores: int = 1) -> Iterator[Findings]:
    """In the spec's order, each as soon as it is known."""
    from grader.support.parallel import parallel_map

    entries = spec.entries
    work = sum(variants if entry.options else _VARIANTS_TYPESET for entry in entries)
    processes = min(cores, len(entries), work // _VARIANTS_WORTH_A_PROCESS)
    audit_entry = partial(_audit_entry, spec, variants, seed)
    return parallel_map(audit_entry, range(len(entries)), spec.processes(processes))


def _audit_entry(spec: Spec, variants: int, seed: str, index: int) -> Findings:
    entry = spec.entries[index]
    findings = Findings(entry.problem)
    try:
        with entry.blaming(Misplaced):
            if spec.catalog.type_of(entry.problem).runs_code:
                _audit_task(spec, findings, seed)
            else:
                _audit_problem(spec, entry, findings, variants if entry.options else 1, seed)
    except UserError as error:
        findings.faults[str(error)] += 1
    except Exception as error:  # an author's own type is what `check` is for
        cause = plugin_fault(error) or f"{type(error).__name__}: {error}"
        findings.faults[f"its code failed: {cause}"] += 1
    return findings


def _audit_task(spec: Spec, findings: Findings, seed: str) -> None:
    from grader.judge import Judge
    from grader.sandbox import Sandbox
    from grader.submission import read_submission

    problem = findings.problem
    wording = word(problem, spec.conventions, spec.catalog)
    wording_faults.typeset(wording)
    problem_set = ProblemSet(problems=(problem,))
    function = problem.given["function"]
    with Sandbox() as sandbox:
        judge = Judge(spec.catalog, sandbox, seed)
        model, *guesses = (
            judge.grade(read_submission("trial.py", source.encode()), problem_set).parts[0]
            for source in [
                f"import numpy as np\n{wording.model}",
                *(f"def {function}(*args):\n    return {value}" for value in _CONSTANTS),
            ]
        )
    findings.variants = findings.distinct = 1
    if model.status != "correct":
        findings.faults[f"the model answer is marked {model.status}: {model.feedback}"] += 1
    findings.blind_guess = max(guess.score or 0 for guess in guesses) / (model.max_score or 1)
    if findings.blind_guess:
        findings.faults["a constant function earns points"] += 1


def _audit_problem(spec: Spec, entry: SpecEntry, findings: Findings, count: int, seed: str) -> None:
    issuer = Issuer(spec.catalog, spec.conventions, seed)
    variants, seen = [], set()
    for index in range(count):
        problem = issuer.variant(entry, f"trial{index}")
        seen.add(fingerprint(problem.given))
        findings.variants, findings.distinct = index + 1, len(seen)
        wording = word(problem, spec.conventions, spec.catalog)
        rubric = wording.rubric
        names = [name for name in rubric.ask if not rubric.declared[name].written]
        findings.written = len(rubric.ask) - len(names)
        if index < _VARIANTS_TYPESET:
            wording_faults.typeset(wording)
            findings.faults.update(wording_faults.missing_prompts(wording))
        if entry.options or problem.definition:
            findings.faults.update(wording_faults.data_left_out(wording))
        solved = Solved(rubric, {}, {})
        findings.faults.update(_unsound_parts(solved, names))
        findings.faults.update(_right_answers_refused(solved, wording))
        findings.faults.update(
            _wrong_answers_accepted(rubric, names, findings, bool(entry.options))
        )
        _measure(wording, names, findings)
        if index < _VARIANTS_GUESSED and len(solved.values) == len(names):
            variants.append(solved)
    if len(seen) > 1 and len(variants) > 1:
        findings.blind_guess, findings.neighbour = guessed_share(variants), copied_share(variants)


def _unsound_parts(solved: Solved, names: list[str]) -> Iterator[str]:
    """Reads each key into `solved`."""
    rubric = solved.rubric
    for name in names:
        part = rubric.part(name)
        solved.typed[name] = part.kind.source(part.key)
        yield from _read(rubric, name, solved.typed[name], "the key", solved.values)
        if name in solved.values and not part.kind.fits(solved.values[name]):
            yield f"`{name}`: the key is not {part.kind.form}, which the sheet asks for"
        for used in (used for follow in part.follows for used in follow.uses):
            if used not in rubric.declared:
                yield f"`{name}` follows from an unknown `{used}`. {suggest(used, rubric.declared)}"


def _read(
    rubric: Rubric[Any], name: str, text: str, label: str, values: dict[str, Any]
) -> Iterator[str]:
    try:
        values[name] = rubric.part(name).kind.read(Typed(text), rubric.conventions.decimal)
    except Unreadable as reason:
        yield f"`{name}`: {label} is marked unreadable. {reason}"


def _right_answers_refused(solved: Solved, wording: Wording) -> Iterator[str]:
    rubric, keys = solved.rubric, solved.values
    printed = dict(keys)
    for words in wording.parts:
        if words.name in keys and not is_large(rubric.part(words.name).key):
            text = words.key.replace("\\_", "_")
            yield from _read(rubric, words.name, text, "the key as printed", printed)
    marks = mark_values(rubric, keys)
    attempts = [("the key", marks)]
    if not all(np.array_equal(printed[name], keys[name]) for name in keys):
        attempts.append(("the key as printed", mark_values(rubric, printed)))
    order = [name for name in rubric.declared if name in keys]
    for index, name in enumerate(order):
        part = rubric.part(name)
        earlier = {n: marks[n] for n in order[:index] if name not in rubric.declared[n].together}
        # A later part of a question may have to go with this choice.
        kept = order[:index] if rubric.name == "question" else order
        for example in part.examples():
            values = {each: keys[each] for each in kept}
            yield from _read(
                rubric, name, part.kind.source(example), "another valid answer", values
            )
            attempts.append(("another valid answer", mark_values(rubric, values, earlier)))
    for label, found in attempts:
        for name, mark in found.items():
            if mark.status != "correct":
                yield f"`{name}`: {label} is marked {mark.status}. {mark.feedback}"


def _wrong_answers_accepted(
    rubric: Rubric[Any], names: list[str], findings: Findings, drawn: bool
) -> Iterator[str]:
    for name in names:
        part = rubric.part(name)
        key = part.answer
        if (
            is_numeric(key)
            and matches(np.zeros(np.shape(key)), key, rubric.tolerance)
            and np.any(key)
        ):
            yield f"`{name}`: the tolerance is so wide that 0 passes"
        partners = {other: rubric.part(other).answer for other in rubric.declared[name].together}
        for slip in part.slips:
            value = slip.answer
            if not part.kind.fits(value):
                with suppress(Unreadable):  # reading mends harmless differences of shape
                    value = part.kind.read(value)
            passes = is_right(rubric, name, value, partners)
            # With fixed data, a slip that happens to give the truth is no fault of the grader's.
            if passes and (slip.may_pass or (not drawn and matches(slip.answer, key, None))):
                continue
            findings.tried[f"{name}: {slip.name}"] += 1
            findings.caught[f"{name}: {slip.name}"] += not passes
            if passes:
                yield f"`{name}`: the mistake `{slip.name}` earns full marks"


def _measure(wording: Wording, names: list[str], findings: Findings) -> None:
    for array in wording.givens.values():
        largest = float(np.abs(exact.floats(array)).max())
        findings.largest_given = max(findings.largest_given or 0, largest)
    for key in filter(is_numeric, (wording.rubric.part(name).key for name in names)):
        for entry in np.ravel(np.array(key, dtype=object)):
            bottom = getattr(entry, "denominator", 1)
            findings.largest_denominator = max(findings.largest_denominator or 1, bottom)
