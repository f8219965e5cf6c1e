"""Completing a ratings table as X = TW, with the fewest taste profiles."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from grader.answers import Matrix, Number, Vector
from grader.generators import base, exact
from grader.generators import low_rank as generator
from grader.marking.rubric import (
    VERDICT_WEIGHT,
    Flaw,
    Follow,
    Mistake,
    OneAnswer,
    Part,
    Rubric,
    part,
)
from grader.marking.tolerance import Floats, within
from grader.model.numerals import decimals_needed
from grader.rubrics._factors import Factorisations

_SLIP_CREDIT = 0.5


class LowRank(Rubric[generator.Given]):
    name = "low_rank"
    summary = "Factor a ratings table with the smallest rank, and fill in its hidden entries."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("rank", "T", "W", "missing")

    @classmethod
    def default_parts(cls, options: Any, given: generator.Given | None) -> tuple[str, ...]:
        is_full = given is not None and not any(None in row for row in given.X)
        return cls.default_ask[:-1] if is_full else cls.default_ask

    def validate(self) -> None:
        _ = self.completion  # which refuses a table that it cannot prove
        base.require(
            "missing" not in self.ask or self.hidden.any(),
            "`X` hides no entry, so `missing` cannot be asked. Write `~` for a hidden one",
        )

    @cached_property
    def completion(self) -> generator.Completion:
        if completion := generator.complete(self.given.X):
            return completion
        raise ValueError(
            "the shown entries of `X` do not provably determine its smallest rank and its hidden "
            "entries. For rank r, show r independent rows in full, and in each other row r "
            "entries in whose columns those rows are still independent"
        )

    @cached_property
    def hidden(self) -> np.ndarray:
        return np.array([[entry is None for entry in row] for row in self.given.X])

    @cached_property
    def places(self) -> list[list[int]]:
        """The hidden entries' rows and columns, in reading order."""
        return list(np.argwhere(self.hidden).tolist())

    @cached_property
    def decimals(self) -> int | None:
        """How many print every shown rating exactly, or None if that takes fractions."""
        common = exact.denominator(self.completion.X[~self.hidden])
        return decimals_needed(Fraction(1, common))

    @property
    def profiles(self) -> int:
        return len(self.completion.rows)

    @cached_property
    def block(self) -> exact.Array:
        return self.completion.X[np.ix_(self.completion.rows, self.completion.cols)]

    @cached_property
    def block_det(self) -> Fraction:
        return exact.det(self.block)

    @cached_property
    def _ratings(self) -> Floats:
        return exact.floats(self.completion.X)

    @cached_property
    def _valid(self) -> Factorisations:
        found = self.completion
        return Factorisations(found.X, found.rows, found.cols, self.tolerance)

    @part("rank", "the smallest rank that fits the shown entries", VERDICT_WEIGHT)
    def rank(self) -> Part:
        X = self.completion.X

        def mistakes() -> Iterator[Mistake]:
            if self.hidden.any():
                yield Mistake(
                    "hidden_as_zero",
                    Fraction(exact.rank(X * ~self.hidden)),
                    "This is the rank with zeros for the hidden entries. They are unknown, "
                    "and may take whatever values make the rank smallest.",
                    may_pass=True,
                )
            feedback = "This counts the rows or columns. The rank counts only independent ones."
            for count in X.shape:
                yield Mistake("count_as_dimension", Fraction(count), feedback, may_pass=True)

        rule = "The rank is the fewest rows of which every row is a combination."
        return Part(Number(), Fraction(self.profiles), mistakes, explain=lambda _: rule)

    def _verify(self, _: Floats, answers: Mapping[str, Any]) -> Flaw | None:
        if not {"T", "W"} <= answers.keys():
            return Flaw("T and W are judged together, by their product. Give both, as matrices.")
        T, W, valid = answers["T"], answers["W"], self._valid
        if valid.include(T, W):
            return None
        if valid.include(W, T) or valid.include(W.T, T.T):
            feedback = "T and W have changed places: T has a row for each row of X."
            return Flaw(feedback, "factors_swapped", _SLIP_CREDIT)
        if any(valid.include(*pair) for pair in ((T, W.T), (T.T, W), (T.T, W.T))):
            feedback = "A factor is transposed: T is as tall as X, and W as wide."
            return Flaw(feedback, "transposed", _SLIP_CREDIT)
        if not valid.fit_sizes(T, W):
            return self._size_flaw(T, W)
        if valid.are_rounded_too_far(T, W):
            feedback = "These are rounded too far. Give fractions, or four significant digits."
            return Flaw(feedback, "rounded_too_far", _SLIP_CREDIT)
        return self._product_flaw(T, W)

    def _size_flaw(self, T: Floats, W: Floats) -> Flaw:
        rows, cols = self.hidden.shape
        if len(T) != rows or W.shape[1] != cols:
            return Flaw(f"TW must be {rows}×{cols}, so T needs {rows} rows and W {cols} columns.")
        if T.shape[1] != len(W):
            return Flaw("TW is not defined: T needs as many columns as W has rows.")
        if len(W) > self.profiles:
            feedback = "Fewer rows of W are enough. Look for rows that are combinations of others."
            return Flaw(feedback, "rank_too_large")
        return Flaw("So few rows of W cannot give all the shown entries.", "too_few_vectors")

    def _product_flaw(self, T: Floats, W: Floats) -> Flaw:
        misses = self._valid.misses(T, W)
        if not misses.any():
            if self._valid.are_nearly_dependent(T, W):
                return Flaw("Your factors are all but singular, so TW lacks the rank of X.")
            return Flaw("Your TW is near X, but no exact factors of X are near yours.")
        rows, cols = np.nonzero(misses)
        # One wrong entry of T spoils one row of the product, and one of W one column.
        for line, (index, *others), valid, pair in (
            ("row", set(rows), self._valid, (T, W)),
            ("column", set(cols), self._valid.transposed, (W.T, T.T)),
        ):
            is_alone = not others and len(valid.X) > self.profiles + 1
            if is_alone and valid.are_right_but_for_row(*pair, int(index)):
                feedback = f"Your TW is right but for {line} {index + 1}. Check its arithmetic."
                return Flaw(feedback, "one_entry", _SLIP_CREDIT)
        row, column = min(zip(rows, cols, strict=True), key=lambda place: self.hidden[place])
        feedback = f"Your TW differs from X in row {row + 1}, column {column + 1}."
        if self._valid.are_nearly_dependent(T, W):
            feedback += " The columns of T, or the rows of W, are dependent or nearly so."
        return Flaw(feedback)

    @cached_property
    def _echelon_factors(self) -> list[OneAnswer]:
        X = self.completion.X
        reduced, pivots = exact.rref(X)
        T, W = X[:, : min(X.shape)] * 0, reduced[: min(X.shape)]
        T[:, : len(pivots)] = X[:, pivots]
        rule = "Choose the $W$ that is in reduced row echelon form. Fill any {} left over with $0$."
        return [
            OneAnswer(rule.format(lines), Part(Matrix(*key.shape), key))
            for lines, key in (("columns of $T$", T), ("rows", W))
        ]

    @part("T", "each viewer's weights, in any X = TW of the smallest rank", together=("W",))
    def T(self) -> Part:
        key = self.completion.T
        kind = Matrix(len(key), key.shape[1], hidden=True)
        return Part(kind, key, verify=self._verify, one_answer=lambda: self._echelon_factors[0])

    @part("W", "the taste profiles that go with T, one a row", together=("T",))
    def W(self) -> Part:
        key = self.completion.W
        kind = Matrix(len(key), key.shape[1], hidden=True)
        return Part(kind, key, verify=self._verify, one_answer=lambda: self._echelon_factors[1])

    @part("missing", "the hidden entries, row by row")
    def missing(self) -> Part:
        X, hidden = self.completion.X, self.hidden

        def mistakes() -> Iterator[Mistake]:
            feedback = "These are listed column by column. Read the table row by row."
            yield Mistake("column_order", X.T[hidden.T], feedback, _SLIP_CREDIT, may_pass=True)
            feedback = (
                "These are averages of shown entries. Each hidden one follows from its row "
                "being a combination of the rows of W."
            )
            row_means = [X[i][~hidden[i]].mean() for i, _ in self.places]
            column_means = [X[~hidden[:, j], j].mean() for _, j in self.places]
            for means in (row_means, column_means):
                yield Mistake("mean_for_missing", exact.array(means), feedback)

        def filled(T: Floats, W: Floats) -> Floats:
            if (len(T), W.shape[1]) != X.shape:
                raise ValueError("the product has another size")
            return exact.floats((T @ W)[hidden])

        def fits_nothing(T: Floats, W: Floats) -> bool:
            valid = self._valid
            if not valid.fit_sizes(T, W):
                return True
            is_far = valid.misses(T, W)[~hidden].mean() > 0.4
            return bool(is_far) and not valid.are_rounded_too_far(T, W)

        def explain(entries: Floats) -> str:
            wrong = within(entries, self._ratings[hidden], self.tolerance).argmin()
            return (
                f"With your value in row {self.places[wrong][0] + 1}, column "
                f"{self.places[wrong][1] + 1}, the table cannot have the smallest rank."
            )

        follows = [Follow(("T", "W"), filled, fits_nothing)]
        return Part(Vector(len(self.places)), X[hidden], mistakes, follows, explain=explain)
