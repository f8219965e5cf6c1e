"""A Gradescope autograder: two scripts, their cargo, and a copy of this package."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.catalog import Catalog
from grader.export.cargo import FILE, Cargo, written_parts
from grader.model.problems import Problem
from grader.model.result import format_points
from grader.platforms.gradescope.autograder import scripts
from grader.platforms.roster import cells_of
from grader.release import Release
from grader.support.archive import zipped
from grader.support.assets import NO_ASSETS
from grader.support.errors import PLUGIN_PREFIX, UserError

# In a checkout the last three lie beside `grader`, and in an installation inside it.
_PACKAGES = ("grader", "grader.exercises", "grader.generators", "grader.templates")


def from_release(release: Release) -> Cargo:
    _require_portable(release.catalog, release.problems)
    catalog = release.catalog
    blank = Cargo(
        plugins=catalog.plugins, files=catalog.assets.files, cases_seed=release.cases_seed
    )
    first = next(iter(release.students.values()))
    if all(other.problems == first.problems for other in release.students.values()):
        return replace(blank, common=replace(first, student=None, name=""))
    # The secret would draw the variants of other releases that share its seed.
    students = [replace(student, inputs="", files={}) for student in release.manifest.students]
    plan = replace(release.manifest.plan, assets=NO_ASSETS)
    bare = replace(release.manifest, secret="", seed=None, plan=plan, students=students)
    cargo = replace(blank, release=bare)
    if len(without_address(cargo)) == len(students):
        raise UserError(
            "Gradescope knows students by e-mail address, and this release has none. Add an "
            "`email` column to the roster, and run `grade generate` again into the same folder."
        )
    return cargo


def without_address(cargo: Cargo) -> list[str]:
    return [
        student.id
        for student in cargo.roster()
        if "@" not in "".join([student.id, *cells_of(student.columns, "id", "login", "email")])
    ]


def setting_up(cargo: Cargo) -> str:
    """What to make on Gradescope."""
    catalog, sample = cargo.catalog(), cargo.sample
    written = written_parts(sample, catalog)
    whole = sum(sum(catalog.points(problem).values()) for problem in sample.problems)
    by_hand = sum(written.values())
    advice = f"Upload it to a programming assignment worth {format_points(whole - by_hand)} points."
    if written:
        parts = ", ".join(f"{id} ({format_points(points)})" for id, points in written.items())
        advice += (
            f"\nThe other {format_points(by_hand)} are left to you: enable manual grading, and add "
            f"a question for each of {parts}."
        )
    return advice


def _require_portable(catalog: Catalog, problems: Iterable[Problem]) -> None:
    """A spec's `plugins` travel as source. An installed package's types would be missing."""
    for problem in problems:
        found = catalog.type_of(problem)
        if not found.__module__.startswith((PLUGIN_PREFIX, "grader.")):
            raise UserError(
                f"`{found.name}` comes from the installed module `{found.__module__}`, which "
                "Gradescope would lack. Name its file under `plugins:` in the spec."
            )


def autograder_zip(cargo: Cargo, packages: Sequence[str]) -> bytes:
    carried = {FILE: msgspec.json.encode(cargo), **dict(_package_files())}
    return zipped(scripts(packages) | carried)


def _package_files() -> Iterator[tuple[str, bytes]]:
    for package in _PACKAGES:
        folder = Path(import_module(package).__path__[0])
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder).parts
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
                yield "/".join(["package", *package.split("."), *parts]), path.read_bytes()
