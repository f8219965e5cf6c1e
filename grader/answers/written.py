"""The kind of answer that a person marks: a proof, an explanation or a plot."""

from typing import Any

from msgspec import Struct

from grader.answers.kind import Kind, Layout
from grader.answers.readings import Decimal
from grader.answers.typed import Unreadable


class Writing(Struct, frozen=True):
    text: str  # Markdown with TeX
    pictures: tuple[bytes, ...] = ()


class Written(Kind):
    """Its key is the model answer, as Markdown."""

    by_hand = True

    @property
    def layout(self) -> Layout:
        return Layout("text")

    @property
    def _form(self) -> str:
        return 'text, with TeX between $ signs; in Python, inside r"""…"""'

    def _read(self, raw: Any, decimal: Decimal) -> Writing:
        if isinstance(raw, Writing):
            return raw
        if not isinstance(raw, str):
            raise Unreadable("This answer is not text.")
        return Writing(raw.strip())

    def _source(self, key: Any) -> str:
        text = str(key)
        is_plain = all(line.isprintable() for line in text.split("\n"))
        if is_plain and '"""' not in text and not text.endswith(('"', "\\")):
            return f'r"""{text}"""'
        escaped = "".join(
            character
            if character.isprintable() or character == "\n"
            else f"\\U{ord(character):08x}"
            for character in text.replace("\\", "\\\\").replace('"', '\\"')
        )
        return f'"""{escaped}"""'

    def _show(self, value: Any) -> str:
        return value.text if isinstance(value, Writing) else str(value)
