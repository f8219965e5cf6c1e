"""Every type's exports, answered by SymPy's solution as a student would enter it."""

import html
import re
from decimal import Decimal
from functools import cache, partial
from importlib import import_module
from itertools import product
from random import Random

import numpy as np
import pytest
import sympy

from grader.catalog import built_in_types
from grader.export.bank import distinct_variants
from grader.export.markable import markable
from grader.marking.rubric import as_answer
from grader.platforms.canvas.quiz import WRITER as CANVAS
from grader.platforms.moodle.quiz import WRITER as MOODLE
from grader.platforms.quiz import Bank
from grader.spec.issuer import Issuer
from grader.support.assets import NO_ASSETS
from grader.typeset.mathjax import platform_html
from tests.export import canvas, moodle
from tests.oracle.harness import as_decimal, last_place, nudged, plain, rounded
from tests.types.helpers import spec_of


@pytest.fixture(scope="module", params=built_in_types())
def type(request):
    return request.param


def in_form(wording):
    """The parts that are asked in a form with one answer."""
    return {part.name for part in wording.parts if hasattr(part, "demand")}


def solution_in_form(wording, oracle):
    """The oracle gives any right answer. A form's own is checked where the form is made."""
    keys = {name: wording.rubric.part(name).answer for name in in_form(wording)}
    return oracle.solve(wording.problem.given) | {
        name: key if key is None else sympy.Array(key).tolist() if np.ndim(key) else key
        for name, key in keys.items()
    }


@cache
def exports(type):
    """For each of the oracle's settings: each variant with its solution, and both exports."""
    oracle, found = import_module(f"tests.oracle.{type}"), []
    for keys in oracle.SETTINGS:
        spec = spec_of(type, **keys)
        drawn = distinct_variants(
            Issuer(spec.catalog, spec.conventions, "tests"), spec.entries[0], 2
        )
        problem, _ = markable(drawn, spec.conventions, spec.catalog, CANVAS.objection)
        if problem:
            wordings = [variant.page.wording for variant in problem.variants]
            solved = [(one, solution_in_form(one, oracle)) for one in wordings]
            xml, qti = (
                writer.write(Bank(spec.conventions, NO_ASSETS, writer.pose(problem, NO_ASSETS)))
                for writer in (MOODLE, CANVAS)
            )
            found.append((solved, moodle.read(xml), canvas.read(qti)))
    assert found
    return found


def moodle_parts(type):
    for solved, questions, _ in exports(type):
        for (wording, solution), question in zip(solved, questions, strict=True):
            for asked, part in zip(wording.parts, question.parts, strict=True):
                yield wording, asked.name, plain(solution[asked.name]), part


def canvas_items(type):
    for solved, _, quiz in exports(type):
        for item in quiz.items:
            yield next(
                (wording, asked.name, plain(solution[asked.name]), item)
                for wording, solution in solved
                for asked in wording.parts
                if asked.id == item.part
                and platform_html(wording.stated(data_files=False)) in item.text
                and platform_html(asked.prompt, inline=True) in item.text
            )


def entries(answer):
    """Row by row, or none if the answer is no finite number."""
    flat = list(np.array(answer, dtype=object).flat)
    words = (bool, str, set, frozenset, sympy.logic.boolalg.BooleanAtom)
    return (
        [] if any(e is None or isinstance(e, words) or abs(e) == sympy.oo for e in flat) else flat
    )


def choose(answer, labels):
    """The label, or the ticks, that say this answer."""
    if entries(answer):
        (label,) = {"It exists", "A finite number"} & set(labels)
        return label
    if isinstance(answer, list | set | frozenset):
        return sorted(answer)
    said = {"True": "Yes (true)", "False": "No (false)", "oo": "inf", "-oo": "-inf"}
    return said.get(str(answer), str(answer).replace("_", " "))


def in_full(number):
    return f"{as_decimal(number):f}"


def filled(part, answer, typed=in_full):
    lead = [choose(answer, [one.text for one in part.lead.answers])] if part.lead else []
    boxes = len(part.gaps) - len(lead)
    return lead + ([typed(entry) for entry in entries(answer)] or ["0"] * boxes)


def times(item, text):
    factor = re.search(r"Multiply it by (\d+)", item.text)
    return Decimal(text) * int(factor[1] if factor else 1)


def moved(step, entry):
    return as_decimal(entry) + step * last_place(as_decimal(entry))


def other_choices(right, labels):
    if isinstance(right, str):
        return [label for label in labels if label != right]
    return [sorted(set(right) ^ {label}) for label in labels]


def test_moodle_gives_the_key_full_marks_in_full_or_rounded(type):
    for (_, name, answer, part), typed in product(moodle_parts(type), (in_full, rounded)):
        assert part.mark(filled(part, answer, typed))[0] == pytest.approx(1), (name, answer)
        if np.ndim(answer) == 2:
            assert list(map(len, part.rows)) == list(map(len, answer))


