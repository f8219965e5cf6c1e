"""Faults in a variant's words."""

import re
from collections.abc import Iterator

import numpy as np
from msgspec.structs import asdict

from grader.model.numerals import is_large
from grader.questions.texts import mentioned
from grader.support.errors import UserError
from grader.typeset import to_html
from grader.wording import Wording


def typeset(wording: Wording) -> None:
    """Raises UserError for a text that cannot be filled in or shown."""
    if not (wording.statement or any(part.prompt for part in wording.parts)):
        raise UserError("it has no statement")
    for text in (wording.statement, wording.solution):
        to_html(text)
    for part in wording.parts:
        for text in (part.prompt, part.key, *part.hints):
            to_html(text)


def missing_prompts(wording: Wording) -> Iterator[str]:
    if not wording.rubric.wording or (wording.problem.definition and len(wording.parts) == 1):
        return
    for part in wording.parts:
        if not part.prompt:
            lack = "`ask`" if wording.problem.definition else f"block `ask_{part.name}`"
            yield f"`{part.name}`: the wording has no {lack}"


def data_left_out(wording: Wording) -> Iterator[str]:
    """An author's `text` replaces the statement, which is where a student's own numbers stand."""
    problem = wording.problem
    if problem.definition.get("parts"):
        yield from _unseen_draws(wording)
    if not problem.text:
        return
    used = mentioned(problem.text, *(part.ask for part in problem.parts.values()))
    if "statement" in used:
        return
    given = asdict(wording.rubric.given)
    known = problem.definition.get("given", {})
    borrowed = {name for name, value in known.items() if _is_borrowed(value)}
    statement, tex = wording.block("statement"), wording.numerals(rounding=False).tex
    printed = [k for k, v in given.items() if isinstance(v, np.ndarray) and tex(v) in statement]
    left_out = [name for name in printed if name not in used | borrowed]
    if left_out := [name for name in left_out if not is_large(given[name])]:
        yield f"`text` leaves out the drawn `{left_out[0]}`. Add ${{{{ {left_out[0]} }}}}$"
    elif used.isdisjoint(given) and not (wording.data or borrowed):
        yield "`text` shows none of the drawn data. Add {{ statement }}"


def _is_borrowed(written: object) -> bool:
    """Whether it is an earlier problem's data as that problem shows it."""
    return isinstance(written, dict) and bool(re.fullmatch(r"\w+\.\w+(\.T)?", str(written["from"])))


def _unseen_draws(wording: Wording) -> Iterator[str]:
    from grader.questions.rubric import QuestionRubric

    assert isinstance(wording.rubric, QuestionRubric)
    definition = wording.rubric.definition
    for part, name in definition.unseen(definition.lets.drawn):
        if not part.is_free:  # whose key may be any one of many
            advice = "Print it, or `give` it"
            yield f"`{part.name}` needs `{name}`, of which the sheet shows nothing. {advice}"
