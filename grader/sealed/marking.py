"""Marks an answer with a sealed part's locks. What they cannot settle waits for the hand-in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from grader.answers import Kind, is_numeric
from grader.marking.rubric import Rubric, check_form
from grader.marking.slips import find_slip
from grader.marking.tolerance import matches
from grader.model.result import Mark, flawed
from grader.sealed.locks import Lock, reveal, unlock
from grader.sealed.seal import Opened, Seal, SealedLesson, SealedPart, exact_from
from grader.sealed.shapes import grid_for, is_steady, password

_CORRECT = Mark("correct", 1.0)
_EXACTLY = 1e-9


@dataclass(frozen=True)
class Marker:
    rubric: Rubric[Any]
    seal: Seal
    part: SealedPart
    kind: Kind

    def __call__(self, value: Any, values: Mapping[str, Any], marks: Mapping[str, Mark]) -> Mark:
        part = self.part
        if part.key is None or self._has_no_password(value):
            return check_form(self.kind, value)
        earlier = {name: self.rubric.part(name).mark for name in part.uses if name in values}
        inexact = [
            name
            for name, marker in earlier.items()
            if not (isinstance(marker, Marker) and marker.is_key(values[name]))
        ]
        wrong = [name for name in inexact if name in marks and marks[name].status != "correct"]
        wrong = [name for name in wrong if marks[name].status != "ungraded"]
        chosen = [name for name in inexact if name not in wrong and self._is_free(name)]
        if chosen and self.kind.fits(value):
            return _at_hand_in(f"It is judged with your own {self.rubric.refer_to(chosen[0])}")
        mark = self._alone(value)
        if mark.status in ("correct", "ungraded") or not self.kind.fits(value):
            return mark
        if wrong:
            source = self.rubric.refer_to(wrong[0])
            later = f"Whether it follows from your {source} is marked at hand-in."
            if not mark.share:  # the earlier error may explain it better than a mistake does
                mark = flawed(0.0, "This is not right.")
            return replace(mark, scoring=later, cause="more may be earned at hand-in")
        if inexact and self._is_near(value):
            source = self.rubric.refer_to(inexact[0])
            return _at_hand_in(f"It is not exact, but may follow from your rounded {source}")
        return mark

    def is_key(self, value: Any) -> bool:
        """Whether it is the very key: not rounded, and no other right answer."""
        opened = self._open_key(value)
        if opened is None or not is_numeric(value):
            return opened is not None
        key = self._numbers(opened)
        return np.shape(value) == key.shape and np.allclose(value, key, _EXACTLY, _EXACTLY)

    def _is_free(self, name: str) -> bool:
        (part,) = (each for each in self.seal.parts if each.name == name)
        return part.has_many or not part.key

    def _has_no_password(self, value: Any) -> bool:
        return not is_numeric(value) and not password(self.kind, value)

    def _alone(self, value: Any) -> Mark:
        part, tolerance, flaw = self.part, self.rubric.tolerance, None
        opened = self._open_key(value)
        if opened and part.up_to and is_numeric(value) and self.kind.fits(value):
            from grader.questions.up_to import verify

            if (flaw := verify(part.up_to, self._key(opened), tolerance)(value, {})) is None:
                return _CORRECT
        elif opened and self._is(value, self._numbers(opened)):
            return _CORRECT
        for place, locked in enumerate(part.mistakes):
            found = self._open(value, locked, f"/{place}")
            if found and self._is(value, found.answer):
                text = reveal(found.lesson, part.lessons[place])
                lesson = msgspec.msgpack.decode(text, type=SealedLesson)
                if lesson.share == 1:
                    return _CORRECT
                return flawed(lesson.share, lesson.feedback, lesson.mistake)
        is_decided = (
            part.up_to
            and self.kind.fits(value)
            and is_steady(self.kind, value, part.up_to, tolerance)
        )
        if flaw is None and part.has_many and not is_decided and self.kind.fits(value):
            return _at_hand_in("This part has many right answers")
        if flaw is None and is_numeric(value) and not part.up_to:
            keys = filter(None, map(self._open_key, _unslipped(value)))
            slips = (find_slip(value, self._numbers(key), tolerance) for key in keys)
            flaw = next(filter(None, slips), None)
        if flaw:
            return flawed(flaw.credit, flaw.feedback, flaw.mistake)
        return flawed(
            0.0, "This is not right." if self.kind.fits(value) else self.kind.misfit(value)
        )

    def _is(self, value: Any, truth: Any) -> bool:
        return not is_numeric(value) or matches(value, truth, self.rubric.tolerance)

    def _numbers(self, opened: Opened) -> Any:
        return np.asarray(self._key(opened), dtype=float)

    def _key(self, opened: Opened) -> Any:
        if opened.answer == []:  # no vectors, of the length that the kind states
            return np.empty((0, self.kind.layout.rows), dtype=object)
        if opened.answer is None or not self.part.up_to:
            return opened.answer
        return np.vectorize(exact_from, otypes=[object])(opened.answer)[()]

    def _is_near(self, value: Any) -> bool:
        if self.part.near is None or not is_numeric(value):
            return True
        grid, locked = self.part.near
        salt = f"{self.seal.salt}/{self.part.name}/near"
        return unlock(salt, np.asarray(value, dtype=float), locked, grid) is not None

    def _open_key(self, value: Any) -> Opened | None:
        key = self.part.key
        return self._open(value, key, up_to=self.part.up_to) if key else None

    def _open(self, value: Any, locked: Lock, label: str = "", up_to: str = "") -> Opened | None:
        message = unlock(
            f"{self.seal.salt}/{self.part.name}{label}",
            password(self.kind, value, up_to),
            locked,
            grid_for(up_to, self.rubric.tolerance),
        )
        return msgspec.msgpack.decode(message, type=Opened) if message else None


def _unslipped(value: Any) -> Iterator[Any]:
    """What the answer would be without each slip that a key's spare entry does not cover."""
    array = np.asarray(value)
    yield array
    if array.ndim == 2:
        yield array.T
    if array.size == 2:
        yield from (array * np.reshape(signs, array.shape) for signs in ((1, -1), (-1, 1)))


def _at_hand_in(reason: str) -> Mark:
    return Mark("ungraded", feedback=f"{reason}, so it is marked at hand-in.")
