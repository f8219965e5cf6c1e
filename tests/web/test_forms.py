"""How the controls are read, and that they give nothing away."""

import re

import numpy as np
import pytest

from grader.answers import Choice, Choices, Matrix, Number, Truth, Vector, VectorSet
from grader.model.problems import Conventions
from grader.spec.issuer import Issuer
from grader.spec.loader import parse_spec
from grader.web.forms.inputs import PartInput, read_input
from grader.web.forms.problem import ProblemForm


def grid(*rows):
    return PartInput(cells=tuple(tuple(row.split("|")) for row in rows))


@pytest.mark.parametrize(
    ("kind", "entry", "value"),
    [
        (Matrix(2, 2), grid("1/2|−3", "sqrt(4)|2^3"), [[0.5, -3], [2, 8]]),
        (Vector(2), grid("0,5", "1,25"), [0.5, 1.25]),
        (VectorSet(2), grid("1|3", "2|4"), [[1, 2], [3, 4]]),
        (VectorSet(3), grid("1|", "2|", "3|"), [[1, 2, 3]]),
        (VectorSet(3), PartInput(none=True), np.empty((0, 3))),
        (VectorSet(3, optional=True), PartInput(none=True), None),
        (Vector(2, 3), grid("1", "2", ""), [1, 2]),
        (Matrix(3, 1, hidden=True), grid("1|2|", "||"), [[1, 2]]),
        (Vector(2, optional=True), PartInput(cells=(("1",), ("2",)), none=True), None),
        (Matrix(2, 2), PartInput(text="[1 2; 3 4]"), [[1, 2], [3, 4]]),
        (Number(infinite=True), PartInput(text="-inf"), -np.inf),
        (Truth(), PartInput(picked=("False",)), False),
        (Choice(["a", "b"], optional=True), PartInput(none=True), None),
        (Choices(["a", "b", "c"]), PartInput(picked=("c", "a")), frozenset("ac")),
    ],
)
def test_the_judge_is_given_what_the_student_is_shown(kind, entry, value):
    reading = read_input(kind, entry, None)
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
        (Vector(2), PartInput(none=True), "unreadable", None),
    ],
)
def test_a_fault_is_placed(kind, entry, status, cell):
    reading = read_input(kind, entry, None)
    assert (reading.status, reading.cell) == (status, cell)


@pytest.mark.parametrize(
    "text", ["[1, 2, 3]", "1,5 2,5", "7", "[1 -2]", "[[[1], [2]], [[3], [4]]]", "?"]
)
def test_neither_controls_nor_previews_tell_a_hidden_size(text):
    for kinds in (
        [Matrix(rows, cols, hidden=True) for rows in (1, 2, 3) for cols in (1, 2, 3)],
        [Vector(1, 2), Vector(2, 3), Vector(4, 3)],
    ):
        readings = [read_input(kind, PartInput(text=text), None) for kind in kinds]
        assert (
            len({(k.layout, repr(r.value), r.remark) for k, r in zip(kinds, readings, strict=True)})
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
        form = ProblemForm(variant, Conventions(), spec.catalog)
        shape = tuple((f.control, f.none, bool(f.kind.layout.rows)) for f in form.fields)
        controls[form.fields[0].wording.source] = shape
    assert len(controls) > 1 and len(set(controls.values())) == 1


def field_of(problem):
    spec = parse_spec(f"problems: [{{id: p, {problem}}}]")
    variant = Issuer(spec.catalog, spec.conventions, "seed").variant(spec.entries[0], "ada")
    return ProblemForm(variant, spec.conventions, spec.catalog).fields[0]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("[1/3, 0.5, 2]", "[1/31/22]"),
        ("[0.25, 0.5]", "[0.250.5]"),
        ("sqrt(2)", "1.41421"),
        ("2e-7", "2×10−7"),
        (str(list(range(200))), "200numbers:[0,1,2,3,4,5,6,7,8,9,10,11,…]"),
    ],
)
def test_a_reading_is_shown_as_a_fraction_only_if_it_is_one(text, shown):
    field = field_of("type: least_squares, ask: [x]")
    assert re.sub(r"<.*?>|\s", "", field.shown(field.read(PartInput(text=text)))) == shown


def test_a_long_answer_is_text():
    given = {"A": [[row] for row in range(13)], "b": [1] * 13}
    assert field_of(f"type: least_squares, ask: [residual], given: {given}").control == "text"
