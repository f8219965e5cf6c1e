"""A YAML file as plain lists, dicts and text, with the line of every value.

YAML's own guesses are not used (`no` is not false, nor `0123` a number): the type that a key
expects decides how its text is read.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import inspect

from grader.model import givens
from grader.support.errors import Misplaced, Place, UserError, suggest

MOST_VALUES, MOST_NESTING = 500_000, 30

T = TypeVar("T")

_TRUTH = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}
# Between double quotes, YAML makes control characters of `\frac`, `\beta`, `\times` and `\nabla`.
# No command is spelt like `\nx`, which is a line that starts with x.
_ESCAPE = re.compile(r"\\\\|(\\(?!n[^eui]\b)[abtnvfreNLP][a-z]+)")
# As on a sheet, an escaped dollar opens no formula, and nor does a price: "$5, or $6".
_FORMULA = re.compile(r"\\\\\$|\$(?!\d[^$]*+(?:\$\d|(?<=\s)\$[^\s.,;:)]))\$?([^$]++)\$\$?")
_TEX_ADVICE = "Put TeX in 'single quotes' or after `|`, where a backslash is ordinary."
_COMMA_ADVICE = "Between `{` and `}`, put quotes around a value that holds a comma."
_COLON = re.compile(r"\s*:")
_NUMBER_SIGN = re.compile(r" #\d+")
_PROSE_KEYS = ("title", "course", "instructions", "text", "question", "ask", "say", "solution")
_PLAIN_WORDS = {
    "`object`": "keys and values",
    "`array`": "a list",
    "`str`": "text",
    "`int`": "a whole number",
    "`float`": "a number",
    "`bool`": "true or false",
    "`null`": "nothing",
}


class Document:
    def __init__(self, text: str, name: str) -> None:
        self.name, self._text = name, text
        self._lines: dict[Place, int] = {}
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._bare: set[Place] = set()  # keys without a colon, which a comma cut off a value
        self._values = 0
        try:
            self.data = self._only_document(text)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            line = mark.line + 1 if mark else 1
            advice = _syntax_advice(text, line, error)
            raise self._at(line, f"this is not valid YAML ({error.problem}).{advice}") from error
        except yaml.YAMLError as error:
            raise UserError(f"{name}: this is not valid YAML ({error}).") from error

    def where(self, place: Place) -> str:
        """The file and the line of `place`, or of the nearest value around it."""
        while place and place not in self._lines:
            place = place[:-1]
        return f"{self.name}, line {self._lines.get(place, 1)}"

    def error(self, place: Place, message: str) -> UserError:
        return UserError(f"{self.where(place)}: {message}")

    @contextmanager
    def blaming(
        self, *place: str | int, errors: tuple[type[Exception], ...] = (UserError, ValueError)
    ) -> Iterator[None]:
        """Give an error in the block the line of `place`, or of its own place inside that."""
        try:
            yield
        except errors as error:
            message = str(error)
            place += error.place if isinstance(error, Misplaced) else ()
            raise self.error(place, f"{message}." if message[-1:].isalnum() else message) from error

    def tidied(self, value: Any, target: type[Any], place: Place) -> Any:
        """`value` with its names checked and its spellings settled, though it may lack keys."""
        return self._tidy(value, inspect.type_info(target), place)

    def convert(self, value: Any, target: type[T], place: Place) -> T:
        """`value`, which stands at `place`, as a `target`."""
        try:
            return givens.decode(self.tidied(value, target, place), target)
        except msgspec.ValidationError as error:
            message, _, path = str(error).partition(" - at `$")
            steps = re.findall(r"\.(\w+)|\[(\d+)\]", path)
            inner = tuple(key or int(index) for key, index in steps)
            keys = [step for step in inner if isinstance(step, str)]
            if row := re.match(r"row (\d+) ", message):
                inner += (int(row[1]) - 1,)
            lead = f"`{keys[-1]}`: " if keys else ""
            raise self.error(place + inner, f"{lead}{_in_plain_words(message)}.") from error

    def require_known(self, mapping: dict[str, Any], keys: list[str], place: Place) -> None:
        for key in mapping:
            if key not in keys:
                advice = _COMMA_ADVICE if (*place, key) in self._bare else suggest(key, keys)
                raise self.error((*place, key), f"unknown key `{key}`. {advice}")

    def _tidy(self, value: Any, expected: inspect.Type, place: Place) -> Any:
        """Check names, and settle the spellings that people type and msgspec does not take."""
        if isinstance(expected, inspect.Metadata):
            return self._tidy(value, expected.type, place)
        if isinstance(expected, inspect.UnionType):
            kinds = [kind for kind in expected.types if not isinstance(kind, inspect.NoneType)]
            return self._tidy(value, kinds[0], place) if len(kinds) == 1 else value
        if isinstance(expected, inspect.StructType) and isinstance(value, dict):
            fields = {field.encode_name: field.type for field in expected.fields}
            self.require_known(value, list(fields), place)
            return {
                key: self._tidy(entry, fields[key], (*place, key))
                for key, entry in value.items()
                if entry is not None
            }
        if isinstance(expected, inspect.StructType) and isinstance(value, str):
            keys = ", ".join(field.encode_name for field in expected.fields)
            raise self.error(place, f"expected `key: value` pairs, not `{value}`. Keys: {keys}.")
        if isinstance(expected, inspect.DictType) and isinstance(value, dict):
            return {
                key: self._entry(v, expected.value_type, (*place, key)) for key, v in value.items()
            }
        if isinstance(expected, inspect.CollectionType) and isinstance(value, list | str):
            items = value if isinstance(value, list) else _items(value, expected.item_type, place)
            return [self._tidy(v, expected.item_type, (*place, i)) for i, v in enumerate(items)]
        return self._tidy_text(value, expected, place) if isinstance(value, str) else value

    def _entry(self, value: Any, expected: inspect.Type, place: Place) -> Any:
        if isinstance(expected, inspect.StructType):
            self.convert(value, expected.cls, place)  # msgspec's own errors do not name the key
        return self._tidy(value, expected, place)

    def _tidy_text(self, text: str, expected: inspect.Type, place: Place) -> Any:
        if isinstance(expected, inspect.LiteralType):
            allowed = {_squeezed(str(value)): value for value in expected.values}
            if _squeezed(text) not in allowed:
                hint = suggest(text, map(str, expected.values))
                raise self.error(place, f"`{text}` is not allowed here. {hint}")
            return allowed[_squeezed(text)]
        if isinstance(expected, inspect.BoolType):
            return _TRUTH.get(text.lower(), text)
        if isinstance(expected, inspect.IntType | inspect.FloatType):
            try:
                number = givens.number(text)
            except ValueError as error:
                raise self.error(place, f"`{place[-1]}`: {error}.") from error
            return int(number) if number.denominator == 1 else float(number)
        return text

    def _at(self, line: int, message: str) -> UserError:
        return UserError(f"{self.name}, line {line}: {message}")

    def _only_document(self, text: str) -> Any:
        events = iter(yaml.parse(text, Loader=yaml.CBaseLoader))
        data = None
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent):
                found = self._value(next(events), events, ())
                if found is not None and data is not None:
                    raise self._at(_line(event), "a spec is one document; remove this `---`.")
                data = data if found is None else found
        return data

    def _value(self, event: Any, events: Iterator[Any], place: Place) -> Any:
        self._lines.setdefault(place, _line(event))
        if len(place) > MOST_NESTING:
            raise self._at(_line(event), f"values nest past the limit of {MOST_NESTING} levels.")
        before = self._values
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._at(_line(event), f"nothing above is labelled `&{event.anchor}`.")
            value, size = self._anchors[event.anchor]
            self._count(size, event)
            return value
        self._count(1, event)
        if isinstance(event, yaml.ScalarEvent):
            self._check_whole(event, place)
            empty = not event.style and event.value in ("", "~", "null")
            value = None if empty else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(events), yaml.SequenceEndEvent):
                value.append(self._value(item, events, (*place, len(value))))
        else:
            value = self._mapping(events, place)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _check_whole(self, event: Any, place: Place) -> None:
        """Refuse text of which YAML would drop a part without a word."""
        start, end = event.start_mark.index, event.end_mark.index
        if event.style == '"':
            formulas = _FORMULA.findall(self._text, start, end)
            if commands := list(filter(None, _ESCAPE.findall(" ".join(formulas)))):
                message = f"in double quotes, `{commands[0]}` is not read as TeX. {_TEX_ADVICE}"
                raise self._at(_line(event), message)
        is_prose = not event.style and place[-1:] and place[-1] in _PROSE_KEYS
        if is_prose and (sign := _NUMBER_SIGN.match(self._text, end)):
            message = f"`{sign[0].strip()}` would start a comment. Put the text in quotes."
            raise self._at(event.end_mark.line + 1, message)

    def _mapping(self, events: Iterator[Any], place: Place) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while not isinstance(event := next(events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._at(_line(event), "expected a key. Quote text that starts with `{`.")
            key = event.value
            if key in mapping:
                first = self._lines[(*place, key)]
                raise self._at(_line(event), f"`{key}` is repeated; it is also on line {first}.")
            self._lines[(*place, key)] = _line(event)
            if event.end_mark and not _COLON.match(self._text, event.end_mark.index):
                self._bare.add((*place, key))
            mapping[key] = self._value(next(events), events, (*place, key))
        merged = mapping.pop("<<", [])
        for source in merged if isinstance(merged, list) else [merged]:
            if not isinstance(source, dict):
                raise self.error((*place, "<<"), "`<<` merges keys and values only.")
            mapping = source | mapping
        return mapping

    def _count(self, values: int, event: Any) -> None:
        self._values += values
        if self._values > MOST_VALUES:
            message = f"with its aliases expanded, the spec is past {MOST_VALUES:,} values."
            raise self._at(_line(event), message)


def _items(text: str, expected: inspect.Type, place: Place) -> list[str]:
    """A list that was written without brackets. Commas part only names, which hold none."""
    if isinstance(expected, inspect.LiteralType) or place[-1] in (
        "ask",
        "forbid",
        "give",
        "without",
    ):
        return [name.strip() for name in text.split(",")]
    return [text]


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _squeezed(text: str) -> str:
    return text.replace(" ", "").replace("−", "-").casefold()


def _in_plain_words(message: str) -> str:
    message = message.replace(" | null`", "`")
    for term, words in _PLAIN_WORDS.items():
        message = message.replace(term, words)
    message = re.sub(r"Object missing required field (`\w+`)", r"\1 is missing", message)
    return message.replace("Expected", "expected").rstrip(".")


def _syntax_advice(text: str, line: int, error: yaml.MarkedYAMLError) -> str:
    if "\xa0" in "".join(text.split("\n")[max(line - 2, 0) : line]):
        return " Retype the non-breaking spaces here or on the line above as plain ones."
    if "\t" in "".join(text.split("\n")[line - 1 : line]):
        return " Indent with spaces, not tabs."
    if "escape" in str(error.problem):
        return f" {_TEX_ADVICE}"
    if re.search(r": +\[.*\] *[^\s#,}]", "".join(text.split("\n")[line - 1 : line])):
        return " Put quotes around an expression that starts with `[`."
    if "mapping values" in str(error.problem):
        return " Check the indentation, and quote text that holds `: `."
    if error.context_mark and error.context_mark.line + 1 != line:
        return f" Look at what opens on line {error.context_mark.line + 1}."
    return ""
