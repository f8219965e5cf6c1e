"""Concept checks: the author's own question, answered with the letters on the student's sheet."""

import re
from collections.abc import Iterable
from typing import Any

from grader.answers import Choice, Choices
from grader.generators import base
from grader.generators import choice as generator
from grader.marking.rubric import Flaw, Part, Rubric, part
from grader.support.errors import UserError

_IN_WORDS = re.compile(r"(?=.*[a-z]{2})[^\W\d][\w ,.'-]++")


class MultipleChoice(Rubric[generator.Given]):
    name = "choice"
    summary = "Your own question, with one or several right options, shuffled for each student."
    Options, Given, draw = generator.Options, generator.Given, generator.draw
    default_ask = ("answer",)

    @classmethod
    def vary(cls, given: generator.Given, request: base.Draw) -> generator.Given:
        if given.answer is None:
            raise UserError(f"The question `{given.question[:60]}` has no `answer`.")
        return generator.shuffled(given, request.rng)

    @classmethod
    def is_correction(cls, issued: generator.Given, edited: generator.Given) -> bool:
        return generator.is_correction(issued, edited)

    def validate(self) -> None:
        # A formula that cannot be shown must come to light before anyone is marked.
        self._remarks(self.given.letters)

    def _remarks(self, letters: Iterable[str]) -> list[str]:
        """The author's feedback on these options, as plain text."""
        remarks = self.given.remarks
        if not remarks:
            return []
        from grader.typeset import to_text

        return [
            f"({letter}): {to_text(remarks[letter], width=10_000).strip()}"
            for letter in sorted(remarks.keys() & letters)
        ]

    @part("answer", "the letter of the right option, or of all that apply")
    def answer(self) -> Part:
        given, right = self.given, sorted(self.given.right)
        labels = dict(zip(given.letters, given.options, strict=True))
        if given.takes_several:
            key = None if self.withheld else given.right
            return Part(Choices(given.letters), key, verify=self._verify_several, labels=labels)
        # Words alone can stand for their letter: `2` might also mean the second option.
        worded = {text: letter for letter, text in labels.items() if _IN_WORDS.fullmatch(text)}
        return Part(
            Choice(given.letters, worded),
            None if self.withheld else right[0],
            verify=self._verify_one,
            examples=lambda: right[1:],
            labels=labels,
        )

    def _verify_one(self, letter: str, _: Any) -> Flaw | None:
        if letter in self.given.right:
            return None
        return Flaw(" ".join(["This is not right.", *self._remarks([letter])]))

    def _verify_several(self, ticked: frozenset[str], _: Any) -> Flaw | None:
        given, right = self.given, self.given.right
        if ticked == right:
            return None
        stray = ticked - right
        # Right and wrong options weigh the same in all, so ticking everything comes to 0.
        share = len(ticked & right) / len(right) - len(stray) / (len(given.options) - len(right))
        lead = "Not all of these apply." if stray else "You left out an option that applies."
        credit = max(share, 0.0) if given.partial else 0.0
        return Flaw(" ".join([lead, *self._remarks(stray)]), credit=credit)
