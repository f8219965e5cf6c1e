"""`grade init`"""

from pathlib import Path

import click

from grader.support.errors import UserError


@click.command(epilog="\b\nExample:\n  grade init week3")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
def command(folder: Path) -> None:
    """Start a problem set: a commented spec and a sample roster."""
    import json
    from importlib.resources import files

    from grader.catalog import Catalog
    from grader.spec.reference import json_schema

    samples = files("grader.templates") / "init"
    contents = {name: (samples / name).read_bytes() for name in ("spec.yaml", "roster.csv")}
    for name in contents:
        if (folder / name).exists():
            raise UserError(f"{folder / name} exists already. Give another folder.")
    contents["orthograde.schema.json"] = json.dumps(json_schema(Catalog()), indent=1).encode()
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in contents.items():
        (folder / name).write_bytes(data)
    spec, roster = folder / "spec.yaml", folder / "roster.csv"
    click.echo(
        f"Wrote {spec}, a schema for your editor, and {roster} with invented students. Next:\n"
        f"  grade check {spec}\n"
        f"  grade generate {spec} --roster {roster} --out {folder / 'release'}"
    )
