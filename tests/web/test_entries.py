"""How the controls are read, and that they give nothing away."""

import re

import numpy as np
import pytest

from grader.answers import Choice, Choices, Matrix, Number, Truth, Vector, VectorSet
from grader.model.problems import Conventions
from grader.spec.issuer import Issuer
from grader.spec.loader import parse_spec
from grader.web.entries import Entry, read_entry
from grader.web.question import Question
from grader.web.widgets import typeset_value, widget_for


def grid(*rows):
    return Entry(cells=tuple(tuple(row.split("|")) for row in rows))


@pytest.mark.parametrize(
    ("kind", "entry", "value"),
    [
        (Matrix(2, 2), grid("1/2|−3", "sqrt(4)|2^3"), [[0.5, -3], [2, 8]]),
        (Vector(2), grid("0,5", "1,25"), [0.5, 1.25]),
        (VectorSet(2), grid("1|3", "2|4"), [[1, 2], [3, 4]]),
        (VectorSet(3), grid("1|", "2|", "3|"), [[1, 2, 3]]),
        (VectorSet(3), Entry(none=True), np.empty((0, 3))),
        (VectorSet(3, optional=True), Entry(none=True), None),
        (Vector(2, 3), grid("1", "2", ""), [1, 2]),
        (Matrix(3, 1, hidden=True), grid("1|2|", "||"), [[1, 2]]),
        (Vector(2, optional=True), Entry(cells=(("1",), ("2",)), none=True), None),
        (Matrix(2, 2), Entry(text="[1 2; 3 4]"), [[1, 2], [3, 4]]),
        (Number(infinite=True), Entry(text="-inf"), -np.inf),
        (Truth(), Entry(picked=("False",)), False),
        (Choice(["a", "b"], optional=True), Entry(none=True), None),
        (Choices(["a", "b", "c"]), Entry(picked=("c", "a")), frozenset("ac")),
    ],
)
def test_the_judge_is_given_what_the_student_is_shown(kind, entry, value):
    reading = read_entry(kind, entry, None)
    assert reading.status == "read"
    assert np.array_equal(reading.value, value)
    assert np.array_equal(kind.read(reading.raw), value)


@pytest.mark.parametrize(
    ("kind", "entry", "status", "cell"),
    [
        (Matrix(2, 2), grid("1|2", "|4"), "unfinished", (1, 0)),
        (Vector(3), grid("1", "2", ""), "unfinished", (2, 0)),
        (VectorSet(2), grid("1|1", "2|"), "unfinished", (1, 1)),
        (Matrix(2, 2), grid("|2", "3|x"), "unreadable", (1, 1)),
        (Vector(2), grid("[1, 2]", "3"), "unreadable", (0, 0)),
        (Vector(2), Entry(none=True), "unreadable", None),
    ],
)
def test_a_fault_is_placed(kind, entry, status, cell):
    reading = read_entry(kind, entry, None)
    assert (reading.status, reading.cell) == (status, cell)


@pytest.mark.parametrize(
    "text", ["[1, 2, 3]", "1,5 2,5", "7", "[1 -2]", "[[[1], [2]], [[3], [4]]]", "?"]
)
def test_neither_controls_nor_previews_tell_a_hidden_size(text):
    for kinds in (
        [Matrix(rows, cols, hidden=True) for rows in (1, 2, 3) for cols in (1, 2, 3)],
        [Vector(1, 2), Vector(2, 3), Vector(4, 3)],
    ):
        readings = [read_entry(kind, Entry(text=text), None) for kind in kinds]
        assert (
            len(
                {
                    (widget_for(k), repr(r.value), r.remark)
                    for k, r in zip(kinds, readings, strict=True)
                }
            )
            == 1
        )


@pytest.mark.parametrize(
    "problem",
    [
        "type: definiteness, ask: [class, witness]",
        "type: membership",
        "type: is_subspace",
        "type: optimality, ask: [optimal, better]",
    ],
)
def test_the_controls_are_the_same_whatever_the_verdict(problem):
    spec = parse_spec(f"problems: [{{id: p, {problem}}}]")
    issuer, controls = Issuer(spec.catalog, spec.conventions, "seed"), {}
    for student in range(14):
        variant = issuer.variant(spec.entries[0], str(student))
        question = Question(variant, Conventions(), spec.catalog)
        shape = tuple(
            (f.widget.control, f.widget.none, bool(f.widget.rows)) for f in question.fields
        )
        controls[question.fields[0].wording.source] = shape
    assert len(controls) > 1 and len(set(controls.values())) == 1


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (np.array([1 / 3, 0.5, 2.0]), "[1/31/22]"),
        (np.array([0.25, 0.5]), "[0.250.5]"),
        (0.3333, "0.3333"),
        (1234.5678, "1234.5678"),
        (2**0.5, "1.41421"),
        (-np.inf, "−∞"),
        (2e-7, "2×10−7"),
    ],
)
def test_a_reading_is_shown_as_a_fraction_only_if_it_is_one(value, shown):
    assert re.sub(r"<.*?>|\s", "", typeset_value(Number(), value)) == shown


def test_a_long_answer_is_text():
    assert widget_for(Vector(200)).control == widget_for(Matrix(13, 2)).control == "text"
    assert typeset_value(Vector(200), np.arange(200.0)).startswith("200 numbers: [0, 1, 2")
