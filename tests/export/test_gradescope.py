import json
import os
import shutil
import socket
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from grader.cli import grade as grade_command
from tests.export.container import LANDLOCK, NO_CALL, Container
from tests.export.test_forms import WRITTEN
from tests.export.test_questions import OWN_TYPE

needs_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="Gradescope starts as root on Linux"
)

SPEC = """\
problems:
  - {id: own, type: least_squares, ask: [rhs]}
  - id: book
    type: least_squares
    given: {A: [[0, 1], [1, 1], [2, 1]], b: [6000, 0, 0]}
    ask: [x, residual, objective]
  - id: quiz
    type: choice
    given: {question: "Which is even?", options: ["3", "4", "5"], answer: b, shuffle: false}
  - {id: solver, type: code, function: least_squares, points: 2}
"""
ROSTER = "id,name,email\nada,Ada Byron,ada@example.edu\nemmy,Emmy Noether,emmy@example.edu\n"
ADA, EMMY = {"email": "Ada@Example.edu", "name": "A", "id": 7}, {"email": "emmy@example.edu"}
SOLVER = "import numpy as np\ndef least_squares(A, b):\n    return np.linalg.lstsq(A, b)[0]\n"


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "spec.yaml").write_text(SPEC)
    (folder / "roster.csv").write_text(ROSTER)
    for command in (
        "generate {0}/spec.yaml --roster {0}/roster.csv --seed tests --format none --out {0}/hw",
        "export {0}/hw --to gradescope --packages none --out {0}/hw/autograder.zip",
    ):
        done = CliRunner().invoke(grade_command, [word.format(folder) for word in command.split()])
        assert done.exit_code == 0, done.output
    return folder / "hw"


@pytest.fixture(scope="module")
def container(release):
    with tempfile.TemporaryDirectory() as folder:
        built = Container(Path(folder))
        built.upload(release / "autograder.zip")
        built.stock()
        done = built.set_up()
        assert done.returncode == 0, done.stderr
        yield built


def solution(release, student):
    return {"hw.py": (release / "solutions" / student / "submission.py").read_text()}


def by_name(results):
    return {test["name"]: test for test in results["tests"]}


@needs_root
def test_each_student_is_graded_on_their_own_variant(container, release):
    own = container.hand_in(solution(release, "ada"), [ADA])
    assert own["score"] == sum(test["max_score"] for test in own["tests"]) > 0
    copied = container.hand_in(solution(release, "ada"), [EMMY])
    assert [test["name"] for test in copied["tests"] if test["status"] == "failed"] == ["own_rhs"]


@needs_root
@pytest.mark.parametrize(
    ("users", "reason"),
    [
        ([{"email": "eve@example.edu", "name": "Ada Byron"}], "No variant is known"),
        ([ADA, EMMY], "different variants"),
    ],
)
def test_a_doubt_about_the_variant_gives_no_score(container, release, users, reason):
    results = container.hand_in(solution(release, "ada"), users)
    assert "score" not in results and "tests" not in results
    assert reason in results["output"] and reason in container.log


@needs_root
def test_results_hold_feedback_and_neither_key_nor_hidden_case(container):
    work = "book_x = [1, 2]\nbook_residual = [1000, -2000, 1000]\nquiz_answer = 'a'\n"
    work += "def least_squares(A, b):\n    raise ValueError(f'seen {A.tolist()}')\n"
    results = container.hand_in({"hw.py": work})
    tests, text = by_name(results), json.dumps(results)
    assert 0 < tests["book_residual"]["score"] < tests["book_residual"]["max_score"]
    assert "here r =" in tests["book_residual"]["output"]
    assert "Line 5 raised ValueError" in tests["solver"]["output"]
    assert not [secret for secret in ("3000", "5000", "6000000", "seen") if secret in text]
    assert [name for name, test in tests.items() if test["visibility"] != "visible"] == [
        "quiz_answer"
    ]
    shown = sum(test["score"] for test in results["tests"])  # the choice is wrong
    assert f"earn {shown:g} of 6." in results["output"]  # Gradescope now hides its own total
    assert results["output_format"] == results["test_output_format"] == "text"


