"""Features and labels from a story, kept when their least-squares weights are fit for use."""

from random import Random
from typing import Annotated

import numpy as np
from msgspec import Meta

from . import _models, draws, exact
from ._stories import STORIES, Cases, Sampler, Story, StoryName
from .base import BaseGiven, BaseOptions, Draw, Matrix, Vector, require

__all__ = ["Given", "Options", "draw"]

MOST_ROWS_BY_HAND, MOST_WEIGHTS_BY_HAND, MOST_TERMS_BY_HAND = 8, 3, 4
_SAMPLES_IN_A_DRAW = 20
_MOST_ROWS_WITHOUT_A_REPEAT = 5
_LARGEST_CONDITION = 1000


class Options(BaseOptions, frozen=True, kw_only=True):
    story: Annotated[StoryName, Meta(description="What the invented data is about.")] = "line"
    rows: Annotated[int, Meta(ge=3, le=1000, description="Data points.")] | None = None
    features: Annotated[int, Meta(ge=1, description="How many of the story's to use.")] | None = (
        None
    )
    model: Annotated[_models.Written, Meta(description="Terms such as [1, t, t^2].")] = ()
    intercept: Annotated[bool, Meta(description="Adds the term 1, or drops it.")] | None = None

    @property
    def terms(self) -> _models.Written:
        """The model, if it is not the story's own."""
        if self.intercept is None or (
            not self.model and self.intercept == STORIES[self.story].intercept
        ):
            return self.model
        model = self.model or ("t",)
        if self.intercept and _models.ONE in _models.read(model):
            return model
        others = tuple(term for term in model if str(term).strip() != "1")
        return (1, *others) if self.intercept else others

    @property
    def sizes(self) -> tuple[int, int]:
        """The rows and the features."""
        if terms := _models.read(self.terms):
            rows = max(self.by_difficulty(4, 5, 6, 200), len(terms) + 1)
            return self.rows or rows, _models.features(terms)
        story = STORIES[self.story]
        features = self.features or self.by_difficulty(*story.features)
        rows = max(self.by_difficulty(3, 4, 5, 200), features + story.intercept + 1)
        return self.rows or rows, features

    def __post_init__(self) -> None:
        story, (rows, features) = STORIES[self.story], self.sizes
        most, weights = story.features[-1], len(self.terms) or features + story.intercept
        if self.terms or self.model:
            is_plain = self.terms and self.story == "line" and not self.features
            require(is_plain, "with `model` or `intercept`, leave out `story` and `features`")
        else:
            require(features <= most, f"`features` can be at most {most} in the {self.story} story")
        require(rows > weights, f"`rows` ({rows}) must exceed the {weights} weights")
        by_hand = MOST_TERMS_BY_HAND if self.terms else MOST_WEIGHTS_BY_HAND
        self.require_computer_unless(
            rows <= MOST_ROWS_BY_HAND and weights <= by_hand,
            f"{MOST_ROWS_BY_HAND} rows or {by_hand} weights",
        )


class Given(BaseGiven, frozen=True, kw_only=True):
    t: Annotated[Vector, Meta(description="A single feature. Give this or `features`.")] | None = (
        None
    )
    features: (
        Annotated[Matrix, Meta(description="A column for each; no column of ones.")] | None
    ) = None
    y: Annotated[Vector, Meta(description="The label of each data point.")]
    at: Annotated[Vector, Meta(description="The features to predict for.")] | None = None
    intercept: Annotated[bool, Meta(description="Whether the model has one.")] = True
    names: Annotated[tuple[str, ...], Meta(description="The features' headings.")] = ()
    label: Annotated[str, Meta(description="The heading of `y`.")] = ""
    story: Annotated[StoryName, Meta(description="Use its setting and headings.")] | None = None
    model: Annotated[_models.Written, Meta(description="Its terms, in place of `intercept`.")] = ()
    invented: Annotated[bool, Meta(description="Whether the sheet calls it so.")] = False

    def __post_init__(self) -> None:
        require(
            (self.t is None) != (self.features is None),
            "give either `t` (one feature) or `features` (a table with a column for each)",
        )
        rows, count = self.table.shape
        source = "features" if self.t is None else "t"
        require(len(self.y) == rows, f"`y` has {len(self.y)} data points, but `{source}` {rows}")
        for name, entries in (("at", self.at), ("names", self.names or None)):
            require(
                entries is None or len(entries) == count,
                f"`{name}` needs one entry for each feature, {count} in all",
            )
        if self.model:
            used = _models.features(self.terms)
            require(
                used <= count, f"`model` uses t{used}, but the data has {count} of the features"
            )
            has_one = _models.ONE in self.terms
            require(
                self.intercept or not has_one, "`model` has the term 1, but `intercept` is false"
            )
        if self.story:
            story = STORIES[self.story]
            most = story.features[-1]
            require(count <= most, f"the {self.story} story has at most {most} of the features")
            require(
                self.intercept == story.intercept,
                f"the {self.story} story needs `intercept: {str(story.intercept).lower()}`",
            )

    @property
    def terms(self) -> _models.Terms:
        return _models.read(self.model) or _models.linear(self.table.shape[1], self.intercept)

    def design(self, table: exact.Array) -> exact.Array:
        """A row of the model's terms for each row of features."""
        return _models.design(self.terms, table)

    @property
    def has_intercept(self) -> bool:
        """Whether the first weight is one."""
        return self.terms[0] == _models.ONE

    @property
    def table(self) -> exact.Array:
        """A row of features for each data point."""
        return np.asarray(self.features if self.t is None else self.t.reshape(-1, 1))


