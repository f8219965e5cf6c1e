"""Every function that an expression may call, by name."""

import inspect
import math
from collections.abc import Callable
from functools import cache
from typing import Any

from grader.expressions import arrays, entries, matrices, spectra
from grader.expressions.draws import DRAWS

CONSTANTS = {"pi": math.pi, "inf": math.inf}

MATRICES: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        matrices.det,
        matrices.rank,
        matrices.inv,
        matrices.pinv,
        matrices.solve,
        matrices.lstsq,
        matrices.rref,
        matrices.projector,
        matrices.matrix_power,
        matrices.null_space,
        matrices.column_space,
        matrices.row_space,
        matrices.gram_schmidt,
        matrices.orthonormal,
        spectra.definiteness,
        spectra.eigenvalues,
        spectra.eigenvectors,
        spectra.singular_values,
        spectra.low_rank,
        spectra.cond,
    )
}
FUNCTIONS = DRAWS | arrays.BUILDING | entries.NUMBERS | MATRICES

# What NumPy and MATLAB call the same thing. Some are operators here.
SYNONYMS = {
    "dot": "@",
    "inner": "@",
    "matmul": "@",
    "transpose": "T",
    "identity": "eye",
    "inverse": "inv",
    "matrix_rank": "rank",
    "eigvals": "eigenvalues",
    "acos": "arccos",
    "asin": "arcsin",
    "atan": "arctan",
    "eigvalsh": "eigenvalues",
    "svdvals": "singular_values",
    "concatenate": "hstack",
    "minimum": "min",
    "maximum": "max",
    "tr": "trace",
    "ln": "log",
}


@cache
def parameters(function: str) -> dict[str, bool]:
    """The names of its arguments, and whether each must be given."""
    if function in ("@", "T"):
        return {"a": True, "b": True} if function == "@" else {"a": True}
    declared = list(inspect.signature(FUNCTIONS[function]).parameters.values())
    written = declared[1:] if function in DRAWS else declared
    return {each.name: each.default is each.empty for each in written}
