"""`grade export SPEC`"""

import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING

import click

from grader import platforms
from grader.cli.options import spec_argument
from grader.cli.progress import progress
from grader.support.errors import UserError
from grader.support.phrases import some

if TYPE_CHECKING:
    from grader.platforms.quiz import QuizWriter

_QUIZ_PLATFORMS = [
    each.name
    for each in iter_modules(platforms.__path__)
    if each.ispkg and find_spec(f"grader.platforms.{each.name}.quiz")
]
_VARIANTS = 50
_EVERYONE = "everyone"
_PACKAGES = "matplotlib,pandas,scipy,sympy"
_REQUIREMENT = re.compile(r"[A-Za-z0-9][\w.-]*([=<>~]=[\w.*]+)?")


def _packages(ctx: click.Context, param: click.Parameter, value: str | None) -> list[str] | None:
    names = None if value is None else value.replace(",", " ").split()
    for name in names or ():
        if not _REQUIREMENT.fullmatch(name):
            raise click.BadParameter(f"`{name}` is not a package, such as scipy or scipy==1.14.1.")
    return [] if names == ["none"] else names


@click.command(
    epilog="""\b
Examples:
  grade export least-squares --to moodle --out least-squares.xml
  grade export hw3.yaml --to canvas --variants 20 --out hw3-canvas.zip
  grade export hw3 --to gradescope --out autograder.zip"""
)
@spec_argument()
@click.option(
    "--to",
    "platform",
    type=click.Choice([*_QUIZ_PLATFORMS, "gradescope"], case_sensitive=False),
    required=True,
)
@click.option(
    "--variants",
    type=click.IntRange(1, 1000),
    help=f"Variants of each problem, for Moodle and Canvas. By default {_VARIANTS}.",
)
@click.option("--seed", help="Makes a spec's variants and hidden cases repeatable.")
@click.option(
    "--amend",
    is_flag=True,
    help="Correct a spec already exported to Gradescope, keeping its numbers.",
)
@click.option(
    "--packages",
    callback=_packages,
    metavar="LIST",
    help=f"What students may import on Gradescope beside NumPy, or `none`. By default {_PACKAGES}.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="An .xml file for Moodle, otherwise a .zip. It holds the keys.",
)
def command(
    spec: str,
    platform: str,
    variants: int | None,
    seed: str | None,
    amend: bool,
    packages: list[str] | None,
    out: Path,
) -> None:
    """Hand a set to Moodle, Canvas or Gradescope.

    For Gradescope, a spec gives the whole class one variant, whose sheet is written beside the zip.
    A release's folder in its place gives each student their own.
    """
    import secrets

    from grader.release import FILE
    from grader.support.files import write_atomic

    is_release = Path(spec).name == FILE or Path(spec, FILE).is_file()
    writer: QuizWriter | None = None
    if platform in _QUIZ_PLATFORMS:
        writer = import_module(f"grader.platforms.{platform}.quiz").WRITER
    if out.suffix.lower() != (suffix := writer.suffix if writer else ".zip"):
        raise click.UsageError(f"For {platform.title()}, --out must end in {suffix}.")
    if seed is not None and (is_release or not seed.strip()):
        raise click.UsageError("Leave out --seed: it is empty, or the release has its own secret.")
    if amend and (is_release or writer):
        raise click.UsageError("--amend is for a spec that goes to Gradescope.")
    if not writer:
        if variants:
            raise click.UsageError("For variants on Gradescope, give a release, not --variants.")
        wanted = _PACKAGES.split(",") if packages is None else packages
        if is_release:
            folder = Path(spec).parent if Path(spec).name == FILE else Path(spec)
        else:
            folder = out.with_name(f"{out.stem}-shared")
            _issue_shared(spec, folder, seed, amend)
        data, report = _autograder(folder, wanted)
    elif packages is not None:
        raise click.UsageError("--packages is for Gradescope, which alone runs code.")
    elif is_release:
        raise UserError(f"{platform.title()} draws variants itself. Export the release's spec.")
    else:
        data, report = _questions(
            spec, platform, writer, variants or _VARIANTS, seed or secrets.token_hex(16)
        )
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(out, data, private=True)
    click.echo(f"Wrote {out}, which holds the keys: keep it private.\n{report}")


def _questions(
    source: str, platform: str, writer: "QuizWriter", variants: int, seed: str
) -> tuple[bytes, str]:
    from grader.export.bank import draw_bank
    from grader.model.result import format_points
    from grader.spec.loader import load_spec
    from grader.support.parallel import cores

    spec = load_spec(source)
    with progress("Drawing", len(spec.entries)) as advance:
        bank = draw_bank(spec, variants, spec.salted(seed), writer, cores(), advance)
    data = writer.write(bank)
    if bank.left_out:
        click.echo(f"Left out, as {platform.title()} cannot mark them:", err=True)
    for part, reason in bank.left_out.items():
        click.echo(f"  {part}: {reason}.", err=True)
    whole = sum(
        p.pick * sum(spec.catalog.points(p.entries[0].problem).values()) for p in spec.pools
    )
    points = f"It carries {format_points(bank.worth)} of the set's {format_points(whole)} points."
    report = [points]
    if bank.essays:
        report.append(f"These are essay questions, for you to mark: {', '.join(bank.essays)}.")
    if unattached := [name for name in spec.catalog.assets.files if name not in bank.attached]:
        report.append(f"Post these in the course, as no question holds them: {some(unattached)}.")
    return data, "\n".join([*report, writer.next_steps])


def _issue_shared(source: str, folder: Path, seed: str | None, amend: bool) -> None:
    """Gradescope cannot hand out variants. A release keeps this one the same on a later export."""
    from grader.platforms.roster import Student
    from grader.release.issuing import issue_release
    from grader.spec.loader import load_spec

    issue_release(load_spec(source), [Student(_EVERYONE, "", {})], folder, seed=seed, amend=amend)


def _autograder(folder: Path, packages: list[str]) -> tuple[bytes, str]:
    from grader.export import packing
    from grader.platforms.roster import folder_name
    from grader.release import Release

    release = Release.load(folder)
    cargo = packing.from_release(release)
    if lacking := packing.without_address(cargo):
        ids = some(lacking)
        click.echo(f"With no e-mail address, these may not be matched: {ids}.", err=True)
    if cargo.release:
        handing_out = (
            "Hand each student their own folder of the release; export again after any "
            "change to it."
        )
    else:
        sheets = folder / "students" / folder_name(next(iter(release.students)))
        handing_out = (
            f"Everyone has the same problems: hand out {sheets}, and keep the rest of {folder} "
            "private.\nFor a variant each, export a release made by `grade generate --roster`."
        )
    report = f"{packing.setting_up(cargo)}\n{handing_out}"
    return packing.autograder_zip(cargo, packages), report
