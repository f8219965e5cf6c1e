"""An author's own multiple-choice question, with its options shuffled for each student."""

import re
from difflib import SequenceMatcher
from itertools import groupby
from random import Random
from string import ascii_lowercase
from typing import Annotated, ClassVar, NoReturn

from msgspec import Meta
from msgspec.structs import replace

from .base import BaseGiven, BaseOptions, Draw, require

__all__ = ["Given", "Options", "draw", "is_correction", "shuffled"]

_NEEDS_GIVEN = "a `choice` problem needs `given`, with its `question`, `options` and `answer`"
_REFERS_TO_OTHERS = re.compile(
    r"\b(all|none|both|neither|any|either)( of)?( the)? "
    r"(above|below|these|them|others|(other|previous|preceding) (options|answers|choices))\W*$"
    r"|\b(all|none|both|neither) of the (above|below)\b",
    re.IGNORECASE,
)
_NAMES_A_LETTER = re.compile(r"(?:^|(?<=\s))\([a-z]\)(?=$|[\s,.;])")
_LISTS_LETTERS = re.compile(
    r"((both|either|neither|only) )?[a-z]\)?(, [a-z]\)?)*,? (and|or|nor|&) [a-z]\)?( only)?\.?",
    re.IGNORECASE,
)
_LEAST_LIKENESS_OF_A_TYPO, _LONGEST_TEXT_FREELY_CHANGED = 0.5, 4

Text = Annotated[str, Meta(max_length=5000)]


class Options(BaseOptions, frozen=True, kw_only=True):
    def __post_init__(self) -> None:
        raise ValueError(_NEEDS_GIVEN)


class Given(BaseGiven, frozen=True, kw_only=True):
    private: ClassVar[tuple[str, ...]] = ("answer", "hints", "explanation", "feedback")

    question: Annotated[Text, Meta(description="Markdown with TeX.")]
    options: Annotated[tuple[Text, ...], Meta(description="From 2 to 26, lettered a, b, …")]
    answer: (
        Annotated[tuple[str, ...], Meta(description="The right options, by letter or in full.")]
        | None
    ) = None
    several: (
        Annotated[
            bool,
            Meta(
                description="Whether students tick all that apply, as they do by default if "
                "several are right. With `false`, any one right option earns the points."
            ),
        ]
        | None
    ) = None
    partial: Annotated[bool, Meta(description="Credit a list that is partly right.")] = True
    shuffle: Annotated[bool, Meta(description="`false` keeps the options in order.")] = True
    hints: Annotated[tuple[Text, ...], Meta(description="For quizzes, gentlest first.")] = ()
    explanation: Annotated[Text, Meta(description="Shown in the solution.")] | None = ""
    feedback: (
        Annotated[dict[str, Text], Meta(description="By option: what to tell those who pick it.")]
        | None
    ) = {}  # noqa: RUF012 (msgspec copies an empty default)

    def __post_init__(self) -> None:
        count, most = len(self.options), len(ascii_lowercase)
        require(self.question.strip(), "`question` is empty")
        require(2 <= count <= most, f"`options` must list from 2 to {most} options, not {count}")
        texts = [" ".join(option.split()) for option in self.options]
        for letter, text in zip(self.letters, texts, strict=True):
            require(text, f"option ({letter}) is empty")
            require(texts.count(text) == 1, f"the option `{text}` is listed twice")
        if self.answer is None:
            require(self.several is not None, "`answer` is missing")  # a student's copy has that
            return
        require(self.answer, "`answer` is empty. If nothing is right, add `None of these`")
        require(len(self.right) == len(self.answer), "`answer` names one option twice")
        require(len(self.remarks) == len(self.feedback or ()), "`feedback` names one option twice")
        require(
            not self.takes_several or len(self.right) < count,
            "every option is right, so ticking them all would earn full marks. Add a wrong one, "
            "or set `several: false` to accept any one",
        )
        if self.shuffle:
            shown = (*self.options, *self.hints, self.explanation or "", *self.remarks.values())
            for text in shown:
                named = _NAMES_A_LETTER.findall(re.sub(r"\$+[^$]*\$+", "_", text))
                for letter in (name for name in named if name[1] in self.letters):
                    raise ValueError(
                        f"the text refers to {letter}, but each student's letters differ. "
                        "Reword it, or set `shuffle: false`"
                    )

    @property
    def letters(self) -> tuple[str, ...]:
        return tuple(ascii_lowercase[: len(self.options)])

    @property
    def takes_several(self) -> bool:
        return len(self.answer or ()) > 1 if self.several is None else self.several

    @property
    def right(self) -> frozenset[str]:
        """The letters of the right options; none if the key is withheld."""
        return frozenset(self._letter(name, "answer") for name in self.answer or ())

    @property
    def remarks(self) -> dict[str, str]:
        """`feedback`, by letter."""
        return {self._letter(k, "feedback"): text for k, text in (self.feedback or {}).items()}

    def _letter(self, name: str, key: str) -> str:
        name = name.strip()
        letter = name.removeprefix("(").removesuffix(")").lower()
        readings = {letter} & set(self.letters)
        if readings and name.startswith("("):
            return letter
        pairs = zip(self.letters, self.options, strict=True)
        readings |= {letter for letter, option in pairs if option.strip() == name}
        require(
            readings,
            f"`{key}` names `{name}`, which is no option. Give a letter from a to "
            f"{self.letters[-1]} or an option's full text; list several as [a, b]",
        )
        require(
            len(readings) == 1,
            f"`{name}` in `{key}` is one option's letter and another's text. "
            f"Write {' or '.join(f'({reading})' for reading in sorted(readings))}",
        )
        return readings.pop()


