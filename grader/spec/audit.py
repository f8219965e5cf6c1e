"""Tries a spec's problems as students will meet them, before any student does."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec.structs import asdict

from grader.answers import Typed, is_numeric
from grader.generators import exact
from grader.judge import Judge
from grader.marking.marks import as_answer, mark_answers
from grader.marking.rubric import Rubric
from grader.marking.tolerance import matches
from grader.model import datafiles
from grader.model.numerals import is_large
from grader.model.problems import Problem, ProblemSet
from grader.sandbox import Sandbox
from grader.spec.issuer import Issuer, fingerprint
from grader.spec.model import Spec, SpecEntry
from grader.submission import read_submission
from grader.support.errors import UserError, plugin_fault, suggest
from grader.typeset import to_html
from grader.wording import Wording, word

_VARIANTS_TYPESET = 12
_VARIANTS_GUESSED = 100
_CONSTANTS = ("0", "1", "True", "False", "args[-1]", "'indefinite'")


@dataclass
class Findings:
    """What was learnt of one problem. Shares are of the problem's points."""

    problem: Problem
    variants: int = 0
    distinct: int = 0
    largest_given: float | None = None
    largest_denominator: int | None = None
    blind_guess: float | None = None
    neighbour: float | None = None
    tried: Counter[str] = field(default_factory=Counter)  # by `part: mistake`
    caught: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)


def audit(
    spec: Spec, variants: int, seed: str, advance: Callable[[], None] = lambda: None
) -> Iterator[Findings]:
    for entry in spec.entries:
        findings = Findings(entry.problem)
        try:
            if spec.catalog.type_of(entry.problem).runs_code:
                _audit_task(spec, findings, seed)
            else:
                _audit_problem(spec, entry, findings, variants if entry.options else 1, seed)
        except UserError as error:
            findings.faults[str(error)] += 1
        except Exception as error:  # an author's own type is what `check` is for
            cause = plugin_fault(error) or f"{type(error).__name__}: {error}"
            findings.faults[f"its code failed: {cause}"] += 1
        advance()
        yield findings


def _typeset(wording: Wording) -> None:
    if not wording.statement:
        raise UserError("it has no statement")
    for text in (wording.statement, wording.solution):
        to_html(text)
    for part in wording.parts:
        for text in (part.prompt, part.key, *part.hints):
            to_html(text)


def _audit_task(spec: Spec, findings: Findings, seed: str) -> None:
    problem = findings.problem
    wording = word(problem, spec.conventions, spec.catalog)
    _typeset(wording)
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
    rubrics, seen = [], set()
    for index in range(count):
        problem = issuer.variant(entry, f"trial{index}")
        wording = word(problem, spec.conventions, spec.catalog)
        rubric = wording.rubric
        seen.add(fingerprint(problem.given))
        findings.variants, findings.distinct = index + 1, len(seen)
        if index < _VARIANTS_TYPESET:
            _typeset(wording)
        if index < _VARIANTS_GUESSED:
            rubrics.append(rubric)
        findings.faults.update(_unsound_parts(rubric, wording))
        if entry.options and problem.text:
            findings.faults.update(_data_left_out(rubric, wording))
        findings.faults.update(_right_answers_refused(rubric, wording))
        findings.faults.update(_wrong_answers_accepted(rubric, findings, bool(entry.options)))
        _measure(problem, rubric, findings)
    if len(seen) > 1:
        findings.blind_guess = _best_constant_guess(rubrics)
        findings.neighbour = float(
            np.mean([_share(mine, _keys(theirs)) for mine, theirs in pairwise(rubrics)])
        )


def _unsound_parts(rubric: Rubric[Any], wording: Wording) -> Iterator[str]:
    for words in wording.parts:
        name, part = words.name, rubric.part(words.name)
        if rubric.wording and not words.prompt:
            yield f"`{name}`: the wording has no block `ask_{name}`"
        if not part.kind.fits(part.kind.read(Typed(part.kind.source(part.key)))):
            yield f"`{name}`: the key is not {part.kind.form}, which the sheet asks for"
        for used in (used for follow in part.follows for used in follow.uses):
            if used not in rubric.declared:
                yield f"`{name}` follows from an unknown `{used}`. {suggest(used, rubric.declared)}"


