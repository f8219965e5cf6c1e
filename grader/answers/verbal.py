"""The kinds of answer that are words: a truth value, one option, or several."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.answers import plain, words
from grader.answers.kind import Kind, Layout
from grader.answers.readings import Decimal
from grader.answers.typed import Unreadable, quoted


@dataclass(frozen=True)
class Truth(Kind):
    is_binary = True

    @property
    def layout(self) -> Layout:
        return Layout("one", options=("True", "False"))

    @property
    def named_values(self) -> tuple[Any, ...]:
        return (True, False, *super().named_values)

    @property
    def _form(self) -> str:
        return "True or False"

    def _read(self, raw: Any, decimal: Decimal) -> bool:
        answer = plain.single(raw)
        truth = (
            words.verdict(answer, words.truth) if isinstance(answer, str) else plain.truth(answer)
        )
        if truth is None:
            raise Unreadable(f"{plain.describe(answer)} is neither true nor false.")
        return truth

    def _source(self, key: Any) -> str:
        return str(bool(key))


@dataclass(frozen=True)
class Choice(Kind):
    options: Sequence[str]
    aliases: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def layout(self) -> Layout:
        return Layout("one", options=tuple(self.options))

    @property
    def named_values(self) -> tuple[Any, ...]:
        return (*self.options, *super().named_values)

    @property
    def _form(self) -> str:
        return f"one of {', '.join(map(self._source, self.options))}"

    def _names_option(self, raw: Any) -> bool:
        return self._option(str(raw)) is not None

    def _option(self, text: str) -> str | None:
        return words.option(text, self.options, self.aliases)

    def _read(self, raw: Any, decimal: Decimal) -> str:
        answer = plain.single(raw)
        option = words.verdict(plain.as_word(answer), self._option)
        if option is None:
            raise Unreadable(_no_option(plain.describe(answer), self.options))
        return option

    def _source(self, key: Any) -> str:
        return json.dumps(key, ensure_ascii=False)


@dataclass(frozen=True)
class Choices(Kind):
    options: Sequence[str]

    @property
    def layout(self) -> Layout:
        return Layout("several", options=tuple(self.options))

    @property
    def _form(self) -> str:
        return f"a list of all that apply, from {self._source(self.options)[1:-1]}"

    def _read(self, raw: Any, decimal: Decimal) -> frozenset[str]:
        if isinstance(raw, str):
            items = words.several(raw, self.options)
        else:
            items = [plain.as_word(item) for item in plain.items(raw)]
        chosen = set()
        for item in items:
            if (option := words.option(item, self.options, {})) is None:
                raise Unreadable(_no_option(quoted(item), self.options))
            chosen.add(option)
        return frozenset(chosen)

    def _source(self, key: Any) -> str:
        return json.dumps([option for option in self.options if option in key], ensure_ascii=False)

    def _show(self, value: Any) -> str:
        return ", ".join(option for option in self.options if option in value) or "none of them"


def _no_option(written: str, options: Sequence[str]) -> str:
    are_letters = all(len(option) == 1 and option.isalpha() for option in options)
    return f"{written} is not {'the letter of an option' if are_letters else 'one of the options'}."
