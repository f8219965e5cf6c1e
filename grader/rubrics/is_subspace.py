"""The three axioms of a subspace, tried on a described set."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from grader.answers import Choice, Truth, VectorSet
from grader.generators import exact
from grader.generators import is_subspace as generator
from grader.marking.ranges import Ranges, is_small_and_whole
from grader.marking.rubric import VERDICT_WEIGHT, Flaw, Mistake, Part, Rubric, part
from grader.marking.spans import independent_rows
from grader.marking.tolerance import Floats, close
from grader.model.pictures import Picture, SpanPlot
from grader.rubrics._described import (
    conditions_tex,
    doubt,
    member_near,
    surely_leaves,
)
from grader.rubrics._rounding import as_meant
from grader.rubrics._spans import Subspace

_MOST_VECTORS, _LONGEST_LINE = 20, 110
_CLOSURE = ("", "closed under ", "closure under ")
_AXIOMS = Choice(
    ("zero", "addition", "scaling"),
    {
        lead + word: axiom
        for axiom, leads, words in (
            ("zero", ("", "contains "), ("zero", "0", "zero vector", "origin")),
            ("addition", _CLOSURE, ("addition", "vector addition", "sum", "sums")),
            ("scaling", _CLOSURE, ("scaling", "scalar", "scalar multiplication")),
        )
        for lead in leads
        for word in words
    },
    optional=True,
)
_HOLDS = {
    "zero": "Put x = 0 into the description: it is in S.",
    "addition": "The sum of two vectors of S is always in S.",
    "scaling": "Every multiple of a vector of S is in S.",
}
_NO_EVIDENCE = Flaw(
    "None earns full marks only with evidence: a nonzero vector of S among your spanning vectors.",
    "no_evidence",
    0.5,
)


def _varies(node: ast.expr) -> bool:
    return any(isinstance(inner, ast.Name) for inner in ast.walk(node))


class IsSubspace(Rubric[generator.Given]):
    name = "is_subspace"
    summary = "Decide whether a described set is a subspace, with evidence either way."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("subspace", "spanning", "axiom", "counterexample")

    def validate(self) -> None:
        self.S.breaches  # noqa: B018 (it raises if an axiom cannot be settled)

    @cached_property
    def S(self) -> generator.DescribedSet:
        return generator.described_set(self.given.set, self.given.space)

    @property
    def lines(self) -> list[str]:
        """The description in TeX: one line, or one for each condition if it is long."""
        conditions = conditions_tex(self.S.tree)
        whole = r"\ \ ".join(conditions)
        return (
            [whole] if len(whole.replace("_{", "").replace(" ", "")) < _LONGEST_LINE else conditions
        )

    def reading_at(self, point: exact.Array) -> str:
        """The description in TeX, with the point put in."""
        return r"\ \ ".join(conditions_tex(self.S.tree, point))

    @cached_property
    def equations(self) -> list[exact.Array]:
        """The reduced equations of the smallest subspace that holds the set, in whole numbers."""
        reduced = exact.rref(exact.null_space(self._with_zero(self.S.spanning)))[0]
        return list(map(exact.primitive, reduced))

    @cached_property
    def span(self) -> Subspace:
        rows = self.S.spanning
        if not self.S.breaches:
            rows = exact.null_space(self._with_zero(self.equations))
        return Subspace(rows, "S", self.tolerance)

    def _with_zero(self, rows: Iterable[exact.Array]) -> exact.Array:
        return exact.array([*rows, [0] * self.given.space])

    @cached_property
    def disguises(self) -> set[str]:
        """What a description of a subspace holds, besides linear equations without a constant."""
        found = set()
        for node in ast.walk(self.S.tree):
            match node:
                case ast.BoolOp(ast.Or()):
                    found.add("union")
                case ast.BinOp(left, ast.Pow()) if _varies(left):
                    found.add("products")
                case ast.BinOp(left, ast.Mult(), right) if _varies(left) and _varies(right):
                    found.add("products")
                case ast.BinOp(_, ast.Add() | ast.Sub(), ast.Constant()):
                    found.add("constants")
        if any(condition.relation != "=" for condition in self.S.conditions):
            found.add("inequalities")
        return found

    @property
    def square_factor(self) -> Fraction | None:
        """The k of a subspace described by one comparison, whose sides differ by k(aᵀx)²."""
        match self.S.tree, self.equations:
            case ast.Compare(left, _, [right]), [a] if "products" in self.disguises:
                gap, mirrored = (
                    generator.value_at(left, list(x)) - generator.value_at(right, list(x))
                    for x in (a, -a)
                )
                return gap / (a @ a) ** 2 if gap == mirrored else None
        return None

    @part("subspace", "whether the set is a subspace", VERDICT_WEIGHT)
    def subspace(self) -> Part:
        breaches = self.S.breaches

        def mistakes() -> Iterator[Mistake]:
            if breaches and "zero" not in breaches:
                feedback = "Holding 0 is not enough. Try sums and negative multiples of members."
                yield Mistake("zero_alone", True, feedback)
            elif not breaches and self.disguises:
                feedback = "Do not go by the look of a description. Work out which x it allows."
                yield Mistake("judged_by_look", False, feedback)

        rule = "Try each axiom in turn, beginning with whether x = 0 fits the description."
        return Part(Truth(), not breaches, mistakes, explain=lambda _: rule)

    @part("spanning", "vectors of the set whose span holds all of it")
    def spanning(self) -> Part:
        def examples() -> Iterator[exact.Array]:
            yield self.S.spanning[::-1]

        lead = "In place of members, give the basis of their span"
        return Part(
            VectorSet(self.given.space),
            self.span.basis,
            verify=lambda vectors, _: self._why_not_spanning(vectors),
            examples=examples,
            one_answer=lambda: self.span.echelon_basis(self.given.space, lead),
        )

    def _contains(self, vector: Floats) -> bool:
        if not self.S.breaches:
            return self.span.contains(vector)
        return member_near(self.S, vector, self.tolerance) is not None

    def _independent_rows(self, vectors: Floats) -> list[int]:
        if not self.S.breaches:
            return self.span.independent_rows(vectors)
        slack = [doubt(self.S, vector, self.tolerance) for vector in vectors]
        return independent_rows(vectors, np.array(slack))

    def _why_not_members(self, vectors: Floats) -> Flaw | None:
        if len(vectors) > _MOST_VECTORS:
            return Flaw(f"Give at most {_MOST_VECTORS} vectors; a few are enough.")
        for index, vector in enumerate(vectors, 1):
            if not self._contains(vector):
                return Flaw(
                    f"Your vector {index} is not in S. Put it into the description.", "not_a_member"
                )
        return None

    def _exact_members(self, vectors: Floats) -> exact.Array | None:
        """The vectors, if all are in the set with no allowance for rounding."""
        meant = np.array([as_meant(vector) for vector in vectors]).reshape(vectors.shape)
        return meant if all(list(vector) in self.S for vector in meant) else None

    def _why_not_spanning(self, vectors: Floats) -> Flaw | None:
        if flaw := self._why_not_members(vectors):
            return flaw
        rank = len(self._independent_rows(vectors))
        if rank < self.span.dimension and (vectors == np.round(vectors)).all():
            members = self._exact_members(vectors)
            rank = rank if members is None else exact.rank(members)
        if rank >= self.span.dimension:
            return None
        return Flaw("These are too few: S holds a vector outside their span.", "too_few_vectors")

    @property
    def none_needs_evidence(self) -> bool:
        """Only if the evidence is asked first: a quiz marks each part before it shows the next."""
        order = [name for name in self.ask if name != "subspace"]
        return len(order) > 1 and order[0] == "spanning"

    def _why_not_none(self, others: Mapping[str, Any]) -> Flaw | None:
        """Saying that nothing fails takes no work, so it must come with some."""
        if self.S.breaches:
            return Flaw("Try each axiom on a few vectors of S, with negative multiples too.")
        if not self.none_needs_evidence or not self.span.dimension:
            return None
        vectors = [vector for vector in others.get("spanning", ()) if vector.any()]
        shown = any(map(self._contains, vectors[: self.given.space]))
        return None if shown else _NO_EVIDENCE

    @part("axiom", "any axiom that fails, or None", VERDICT_WEIGHT)
    def axiom(self) -> Part:
        failing = list(self.S.breaches)

        def verify(axiom: str | None, others: Mapping[str, Any]) -> Flaw | None:
            if axiom is None:
                return self._why_not_none(others)
            return None if axiom in failing else Flaw(f"That axiom holds. {_HOLDS[axiom]}")

        return Part(_AXIOMS, next(iter(failing), None), verify=verify, examples=lambda: failing)

    @part("counterexample", "members, then a combination of them that is no member; or None")
    def counterexample(self) -> Part:
        lists = [np.vstack([b.members, b.result]) for b in self.S.breaches.values()]
        return Part(
            VectorSet(self.given.space, optional=True),
            next(iter(lists), None),
            verify=self._why_no_counterexample,
            examples=lambda: lists,
        )

    def _why_no_counterexample(
        self, vectors: Floats | None, others: Mapping[str, Any]
    ) -> Flaw | None:
        if vectors is None or not len(vectors):
            return self._why_not_none(others)
        if len(vectors) < 2:
            return Flaw(
                "Give at least one vector of S, and then the combination that leaves S. If 0 is "
                "missing from S, give any member and then 0, which is 0 times it."
            )
        members, last = vectors[:-1], vectors[-1]
        if flaw := self._why_not_members(members):
            return flaw
        if "zero" in self.S.breaches and close(last, last * 0, self.tolerance):
            return None
        meant, result = self._exact_members(members), as_meant(last)
        is_exact = meant is not None and exact.solve(meant.T, result) is not None
        if is_exact and list(result) not in self.S:
            return None
        slack = np.array([Ranges.of_direction(v, self.tolerance).slack for v in vectors])
        rows = independent_rows(vectors, slack * 0 if is_small_and_whole(vectors) else slack)
        if not is_exact and len(members) in rows:
            feedback = "Your last vector is not a combination of those before it."
            return Flaw(feedback, "not_a_combination")
        in_doubt = not is_exact and self.S.breaches
        if in_doubt and surely_leaves(self.S, members[rows], last, self.tolerance):
            return None
        feedback = "Your last vector is in S, rounding aside, so no axiom is broken here."
        return Flaw(feedback, "still_a_member")

    def pictures(self) -> list[Picture]:
        S = self.S
        if not S.breaches:
            return self.span.pictures()
        is_flat = len(S.pieces) == 1 and S.is_linear and {c.relation for c in S.conditions} == {"="}
        if not is_flat or S.space > 3:
            return []
        rows = exact.array([condition.row(S.space) for condition in S.conditions])
        directions = exact.null_space(rows[:, :-1])
        if not len(directions):
            return []
        nearest = exact.floats(exact.pinv(rows[:, :-1]) @ -rows[:, -1])
        plot = SpanPlot(exact.floats(directions).tolist(), through=nearest.tolist())
        flat = "line" if len(directions) == 1 else "plane"
        return [Picture(plot, f"S is a {flat} that misses the origin.", reveals_answer=True)]
