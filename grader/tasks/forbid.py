"""The names in a spec's `forbid`: whether they exist, and which model answers they allow."""

import re
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from grader.support.errors import nearest

_DOTTED = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")
_NUMPY_USE = re.compile(r"\bnp((?:\.\w+)+)")
_METHOD_USE = re.compile(r"\.(\w+)\(")


def check_names(names: Sequence[str]) -> None:
    """Raise ValueError for a name that would forbid nothing. Only NumPy's are looked up."""
    for name in names:
        if not _DOTTED.fullmatch(name):
            raise ValueError(
                f"`forbid` takes dotted names such as numpy.linalg.lstsq, not `{name}`."
            )
        root, *path = name.split(".")
        if (root == "numpy" and _resolve(path) is None) or _stands_for_numpy(root, path):
            match = _nearest_in_numpy(path[-1] if path else root)
            advice = f"Did you mean `{match}`?" if match else "Write it as numpy.linalg.lstsq is."
            raise ValueError(f"`forbid` names `{name}`, which does not exist. {advice}")
        if root == "numpy" and not isinstance(_resolve(path[:-1]), ModuleType):
            raise ValueError(f"`forbid` takes functions and modules, and `{name}` is a method.")


def allows(forbid: Sequence[str], source: str) -> bool:
    """Whether source that reaches NumPy through `np` keeps clear of the forbidden names."""
    if not forbid:
        return True
    used = [f"numpy{path}" for path in _NUMPY_USE.findall(source)]
    # A model answer should not lean on `a.sum()` where `np.sum` is forbidden.
    used += [f"numpy.{name}" for name in _METHOD_USE.findall(source) if hasattr(np.ndarray, name)]
    used += re.findall(r"^\s*(?:import|from) ([\w.]+)", source, re.MULTILINE)
    if any(f"{name}.".startswith(f"{banned}.") for name in used for banned in forbid):
        return False
    objects = [_resolve(name.split(".")[1:]) for name in used]
    banned = [_resolve(name.split(".")[1:]) for name in forbid if name.startswith("numpy.")]
    return not any(one is other is not None for one in objects for other in banned)


def _resolve(path: Sequence[str]) -> Any:
    found: Any = np
    for depth, step in enumerate(path, 1):
        try:
            found = getattr(found, step, None) or import_module(".".join(["numpy", *path[:depth]]))
        except (ImportError, ValueError):
            return None
    return found


def _stands_for_numpy(root: str, path: Sequence[str]) -> bool:
    """Whether a name that does not start with `numpy` was plainly meant to."""
    if root == "numpy":
        return False
    if root in ("np", "linalg") or nearest(root, ["numpy"], cutoff=0.8) not in (None, root):
        return root != "sympy"
    return not path and callable(getattr(np.linalg, root, None) or getattr(np, root, None))


def _nearest_in_numpy(last: str) -> str | None:
    names = {name: f"numpy.{name}" for name in np.__all__}
    names |= {name: f"numpy.linalg.{name}" for name in np.linalg.__all__}
    names |= {"np": "numpy", "numpy": "numpy"}
    match = nearest(last, names)
    return names[match] if match else None
