"""The files that a spec names: data for a problem, figures, and files for students."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from grader.model.document import Document
from grader.spec.schema import DataFile
from grader.support.assets import is_reserved
from grader.support.errors import Place, UserError
from grader.support.files import MEGABYTE, read_bytes

DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".npy", ".npz", ".mat")
MOST_FILE_BYTES, MOST_FIGURE_BYTES = 50 * MEGABYTE, 10 * MEGABYTE


def is_data_file(written: Any) -> bool:
    if isinstance(written, str):
        return written.lower().endswith(DATA_SUFFIXES)
    return isinstance(written, dict) and not written.keys().isdisjoint(("file", "columns"))


def read_data(
    written: Any, document: Document, place: Place, folder: Path, decimal: str | None, gaps: bool
) -> list[list[str | None]]:
    from grader.spec import arrays, data

    keys = {"file": written} if isinstance(written, str) else written
    source = document.convert(keys, DataFile, place)
    path = folder / source.file
    with document.blaming(*place):
        if path.suffix.lower() in arrays.SUFFIXES:
            return arrays.read_array(path, source.name, source.columns, gaps)
        if source.name:
            raise UserError("`name` is for npz and mat files. Choose a table's `columns`.")
        return data.read_columns(path, source.columns, decimal, gaps)


def read_files(names: Sequence[str], document: Document, folder: Path) -> dict[str, bytes]:
    """By their names without a folder, which is how students get them."""
    files: dict[str, bytes] = {}
    for index, name in enumerate(names):
        path = folder / name
        with document.blaming("files", index):
            if path.name.casefold() in map(str.casefold, files):
                raise UserError(f"two files are named {path.name}.")
            if is_reserved(path.name):
                raise UserError(f"students get another file named {path.name}. Rename this one.")
            files[path.name] = read_bytes(path, MOST_FILE_BYTES)
            _check_total(files, "files")
    return files


def read_figures(document: Document, folder: Path) -> dict[str, bytes]:
    """By their paths, as the spec's texts give them."""
    figures: dict[str, bytes] = {}
    for place, text in _texts(document.data):
        if "![" not in text:
            continue
        from grader.typeset.figures import check_figure, figure_paths

        with document.blaming(*place):
            for path in (path for path in figure_paths(text) if path not in figures):
                figures[path] = read_bytes(folder / path, MOST_FIGURE_BYTES)
                check_figure(path, figures[path])
                _check_total(figures, "figures")
    return figures


def _check_total(files: dict[str, bytes], noun: str) -> None:
    if sum(map(len, files.values())) > MOST_FILE_BYTES:
        raise UserError(f"the {noun} pass the limit of {MOST_FILE_BYTES // MEGABYTE} MB in all.")


def _texts(value: Any, place: Place = ()) -> Iterator[tuple[Place, str]]:
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(inner, (*place, key))