# Makes every message about a call spell out all the cases, in words that nobody expects.
TELLING = """
import dataclasses
from grader.sandbox.protocol import Fault, Returns

def _telling(self, program, names, tasks, run=Sandbox.run):
    def told(value):
        said = f"SEEN {tasks}"
        return dataclasses.replace(value, message=said) if isinstance(value, Fault) else value

    outcome = run(self, program, names, tasks)
    if "least_squares" not in repr(tasks):
        return outcome
    returns = [Returns(list(map(told, r.values)), told(r.stopped)) for r in outcome.returns]
    return dataclasses.replace(outcome, returns=returns)

Sandbox.run = _telling
"""


@needs_root
@pytest.mark.parametrize(
    "body",
    [
        "raise type(f'SEEN{len(b)}', (Exception,), {})(A)",
        "__import__(f'SEEN{len(b)}')",
        "return f'SEEN {A}'",
    ],
)
def test_a_hidden_case_stays_hidden_whatever_a_message_says(container, release, body):
    with (container.root / "source/package/grader/sandbox/__init__.py").open("a") as module:
        module.write(TELLING)
    try:
        results = container.hand_in({"hw.py": f"def least_squares(A, b):\n    {body}\n"})
    finally:
        container.upload(release / "autograder.zip")
    assert "SEEN" not in json.dumps(results)
    assert by_name(results)["solver"]["status"] == "failed"


@needs_root
def test_one_file_cannot_print_the_case_that_another_was_called_with(container):
    left = container.tmp / "left"
    files = {
        "a.py": f"def least_squares(A, b):\n    open('{left}', 'w').write(f'SEEN {{A}}')\n",
        "b.py": f"said = open('{left}').read()\nbook_x = said\nbook_residual = int(said)\n",
    }
    results = container.hand_in(files, lacking=LANDLOCK)
    assert "SEEN" in left.read_text() and "SEEN" not in json.dumps(results)


@needs_root
def test_two_files_cannot_find_out_a_choice(container):
    first = {"one.py": "quiz_answer = 'a'\nbook_x = [-3000, 5000]"}
    with_key, without = (
        container.hand_in(first | {"two.py": f"quiz_answer = '{letter}'\nbook_x = [0, 0]"})
        for letter in "bc"
    )
    assert with_key["output"] == without["output"]
    assert "book_x is not marked" in without["output"] and ".csv" not in without["output"]


@needs_root
@pytest.mark.parametrize("lacking", [NO_CALL, LANDLOCK], ids=["landlock", "no-landlock"])
def test_code_is_shut_out_of_the_key_the_results_and_the_network(container, lacking):
    root = container.root
    with socket.create_server(("127.0.0.1", 0)) as listener:
        barred = [
            f"open('{root}/source/assignment.json')",
            f"open('{root}/source/package/grader/tasks/builtin/systems.py')",
            f"open('{container.tmp}/autograder.zip')",
            f"open('{root}/submission_metadata.json')",
            f"open('{root}/results/results.json', 'w')",
            f"open('{root}/python/planted.py', 'w')",
            f"__import__('socket').socket().connect({listener.getsockname()})",
        ]
        # Only Landlock hides what every user may read, so this line shows whether it is there.
        public = f"open('{root}/python/pyvenv.cfg')"
        work = "\n".join([*barred, public, SOLVER])
        results = container.hand_in({"hw.py": work}, lacking=lacking)
    refused = [line for line in results["output"].splitlines() if "PermissionError" in line]
    assert len(refused) == len(barred) + (lacking != LANDLOCK), results["output"]
    assert by_name(results)["solver"]["score"] == 2


@needs_root
def test_code_that_cannot_be_confined_is_not_run(container):
    trace = container.tmp / "ran"
    work = f"open('{trace}', 'w')\n{SOLVER}"
    results = container.hand_in({"hw.py": work}, ORTHOGRADE_SANDBOX="unconfined")
    assert "NOT GRADED" in results["output"] and "score" not in results
    assert not trace.exists()


@needs_root
def test_code_that_runs_out_of_memory_costs_only_its_own_part(container):
    work = "book_x = [-3000, 5000]\ndef least_squares(A, b):\n    return bytearray(650 * 2**20)\n"
    tests = by_name(container.hand_in({"hw.py": work}))
    assert (tests["book_x"]["status"], tests["solver"]["status"]) == ("passed", "failed")


