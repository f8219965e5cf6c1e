"""Does in the warm process what each worker would otherwise do for the first time.

Python and NumPy fill caches and rewrite code as it runs, which in a worker copies pages.
"""

import io
import math
import os
import sys

from . import imports, wire, worker
from .journal import Journal
from .kernel import prctl

_TIMES = 12  # Python specialises a function once it has run a few times
_GET_DUMPABLE = 3
_STATEMENTS = (
    "from fractions import Fraction",
    "import numpy as np",
    """\
def rehearsal(a):
    a = a + np.eye(3) + 1
    for routine in ("svd", "pinv", "qr", "eigh", "eigvals", "cholesky", "inv", "det", "norm"):
        getattr(np.linalg, routine)(a)
    np.allclose(np.linalg.lstsq(a, a[0], rcond=1e-9)[0], np.linalg.solve(a.T @ a, a @ a[0]))
    np.linalg.matrix_rank(np.column_stack([a, a[0]]))
    s = np.linalg.eigvalsh(a / 2 - np.diag(np.zeros(3)))
    return a[:, s > 1e-9 * abs(s).max()], s.min(), np.linalg.norm(s) <= s.sum(), (True, 1, None)
""",
    "value = np.array([[1, 2]], dtype=float)",
)


def rehearse() -> None:
    program = [(source, 2, None, ("value",)) for source in _STATEMENTS]
    job = wire.Job(program, ["value"], [], {}, {}, [], None, False, math.inf)
    main = sys.modules["__main__"]
    requests = wire.pack(tuple(job))
    requests += wire.pack(("rehearsal", [[((3, 3), bytes(72))]], math.inf, (), False))
    for _ in range(_TIMES):
        with os.fdopen(os.dup(1), "wb") as null:
            journal = Journal(null.fileno(), bell=null.fileno())
            worker.answer(io.BufferedReader(io.BytesIO(requests)), journal)
        prctl(_GET_DUMPABLE)
    imports.stop_noticing()
    sys.modules["__main__"] = main
