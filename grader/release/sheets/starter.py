"""The file that a student fills in, as a script or a notebook, and the same with every answer."""

import base64
import json
from typing import Any

from markupsafe import Markup

from grader.generators import exact
from grader.model.numerals import decimal, decimals_needed
from grader.release.sheets.handout import STARTER_WIDTH, Handout, Section
from grader.release.sheets.markup import render
from grader.typeset.markdown import for_jupyter

_IMPORTS = "from math import inf, sqrt\n\nimport numpy as np"
_CHECK = "from grader import check\n\ncheck()"


def _entries(vector: exact.Array) -> str:
    written = (
        decimal(entry) if decimals_needed(exact.number(entry)) is not None else str(entry)
        for entry in vector
    )
    return f"[{', '.join(written)}]"


def _givens(section: Section, handout: Handout) -> list[Markup]:
    """A line of Python for each given array."""
    answers = {part.id for other in handout.sections for part in other.wording.parts}
    lines = []
    for name, array in section.wording.givens.items():
        if (file := f"{name}.csv") in section.wording.data:
            value = f'np.loadtxt("{file}", delimiter=",", ndmin={array.ndim})'
        else:
            rows = [_entries(row) for row in array] if array.ndim == 2 else []
            listed = f"[{', '.join(rows)}]" if rows else _entries(array)
            if rows and len(name) + len(listed) + 26 > STARTER_WIDTH:
                listed = "[\n" + "".join(f"    {row},\n" for row in rows) + "]"
            value = f"np.array({listed}, dtype=float)"
        while name in answers:
            name += "_"
        lines.append(Markup(f"{name} = {value}"))
    return lines


def script(handout: Handout) -> str:
    givens = {section.number: _givens(section, handout) for section in handout.sections}
    return render(
        "submission.py", handout.assets, sheet=handout, givens=givens, imports=Markup(_IMPORTS)
    )


def notebook(handout: Handout) -> str:
    cells = [
        ("markdown", render("heading.md", handout.assets, sheet=handout, notebook=True)),
        ("code", _IMPORTS),
    ]
    for section in handout.sections:
        # Colab shows no attachments, but every notebook program shows these addresses.
        drawn = (p.svg_file.encode() for p in section.pictures(handout.solution))
        figures = [f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}" for svg in drawn]
        context = {"sheet": handout, "section": section}
        answers = render("cell.py", handout.assets, givens=_givens(section, handout), **context)
        cells += [("markdown", render("problem.md", handout.assets, figures=figures, **context))]
        cells += [("code", answers)]
    cells.append(("code", _CHECK))

    def cell(place: int, kind: str, source: str) -> dict[str, Any]:
        unrun: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
        text = source if kind == "code" else for_jupyter(source)
        lines = text.strip().splitlines(keepends=True)
        return {"cell_type": kind, "id": f"cell-{place}", "metadata": {}, "source": lines, **unrun}

    document = {
        "cells": [cell(place, *content) for place, content in enumerate(cells, 1)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"