def draw(options: Options, request: Draw) -> NoReturn:
    raise ValueError(_NEEDS_GIVEN)


def _pinned(given: Given) -> list[bool]:
    """Which options keep their place: "None of the above" must, and beside "Both a and b" all."""
    fixed = not given.shuffle or any(map(_LISTS_LETTERS.fullmatch, given.options))
    return [fixed or bool(_REFERS_TO_OTHERS.search(text)) for text in given.options]


def shuffled(given: Given, rng: Random) -> Given:
    """No option passes a pinned one. The order never depends on the key, which may be corrected."""
    order: list[int] = []
    for pinned, run in groupby(range(len(given.options)), _pinned(given).__getitem__):
        places = list(run)
        order += places if pinned else rng.sample(places, len(places))
    renamed = {given.letters[old]: f"({given.letters[new]})" for new, old in enumerate(order)}
    return replace(
        given,
        options=tuple(given.options[old] for old in order),
        answer=tuple(sorted(renamed[letter] for letter in given.right)),
        several=given.takes_several,
        feedback={renamed[letter]: text for letter, text in given.remarks.items()},
    )


def is_correction(issued: Given, edited: Given) -> bool:
    """Whether every letter that a student has written still means what it meant."""
    if _pinned(issued) != _pinned(edited) or issued.takes_several != edited.takes_several:
        return False
    return _is_retyped(issued.question, edited.question, ()) and all(
        _is_retyped(old, new, issued.options)
        for old, new in zip(issued.options, edited.options, strict=True)
    )


def _is_retyped(old: str, new: str, rivals: tuple[str, ...]) -> bool:
    """Whether `new` is `old` with a slip mended: like it, and more like none of its `rivals`."""
    if old == new:
        return True

    def likeness(text: str) -> float:
        return SequenceMatcher(None, text, new, autojunk=False).ratio()

    own = likeness(old)
    short = max(len(old), len(new)) <= _LONGEST_TEXT_FREELY_CHANGED
    return (short or own >= _LEAST_LIKENESS_OF_A_TYPO) and all(
        likeness(rival) <= own for rival in rivals
    )
