"""What every generator shares: its options, its givens and the request for a draw."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, ClassVar, Literal, TypeVar

import numpy as np
from msgspec import Meta, Struct

# The number of axes in these types tells the decoder what to accept.
Vector = np.ndarray[tuple[Any], np.dtype[Any]]
Matrix = np.ndarray[tuple[Any, Any], np.dtype[Any]]

Difficulty = Literal["easy", "normal", "hard", "computer"]

T = TypeVar("T")


class BaseOptions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A type's keys in a spec. Raise ValueError in `__post_init__` if nothing satisfies them."""

    difficulty: Annotated[
        Difficulty, Meta(description="`computer` gives data too large or untidy for hand work.")
    ] = "normal"

    def by_difficulty(self, easy: T, normal: T, hard: T, computer: T) -> T:
        return {"easy": easy, "normal": normal, "hard": hard, "computer": computer}[self.difficulty]

    def require_computer_unless(self, fits_by_hand: bool, limit: str) -> None:
        """`limit` is the most that suits hand work, such as "6 rows"."""
        message = f"past {limit}, set `difficulty: computer`"
        require(fits_by_hand or self.difficulty == "computer", message)


class BaseGiven(
    Struct, frozen=True, kw_only=True, eq=False, forbid_unknown_fields=True, omit_defaults=True
):
    """A variant's data. Raise ValueError in `__post_init__` if it makes no valid problem."""

    private: ClassVar[tuple[str, ...]] = ()  # fields that students never receive

    def arrays(self) -> dict[str, Any]:
        """What a starter file defines, by name."""
        values = {name: getattr(self, name) for name in self.__struct_fields__}
        return {
            name: value
            for name, value in values.items()
            if isinstance(value, np.ndarray) and name not in self.private
        }


@dataclass(frozen=True)
class Draw:
    """One attempt at a variant. A generator returns None to be asked again.

    `steady` restarts at each attempt. Take verdicts from it, so that redraws cannot unbalance them.
    """

    rng: Random
    steady: Random
    ask: tuple[str, ...]


Generator = Callable[[Any, Draw], BaseGiven | None]


def require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def require_entry_per_row(vector: Vector, name: str, matrix: Matrix, matrix_name: str) -> None:
    require(
        len(vector) == len(matrix),
        f"`{name}` has {len(vector)} entries, but `{matrix_name}` has {len(matrix)} rows",
    )
