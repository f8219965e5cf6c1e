"""Options, model answers, statements and authors' own tasks, through the real sandbox."""

import re
from pathlib import Path

import msgspec
import pytest

from grader.catalog import Catalog
from grader.model.problems import Conventions, Problem
from grader.sandbox import Sandbox
from grader.submission import read_submission
from grader.tasks import NAMES, TaskOptions, Trial, code_task, load
from grader.tasks.rubric import find_task
from grader.typeset import to_html, to_text
from grader.wording import word

BANS = [
    (),
    ("numpy.linalg.lstsq", "numpy.linalg.pinv", "numpy.linalg.eigvalsh"),
    ("numpy.linalg.lstsq", "numpy.linalg.svd", "numpy.linalg.solve"),
    ("numpy.linalg",),
    ("numpy",),
]


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as started:
        yield started


def marks(sandbox, source, trials):
    program = read_submission("hw.py", f"import numpy as np\n{source}".encode()).program
    outcome = sandbox.run(program, [], [trial.calls for trial in trials])
    return [trial.mark(returns) for trial, returns in zip(trials, outcome.returns, strict=True)]


def wording(name, notation="ab", catalog=None, **options):
    problem = Problem(id="task", type="code", given={"function": name, **options})
    return word(problem, Conventions(notation=notation), catalog or Catalog())


@pytest.mark.parametrize("forbid", BANS)
@pytest.mark.parametrize("widened", [False, True])
def test_the_model_answers_earn_full_marks_whatever_is_forbidden(sandbox, forbid, widened):
    sources, trials = [], []
    for task in map(load, NAMES):
        switches = dict.fromkeys(task.switches, True) if widened else {}
        options = TaskOptions(function=task.name, forbid=forbid, **switches)
        task.validate(options)
        sources.append(task.model(options))
        trials.append(Trial(task, options, "seed"))
    assert [m.feedback for m in marks(sandbox, "\n".join(sources), trials)] == [""] * len(NAMES)


def test_a_forbidden_call_earns_nothing(sandbox):
    options = TaskOptions(function="rank", forbid=("numpy.linalg.matrix_rank",))
    source = "from numpy.linalg import matrix_rank as r\ndef rank(M): return r(M)"
    (result,) = marks(sandbox, source, [Trial(load("rank"), options, "seed")])
    assert (result.share, result.mistake) == (0, "forbidden_call")


def test_harmless_forms_pass_through_the_sandbox(sandbox):
    source = """
def least_squares(X, y):
    X = np.matrix(X)
    return (X.T * X).I * X.T * np.matrix(y).T
def projection_matrix(X):
    P = np.matrix(X @ np.linalg.pinv(X))
    X[:] = 0
    return P
def in_span(X, y): return np.all(np.isclose(X @ np.linalg.pinv(X) @ y, y))
def rank(X): return np.linalg.matrix_rank(X)
def fit_line(t, y): return np.polyfit(t, y, 1)[1], np.polyfit(t, y, 1)[:1]
def project(X, y): return (X @ np.linalg.pinv(X) @ y).astype(np.float32)
"""
    names = re.findall(r"def (\w+)", source)
    trials = [Trial(load(name), TaskOptions(function=name), "seed") for name in names]
    assert [result.status for result in marks(sandbox, source, trials)] == ["correct"] * 6


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("numpy.linalg.lstq", "numpy.linalg.lstsq"),
        ("numpy.lstsq", "numpy.linalg.lstsq"),
        ("numpy.linag.pinv", "numpy.linalg.pinv"),
        ("numpy.linag", "numpy.linalg"),
        ("np.linalg.inv", "numpy.linalg.inv"),
        ("nunpy.linalg.inv", "numpy.linalg.inv"),
        ("Numpy.polyfit", "numpy.polyfit"),
        ("lstsq", "numpy.linalg.lstsq"),
        ("numpy.ndarray.dot", "is a method"),
        ("numpy.linalg.inv()", "dotted names"),
    ],
)
def test_a_name_that_would_forbid_nothing_is_refused(name, advice):
    with pytest.raises(ValueError, match=re.escape(advice)):
        load("rank").validate(TaskOptions(function="rank", forbid=(name,)))


def test_other_libraries_can_be_forbidden():
    forbid = ("scipy", "sympy", "sklearn.linear_model", "numpy.polynomial.polynomial.polyfit")
    options = TaskOptions(function="rank", forbid=forbid)
    load("rank").validate(options)
    assert Trial(load("rank"), options, "seed").calls.forbid == forbid


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("rank", {"dependent_columns": True}),
        ("least_squares", {"unsymmetric": True}),
        ("least_squares", {"boundary": False}),
        ("fit_line", {"ill_conditioned": True}),
    ],
)
def test_an_option_that_means_nothing_is_refused(name, option):
    with pytest.raises(ValueError, match=f"`{next(iter(option))}` means nothing"):
        load(name).validate(TaskOptions(function=name, **option))