def draw(options: Options, request: Draw) -> Given | None:
    story, (rows, count) = STORIES[options.story], options.sizes
    if options.terms:
        return _draw_for_model(options, request.rng)
    sampler = Sampler(request.rng, whole=options.difficulty != "computer")
    for _ in range(_SAMPLES_IN_A_DRAW):
        # The case after the last, such as the next day, is the one to predict.
        *cases, (*at, _) = story.cases(sampler, rows + 1, count)
        if _is_usable(cases, at, story, options):
            table = exact.array(cases)
            is_line = count == 1 and story.intercept
            return Given(
                t=table[:, 0] if is_line else None,
                features=None if is_line else table[:, :-1],
                y=table[:, -1],
                at=exact.array(at),
                intercept=story.intercept,
                story=options.story,
            )
    return None


def _draw_for_model(options: Options, rng: Random) -> Given | None:
    (rows, count), by_hand = options.sizes, options.difficulty != "computer"
    if (data := _models.sample(rng, _models.read(options.terms), rows, by_hand)) is None:
        return None
    table, y, at = data
    t, features = (table[:, 0], None) if count == 1 else (None, table)
    return Given(t=t, features=features, y=y, at=at, model=options.terms, invented=True)


def _is_usable(cases: Cases, at: list[float], story: Story, options: Options) -> bool:
    """Most samples fail, so they are sifted in floats, which are ample for such small systems."""
    by_hand = options.difficulty != "computer"
    features = [case[:-1] for case in cases]
    if not all(at) or (by_hand and (at in features or not all(map(any, cases)))):
        return False
    # In a short table a repeated row looks like a misprint, and its plot lacks a point.
    if len(cases) <= _MOST_ROWS_WITHOUT_A_REPEAT and len(set(map(tuple, cases))) < len(cases):
        return False
    design = np.array([[1.0] * story.intercept + row for row in features])
    y = np.array([case[-1] for case in cases])
    weights, _, _, sizes = np.linalg.lstsq(design, y)
    if sizes[-1] * _LARGEST_CONDITION < sizes[0]:
        return False
    slopes = weights[int(story.intercept) :].tolist()
    if any(sign * slope < 0 for sign, slope in zip(story.signs, slopes, strict=False)):
        return False
    if np.abs(weights).min() < 0.001 or abs(([1.0] * story.intercept + at) @ weights) < 0.1:
        return False
    if np.allclose(design @ weights, y):
        return False
    if not by_hand:
        return True
    largest = 2 if options.difficulty == "easy" else draws.LARGEST_SOLUTION_DENOMINATOR
    multiples = np.outer(np.arange(1, largest + 1), weights)
    return bool(
        (np.abs(multiples - multiples.round()) < 1e-9).all(axis=1).any()
        and max(np.abs(cases).max(), *map(abs, at)) <= draws.LARGEST_GIVEN
        and design.any(axis=1).all()
        and np.ptp(features, axis=0).all()  # a constant feature would pass for an intercept
        and (len(weights) == 1 or not draws.is_diagonal(design.T @ design))
    )
