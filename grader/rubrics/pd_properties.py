"""Claims about positive definite matrices: work one case, then decide, with a counterexample."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from grader.answers import Matrix, Truth
from grader.generators import base, exact
from grader.generators import pd_properties as generator
from grader.marking.rubric import VERDICT_WEIGHT, Agrees, Flaw, Follow, Mistake, Part, Rubric, part
from grader.marking.tolerance import Floats, matches, within
from grader.rubrics._counterexample import flaw_of
from grader.rubrics._forms import Form


class PdProperties(Rubric[generator.Given]):
    name = "pd_properties"
    summary = "Decide a claim about positive definite matrices, or give a counterexample."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("matrix", "minors", "holds", "counterexample")

    @classmethod
    def default_parts(cls, options: Any, given: generator.Given | None) -> tuple[str, ...]:
        if given and given.rule.condition and given.B is None:
            return ("holds", "counterexample")
        # Where M is B itself, it would only be copied.
        names = [given.claim] if given else options.claims or ()
        is_copy = any(generator.CLAIMS[name].formula.tex == "B" for name in names)
        return cls.default_ask[1:] if is_copy else cls.default_ask

    def validate(self) -> None:
        for name in {"matrix", "minors"} & set(self.ask):
            base.require(self.has_case, f"`{name}` needs a `B` in `given` to try the claim on")
        if "minors" in self.ask:
            self.form.require_minors_in_range()

    @property
    def is_general(self) -> bool:
        return self.given.rule.condition is not None

    @property
    def has_case(self) -> bool:
        return not self.is_general or self.given.B is not None

    @property
    def letter(self) -> str:
        """What the sheet calls A. In a Gram matrix it is the course's data matrix."""
        return self.n.A if self.given.claim in ("gram", "outer_gram") else "A"

    @property
    def formula(self) -> str:
        """M, in TeX."""
        return self.given.rule.formula.tex.replace("A", self.letter)

    @cached_property
    def form(self) -> Form:
        """The form of M, for the given matrices."""
        return Form(self.given.matrix(self.given.B), self.n, self.tolerance, "M")

    @cached_property
    def refuted(self) -> Form:
        """The form of M, for the key's counterexample to a general claim."""
        return Form(self.given.matrix(self.given.refutation), self.n, self.tolerance, "M")

    @property
    def is_true(self) -> bool:
        return self.given.refutation is None if self.is_general else self.form.is_definite

    @part("matrix", "the matrix M of the claim, for the given numbers")
    def matrix(self) -> Part:
        M = self.form.Q

        def explain(answer: Floats) -> str | None:
            return None if np.allclose(answer, answer.T) else "M is symmetric, and yours is not."

        return Part(
            Matrix(*M.shape),
            M,
            lambda: (slip for slip in self._slips() if not np.array_equal(slip.value, M)),
            explain=explain,
        )

    def _slips(self) -> Iterator[Mistake]:
        given, M, tex = self.given, self.form.Q, self.given.rule.formula.tex
        free = given.B if self.is_general else given.A
        assert free is not None
        letter = "B" if self.is_general else self.letter
        if tex in ("A - B", "B - A", "A^{-1} - B^{-1}", "B^2 - A^2"):
            yield Mistake("difference_reversed", -M, "You subtracted in the other order.", 0.5)
        if tex in (r"A^\top A", r"B^\top B", r"A A^\top", r"B B^\top") and max(free.shape) <= 30:
            inner = tex[1] == "^"
            yield Mistake(
                "gram_reversed",
                exact.product(free, free.T) if inner else exact.product(free.T, free),
                f"The factors are in the other order: {letter}ᵀ{letter} holds the inner products "
                f"of the columns, and {letter}{letter}ᵀ those of the rows.",
            )
        if tex in ("A^{-1}", "B^{-1}"):
            feedback = f"In inverting {letter} you did not divide by its determinant."
            yield Mistake("inverse_without_determinant", M * exact.det(free), feedback, 0.5)
            if free.all():
                feedback = f"You inverted {letter} entry by entry; {letter}M must be the identity."
                yield Mistake("inverse_entrywise", 1 / free, feedback)
        if tex == "B^2":
            feedback = "You squared each entry. B² is the matrix product of B with itself."
            yield Mistake("square_entrywise", free * free, feedback)

    @part("minors", "the leading principal minors of M")
    def minors(self) -> Part:
        def of(M: Floats) -> list[float]:
            return [np.linalg.det(M[:k, :k]) for k in range(1, len(M) + 1)]

        def is_unrelated(M: Floats) -> bool:
            """Minors need no givens, so those of a guessed or copied matrix must earn nothing."""
            if any(matches(M, exact.floats(slip.value), self.tolerance) for slip in self._slips()):
                return False
            right = within(M, exact.floats(self.form.Q), self.tolerance)
            return bool(right[np.triu_indices(len(M))].mean() < 0.5)

        return self.form.minors_part(Follow(("matrix",), of, is_unrelated))

    @part("holds", "whether the claim is true", VERDICT_WEIGHT)
    def holds(self) -> Part:
        x = self.n.x

        def mistakes() -> Iterator[Mistake]:
            if self.is_general or self.is_true:
                return
            for slip in self.form.class_mistakes():
                if slip.value == "positive_definite":
                    yield Mistake(slip.name, True, slip.feedback, may_pass=True)

        lesson = f"Ask whether {x}ᵀM{x} is positive for every {x} ≠ 0"
        lesson += ", and for every B that the claim allows." if self.is_general else "."
        own = Agrees("minors", lambda holds, minors: holds == (minors > 0).all())
        return Part(
            Truth(),
            self.is_true,
            mistakes,
            [] if self.is_general else [own],
            explain=lambda _: lesson,
        )

    @part("counterexample", "a B, or for given matrices an x, that breaks the claim, or None")
    def counterexample(self) -> Part:
        if not self.is_general:
            return self.form.witness_part(
                Agrees("matrix", lambda x, M: x is not None and x.any() and x @ M @ x <= 0)
            )
        given, key = self.given, self.given.refutation

        def verify(B: Floats | None, _: Any) -> Flaw | None:
            if B is None:
                rule = "None is right only if the claim holds for every B; one example is no proof."
                return None if key is None else Flaw(rule)
            return flaw_of(given, B, self.tolerance)

        return Part(Matrix(*given.rule.shape, optional=True), key, verify=verify)