def _data_left_out(rubric: Rubric[Any], wording: Wording) -> Iterator[str]:
    """An author's `text` replaces the statement, which is where a student's own numbers stand."""
    used = set(
        re.findall(r"\w+", " ".join(re.findall(r"(?s)\{[{%].*?[%}]\}", wording.problem.text)))
    )
    if "statement" in used:
        return
    given = asdict(rubric.given)
    statement, tex = wording.block("statement"), wording.numerals(rounding=False).tex
    printed = [k for k, v in given.items() if isinstance(v, np.ndarray) and tex(v) in statement]
    if left_out := [name for name in printed if name not in used and not is_large(given[name])]:
        yield f"`text` leaves out the drawn `{left_out[0]}`. Add ${{{{ {left_out[0]} }}}}$"
    elif used.isdisjoint(given) and not wording.data:
        yield "`text` shows none of the drawn data. Add {{ statement }}"


def _keys(rubric: Rubric[Any]) -> dict[str, object]:
    return {name: Typed(part.kind.source(part.key)) for name, part in rubric.parts.items()}


def _share(rubric: Rubric[Any], answers: dict[str, object]) -> float:
    weights = {name: rubric.declared[name].weight for name in rubric.ask}
    marks = mark_answers(rubric, answers)
    return sum(marks[name].share * weights[name] for name in marks) / sum(weights.values())


def _right_answers_refused(rubric: Rubric[Any], wording: Wording) -> Iterator[str]:
    keys = _keys(rubric)
    printed = {
        part.name: Typed(part.key.replace("\\_", "_"))
        for part in wording.parts
        if not is_large(rubric.part(part.name).key)
    }
    attempts = [("the key", keys), ("the key as printed", keys | printed)]
    for name, part in rubric.parts.items():
        attempts += [
            ("another valid answer", keys | {name: Typed(part.kind.source(example))})
            for example in part.examples()
        ]
    for label, answers in attempts:
        for name, mark in mark_answers(rubric, answers).items():
            if mark.status != "correct":
                yield f"`{name}`: {label} is marked {mark.status}. {mark.feedback}"


def _wrong_answers_accepted(rubric: Rubric[Any], findings: Findings, drawn: bool) -> Iterator[str]:
    keys = {name: as_answer(part.key) for name, part in rubric.parts.items()}
    for name, part in rubric.parts.items():
        key = keys[name]
        if is_numeric(key) and np.any(key) and matches(np.zeros_like(key), key, rubric.tolerance):
            yield f"`{name}`: the tolerance is so wide that 0 passes"
        for slip in part.mistakes():
            value = as_answer(slip.value)
            raw = sorted(value) if isinstance(value, frozenset) else value
            partners = {other: keys[other] for other in rubric.declared[name].together}
            passes = mark_answers(rubric, partners | {name: raw})[name].status == "correct"
            # With fixed data, a slip that happens to give the truth is no fault of the grader's.
            harmless = slip.may_pass or (not drawn and matches(value, key, None))
            if passes and harmless:
                continue
            findings.tried[f"{name}: {slip.name}"] += 1
            findings.caught[f"{name}: {slip.name}"] += not passes
            if passes:
                yield f"`{name}`: the mistake `{slip.name}` earns full marks"


def _measure(problem: Problem, rubric: Rubric[Any], findings: Findings) -> None:
    for array in datafiles.arrays(problem, rubric.given).values():
        largest = float(np.abs(exact.floats(array)).max())
        findings.largest_given = max(findings.largest_given or 0, largest)
    for part in rubric.parts.values():
        for entry in np.ravel(np.array(part.key, dtype=object)) if is_numeric(part.key) else ():
            bottom = getattr(entry, "denominator", 1)
            findings.largest_denominator = max(findings.largest_denominator or 1, bottom)


def _best_constant_guess(rubrics: list[Rubric[Any]]) -> float:
    """The mean share of one fixed set of answers, improved part by part."""
    keys = [_keys(rubric) for rubric in rubrics]
    guess: dict[str, object] = {}
    best = 0.0
    for name, part in rubrics[0].parts.items():
        candidates = [key for key, _ in Counter(each[name] for each in keys).most_common(2)]
        if is_numeric(part.key):
            candidates += [np.zeros(np.shape(part.key)), np.ones(np.shape(part.key))]
        best, guess = max(
            (
                (float(np.mean([_share(rubric, attempt) for rubric in rubrics])), attempt)
                for attempt in (guess | {name: candidate} for candidate in candidates)
            ),
            key=lambda scored: scored[0],
        )
    return best
