"""NumPy's default integer has 32 bits in WebAssembly, so 2020 ** 3 would silently overflow.

The arrays that a student's own lines make get 64 bits instead, as on their own machine.
"""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from .faults import locate

_MAKERS = ("array", "asarray", "arange", "full", "zeros", "ones", "empty", "eye", "identity")
_JOINERS = ("vstack", "hstack", "column_stack", "stack", "concatenate", "diag", "vander")


def widen() -> None:
    for name in (*_MAKERS, *_JOINERS):
        setattr(np, name, _widening(getattr(np, name)))


def _widening(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def make(*args: Any, **kwargs: Any) -> Any:
        made = function(*args, **kwargs)
        if getattr(made, "dtype", None) != np.int32 or kwargs.get("dtype", int) not in (int, None):
            return made
        is_own_line = locate(sys._getframe(1).f_code.co_filename, 1)
        is_new = not any(made is argument for argument in args)
        return made.astype(np.int64) if is_own_line and is_new else made

    return make