def test_an_unknown_task_or_option_is_refused():
    with pytest.raises(ValueError, match="Did you mean `in_span`"):
        load("inspan")
    with pytest.raises(msgspec.ValidationError, match="forbidden"):
        msgspec.convert({"function": "rank", "forbidden": []}, TaskOptions)


@pytest.mark.parametrize("name", NAMES)
def test_every_task_has_its_words(name):
    words = wording(name)
    assert words.title
    assert f"`{name}`" in words.statement
    assert len(words.parts[0].hints) == 3
    assert f"```python\ndef {name}(" in words.solution
    for text in (words.statement, words.solution, *words.parts[0].hints):
        assert "$" not in to_html(text)
        assert "\\" not in to_text(text)
    assert not re.search(r"\$[^$ ]*\bA\b", wording(name, "xw").statement)


@pytest.mark.parametrize("name", NAMES)
def test_every_option_changes_the_statement_and_the_cases(name):
    task, usual = load(name), wording(name).statement
    assert "`numpy.dot`" in wording(name, forbid=["numpy.dot"]).statement
    assert ("below $10^{-6}$" in usual) == ("boundary" in task.switches)
    for switch in task.switches:
        change = {switch: switch != "boundary"}
        trials = [Trial(task, TaskOptions(function=name, **extra), "") for extra in ({}, change)]
        assert wording(name, **change).statement != usual
        assert len(set(trials[0].groups) ^ set(trials[1].groups)) == 1


def test_the_task_in_the_manual_works(sandbox):
    page = (Path(__file__).parents[2] / "docs/code-tasks.md").read_text(encoding="utf-8")
    source = re.search(r'```python title="reflect.py"\n(.*?)```', page, re.DOTALL)[1]
    catalog = Catalog({"reflect.py": source})
    task, options = find_task("reflect", catalog.plugins), TaskOptions(function="reflect")
    trials = [Trial(task, options, "seed")]
    assert task.parameters == ("a", "x")
    assert marks(sandbox, task.model(options), trials)[0].status == "correct"
    (flawed,) = marks(sandbox, "def reflect(u, v): return v - 2 * (u @ v) * u", trials)
    assert (flawed.share, flawed.mistake) == (0.5, "unit_normal_assumed")
    words = wording("reflect", catalog=catalog)
    assert r"$\{z : a^\top z = 0\}$" in words.statement
    assert "def reflect(a, x):" in words.solution


@pytest.mark.parametrize(
    ("cases", "complaint"),
    [({"g": [(1, 2)]}, "TypeError"), ({}, "has no cases"), ({"g": [(-1,)]}, "returns None")],
)
def test_a_fault_in_an_authors_task_is_refused_at_once(cases, complaint):
    @code_task(lambda rng: cases)
    def root(x):
        """Return the square root."""
        return x**0.5 if x >= 0 else None

    with pytest.raises(ValueError, match=complaint):
        root.validate(TaskOptions(function="root"))


def test_a_model_answer_carries_its_imports(sandbox):
    source = (
        "from numpy.linalg import norm as size\nfrom grader.tasks import code_task\n"
        "@code_task(lambda rng: {'all': [([3, 4],), ([1, 0],)]})\n"
        "def length(x):\n    'Return the length.'\n    return size(x)\n"
    )
    task, options = find_task("length", {"own.py": source}), TaskOptions(function="length")
    (result,) = marks(sandbox, task.model(options), [Trial(task, options, "seed")])
    assert result.status == "correct"


@pytest.mark.parametrize("count", ["k: int", "k: 'int'", "k=2"])
def test_a_count_stays_a_whole_number(sandbox, count):
    source = (
        "from grader.tasks import code_task\n"
        "@code_task(lambda rng: {'all': [([3, 4, 5], 2), ([1, 7], 1)]})\n"
        f"def head(x, {count}):\n    'Add the first k.'\n    return x[:k].sum()\n"
    )
    task, options = find_task("head", {"own.py": source}), TaskOptions(function="head")
    trials = [Trial(task, options, "seed")]
    (right,) = marks(sandbox, "def head(x, k): return sum(x[i] for i in range(k))", trials)
    (wrong,) = marks(sandbox, "def head(x, k): return sum(x)", trials)
    assert right.status == "correct"
    assert wrong.details[0] == "head(np.array([1.0, 7.0]), 1)"
