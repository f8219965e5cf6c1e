"""The starter as a notebook. It carries its data, so that it works alone on Colab or a hub."""

import json
from base64 import b64encode
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any

from grader.release.sheets.handout import Handout, Section
from grader.release.sheets.markup import render
from grader.release.sheets.starter import IMPORTS, given_lines
from grader.support.archive import zipped
from grader.support.files import MEGABYTE
from grader.typeset.figures import placed
from grader.typeset.markdown import for_jupyter

Cell = dict[str, Any]

_MOST_CARRIED = 8 * MEGABYTE  # every student's notebook has a copy
_FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # in Colab, and in JupyterLab


def notebook(handout: Handout, problems: bytes) -> str:
    """`problems` is what the last cell checks against."""
    document = {
        "cells": [
            {**cell, "id": f"cell-{place}"}
            for place, cell in enumerate(_cells(handout, problems), 1)
        ],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def _cells(handout: Handout, problems: bytes) -> Iterator[Cell]:
    assets, (files, left) = handout.assets, _packed(tuple(handout.data_files.items()))
    yield _markdown(render("heading.md", assets, sheet=handout, notebook=True, uncarried=left))
    carried = render("carried.py", assets, problems=b64encode(problems).decode(), files=files)
    yield _code(carried, **_FOLDED)
    yield _code(f"{handout.stamp.line}\n{IMPORTS}" if handout.stamp else IMPORTS)
    for section in handout.sections:
        yield from _problem_cells(handout, section)
    yield _code(render("check.py", assets, sheet=handout))


def _problem_cells(handout: Handout, section: Section) -> Iterator[Cell]:
    # Colab shows no attachments, but every notebook program shows these addresses.
    drawn = (picture.svg_file.encode() for picture in section.pictures(handout.solution))
    figures = [f"data:image/svg+xml;base64,{b64encode(svg).decode()}" for svg in drawn]
    assets, context = handout.assets, {"sheet": handout, "section": section}
    yield _markdown(render("problem.md", assets, figures=figures, **context))
    answers = render("cell.py", assets, givens=given_lines(section, handout), **context)
    if answers.strip():
        yield _code(answers)
    for part in section.questions:
        if part.is_written:
            text = part.model_answer if handout.solution else "..."
            yield _markdown(f"**{part.name}:**\n\n{text}", tags=[f"answer:{part.name}"])


@lru_cache(maxsize=1)  # a class often shares all its files
def _packed(files: tuple[tuple[str, bytes], ...]) -> tuple[str, list[str]]:
    """With the names of those that are too large to carry."""
    ordered = sorted(files, key=lambda file: len(file[1]))
    fitting = sum(total <= _MOST_CARRIED for total in accumulate(len(data) for _, data in ordered))
    packed = b64encode(zipped(dict(ordered[:fitting]))).decode() if fitting else ""
    return packed, [name for name, _ in ordered[fitting:]]


def _cell(kind: str, source: str, metadata: dict[str, Any]) -> Cell:
    lines = source.strip().splitlines(keepends=True)
    return {"cell_type": kind, "metadata": metadata, "source": lines}


def _markdown(source: str, **metadata: Any) -> Cell:
    return _cell("markdown", placed(for_jupyter(source), lambda figure: figure.address), metadata)


def _code(source: str, **metadata: Any) -> Cell:
    return _cell("code", source, metadata) | {"execution_count": None, "outputs": []}
