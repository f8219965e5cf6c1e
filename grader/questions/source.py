"""A problem's expressions and texts, as a release keeps them."""

from collections.abc import Mapping
from typing import Any

import msgspec

from grader.generators import base
from grader.questions.keys import PartKeys
from grader.support.errors import placing

_ONLY_WITH = {
    "key": ("up_to", "accept", "options", "hide_size"),
    "formula": ("symbols", "without"),
    "written": ("rubric",),
}


class QuestionSource(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`Problem.definition`. What has an order is a list of pairs."""

    let: list[tuple[str, Any]] = []
    require: tuple[str, ...] = ()
    text: str = ""
    parts: list[tuple[str, PartKeys]] = []
    solution: str = ""
    public: tuple[str, ...] = ()  # the names that students receive
    unprinted: tuple[str, ...] = ()  # those of them that no text shows
    has_notation: bool = False  # its letters follow the set's `notation`
    given: dict[str, Any] = {}  # for a built-in type: data, or {from: an expression}

    @classmethod
    def of(cls, definition: Mapping[str, Any]) -> "QuestionSource":
        return msgspec.convert(definition, cls)

    def plain(self) -> dict[str, Any]:
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return plain


def check_part(name: str, keys: PartKeys) -> None:
    """Raises ValueError for keys that do not go together."""
    forms = [form for form in _ONLY_WITH if getattr(keys, form) not in (None, False)]
    if keys.accept and not forms:
        raise ValueError("`accept` needs a `key` too: one right answer, for the solution.")
    if len(forms) != 1:
        raise ValueError(f"`{name}` needs just one of `key`, `formula` and `written: true`.")
    for form, own in _ONLY_WITH.items():
        for key in own:
            with placing("parts", name, key):
                base.require(form in forms or not getattr(keys, key), f"`{key}` needs `{form}`.")
    with placing("parts", name, "mistakes"):
        base.require(not (keys.written and keys.mistakes), "a written part has no `mistakes`.")
