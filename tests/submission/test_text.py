"""Formulas and prose reach their kinds as they were typed, from every kind of file."""

import base64
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from grader.answers import Number, Vector, Writing, Written
from grader.sandbox import Sandbox
from grader.submission import read_submission
from tests.submission.helpers import cell, notebook_bytes, run, texts


@dataclass(frozen=True)
class Symbols(Number):
    symbolic = True


KINDS = {"p_g": Symbols(), "p_why": Written(), "p_plot": Written(), "p_x": Vector(2)}
PROOF = "Let $v \\neq 0$. Then $v^\\top A v = \\frac{1}{2}\\|\\xi\\|^2$, isn't it?\n\nx = 0 is all."


def read(name, content):
    data = content.encode() if isinstance(content, str) else notebook_bytes(*content)
    return read_submission(name, data).expecting(KINDS)


def test_a_proof_goes_on_past_its_own_headings_and_calculations():
    cells = [
        cell("markdown", "p_why: first"),
        cell("markdown", "## Step 2\nsecond"),
        cell("code", "1 + 1"),
        cell("markdown", "third"),
        cell("markdown", "## Problem 2\nother"),
    ]
    assert (
        read("a.ipynb", cells).writing("p_why", None).text == "first\n\n## Step 2\nsecond\n\nthird"
    )


def png(label):
    return b"\x89PNG\r\n\x1a\n" + label.encode()


def shown(label):
    return [{"data": {"image/png": base64.b64encode(png(label)).decode(), "text/plain": "Figure"}}]


@pytest.mark.parametrize(
    "formula",
    [
        *("2*B.T@(B@w - y)", "2B^T(Bw - y)", "2Bᵀ(Bw − y)", "2 B'(B w - y)", "c", "B'*B'*w"),
        *(r"2B^\top(Bw-y)", "(B'B)^-1 B'y", "inv(B.T@B + lambda*I)@B.T@y", "‖w‖^2", "2 w", "0"),
    ],
)
@pytest.mark.parametrize("quote", ["", '"'])
def test_a_formula_is_text_even_where_its_letters_are_variables(formula, quote):
    source = f"B = w = y = c = 1\np_g = {quote}{formula}{quote}  # mine\nprint(B)\np_x = [1, 2]\n"
    for submission in (read("a.py", source), read("a.txt", source), read("a.ipynb", [source])):
        assert submission.typed["p_g"].text == formula
        assert submission.typed["p_x"].text == "[1, 2]"
        assert not submission.notes
        assert not any(statement.broken for statement in submission.program.statements)


@pytest.mark.parametrize("name", ["a.py", "a.txt"])
def test_a_formula_may_go_on_below(name):
    text = read(name, "p_g = 2 A^T A x\n   + 2 lambda x\np_x = 1, 2").typed["p_g"].text
    assert text.replace("(", "").replace(")", "").split() == [
        "2",
        "A^T",
        "A",
        "x",
        "+",
        "2",
        "lambda",
        "x",
    ]


