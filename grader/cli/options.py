"""Arguments that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def complete_spec(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[Any]:
    from grader.spec.loader import built_in_sets

    names = [name for name in built_in_sets() if incomplete and name.startswith(incomplete)]
    return names or click.Path().shell_complete(ctx, param, incomplete)


def spec_argument(required: bool = True) -> Callable[[Command], Command]:
    """SPEC: a path, or the name of a built-in set."""
    return click.argument("spec", required=required, shell_complete=complete_spec)