def test_moodle_takes_marks_for_any_one_wrong_box_or_choice(type):
    for _, name, answer, part in moodle_parts(type):
        right = filled(part, answer)
        for place, entry in enumerate(entries(answer), bool(part.lead)):
            wrong = [*right[:place], nudged(entry, Random(place)), *right[place + 1 :]]
            assert part.mark(wrong)[0] < 0.999, (name, wrong)
        if part.lead and name != "axiom":  # several axioms may fail
            for other in other_choices(right[0], [one.text for one in part.lead.answers]):
                assert part.mark([other, *right[1:]])[0] < 0.999, (name, other)


def test_canvas_gives_the_key_full_marks_and_a_near_miss_none(type):
    for _, name, answer, item in canvas_items(type):
        if item.type == "numerical_question":
            value = as_decimal(item.number_for(answer))
            coarse = np.vectorize(lambda entry: Decimal(rounded(entry)), otypes=[object])(answer)
            for typed in (value, item.number_for(coarse)):
                assert item.mark(times(item, typed))[0], (name, typed)
            for step in (Decimal("-1.11"), Decimal("1.11")):  # past Canvas's own rounding
                off = np.vectorize(partial(moved, step), otypes=[object])(answer)
                assert not item.mark(times(item, item.number_for(off)))[0], (name, step)
        else:
            right = choose(answer, item.options)
            assert item.mark(right)[0], (name, right)
            for other in other_choices(right, item.options) if name != "axiom" else ():
                assert not item.mark(other)[0], (name, other)


def test_no_other_right_answer_loses_marks(type):
    alternatives = getattr(import_module(f"tests.oracle.{type}"), "alternatives", lambda *_: ())
    for solved, questions, _ in exports(type):
        for (wording, _), question in zip(solved, questions, strict=True):
            parts = dict(zip((asked.name for asked in wording.parts), question.parts, strict=True))
            for other in alternatives(wording.problem.given, Random(0)):
                # Those of `choice` are only other spellings of its letters.
                for name in (
                    (other.keys() & parts.keys()) - in_form(wording) if type != "choice" else ()
                ):
                    responses = filled(parts[name], plain(other[name]))
                    assert parts[name].mark(responses)[0] == pytest.approx(1), (name, responses)


def numeric_mistakes(wording, name, answer):
    """Those that fit the part's boxes, and give neither the key nor an earlier one's answer."""
    seen = []
    for mistake in wording.rubric.part(name).mistakes() if entries(answer) else ():
        value, key = as_answer(mistake.value), np.array(answer, dtype=float)
        if entries(value) and np.shape(value) == key.shape:
            if not any(np.allclose(value, other, 0, 2e-3) for other in [key, *seen]):
                yield mistake, value
            seen.append(value)


def chosen_mistakes(wording, name, answer):
    """The wrong options that one mistake alone explains, each as its label."""
    part = wording.rubric.part(name)
    mistakes = list(part.mistakes()) if part.kind.layout.control == "one" else []
    for mistake in mistakes:
        if mistake.value != part.key and [m.value for m in mistakes].count(mistake.value) == 1:
            yield mistake, choose(mistake.value, ())


def is_one_of_many(item):
    """Fixed data may be asked entry by entry, each for its share of the points."""
    return "Type only" in item.text


def test_named_mistakes_get_their_feedback(type):
    checked = {"moodle": 0, "canvas": 0}
    for wording, name, answer, part in moodle_parts(type):
        mistakes = list(numeric_mistakes(wording, name, answer))
        for mistake, value in mistakes:
            credit, feedback = part.mark(filled(part, value.tolist(), repr))
            assert mistake.feedback in feedback and credit < 0.999, (name, mistake.name)
            alike = [m for m, other in mistakes if np.isclose(other, value, 0, 2e-3).any()]
            if len(alike) == 1 and np.all(value):
                assert credit >= mistake.credit - 1e-9, (name, mistake.name)
                assert len(part.gaps) > 1 or credit <= mistake.credit
            checked["moodle"] += 1
        for mistake, label in chosen_mistakes(wording, name, answer):
            credit, feedback = part.mark([label])
            assert credit < 1 and mistake.feedback in feedback, (name, mistake.name)
            checked["moodle"] += 1
    for wording, name, answer, item in canvas_items(type):
        typed = [
            (mistake, times(item, repr(item.number_for(value.tolist()))))
            for mistake, value in numeric_mistakes(wording, name, answer)
            if not item.options
            and not (
                is_one_of_many(item)
                and np.isclose(item.number_for(value), float(item.number_for(answer)), 0, 2e-3)
            )
        ]
        for mistake, response in [*typed, *chosen_mistakes(wording, name, answer)]:
            is_right, feedback = item.mark(response)
            assert not is_right, (name, mistake.name)
            assert mistake.feedback in html.unescape(feedback), (name, mistake.name)
            checked["canvas"] += 1
    assert all(checked.values()) != (
        type == "choice"
    )  # whose options are tested with their feedback
