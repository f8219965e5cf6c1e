"""The class of a symmetric matrix, with the evidence for it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from grader.answers import Choice
from grader.generators import definiteness as generator
from grader.marking.rubric import VERDICT_WEIGHT, Agrees, Mistake, Part, Rubric, part
from grader.model.pictures import Picture
from grader.rubrics._classes import class_of_minors
from grader.rubrics._forms import SHAPES, Form

_OTHER_SHAPE_NAMES = {"dome": "cap", "valley": "trough"}


class Definiteness(Rubric[generator.Given]):
    name = "definiteness"
    summary = "Classify a symmetric matrix, and show why it is or is not positive definite."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("minors", "class", "witness")

    @cached_property
    def form(self) -> Form:
        return Form(self.given.Q, self.n, self.tolerance)

    def validate(self) -> None:
        if "minors" in self.ask:
            self.form.require_minors_in_range()

    # Any vector is a witness for two of the five classes, so the minors weigh more than it does.
    @part("minors", "the leading principal minors", 1.5)
    def minors(self) -> Part:
        return self.form.minors_part()

    @part("class", "which of the five classes Q is in", VERDICT_WEIGHT)
    def kind(self) -> Part:
        return self.form.class_part(
            Agrees("minors", lambda kind, minors: kind == class_of_minors(minors))
        )

    @part("witness", "any x ≠ 0 with xᵀQx ≤ 0, or None")
    def witness(self) -> Part:
        return self.form.witness_part()

    @part("shape", "the graph of xᵀQx: bowl, cap, saddle, trough or ridge", VERDICT_WEIGHT)
    def shape(self) -> Part:
        classes = {shape: kind for kind, shape in SHAPES.items()}

        def mistakes() -> Iterator[Mistake]:
            return (replace(slip, value=SHAPES[slip.value]) for slip in self.form.class_mistakes())

        return Part(
            Choice(("bowl", "cap", "saddle", "trough", "ridge"), _OTHER_SHAPE_NAMES),
            SHAPES[self.form.kind],
            mistakes,
            [Agrees("minors", lambda shape, minors: classes[shape] == class_of_minors(minors))],
            explain=lambda shape: self.form.why_not(classes[shape]),
        )

    def pictures(self) -> list[Picture]:
        return self.form.pictures()
