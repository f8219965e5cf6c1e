"""Fitting a linear model: the design matrix, its weights, a prediction and the RMS error."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from grader.answers import Matrix, Number, Vector
from grader.generators import base, exact
from grader.generators import regression as generator
from grader.marking.rubric import Follow, Mistake, Part, Rubric, part
from grader.marking.tolerance import Floats, within
from grader.model import numerals
from grader.model.notation import Notation
from grader.model.pictures import DataPlot, Picture
from grader.rubrics._systems import System

_SHOWN_OF_A_LARGE_TABLE = 5


class Regression(Rubric[generator.Given]):
    name = "regression"
    summary = "Fit a linear model to features and labels, and predict with it."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("design", "weights", "prediction", "rms")

    @classmethod
    def default_parts(cls, options: Any, given: generator.Given | None) -> tuple[str, ...]:
        large = numerals.is_large(given.table) if given else options.difficulty == "computer"
        left_out = {"design": large, "prediction": given is not None and given.at is None}
        return tuple(name for name in cls.default_ask if not left_out.get(name))

    def validate(self) -> None:
        if "prediction" in self.ask and self.given.at is not None and not self.system.independent:
            base.require(
                not any(self.system.null_space @ self.new_row),
                "the columns of the design matrix are dependent, and its best fits disagree "
                "at `at`. Drop a feature, or do not ask for `prediction`",
            )

    @cached_property
    def letters(self) -> Notation:
        """Labels are y in either notation."""
        return replace(self.n, b="y")

    @cached_property
    def system(self) -> System:
        g = self.given
        return System(g.design(g.table), g.y, self.letters, self.tolerance)

    @cached_property
    def _slopes(self) -> exact.Array:
        """The design matrix without its column of ones."""
        return self.system.A[:, 1:] if self.given.has_intercept else self.system.A

    @cached_property
    def terms(self) -> list[str]:
        """What each weight multiplies, in TeX: nothing, for the intercept."""
        count = self.given.table.shape[1]
        names = ["t"] if count == 1 else numerals.variables("t", count)

        def monomial(of: tuple[int, ...]) -> str:
            powers = Counter(of).items()
            return " ".join(names[i] + (f"^{{{k}}}" if k > 1 else "") for i, k in powers)

        texts = []
        for term in self.given.terms:
            sizes, factors = zip(*term, strict=True)
            text = numerals.Numerals().like(self.given.model).linear(sizes, map(monomial, factors))
            texts.append("" if text == "1" else text if sizes == (1,) else f"({text})")
        return texts

    @cached_property
    def new_row(self) -> exact.Array:
        """What multiplies the weights in the prediction: one row, or else the design matrix."""
        at = self.given.at
        return self.system.A if at is None else self.given.design(at.reshape(1, -1))[0]

    def _predict(self, weights: exact.Array) -> Any:
        return exact.product(self.new_row, weights)[()]

    @cached_property
    def predicted(self) -> Any:
        return self._predict(self.system.x)

    @cached_property
    def error(self) -> Fraction | exact.Surd:
        return exact.sqrt(self.system.objective / self.system.rows)

    @cached_property
    def shown(self) -> tuple[int, int]:
        """How many data points and features the statement prints."""
        rows, count = self.given.table.shape
        return (
            _SHOWN_OF_A_LARGE_TABLE if rows > numerals.MOST_ROWS_SHOWN else rows,
            _SHOWN_OF_A_LARGE_TABLE if count > numerals.MOST_COLUMNS_SHOWN else count,
        )

    @staticmethod
    def places(column: exact.Array) -> int | None:
        """The decimals that print these numbers, or None if they need fractions."""
        if len(column) > 1 and numerals.has_many_digits(column):
            return numerals.places_for(np.median(np.abs(exact.floats(column))))
        return numerals.decimals_needed(Fraction(1, exact.denominator(column)))

    @part("design", "the design matrix: a column for each term, ones first")
    def design(self) -> Part:
        s, n, table = self.system, self.n, self._slopes

        def mistakes() -> Iterator[Mistake]:
            if s.cols > 2:
                feedback = "The columns are in reverse order. Keep to the order of the model."
                yield Mistake("terms_reversed", s.A[:, ::-1], feedback, 0.5, may_pass=True)
            if "" in self.terms[1:]:
                return
            if not self.given.has_intercept:
                yield Mistake(
                    "ones_column_added",
                    np.insert(table, 0, 1, axis=1),
                    f"This model has no intercept, so {n.A} has no column of ones.",
                    0.5,
                )
                return
            feedback = "The column of ones is missing. The intercept is the weight that it gets."
            yield Mistake("ones_column_left_out", table, feedback)
            if table.shape[1] == 1:
                yield Mistake("ones_column_left_out", table[:, 0], feedback)
            yield Mistake(
                "slope_intercept_swapped",
                np.roll(s.A, -1, axis=1),
                "The intercept is the first weight, so the column of ones comes first.",
                0.5,
            )

        def explain(design: Floats) -> str:
            row = within(design, s.floats[0], self.tolerance).all(axis=1).argmin() + 1
            return f"Your row {row} times {n.x} is not the model's value for data point {row}."

        return Part(Matrix(s.rows, s.cols), s.A, mistakes, explain=explain)

    @cached_property
    def _without_intercept(self) -> System:
        return System(self._slopes, self.given.y, self.letters, self.tolerance)

    def _through_the_origin(self, value: Any) -> Mistake:
        feedback = (
            f"This comes from a fit that is forced through the origin. Give {self.n.A} a column "
            "of ones, whose weight is the intercept."
        )
        return Mistake("ones_column_left_out", value, feedback, 0.25)

    def _weight_mistakes(self) -> Iterator[Mistake]:
        s = self.system
        yield from s.solution_mistakes()
        if s.independent and s.cols > (2 if self.given.has_intercept else 1):
            feedback = (
                "These are the right numbers in reverse order. `np.polyfit` gives the highest "
                "power first; keep to the order of the model."
            )
            yield Mistake("terms_reversed", s.x[::-1], feedback, 0.5, may_pass=True)
        if not self.given.has_intercept:
            return
        if s.independent:
            yield Mistake(
                "slope_intercept_swapped",
                np.roll(s.x, -1),
                "These are the right numbers in another order: the intercept comes first.",
                0.5,
            )
        slopes = self._without_intercept.x
        for value in (slopes, np.array([0, *slopes]), *(slopes if len(slopes) == 1 else ())):
            yield self._through_the_origin(value)

    @part("weights", "the least-squares weights, in the model's order", 2.0)
    def weights(self) -> Part:
        s = self.system

        def fitted(design: Floats) -> Floats:
            return s.solve_normal(design.T @ design, s.floats[1] @ design)

        def explain(weights: Floats) -> str:
            return (
                f"With your weights, a change in weight {s.steepest(weights)} alone would lower "
                "the sum of the squared errors, so they are not the best."
            )

        best = s.minimiser(Follow(("design",), fitted), explain=explain)
        return replace(best, mistakes=self._weight_mistakes)

    @part("prediction", "the model's value at `at`; without it, at every data point")
    def prediction(self) -> Part:
        s, n, at = self.system, self.n, self.given.at

        def mistakes() -> Iterator[Mistake]:
            if at is None:
                feedback = f"These are the weights. Multiply them by {n.A} to get the predictions."
                yield Mistake("solution_for_fit", s.x, feedback)
            if self.given.has_intercept and s.independent:
                feedback = "The intercept is missing: add it to the weighted features."
                yield Mistake("intercept_left_out", self.predicted - s.x[0], feedback, 0.25)
                feedback = "The intercept is the first weight, and multiplies no feature."
                swapped = self._predict(np.roll(s.x, -1))
                yield Mistake("slope_intercept_swapped", swapped, feedback, 0.25)
                forced = np.array([0, *self._without_intercept.x])
                yield self._through_the_origin(self._predict(forced))

        follows = [Follow(("weights",), lambda weights: exact.floats(self.new_row) @ weights)]
        if at is None:
            follows.append(Follow(("design", "weights"), np.matmul, needs_no_givens=True))
        return Part(
            Vector(s.rows) if at is None else Number(),
            self.predicted,
            mistakes,
            follows,
            explain=lambda _: "This is not the value of the least-squares model at these features.",
        )

    @part("rms", "the root-mean-square error on the data")
    def rms(self) -> Part:
        s = self.system
        rule = f"The RMS error is √(‖r‖²/{s.rows})"

        def mistakes() -> Iterator[Mistake]:
            if not s.objective:
                return
            norm, mean = exact.sqrt(s.objective), s.objective / s.rows
            divided_late = exact.sqrt(mean / s.rows)
            for name, value, feedback, credit in (
                ("square_for_norm", mean, f"This is the mean square. {rule}: take the root.", 0.5),
                ("norm_for_rms", norm, f"This is ‖r‖. {rule}: take the mean, then the root.", 0.5),
                ("objective_for_rms", s.objective, f"This is ‖r‖². {rule}.", 0.25),
                ("root_before_mean", divided_late, f"{rule}: divide inside the root.", 0.5),
            ):
                yield Mistake(name, value, feedback, credit)
            if self.given.has_intercept:
                forced = self._without_intercept.objective / s.rows
                yield self._through_the_origin(exact.sqrt(forced))

        def error_of(fit: Floats) -> float:
            return float(np.sqrt(np.mean((fit - s.floats[1]) ** 2)))

        reason = "This is not the root of the mean of the squared residuals of the best fit."
        follows = [
            Follow(("weights",), lambda weights: error_of(s.floats[0] @ weights)),
            Follow(("design", "weights"), lambda design, weights: error_of(design @ weights)),
        ]
        if self.given.at is None:
            follows.append(Follow(("prediction",), error_of))
        return Part(Number(), self.error, mistakes, follows, explain=lambda _: reason)

    def pictures(self) -> list[Picture]:
        g, s = self.given, self.system
        if g.table.shape[1] > 1 or not s.independent:
            return []
        t, y = exact.floats(g.table[:, 0]).tolist(), exact.floats(g.y).tolist()
        data = DataPlot(t, y, g.names[0] if g.names else "t", g.label or "y")
        posed = Picture(data, f"The {s.rows} data points.", reveals_answer=False)
        if self.terms not in (["", "t"], ["t"]):
            return [posed]
        line = (float(s.x[0]) if g.has_intercept else 0.0, float(s.x[-1]))
        fitted = "The least-squares line, with a vertical residual to each data point."
        return [
            posed,
            Picture(replace(data, line=line), fitted, reveals_answer=True),
        ]
