"""A sum of squares as ‖Ax − b‖²: the row view, the column view and the expansion."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from grader.answers import Matrix, Number, Vector
from grader.generators import base, exact
from grader.generators import sum_of_squares as generator
from grader.marking.rubric import Flaw, Follow, Mistake, OneAnswer, Part, Rubric, part
from grader.marking.slips import find_slip
from grader.marking.tolerance import Floats, matches, within
from grader.model.problems import Tolerance
from grader.rubrics._systems import System

_SIGN_CREDIT = 0.25


def _arrangement(typed: Floats, truth: Floats, tolerance: Tolerance | None) -> Floats:
    """The signed permutation P for which P @ truth is nearest to `typed`, nearest rows first."""
    size = len(truth)
    if (typed == truth).all():
        return np.eye(size)
    choices = np.stack([truth, -truth], axis=1)
    gaps = np.abs(typed[:, None, None] - choices).sum(axis=3)
    # A large row may be right, and yet further from its truth than a small one from a wrong row.
    right = within(typed[:, None, None], choices, tolerance).all(axis=3)
    order = np.lexsort((gaps.ravel(), ~right.ravel()))
    arrangement = np.zeros((size, size))
    free_typed, free_true = set(range(size)), set(range(size))
    for i, j, negated in np.transpose(np.unravel_index(order, gaps.shape)).tolist():
        if i in free_typed and j in free_true:
            arrangement[i, j] = -1 if negated else 1
            free_typed.remove(i)
            free_true.remove(j)
            if not free_typed:
                break
    return arrangement


def _in_any_order(as_written: Part, verify: Callable[[Any, Any], Flaw | None]) -> Part:
    one = OneAnswer("Keep the order of the squares, and the signs in each bracket.", as_written)
    return replace(as_written, verify=verify, one_answer=lambda: one)


class SumOfSquares(Rubric[generator.Given]):
    name = "sum_of_squares"
    summary = "Write a sum of squares as ‖Ax − b‖², expand it and minimise it."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("A", "b", "gram", "rhs", "x")

    def validate(self) -> None:
        base.require(
            "combination" not in self.ask or self.given.point is not None,
            "`combination` needs a `point`",
        )

    @cached_property
    def system(self) -> System:
        return System(*self.given.system(), self.n, self.tolerance)

    @cached_property
    def squares(self) -> list[list[generator.LinearTerm]]:
        return self.given.squares()

    @property
    def in_decimals(self) -> bool:
        return "." in self.given.objective and "/" not in self.given.objective

    @cached_property
    def outer_products(self) -> list[exact.Array]:
        return [np.outer(row, row) for row in self.system.A]

    @cached_property
    def combined(self) -> exact.Array:
        return exact.product(self.system.A, np.asarray(self.given.point))

    @cached_property
    def squared_target(self) -> Fraction:
        return exact.dot(self.system.b, self.system.b)

    @cached_property
    def _rows(self) -> Floats:
        return exact.floats(self.system.A)

    def _chosen_arrangement(self, answers: Mapping[str, Any]) -> Floats:
        """The order and signs of the student's rows, or the sheet's if too few can be told."""
        if (A := answers.get("A")) is not None:
            arrangement = _arrangement(A, self._rows, self.tolerance)
            if within(A, arrangement @ self._rows, self.tolerance).mean() >= 0.5:
                return arrangement
        return np.eye(self.system.rows)

    def _from_rows(self, uses: tuple[str, ...], compute: Callable[..., Any]) -> Follow:
        """Follow-through from an A that was read off this objective, and not some other one."""

        def followed(A: Floats, *others: Floats) -> Any:
            right = within(
                A, _arrangement(A, self._rows, self.tolerance) @ self._rows, self.tolerance
            ).all(axis=1)
            if right.mean() < 0.5:
                raise ValueError("most rows are foreign to this objective")
            return compute(A, *others)

        return Follow(uses, followed)

    def _compare(self, value: Floats, truth: Floats, reason: str) -> Flaw | None:
        if matches(value, truth, self.tolerance):
            return None
        return find_slip(value, truth, self.tolerance) or Flaw(reason)

    @part("A", "the coefficients, a row for each square, in any order and sign", together=("b",))
    def A(self) -> Part:
        s, n = self.system, self.n

        def mistakes() -> Iterator[Mistake]:
            feedback = f"{n.A} holds only the coefficients. The constants belong in {n.b}."
            for constants in (s.b, -s.b):
                yield Mistake("constants_in_matrix", np.column_stack([s.A, constants]), feedback)

        def verify(A: Floats, _: Any) -> Flaw | None:
            truth = _arrangement(A, self._rows, self.tolerance) @ self._rows
            row = within(A, truth, self.tolerance).all(axis=1).argmin() + 1
            reason = (
                f"Row {row} does not hold the coefficients of a square of its own. "
                "Each square gives one row, with 0 for an unknown that it lacks."
            )
            return self._compare(A, truth, reason)

        return _in_any_order(Part(Matrix(s.rows, s.cols), s.A, mistakes), verify)

    @part("b", "the targets that go with those rows", together=("A",))
    def b(self) -> Part:
        s, n = self.system, self.n
        sign = (
            f"These are the constants as they stand in the brackets. {n.A}{n.x} − {n.b} "
            f"subtracts {n.b}, so each entry is minus its bracket's constant."
        )

        def mistakes() -> Iterator[Mistake]:
            yield Mistake("target_sign", -s.b, sign, _SIGN_CREDIT, not any(s.b))

        def verify(b: Floats, answers: Mapping[str, Any]) -> Flaw | None:
            truth = self._chosen_arrangement(answers) @ exact.floats(s.b)
            if "A" not in answers:
                reason = f"{n.b} is judged with your {n.A}, or else in the order of the squares."
                return self._compare(b, truth, reason)
            # Rows with the same coefficients are told apart only by their targets.
            typed = np.column_stack([answers["A"], b])
            table = np.column_stack([self._rows, exact.floats(s.b)])
            if matches(typed, _arrangement(typed, table, self.tolerance) @ table, self.tolerance):
                return None
            if truth.any() and matches(-b, truth, self.tolerance):
                return Flaw(sign, "target_sign", _SIGN_CREDIT)
            row = within(b, truth, self.tolerance).argmin() + 1
            reason = (
                f"With your {n.A}, entry {row} of {n.A}{n.x} − {n.b} is not that row's bracket."
            )
            return self._compare(b, truth, reason)

        return _in_any_order(Part(Vector(s.rows), s.b, mistakes), verify)

    @part("combination", "x₁a₁ + … + xₙaₙ at `point`, with the student's own rows")
    def combination(self) -> Part:
        s, n = self.system, self.n
        point = exact.floats(self.given.point)

        feedback = f"This is {n.A}{n.x} − {n.b}. The combination of the columns is {n.A}{n.x}."
        slip = Mistake("residual_for_fit", self.combined - s.b, feedback, 0.5)

        def verify(combination: Floats, answers: Mapping[str, Any]) -> Flaw | None:
            arrangement = self._chosen_arrangement(answers)
            reason = f"This is not the sum of the columns of {n.A}, each times its entry of {n.x}."
            flaw = self._compare(combination, arrangement @ exact.floats(self.combined), reason)
            if flaw and matches(
                combination, arrangement @ exact.floats(slip.value), self.tolerance
            ):
                return Flaw(slip.feedback, slip.name, slip.credit)
            return flaw

        follows = [self._from_rows(("A",), lambda A: A @ point)]
        return _in_any_order(Part(Vector(s.rows), self.combined, lambda: [slip], follows), verify)

    @part("gram", "AᵀA, as the sum of the rows' outer products")
    def gram(self) -> Part:
        s, n = self.system, self.n

        def mistakes() -> Iterator[Mistake]:
            yield Mistake(
                "gram_reversed",
                exact.product(s.A, s.A.T),
                f"This is {n.A}{n.A}ᵀ, the inner products of the rows. {n.gram} adds their outer "
                f"products, so it is {s.cols}×{s.cols}.",
            )
            if s.cols > 1:
                yield Mistake(
                    "cross_term_not_halved",
                    2 * s.gram - np.diag(s.gram.diagonal()),
                    f"In {n.x}ᵀ{n.gram}{n.x} each cross term is shared by two entries, "
                    "so each gets half of its coefficient.",
                    0.5,
                )

        def explain(gram: Floats) -> str:
            if not np.allclose(gram, gram.T):
                return f"{n.gram} is always symmetric, and yours is not."
            return "Entry (i, j) should add up, over the rows, entry i times entry j."

        follows = [self._from_rows(("A",), lambda A: A.T @ A)]
        return Part(Matrix(s.cols, s.cols), s.gram, mistakes, follows, explain=explain)

    @part("rhs", "Aᵀb, as the sum of the rows times their targets")
    def rhs(self) -> Part:
        s, n = self.system, self.n
        term = f"The linear term of the objective is −2{n.x}ᵀ{n.rhs}"

        def mistakes() -> Iterator[Mistake]:
            feedback = f"This is −{n.rhs}. Each entry of {n.b} is minus its bracket's constant."
            yield Mistake("target_sign", -s.rhs, feedback, 0.5)
            for factor in (2, -2):
                feedback = f"{term}, so divide its coefficients by −2."
                yield Mistake("factor_two_kept", factor * s.rhs, feedback, 0.5)

        rule = f"This is not the sum of the rows of {n.A}, each times its entry of {n.b}."
        follows = [self._from_rows(("A", "b"), lambda A, b: A.T @ b)]
        return Part(Vector(s.cols), s.rhs, mistakes, follows, explain=lambda _: rule)

    @part("constant", "bᵀb")
    def constant(self) -> Part:
        n = self.n

        def mistakes() -> Iterator[Mistake]:
            feedback = f"This is ‖{n.b}‖. The constant {n.b}ᵀ{n.b} is its square."
            yield Mistake("norm_for_square", exact.sqrt(self.squared_target), feedback, 0.5)
            feedback = f"This squares the sum of the entries of {n.b}. Square first, then add."
            yield Mistake("square_of_sum", sum(self.system.b) ** 2, feedback)

        rule = f"This is not the value of the objective at {n.x} = 0."
        follows = [Follow(("b",), lambda b: b @ b, needs_no_givens=True)]
        return Part(Number(), self.squared_target, mistakes, follows, explain=lambda _: rule)

    @part("x", "x̂; with dependent columns, any minimiser")
    def x(self) -> Part:
        s = self.system
        return s.minimiser(
            Follow(("gram", "rhs"), s.solve_normal, needs_no_givens=True),
            self._from_rows(("A", "b"), lambda A, b: s.solve_normal(A.T @ A, A.T @ b)),
        )
