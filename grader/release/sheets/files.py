"""The files of one student, and those of a whole class."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

import msgspec

from grader.catalog import Catalog
from grader.model.problems import ProblemSet
from grader.model.stamp import Stamp
from grader.release.sheets import starter
from grader.release.sheets.handout import Handout, Style
from grader.release.sheets.markup import render
from grader.release.sheets.notebook import notebook
from grader.release.sheets.pdf import compile_pdf
from grader.selfcheck.handout import for_student
from grader.support.parallel import parallel_map
from grader.typeset.figures import Figure, figures_in, placed

# Typst keeps its last ten documents in memory, so a class is typeset in small pieces.
_PAPERS_AT_ONCE, _KEYS_AT_ONCE = 3, 24


def student_files(
    problem_set: ProblemSet, catalog: Catalog, style: Style, stamp: Stamp | None = None
) -> dict[str, bytes]:
    """By paths such as "students/sheet.pdf" and "solutions/submission.py"."""
    sheet = Handout.of(problem_set, catalog, style, stamp)
    solution = replace(sheet, solution=True, exam=False)
    whole = msgspec.structs.replace(problem_set, self_check="full")
    sides = {
        "students": _files(sheet, "sheet", for_student(problem_set, catalog)),
        "solutions": _files(solution, "solution", whole),
    }
    return {f"{side}/{name}": data for side, files in sides.items() for name, data in files.items()}


def public_files(problem_set: ProblemSet, catalog: Catalog, stamp: Stamp) -> dict[str, bytes]:
    """A student's problems, data and every starter, by name."""
    sheet = Handout.of(problem_set, catalog, Style(formats=("ipynb", "txt")), stamp)
    return _files(sheet, "sheet", for_student(problem_set, catalog))


def _files(handout: Handout, stem: str, problem_set: ProblemSet) -> dict[str, bytes]:
    problems = msgspec.json.encode(problem_set)
    made = chain(_starters(handout, problems), _pages(handout, stem))
    return {
        "problems.json": problems,
        **handout.data_files,
        **{name: data.encode() if isinstance(data, str) else data for name, data in made},
    }


def _starters(handout: Handout, problems: bytes) -> Iterator[tuple[str, str]]:
    yield "submission.py", starter.script(handout)
    if "txt" in handout.formats:
        yield "submission.txt", starter.plain_text(handout)
    if "ipynb" in handout.formats:
        yield "submission.ipynb", notebook(handout, problems)


def _pages(handout: Handout, stem: str) -> Iterator[tuple[str, str | bytes]]:
    assets = handout.assets
    if "pdf" in handout.formats:
        yield f"{stem}.pdf", compile_pdf(render("sheet.typ", assets, sheets=[handout]), assets)
    if "html" in handout.formats:
        yield f"{stem}.html", render("sheet.html", assets, sheet=handout)
    if "tex" in handout.formats:
        source = render("sheet.tex", assets, sheet=handout)
        yield from _with_figures(f"{stem}.tex", source, lambda figure: figure.raster)
    if "md" in handout.formats:
        drawn: dict[int, list[str]] = {section.number: [] for section in handout.sections}
        for section in handout.sections:
            for place, picture in enumerate(section.pictures(handout.solution), 1):
                drawn[section.number].append(name := f"figure-{section.number}-{place}.svg")
                yield name, picture.svg_file
        source = render("sheet.md", assets, sheet=handout, all_figures=drawn)
        yield from _with_figures(f"{stem}.md", source, lambda figure: figure)


def _with_figures(
    name: str, source: str, converted: Callable[[Figure], Figure]
) -> Iterator[tuple[str, str | bytes]]:
    yield name, placed(source, lambda figure: converted(figure).file)
    yield from ((figure.file, figure.data) for figure in map(converted, figures_in(source)))


def class_files(
    problem_sets: Iterable[ProblemSet],
    catalog: Catalog,
    style: Style,
    processes: int = 1,
    advance: Callable[[int], object] = lambda students: None,
) -> dict[str, bytes]:
    """For an exam: every paper in one PDF that prints double-sided, and the markers' key."""
    from grader.release.sheets.joining import join

    remaining = iter(problem_sets)
    groups = iter(lambda: list(islice(remaining, _KEYS_AT_ONCE)), [])
    papers, keys = [], []
    for size, some, key in parallel_map(partial(_group, catalog, style), groups, processes):
        papers += some
        keys.append(key)
        advance(size)
    return {
        "exam.pdf": join(papers, double_sided=True),
        "key.pdf": join(keys, double_sided=False),
    }


def _group(
    catalog: Catalog, style: Style, problem_sets: list[ProblemSet]
) -> tuple[int, list[bytes], bytes]:
    """How many students there are, their papers and their key."""

    def together(name: str, sheets: list[Handout]) -> bytes:
        source = render(name, catalog.assets, sheets=sheets)
        return compile_pdf(source, catalog.assets, tagged=False)

    sheets = [Handout.of(one, catalog, style) for one in problem_sets]
    starts = range(0, len(sheets), _PAPERS_AT_ONCE)
    papers = [together("sheet.typ", sheets[start : start + _PAPERS_AT_ONCE]) for start in starts]
    return len(sheets), papers, together("key.typ", sheets)
