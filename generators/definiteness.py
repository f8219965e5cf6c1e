"""Symmetric matrices of all five classes, whose entries suggest the wrong one."""

from typing import Annotated

from msgspec import Meta

from ._symmetric import FormOptions, draw_form, leading_minors, require_symmetric
from .base import BaseGiven, Draw, Matrix, require

__all__ = ["Given", "Options", "draw", "leading_minors"]


class Options(FormOptions, frozen=True, kw_only=True):
    pass


class Given(BaseGiven, frozen=True, kw_only=True):
    Q: Annotated[Matrix, Meta(description="Symmetric, and not zero.")]

    def __post_init__(self) -> None:
        require_symmetric(self.Q, "Q", ". The type `quadratic_form` takes any square matrix")
        require(self.Q.any(), "`Q` is zero, which is both positive and negative semidefinite")


def draw(options: Options, request: Draw) -> Given | None:
    # Only the graph of a form in two variables can be seen whole.
    size = options.size or (2 if "shape" in request.ask else options.by_difficulty(2, 3, 4, 6))
    Q = draw_form(options, request, size)
    return None if Q is None else Given(Q=Q)
