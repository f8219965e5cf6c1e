"""`grade list`"""

from pathlib import Path

import click

from grader.support.errors import UserError, suggest


def _complete_name(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    from grader.catalog import Catalog
    from grader.spec.loader import built_in_sets
    from grader.spec.reference import SECTIONS

    names = {*Catalog().type_names(), *SECTIONS, *built_in_sets()}
    return sorted(name for name in names if name.startswith(incomplete))


@click.command(epilog="\b\nExamples:\n  grade list\n  grade list least_squares\n  grade list quiz")
@click.argument("name", required=False, shell_complete=_complete_name)
@click.option("--schema", is_flag=True, help="Print a JSON Schema of specs, for editors.")
@click.option("--markdown", is_flag=True, help="Print the whole reference as Markdown.")
@click.option(
    "--plugin",
    "plugins",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="Include the types of your own Python file.",
)
def command(name: str | None, schema: bool, markdown: bool, plugins: tuple[Path, ...]) -> None:
    """Show the built-in sets, problem types and code tasks.

    NAME is a type to describe in full, or a built-in set to print as a spec that you can edit.
    """
    import json

    from grader.catalog import load_catalog
    from grader.spec import reference
    from grader.spec.loader import built_in_sets

    catalog, sets = load_catalog(plugins), built_in_sets()
    if schema:
        click.echo(json.dumps(reference.json_schema(catalog), indent=1, ensure_ascii=False))
    elif markdown or name is None:
        click.echo(reference.describe("manual" if markdown else "overview", catalog), nl=False)
    elif name in (described := [*catalog.type_names(), *reference.SECTIONS]):
        click.echo(reference.describe("detail", catalog, name=name), nl=False)
    elif (stem := name.removesuffix(".yaml")) in sets:
        click.echo(sets[stem].read_text(encoding="utf-8"), nl=False)
    else:
        raise UserError(f"There is nothing named `{name}`. {suggest(name, [*described, *sets])}")
