"""Credit for a value that was rightly computed from the student's own earlier answers."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from grader.answers import is_numeric
from grader.marking.rubric import Agrees, Follow, Part, Rubric
from grader.marking.tolerance import close, matches, within
from grader.model.result import FOLLOW_THROUGH, Mark, flawed

_ROUNDING_NOISE = 1e-12
_LARGEST_MADE_UP = 10


def follow_through(
    rubric: Rubric[Any],
    name: str,
    follow: Follow | Agrees,
    value: Any,
    usable: Mapping[str, Any],
    marks: Mapping[str, Mark],
) -> Mark | None:
    part = rubric.part(name)
    own = [used for used in follow.uses if used in usable]
    if not own:
        return None
    if isinstance(follow, Agrees):
        earned = marks[follow.source].status == "partial" and part.kind.fits(value)
        agrees = earned and follow.test(value, usable[follow.source])
        return right_method(rubric, follow.source) if agrees else None
    partners = {other for used in own for other in rubric.declared[used].together}
    # The key may stand in for an absent answer, but not for one half of a student's own pair.
    if not is_numeric(value) or partners & (set(follow.uses) - set(own)):
        return None
    keys = {used: rubric.part(used).answer for used in follow.uses}
    inputs = [usable.get(used, key) for used, key in keys.items()]
    if not _leads_to(rubric, part, follow, list(keys.values()), inputs, value):
        return None
    wrong = [used for used in own if marks[used].status != "correct"]
    if not wrong:
        return Mark(
            "correct", 1.0, f"Right, as computed from your rounded {rubric.refer_to(own[0])}."
        )
    unfounded = [used for used in wrong if not _is_founded(rubric, used, usable[used], marks[used])]
    is_made_up = len(unfounded) == len(keys) and all(
        _is_bare(entry) or (follow.needs_no_givens and _is_handy(entry)) for entry in inputs
    )
    if (
        is_made_up
        or not np.any(value)
        or any(_is_blank(usable[used], used in unfounded) for used in wrong)
        or any(matches(value, usable[used], rubric.tolerance) for used in own)
        or (follow.trivial and follow.trivial(*inputs))
    ):
        return flawed(0.0, f"{_lead(rubric, wrong[0])} and left nothing to work out here.")
    return right_method(rubric, wrong[0])


def right_method(rubric: Rubric[Any], source: str) -> Mark:
    feedback = f"{_lead(rubric, source)}. The method is right."
    return flawed(rubric.conventions.follow_through, feedback, FOLLOW_THROUGH)


def _lead(rubric: Rubric[Any], source: str) -> str:
    return f"This follows from your {rubric.refer_to(source)}, which is wrong"


def _leads_to(
    rubric: Rubric[Any], part: Part, follow: Follow, keys: list[Any], inputs: list[Any], value: Any
) -> bool:
    """A method that fails even on the keys, as inverting a singular matrix does, leads nowhere."""
    result = _computed(follow, inputs)
    if result is None or result.shape != np.shape(value):
        return False
    # The keys set the scale: a huge answer would have its true results taken for noise.
    size = max((np.abs(key).max(initial=0) for key in keys if is_numeric(key)), default=0)
    for noise in (_ROUNDING_NOISE * float(size), 0.0):  # the inverse of a large matrix is no noise
        if close(value, _cleaned(result, noise), rubric.tolerance):
            ideal = _computed(follow, keys)
            if ideal is not None and _is_right(rubric, part, _cleaned(ideal, noise)):
                return True
    return False


def _computed(follow: Follow, inputs: list[Any]) -> Any:
    if any(entry is None for entry in inputs):
        return None
    try:
        result = np.asarray(follow.compute(*inputs), dtype=np.float64)
    except (np.linalg.LinAlgError, ArithmeticError, ValueError):
        return None
    return result if np.isfinite(result).all() else None


def _cleaned(result: Any, noise: float) -> Any:
    return np.where(np.abs(result) < noise, 0.0, result)


def _is_right(rubric: Rubric[Any], part: Part, value: Any) -> bool:
    if matches(value, part.answer, rubric.tolerance):
        return True
    return part.verify is not None and part.kind.fits(value) and part.verify(value, {}) is None


def _is_founded(rubric: Rubric[Any], name: str, value: Any, mark: Mark) -> bool:
    """Whether a wrong answer shows a trace of the student's own data."""
    key = rubric.part(name).answer
    if mark.share or mark.mistake or not (is_numeric(key) and is_numeric(value)):
        return True
    if np.shape(key) != np.shape(value):
        return False
    right = within(value, key, rubric.tolerance)[key != 0]
    return bool(right.size and right.mean() >= 0.5)


def _is_blank(value: Any, unfounded: bool) -> bool:
    """Zeros or the identity, or else a made-up diagonal: what makes the next step vanish."""
    if not is_numeric(value):
        return False
    entries = np.asarray(value, dtype=np.float64)
    if entries.ndim == 2 and min(entries.shape) > 1:
        identity = np.eye(*entries.shape)
        if (entries == identity).all() or (unfounded and not entries[identity == 0].any()):
            return True
    return bool((np.abs(entries) <= (1e-3 if unfounded else 0)).all())


def _is_bare(value: Any) -> bool:
    """An array with one entry, which only picks something out."""
    return bool(np.size(value) > 1 and np.count_nonzero(value) <= 1)


def _is_handy(value: Any) -> bool:
    """What one would make up to save work: small whole numbers, or one size throughout."""
    sizes = np.abs(np.ravel(value))
    is_small = (sizes == sizes.round()).all() and sizes.max() <= _LARGEST_MADE_UP
    return bool(is_small or (sizes.size > 1 and len(set(sizes[sizes > 0])) == 1))
