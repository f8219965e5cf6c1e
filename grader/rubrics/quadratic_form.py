"""From a quadratic form to its symmetric matrix, its values and its class."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from grader.answers import Matrix, Number
from grader.generators import base, exact
from grader.generators import quadratic_form as generator
from grader.marking.rubric import VERDICT_WEIGHT, Agrees, Follow, Mistake, Part, Rubric, part
from grader.marking.tolerance import Floats, within
from grader.model.notation import subscript
from grader.model.pictures import Picture
from grader.rubrics._forms import Form
from grader.rubrics._witness import value_at

_HALVING = (
    "A cross term is shared between two entries of Q, (i, j) and (j, i), so each holds half of "
    "its coefficient."
)


class QuadraticForm(Rubric[generator.Given]):
    name = "quadratic_form"
    summary = "Write a quadratic form as xᵀQx with Q symmetric, evaluate it and classify it."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("Q", "value", "class")

    @classmethod
    def default_parts(cls, options: Any, given: generator.Given | None) -> tuple[str, ...]:
        return ("Q", "class") if given and given.point is None else cls.default_ask

    def validate(self) -> None:
        has_point = self.given.point is not None
        base.require(has_point or "value" not in self.ask, "`value` needs a `point` in `given`")

    @cached_property
    def form(self) -> Form:
        written = self.given.coefficients
        return Form((written + written.T) / 2, self.n, self.tolerance)

    @property
    def point(self) -> exact.Array:
        assert self.given.point is not None, "`validate` has checked this"
        return self.given.point

    @property
    def image(self) -> exact.Array:
        return exact.product(self.form.Q, self.point)

    def _with_cross_terms(self, factor: Fraction | int) -> exact.Array:
        diagonal = np.diag(self.form.Q.diagonal())
        return exact.array(diagonal + (self.form.Q - diagonal) * factor)

    @part("Q", "the symmetric matrix of the form")
    def matrix(self) -> Part:
        Q, x, written = self.form.Q, self.n.x, self.given.coefficients

        def slips() -> Iterator[Mistake]:
            unhalved = self._with_cross_terms(2)
            yield Mistake("cross_term_not_halved", unhalved, _HALVING, 0.25)
            lesson = f"This matrix gives the same form, but it is not symmetric. {_HALVING}"
            # Copying a given matrix is no work, whereas reading one off a polynomial is some.
            credit = 0.25 if self.given.B is None else 0.0
            for lopsided in (written, written.T, np.triu(unhalved), np.tril(unhalved)):
                yield Mistake("not_symmetric", exact.array(lopsided), lesson, credit)
            lesson = f"This is twice the matrix of the form: the Hessian of {x}ᵀQ{x} is 2Q."
            yield Mistake("hessian_for_matrix", 2 * Q, lesson, 0.25)
            lesson = "Halve only the cross terms. A square's coefficient is a diagonal entry."
            yield Mistake("diagonal_halved", unhalved / 2, lesson, 0.25)

        def explain(answer: Floats) -> str:
            wrong = ~within(answer / 2 + answer.T / 2, exact.floats(Q), self.tolerance)
            if not wrong.any():
                return "This matrix gives the same form, but it is not symmetric."
            first, second = (x + subscript(int(index) + 1) for index in np.argwhere(wrong)[0])
            term = f"{first}²" if first == second else first + second
            return f"With your matrix, {x}ᵀQ{x} has the wrong coefficient of {term}."

        return Part(
            Matrix(*Q.shape),
            Q,
            lambda: (slip for slip in slips() if (slip.value != Q).any()),
            explain=explain,
        )

    @part("value", "the form's value at a point")
    def value(self) -> Part:
        point, x = self.point, self.n.x
        key, typed = self.form.value(point), exact.floats(point)

        def mistakes() -> Iterator[Mistake]:
            lesson = (
                f"This counts each cross term at half its size. In {x}ᵀQ{x}, the entries (i, j) "
                "and (j, i) both contribute."
            )
            halved = value_at(self._with_cross_terms(Fraction(1, 2)), point)
            yield Mistake("cross_term_counted_once", halved, lesson)
            doubled = value_at(self._with_cross_terms(2), point)
            lesson = f"This counts each cross term twice. {_HALVING}"
            yield Mistake("cross_term_not_halved", doubled, lesson)
            if len(point) > 1:
                lesson = f"This is Q{x}. Take its inner product with {x} to get a number."
                yield Mistake("product_unfinished", self.image, lesson)

        def is_diagonal(Q: Floats) -> bool:
            return not (Q - np.diag(Q.diagonal())).any()

        return Part(
            Number(),
            key,
            mistakes,
            [Follow(("Q",), lambda Q: typed @ Q @ typed, is_diagonal)],
            explain=lambda _: "This is not the sum of the terms at the point. Mind their signs.",
        )

    @part("class", "which of the five classes the form is in", VERDICT_WEIGHT)
    def kind(self) -> Part:
        own = Agrees("Q", lambda kind, Q: kind == exact.definiteness(exact.array(Q + Q.T)))
        unhalved = exact.definiteness(self._with_cross_terms(2))
        if unhalved == self.form.kind:
            return self.form.class_part(own)
        lesson = f"A matrix with whole cross terms would suggest this. {_HALVING}"
        return self.form.class_part(
            own, Mistake("cross_term_not_halved", unhalved, lesson, 0, True)
        )

    def pictures(self) -> list[Picture]:
        return self.form.pictures() if "class" in self.ask else []
