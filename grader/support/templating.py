"""The one Jinja set-up: strict about names, and sandboxed where an instructor's folder is read."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    FunctionLoader,
    StrictUndefined,
    TemplateError,
    TemplateSyntaxError,
)
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape

from grader.support.assets import NO_ASSETS, Assets
from grader.support.errors import PLUGIN_PREFIX, UserError

# Other attributes of an array can write files or reach memory.
_ARRAY_ATTRIBUTES = {"T", "all", "any", "diagonal", "flat", "ndim", "shape", "size", "sum"}


_safe: set[tuple[type, str]] = set()  # a sheet asks thousands of times, and the type decides


class _Environment(SandboxedEnvironment):
    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if (type(obj), attr) in _safe:
            return True
        if type(obj).__module__ == "numpy" and attr not in _ARRAY_ATTRIBUTES:
            return False
        if is_safe := super().is_safe_attribute(obj, attr, value):
            _safe.add((type(obj), attr))
        return is_safe


class _Undefined(StrictUndefined):
    def __init__(self, hint: str | None = None, **missing: Any) -> None:
        super().__init__(hint, **missing)
        owner, name = missing.get("obj"), str(missing.get("name"))
        if not hint and isinstance(getattr(type(owner), name, None), property | cached_property):
            getattr(owner, name)  # Jinja took this property's AttributeError for its absence


@cache
def environment(assets: Assets = NO_ASSETS, **settings: Any) -> SandboxedEnvironment:
    """Shared between calls with the same arguments. `settings` go to Jinja."""
    return _Environment(**_settings(assets) | settings)


def own_pages(**settings: Any) -> Environment:
    """A new one, for HTML templates that nobody can replace, which so need no slow sandbox."""
    return Environment(autoescape=True, **_settings(NO_ASSETS) | settings)


@lru_cache(maxsize=1024)
def prose(text: str) -> Markup:
    """A plain message, with the names that it quotes in backticks set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def _settings(assets: Assets) -> dict[str, Any]:
    def authors(name: str) -> tuple[str, str, None] | None:
        source = assets.templates.get(name.removeprefix("./"))
        return None if source is None else (source.decode("utf-8-sig"), name, None)

    built_in = FileSystemLoader(str(files("grader.templates")))
    return {
        "loader": ChoiceLoader([FunctionLoader(authors), built_in]),
        "undefined": _Undefined,
        "auto_reload": False,
        "optimized": False,  # folding constants costs more than it ever saves
        "trim_blocks": True,
        "lstrip_blocks": True,
        "keep_trailing_newline": True,
    }


@contextmanager
def reporting(subject: str) -> Iterator[None]:
    """Turn a fault in someone's template into a message that says where it is."""
    try:
        yield
    except TemplateSyntaxError as error:
        raise UserError(f"{error.filename or subject}, line {error.lineno}: {error}") from error
    except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
        frames = traceback.extract_tb(error.__traceback__)
        if any(frame.filename.startswith(PLUGIN_PREFIX) for frame in frames):
            raise  # the fault is in an author's Python, whose line the command gives
        places = [frame.filename for frame in frames if frame.filename.endswith(".j2")]
        raise UserError(f"{places[-1] if places else subject}: {error}") from error
