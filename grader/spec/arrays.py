"""Fixed data that a spec takes from NumPy's or MATLAB's files."""

import io
import math
import zipfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from grader.spec.data import plain_number
from grader.support.errors import UserError, suggest
from grader.support.files import MEGABYTE, read_bytes

SUFFIXES = (".npy", ".npz", ".mat")
MOST_BYTES, MOST_ENTRIES = 50 * MEGABYTE, 1_000_000


def read_array(
    path: Path, name: str | None, columns: tuple[str, ...], gaps: bool = False
) -> list[list[str | None]]:
    """The rows of an array; a vector is one column. With `gaps`, NaN is None."""
    array = _load(path, name)
    if array.dtype.kind not in "biuf" or array.ndim > 2 or not 0 < array.size <= MOST_ENTRIES:
        raise UserError(
            f"{path} holds {array.dtype} in the shape {array.shape}. It must be a vector or a "
            f"matrix of up to {MOST_ENTRIES:,} real numbers."
        )
    table = array.reshape(array.shape[0] if array.ndim else 1, -1)
    table = table.astype(int) if table.dtype.kind == "b" else table
    for column in columns:
        if not (column.isdecimal() and 1 <= int(column) <= table.shape[1]):
            raise UserError(f"{path} has the columns 1 to {table.shape[1]}, and no `{column}`.")
    chosen = [int(column) - 1 for column in columns] or range(table.shape[1])
    return [[_number(table, i, j, gaps, path) for j in chosen] for i in range(len(table))]


def _number(table: np.ndarray, row: int, column: int, gaps: bool, path: Path) -> str | None:
    if gaps and math.isnan(table[row, column]):
        return None
    try:
        return plain_number(str(table[row, column]))  # as it prints: a float32's 0.1 is 1/10
    except ValueError as error:
        raise UserError(f"{path}, row {row + 1}, column {column + 1}: {error}.") from error


def _load(path: Path, name: str | None) -> np.ndarray:
    file = io.BytesIO(read_bytes(path, MOST_BYTES))
    try:
        loaded = (_matlab if path.suffix.lower() == ".mat" else _numpy)(file, name, path)
    except UserError:
        raise
    except NotImplementedError as error:
        raise UserError(f"{path} is in MATLAB's format 7.3. Save it with `-v7`.") from error
    except Exception as error:  # both libraries let their readers' errors through
        raise UserError(f"{path} is not a readable {path.suffix} file of numbers.") from error
    return np.asarray(loaded)


def _numpy(file: io.BytesIO, name: str | None, path: Path) -> Any:
    loaded = np.load(file, allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return loaded
    if sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()) > 5 * MOST_BYTES:
        raise UserError(f"{path} unpacks past the limit of {5 * MOST_BYTES // MEGABYTE} MB.")
    return loaded[_chosen(name, loaded.files, path)]


def _matlab(file: io.BytesIO, name: str | None, path: Path) -> Any:
    from scipy.io import loadmat, whosmat  # type: ignore[import-untyped]

    shapes = {variable: shape for variable, shape, _ in whosmat(file)}
    name = _chosen(name, shapes, path)
    if math.prod(shapes[name]) > MOST_ENTRIES:
        raise UserError(f"`{name}` in {path} is past the limit of {MOST_ENTRIES:,} numbers.")
    array = loadmat(file, variable_names=[name])[name]
    return array.toarray() if hasattr(array, "toarray") else array  # it may be sparse


def _chosen(name: str | None, names: Collection[str], path: Path) -> str:
    if name is None and len(names) == 1:
        return next(iter(names))
    if name is None:
        raise UserError(f"{path} holds {', '.join(names) or 'no arrays'}. Choose one with `name:`.")
    if name not in names:
        raise UserError(f"{path} has no array `{name}`. {suggest(name, names)}")
    return name
