"""The one Jinja set-up: strict about names, and sandboxed where an instructor's folder is read."""

import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    FunctionLoader,
    StrictUndefined,
    TemplateError,
    TemplateSyntaxError,
)
from jinja2.bccache import Bucket, FileSystemBytecodeCache
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape

from grader.support.assets import NO_ASSETS, Assets
from grader.support.errors import PLUGIN_PREFIX, UserError

# Other attributes of an array can write files or reach memory.
_ARRAY_ATTRIBUTES = {"T", "all", "any", "diagonal", "flat", "ndim", "shape", "size", "sum"}

_BUILT_IN = str(files("grader.templates"))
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


class _CompiledTemplates(FileSystemBytecodeCache):
    """Keeps the built-in templates compiled, where and when Python keeps its modules so."""

    def __init__(self) -> None:
        super().__init__(str(Path(cache_from_source(__file__)).parent))
        self._installed = Path(_BUILT_IN).stat().st_ctime

    def get_bucket(
        self, environment: Environment, name: str, filename: str | None, source: str
    ) -> Bucket:
        # The compiled code also depends on the settings, on Jinja and on our installed filters.
        settings = {k: v for k, v in vars(environment).items() if isinstance(v, str | bool)}
        finalize = getattr(environment.finalize, "__qualname__", None)
        versions = jinja2.__version__, self._installed
        key = repr((environment.sandboxed, settings, finalize, versions, filename))
        return super().get_bucket(environment, name, key, source)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if (
            not sys.dont_write_bytecode
            and bucket.code
            and bucket.code.co_filename.startswith(_BUILT_IN)
        ):
            with suppress(OSError):
                super().dump_bytecode(bucket)


class _Undefined(StrictUndefined):
    def __init__(self, hint: str | None = None, **missing: Any) -> None:
        super().__init__(hint, **missing)
        owner, name = missing.get("obj"), str(missing.get("name"))
        if not hint and isinstance(getattr(type(owner), name, None), property | cached_property):
            getattr(owner, name)  # Jinja took this property's AttributeError for its absence


@cache
def environment(assets: Assets = NO_ASSETS, **settings: Any) -> Environment:
    """Shared between calls with the same arguments. `settings` go to Jinja."""
    return _Environment(**_settings(assets) | settings)


@cache
def for_files(assets: Assets, **settings: Any) -> Environment:
    """Never give it an author's text: it spares the slow sandbox where every file is ours."""
    kind = _Environment if assets.templates else Environment
    return kind(**_settings(assets) | settings)


def own_pages(**settings: Any) -> Environment:
    """A new one, for HTML templates that nobody can replace."""
    return Environment(autoescape=True, **_settings(NO_ASSETS) | settings)


@lru_cache(maxsize=1024)
def prose(text: str) -> Markup:
    """A plain message, with the names that it quotes in backticks set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def _settings(assets: Assets) -> dict[str, Any]:
    def authors(name: str) -> tuple[str, str, None] | None:
        source = assets.templates.get(name.removeprefix("./"))
        return None if source is None else (source.decode("utf-8-sig"), name, None)

    built_in = FileSystemLoader(_BUILT_IN)
    return {
        "loader": ChoiceLoader([FunctionLoader(authors), built_in]),
        "bytecode_cache": _CompiledTemplates(),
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
