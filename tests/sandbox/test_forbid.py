import numpy as np
import pytest

from grader.sandbox import Calls, Fault, Sandbox
from tests.sandbox.helpers import program

SYSTEM = [(np.eye(2), np.array([3.0, 4.0]))]
LSTSQ = "numpy.linalg.lstsq"
HELPER = {"helper.py": b"from numpy.linalg import lstsq\ndef go(*a):\n    return lstsq(*a)\n"}


def attempt(sandbox, ban, top, expression):
    """The same function as a task with the ban, and then as a task without."""
    source = f"import numpy as np\n{top}\ndef f(A, b):\n    return {expression}"
    tasks = [Calls("f", SYSTEM, forbid=(ban,)), Calls("f", SYSTEM)]
    outcome = sandbox.run(program(source, HELPER), [], tasks)
    banned, free = outcome.returns
    assert not outcome.notes
    assert free.stopped is None and not isinstance(free.values[0], Fault)
    return banned


@pytest.mark.parametrize(
    ("ban", "top", "expression"),
    [
        (LSTSQ, "from numpy.linalg import lstsq as go", "go(A, b)"),
        (LSTSQ, "", "getattr(np.linalg, 'lst' + 'sq')(A, b)"),
        (LSTSQ, "", "np.linalg._linalg.lstsq(A, b)"),
        (LSTSQ, "go = np.linalg.lstsq.__wrapped__", "go(A, b)"),
        (LSTSQ, "", "np.linalg.lstsq._implementation(A, b)"),
        ("numpy.linalg.det", "", "np.linalg._umath_linalg.det(A)"),
        (LSTSQ, "import helper", "helper.go(A, b)"),
        (LSTSQ, "", "eval('np.linalg.lstsq(A, b)')"),
        (LSTSQ, "", "list(map(np.linalg.lstsq, [A], [b]))"),
        (LSTSQ, "from functools import partial", "partial(np.linalg.lstsq, A)(b)"),
        (LSTSQ, "", "[np.linalg.lstsq(A, b) for _ in b]"),
        (
            LSTSQ,
            "from concurrent.futures import ThreadPoolExecutor as Pool",
            "Pool().submit(np.linalg.lstsq, A, b).exception()",
        ),
        ("numpy.linalg.norm", "", "np.apply_along_axis(np.linalg.norm, 0, A)"),
        ("numpy.linalg.norm", "", "np.vectorize(np.linalg.norm)(b)"),
        ("numpy.dot", "from numpy import dot", "dot(A, b)"),
        ("numpy.dot", "", "np._core.multiarray.dot.__wrapped__(A, b)"),
        ("numpy.matmul", "go = np.matmul", "go(A, b)"),
        ("numpy.matrix", "", "np.matrix(A)"),
        ("numpy.linalg", "", "np.linalg.solve(A, b)"),
        ("scipy.linalg", "from scipy.linalg import solve", "solve(A, b)"),
        ("scipy.linalg", "import scipy.linalg", "scipy.linalg.lapack.dgesv(A, b)"),
        ("scipy.linalg.lstsq", "", "__import__('scipy').linalg.lstsq(A, b)"),
        ("scipy", "import scipy.linalg", "scipy.linalg.lstsq(A, b)"),
    ],
)
def test_a_banned_call_is_caught_under_any_name(box, ban, top, expression):
    stopped = attempt(box, ban, top, expression).stopped
    assert stopped.kind == "forbidden" and f"calls {ban}" in stopped.message


@pytest.mark.parametrize(
    ("ban", "top", "expression"),
    [
        ("numpy.linalg.svd", "", "np.linalg.pinv(A), np.linalg.matrix_rank(A)"),
        ("numpy.linalg.inv", "", "np.linalg.solve(A, b), np.linalg.matrix_power(A, -1)"),
        (LSTSQ, "check = np.linalg.lstsq([[1]], [1])", "np.polyfit(b, b, 1)"),
        (LSTSQ, "def lstsq(A, b): return b", "lstsq(A, b)"),
        ("numpy.linalg", "", "np.polyfit(b, b, 1), np.linalg.LinAlgError(), np.dot(A, b)"),
        ("numpy.dot", "", "np.linalg.multi_dot([A, A, b]), np.cov(A)"),
        ("scipy.linalg", "import scipy.linalg", "np.linalg.solve(A, b), np.asarray(b)"),
        ("scipy.linalg.svd", "import scipy.linalg", "scipy.linalg.orth(A)"),
        ("scipy.linalg.lstsq", "import scipy.linalg", "scipy.linalg.solve(A, b)"),
        ("nowhere.at.all", "", "b"),
    ],
)
def test_what_is_allowed_may_use_the_banned_function_inside(box, ban, top, expression):
    returns = attempt(box, ban, top, expression)
    assert returns.stopped is None and not isinstance(returns.values[0], Fault)


@pytest.mark.parametrize("name", ["kernel", "unconfined", "wasm"])
def test_catching_the_exception_does_not_help(name):
    source = """
        import numpy as np
        def f(A, b):
            try:
                return np.linalg.lstsq(A, b)[0]
            except BaseException:
                return b
        g = np.linalg.lstsq
        def h(A, b):
            __import__("sys").setprofile(None)
            return np.linalg.lstsq(A, b)[0]
    """
    with Sandbox(name=name) as sandbox:
        tasks = [Calls(name, SYSTEM, forbid=(LSTSQ,)) for name in "fgh"]
        returns = sandbox.run(program(source), [], tasks).returns
    assert returns[0].stopped.message == f"Line 4 calls {LSTSQ}, which this task does not allow."
    assert [(each.values, each.stopped.kind) for each in returns] == [([], "forbidden")] * 3