def test_code_may_build_a_formula_or_use_its_value():
    assert run(read("a.py", "g = '2 A'\np_g = g + ' x'"))["p_g"] == "2 A x"
    assert "p_g" in read("a.py", "g = '2 A'\np_g = g").computed
    submission = read("a.py", "w = 3\np_g = 2*w\np_x = [p_g, 1]")
    assert (submission.typed["p_g"].text, run(submission)["p_x"]) == ("2*w", [6, 1])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.py", f'p_why = r"""{PROOF}"""\np_x = 1, 2'),
        ("a.py", f'p_why = """\n{PROOF}\n"""  # done\np_x = 1, 2'),
        ("a.py", f"p_why = {PROOF!r}\np_x = 1, 2"),
        ("a.py", f'p_why = ...\n"""{PROOF}"""\np_x = 1, 2'),
        ("a.py", f"p_why = (\n    {PROOF[:9]!r}\n    {PROOF[9:]!r}\n)\np_x = 1, 2"),
        ("a.py", f"p_why = {PROOF}\n\n# (b) Find x.\np_x = 1, 2"),
        ("a.py", "p_why = ...\n# " + PROOF.replace("\n", "\n# ") + "\n\n# (b)\np_x = 1, 2"),
        ("a.txt", f"p_why = {PROOF}\n\n# (b) Find x.\np_x = 1, 2"),
        ("a.txt", f"Q1. P_WHY:\n{PROOF}\np_x = 1, 2"),
        ("a.txt", f'p_x = 1, 2\np_why = """{PROOF}"""'),
        ("a.yaml", "p:\n  why: |\n    " + PROOF.replace("\n", "\n    ") + "\n  x: 1, 2"),
        ("a.ipynb", [f'p_why = """{PROOF}"""', "p_x = 1, 2"]),
        ("a.ipynb", [cell("markdown", f"**p_why:**\n\n{PROOF}"), "p_x = 1, 2"]),
        ("a.ipynb", [cell("markdown", f"### p\\_why\n{PROOF}"), "p_x = 1, 2"]),
        ("a.ipynb", [cell("markdown", PROOF, metadata={"tags": ["answer:p_why"]}), "p_x = 1, 2"]),
        (
            "a.ipynb",
            [
                cell("markdown", "**p_why:**\n\n..."),
                *(cell("markdown", paragraph) for paragraph in PROOF.split("\n\n")),
                cell("markdown", "## 2. The next problem\n\nFind x."),
                "p_x = 1, 2",
            ],
        ),
        ("a.ipynb", ["p_x = 1, 2", cell("markdown", PROOF)]),
    ],
)
def test_prose_is_kept_as_typed_and_answers_nothing_else(name, content):
    submission = read(name, content)
    assert submission.writing("p_why", None) == Writing(PROOF)
    assert submission.typed["p_x"].text == "1, 2"
    assert "0 is all." not in texts(submission).values()


@pytest.mark.parametrize(
    "text",
    [
        "p_why = We know that\np_x = 0 is no minimiser,\nso it fails.\n\np_x = 1, 2",
        "p_x = 1, 2\np_why = We know that\np_x = 0 is no minimiser,\nso it fails.",
    ],
)
def test_a_line_of_prose_may_begin_with_another_answers_name(text):
    submission = read("a.txt", text)
    assert submission.writing("p_why", None).text.count("\n") == 2
    assert Vector(2).read(submission.typed["p_x"]).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.py", "# Explain.\np_why = ...\n\n# (b) Find x.\np_x = 1, 2"),
        ("a.py", 'p_why = r"""\n"""\np_x = 1, 2'),
        ("a.txt", "p_why = ...\n\n# (b) Find x.\np_x = 1, 2"),
        (
            "a.ipynb",
            [cell("markdown", "## 1\n\n`p_why`: text"), cell("markdown", "**p_why:**\n\n...")],
        ),
    ],
)
def test_an_untouched_starter_has_no_writing(name, content):
    assert read(name, content).writing("p_why", None) is None


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*"\\\"'\n\0\r #$é", '"""', "p_x = 3", r"\top", "word"])).map("".join)
)
def test_any_text_survives_being_saved_as_python(middle):
    text = f"A\nB{middle}."
    for each in (text, text + '"', text + "\\"):
        submission = read("a.py", f"p_why = {Written().source(each)}\np_x = 1, 2")
        assert submission.writing("p_why", None) == Writing(each)
        assert submission.typed["p_x"].text == "1, 2"


def test_a_saved_plot_goes_to_the_parts_beside_it():
    pasted = {"a.png": {"image/png": base64.b64encode(png("photo")).decode()}}
    submission = read(
        "a.ipynb",
        [
            cell("markdown", "**p_why:** See ![a](attachment:a.png)", attachments=pasted),
            cell("code", "plt.plot(x)", outputs=shown("between")),
            cell("markdown", "**p_plot:**\n\n..."),
            cell("code", "plt.plot(y)", outputs=shown("last")),
        ],
    )
    assert submission.writing("p_why", None) == Writing("See", (png("photo"), png("between")))
    assert submission.writing("p_plot", None) == Writing("", (png("between"), png("last")))
    assert not submission.draws


def test_a_script_draws_its_plot_in_the_sandbox():
    source = (
        "import matplotlib.pyplot as plt\np_why = f'It is {1 + 1}.'\np_plot = ...\nplt.plot([1, 2])"
    )
    submission = read("a.py", source)
    assert submission.draws
    with Sandbox() as sandbox:
        outcome = sandbox.run(replace(submission.program, plots=True), ["p_why"], [])
    assert submission.writing("p_why", outcome) == Writing("It is 2.")
    (picture,) = submission.writing("p_plot", outcome).pictures
    assert picture.startswith(b"\x89PNG")


def test_a_picture_past_the_limit_is_named_and_not_kept(monkeypatch):
    monkeypatch.setattr("grader.submission.writings.MAX_PICTURE_BYTES", 10)
    submission = read("a.ipynb", [cell("code", "p_plot = ...", outputs=shown("too large"))])
    writing = submission.writing("p_plot", None)
    assert (writing.pictures, "past the limit" in writing.text) == ((), True)


@pytest.mark.parametrize("markup", ["![plot.png]({})", '<img src="{}" width="300">'])
def test_a_picture_pasted_as_data_is_taken_out_of_its_text(markup):
    address = "data:image/png;base64," + base64.b64encode(png("pasted")).decode()
    submission = read("a.ipynb", [cell("markdown", f"p_plot: Here. {markup.format(address)}")])
    assert submission.writing("p_plot", None) == Writing("Here.", (png("pasted"),))


def test_a_bracket_that_never_closes_takes_no_statement_with_it():
    submission = read("a.py", "p_x = [1]\np_g = 2A^T(Ax - b\np_x.append(2)\nprint(p_x)")
    assert (submission.typed["p_g"].text, run(submission)["p_x"]) == ("2A^T(Ax - b", [1, 2])
