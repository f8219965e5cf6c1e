"""A question's self-check, against answers worked out by hand."""

import msgspec
import pytest

from grader.catalog import Catalog
from grader.model.problems import ProblemSet
from grader.selfcheck.checking import check_set, read_problems
from grader.selfcheck.handout import for_student
from grader.spec.issuer import Issuer
from grader.spec.loader import parse_spec
from grader.submission import read_submission

SPEC = """
problems:
  - id: q
    type: question
    let: {secret_x: [17, -23], A: [[1, 2], [2, 4], [0, 0]], S: [[2, 1], [1, 2]], b: S @ secret_x}
    text: Take $A = {{ A }}$, $S = {{ S }}$ and $b = {{ b }}$.
    parts:
      x: {ask: Solve., key: "solve(S, b)", hints: ["It is {{ x }}, a giveaway."]}
      ray: {ask: A null vector., key: "null_space(A)[:, 0]", up_to: scale}
      left: {ask: A basis., key: null_space(A.T), up_to: span}
      none: {ask: A basis., key: null_space(S), up_to: span}
      one: {ask: A basis., key: null_space(A), up_to: span}
      values: {ask: Eigenvalues., key: eigenvalues(S), up_to: order}
      V: {ask: Eigenvectors., key: [[1, 1], [-1, 1]], accept: S @ V == V @ diag(values)}
      frame: {ask: Orthonormalise., key: orthonormal(S), up_to: column_signs}
      z: {ask: Any., key: "null_space(A.T)[:, 0]", accept: A.T @ z == 0 and z != 0}
      full: {ask: Full rank., key: rank(A) == 2}
      slope:
        ask: The gradient.
        formula: 2 * B.T @ (B @ w - y)
        symbols: {B: [m, n], w: [n], y: [m]}
      why: {ask: Say why., written: true, solution: A hidden model answer.}
"""


@pytest.fixture(scope="module")
def handed_out():
    spec = parse_spec(SPEC)
    problem = Issuer(spec.catalog, spec.conventions, "1").variant(spec.entries[0], "ada")
    issued = ProblemSet(student="ada", problems=(problem,))
    return msgspec.json.encode(for_student(issued, spec.catalog))


@pytest.mark.parametrize(
    "private", ["secret_x", "giveaway", "17,", "solve", "null_space", "B.T", "hidden model"]
)
def test_it_holds_no_key_expression_or_private_name(handed_out, private):
    assert private.encode() not in handed_out


def test_what_must_go_with_an_own_choice_waits(handed_out):
    submission = read_submission("work.txt", b"q_values = [3, 1]\nq_V = [[1, 1], [-1, 1]]")
    result = check_set(submission, read_problems(handed_out), Catalog(), None)
    found = {part.id: part.status for part in result.parts}
    assert (found["q_values"], found["q_V"]) == ("correct", "ungraded")


def test_a_lock_does_not_show_a_dimension(handed_out):
    parts = {part["name"]: part for part in read_problems(handed_out).problems[0].sealed["parts"]}
    none, one = (parts[name] for name in ("none", "one"))
    assert none.keys() - {"mistakes", "lessons"} == one.keys() - {"mistakes", "lessons"}
    assert list(map(len, none["key"])) == list(map(len, one["key"]))


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("x = [17, -23]", "correct"),
        ("x = [17, 23]", "partial"),
        ("x = [17.02, -23]", "wrong"),
        ("ray = [-200, 100]", "correct"),
        ("ray = [0.894, -0.447]", "correct"),
        ("ray = [1, 2]", "wrong"),
        ("ray = [0, 0]", "wrong"),
        ("left = [[2, -1, 5], [-4, 2, 1]]", "correct"),
        ("left = [[2, -1, 5], [1, 1, 0]]", "wrong"),
        ("left = [[2, -1, 5]]", "wrong"),
        ("none = []", "correct"),
        ("none = {0}", "correct"),
        ("none = [[1, 1]]", "wrong"),
        ("one = []", "wrong"),
        ("values = [3, 1]", "correct"),
        ("values = [3, 2]", "wrong"),
        ("frame = [[-2/sqrt(5), -1/sqrt(5)], [-1/sqrt(5), 2/sqrt(5)]]", "correct"),
        ("frame = [[2/sqrt(5), 1/sqrt(5)], [1/sqrt(5), 2/sqrt(5)]]", "wrong"),
        ("z = [2, -1, 77]", "ungraded"),
        ("full = False", "correct"),
        ("full = True", "wrong"),
        ("slope = 2B^T B w - 2B^T y", "correct"),
        ("slope = B^T y", "wrong"),
        ("why = Because it is so.", "unmarked"),
    ],
)
def test_it_says_right_or_wrong(handed_out, line, status):
    submission = read_submission("work.txt", f"q_{line}".encode())
    result = check_set(submission, read_problems(handed_out), Catalog(), None)
    (part,) = (part for part in result.parts if part.id == f"q_{line.split()[0]}")
    assert part.status == status, part
