"""The code of a Jupyter notebook. Outputs, pictures and Markdown are left behind."""

import json
from typing import Any

from grader.support.errors import UserError

_NBFORMAT = 4
_MAX_CONTAINERS = 2_000_000  # each costs about 30 times the bytes that it takes in the file


def code_cells(name: str, text: str) -> dict[int | None, str]:
    """The source of each code cell, by its position among all the cells, counted from 1."""
    cells: dict[int | None, str] = {}
    for number, cell in enumerate(_cells(name, text), 1):
        if isinstance(cell, dict) and cell.get("cell_type") == "code":
            source = cell.get("source") or cell.get("input") or ""
            lines = source if isinstance(source, list) else [source]
            if not all(isinstance(line, str) for line in lines):
                raise UserError(f"{name} is damaged: cell {number} does not hold text.")
            # JSON can spell half of a surrogate pair, which no later step could encode.
            code = "".join(lines).encode(errors="replace").decode()
            cells[number] = code.replace("\r\n", "\n").replace("\r", "\n")
    return cells


def _cells(name: str, text: str) -> list[Any]:
    if text.count("[") + text.count("{") > _MAX_CONTAINERS:
        raise UserError(f"{name} holds too much output. Clear its outputs and save it again.")
    try:
        notebook = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        if not text.lstrip().startswith("{"):
            raise UserError(f"{name} is not a notebook. If it is Python, end it in .py.") from None
        raise UserError(f"{name} is cut off or damaged. Save the notebook again.") from None
    match notebook:
        case {"nbformat": int(version)} if version > _NBFORMAT:
            raise UserError(f"{name} has notebook format {version}. Save it in format {_NBFORMAT}.")
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}]}:
            return cells
    raise UserError(f"{name} is not a notebook: it has no cells.")
