"""The kind of answer that is a Python function. It is judged by calling it, never by reading."""

from dataclasses import dataclass
from typing import Any

from grader.answers.kind import Kind, Layout
from grader.answers.readings import Decimal


@dataclass(frozen=True)
class Function(Kind):
    """Its key is the source of a model answer."""

    signature: str

    @property
    def layout(self) -> Layout:
        return Layout("code")

    @property
    def _form(self) -> str:
        return "a Python function"

    def _read(self, raw: Any, decimal: Decimal) -> Any:
        return raw

    def _source(self, key: Any) -> str:
        return str(key)

    def _show(self, value: Any) -> str:
        return ""
