"""Writes class.html."""

import re
from base64 import b64encode
from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

import msgspec
from markupsafe import Markup
from msgspec.structs import replace

from grader.catalog import Catalog
from grader.classpage.lookup import lookup_of, place_of
from grader.classpage.packing import PackedGroup, packed
from grader.classpage.runtime import runtime
from grader.model.problems import ProblemSet
from grader.model.stamp import Stamp
from grader.release import Release
from grader.release.sheets import public_files
from grader.support.files import write_atomic
from grader.support.parallel import Progress, parallel_map
from grader.typeset import to_html
from grader.web.forms.problem import ProblemForm, instructions
from grader.web.forms.rendering import environment
from grader.wording import ground_rules

FILE = "class.html"

_STUDENTS_WORTH_A_PROCESS = 40
_STYLES = (
    "sheets/math.css",
    "web/static/base.css",
    "web/static/answers.css",
    "web/static/pages.css",
    "classpage/page.css",
)
_IMPORT = re.compile(r'^import \{.*\} from "\./(.*)";\n', re.MULTILINE)


def write_class_page(release: Release, out: Path, processes: int, progress: Progress) -> Path:
    starter, runtime_files = runtime()
    page = (
        environment()
        .get_template("classpage/page.html.j2")
        .render(
            info=release.conventions,
            instructions=instructions(release.conventions, release.catalog),
            rules=Markup(to_html(ground_rules(release.conventions))),
            icon=f"data:image/svg+xml,{quote(_text('web/static/icon.svg'))}",
            style=Markup("".join(map(_text, _STYLES))),
            script=Markup(starter + _bundled("start.js", set())),
            lookup=Markup(msgspec.json.encode(lookup_of(release)).decode()),
            files=list(release.catalog.assets.files),
            data=_data(release, processes, progress),
            runtime=(
                (name, Markup(b64encode(data).decode())) for name, data in runtime_files.items()
            ),
        )
    )
    write_atomic(out / FILE, page)
    return out / FILE


def _data(release: Release, processes: int, progress: Progress) -> Iterator[tuple[str, Markup]]:
    """By id: the groups of students, and the set's files."""
    students, catalog = release.students, release.catalog
    stamps = {student: release.stamp(student) for student in students}
    places = sorted((place_of(release, student), student) for student in students)
    nameless = ((replace(students[id], student=None, name=""), stamps[id]) for _, id in places)
    processes = min(processes, len(students) // _STUDENTS_WORTH_A_PROCESS)
    made = zip(places, parallel_map(partial(_texts, catalog), nameless, processes), strict=True)
    with progress(f"Writing {FILE}", len(students)) as advance:
        for id, members in groupby(made, key=lambda member: member[0][0].group):
            group = PackedGroup()
            for (place, _), texts in members:
                group.add(place.slot, texts)
                advance()
            yield id, Markup(group.packed())
    for number, data in enumerate(catalog.assets.files.values()):
        yield f"file-{number}", Markup(packed(data))


def _texts(catalog: Catalog, student: tuple[ProblemSet, Stamp]) -> dict[str, str]:
    """A student's own files by name and, under names that no file has, the rest."""
    problem_set, stamp = student
    issued = public_files(problem_set, catalog, stamp)
    forms = [ProblemForm(problem, problem_set, catalog) for problem in problem_set.problems]
    starters_first = sorted(issued, key=lambda name: not name.startswith("submission."))
    html = (
        environment()
        .get_template("classpage/problems.html.j2")
        .render(forms=forms, files=starters_first)
    )
    own = {name: data.decode() for name, data in issued.items() if name not in catalog.assets.files}
    # The notebook carries the problems too. lookup.js puts them back.
    carried = b64encode(issued["problems.json"]).decode()
    own["submission.ipynb"] = own["submission.ipynb"].replace(carried, "\0")
    return own | {"/html": html, "/stamp": stamp.line}


def _text(path: str) -> str:
    return files("grader.templates").joinpath(path).read_text(encoding="utf-8")


def _bundled(name: str, done: set[str]) -> str:
    """A module after those that it imports, as one. They share a scope, so names must differ."""
    if name in done:
        return ""
    done.add(name)
    is_own = files("grader.templates").joinpath(f"classpage/{name}").is_file()
    source = _text(f"classpage/{name}" if is_own else f"web/static/{name}")
    imported = "".join(_bundled(other, done) for other in _IMPORT.findall(source))
    return imported + _IMPORT.sub("", source)
