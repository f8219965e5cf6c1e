"""CSV files in which no cell becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable

Cell = str | int | float | None

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def is_formula(text: str) -> bool:
    return text.lstrip().startswith(_FORMULA_STARTS)


def number_text(number: float, decimals: int = 6) -> str:
    """A score without an exponent, a negative zero or the noise of floating point."""
    return f"{round(number, decimals) + 0.0:.{decimals}f}".rstrip("0").rstrip(".")


def read_points(text: str) -> float | None:
    """A number in any locale, whose last point or comma is the decimal mark."""
    found = re.fullmatch(r"(\d[\d.,\s']*?)(?:[.,](\d+))?", text.strip())
    return float(f"{re.sub(r'[^0-9]', '', found[1])}.{found[2] or 0}") if found else None


def cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if is_formula(cell) else cell
    return "" if cell is None else number_text(cell)


def csv_bytes(rows: Iterable[Iterable[Cell]], quote_all: bool = False) -> bytes:
    """UTF-8, with the byte-order mark that Excel needs only if some letter is not ASCII."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerows(map(cell_text, row) for row in rows)
    text = buffer.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")
