"""The files of one student, and those of a whole class."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from grader.catalog import Catalog
from grader.model.problems import ProblemSet
from grader.release.sheets import starter
from grader.release.sheets.handout import Handout, Style
from grader.release.sheets.markup import render
from grader.release.sheets.pdf import compile_pdf
from grader.support.parallel import parallel_map

# Typst keeps its last ten documents in memory, so a class is typeset in small pieces.
_PAPERS_AT_ONCE, _KEYS_AT_ONCE = 3, 24


def student_files(problem_set: ProblemSet, catalog: Catalog, style: Style) -> dict[str, bytes]:
    """By paths such as "students/sheet.pdf" and "solutions/submission.py"."""
    sheet = Handout.of(problem_set, catalog, style)
    solution = replace(sheet, solution=True, exam=False)
    return {
        f"{folder}/{name}": content.encode() if isinstance(content, str) else content
        for folder, stem, handout in (
            ("students", "sheet", sheet),
            ("solutions", "solution", solution),
        )
        for name, content in _files(handout, stem, style)
    }


def _files(handout: Handout, stem: str, style: Style) -> Iterator[tuple[str, str | bytes]]:
    assets = handout.assets
    yield "submission.py", starter.script(handout)
    for section in handout.sections:
        yield from section.wording.data.items()
    if "ipynb" in style.formats:
        yield "submission.ipynb", starter.notebook(handout)
    if "pdf" in style.formats:
        source = render("sheet.typ", assets, sheets=[handout])
        yield f"{stem}.pdf", compile_pdf(source, assets)
    for suffix in ("html", "tex"):
        if suffix in style.formats:
            yield f"{stem}.{suffix}", render(f"sheet.{suffix}", assets, sheet=handout)
    if "md" in style.formats:
        figures: dict[int, list[str]] = {section.number: [] for section in handout.sections}
        for section in handout.sections:
            for place, picture in enumerate(section.pictures(handout.solution), 1):
                figures[section.number].append(name := f"figure-{section.number}-{place}.svg")
                yield name, picture.svg_file
        yield f"{stem}.md", render("sheet.md", assets, sheet=handout, all_figures=figures)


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