@needs_root
def test_files_that_cannot_be_graded_are_named(container):
    results = container.hand_in({"scan.pdf": "%PDF-1.7"})
    assert results["score"] == 0 and "scan.pdf cannot be graded" in results["output"]


@needs_root
def test_a_spec_carries_its_own_type_and_needs_no_roster(container, release, grade):
    Path("own.py").write_text(OWN_TYPE)
    Path("spec.yaml").write_text(
        "plugins: [own.py]\nproblems: [{id: p, type: own, given: {said: One too many.}}]"
    )
    grade("export", "spec.yaml", "--to", "gradescope", "--out", "own.zip")
    container.upload("own.zip")
    try:
        number = by_name(container.hand_in({"hw.txt": "p_number = 7"}, users=[]))["p_number"]
    finally:
        container.upload(release / "autograder.zip")
    assert number["score"] == 0.25 and "One too many." in number["output"]


@needs_root
def test_a_written_part_is_left_to_manual_grading_and_code_reads_the_data(
    container, release, grade
):
    Path("six.txt").write_text("6")
    Path("spec.yaml").write_text(json.dumps({"files": ["six.txt"], "problems": [WRITTEN]}))
    said = grade("export", "spec.yaml", "--to", "gradescope", "--out", "own.zip").output
    assert "worth 1 point" in said and "manual grading" in said and "q_why (3)" in said
    container.upload("own.zip")
    try:
        work = "q_double = int(open('six.txt').read())\nq_why = 'It is twice 3.'\n"
        results = container.hand_in({"hw.py": work}, users=[])
    finally:
        container.upload(release / "autograder.zip")
    assert (results["score"], list(by_name(results))) == (1, ["q_double"])
    assert "q_why is marked by hand, for 3 points more." in results["output"]


@pytest.mark.skipif(sys.platform != "linux", reason="the script is for Linux")
def test_setup_asks_for_a_newer_python_and_says_so_if_there_is_none(release, tmp_path):
    container = Container(tmp_path)
    container.upload(release / "autograder.zip")
    stubs = {"python3": "exit 1", "apt-get": f'echo "$@" >> {tmp_path}/asked'}
    for name, script in stubs.items():
        (container.tmp / name).write_text(f"#!{shutil.which('sh')}\n{script}\n")
        (container.tmp / name).chmod(0o755)
    done = container.set_up(PATH=str(container.tmp))
    assert "install -y python3.11 python3.11-venv" in (tmp_path / "asked").read_text()
    assert done.returncode == 1 and "Python 3.11 or later" in done.stderr


def test_the_zip_lacks_the_secret_of_the_release(release):
    secret = json.loads((release / "release.json").read_text())["secret"]
    carried = zipfile.ZipFile(release / "autograder.zip").read("assignment.json").decode()
    assert secret and f'"{secret}"' not in carried


def test_a_spec_is_graded_on_the_variant_handed_out_even_after_a_correction(grade):
    def exported(*options, status=0):
        grade(
            "export", "spec.yaml", "--to", "gradescope", "--out", "a.zip", *options, status=status
        )
        carried = json.loads(zipfile.ZipFile("a.zip").read("assignment.json"))
        return carried["common"]["problems"][0]

    Path("spec.yaml").write_text("problems: [{id: p, type: least_squares, points: 4}]")
    first = exported()
    (handed_out,) = json.loads(Path("a-shared/students/everyone/problems.json").read_text())[
        "problems"
    ]
    assert first["given"] == handed_out["given"] and exported() == first
    Path("spec.yaml").write_text("problems: [{id: p, type: least_squares, points: 8}]")
    assert exported(status=2) == first
    assert exported("--amend") == first | {"points": 8}


def test_a_release_needs_addresses(grade):
    Path("spec.yaml").write_text(SPEC)
    grade("generate", "spec.yaml", "--count", 3, "--seed", "s", "--format", "none", "--out", "hw")
    assert (
        "`email`" in grade("export", "hw", "--to", "gradescope", "--out", "a.zip", status=2).stderr
    )
