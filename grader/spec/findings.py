"""What `grade check` learns of one problem."""

from collections import Counter
from dataclasses import dataclass, field

from grader.model.problems import Problem


@dataclass
class Findings:
    """Shares are of the problem's points."""

    problem: Problem
    variants: int = 0
    distinct: int = 0
    largest_given: float | None = None
    largest_denominator: int | None = None
    blind_guess: float | None = None
    neighbour: float | None = None
    written: int = 0  # parts that a person marks
    tried: Counter[str] = field(default_factory=Counter)  # by `part: mistake`
    caught: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
