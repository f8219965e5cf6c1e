import pytest

from grader.spec.loader import parse_spec
from grader.support.errors import UserError

HEAD = """problems:
  - id: q
    type: question
    let:
      A: random_matrix(3, 2)
      rhs: random_vector(3)
"""


def part(*lines):
    """The part's first key is on line 9."""
    return HEAD + "    parts:\n      x:\n" + "".join(f"        {line}\n" for line in lines)


GOOD = part("key: A.T @ rhs")


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (part("key: A.T @ rsh"), 9, "Did you mean `rhs`?\n    A.T @ rsh\n          ^^^"),
        (part("key: A @ rhs"), 9, "a 3×2 matrix and a vector of 3 numbers"),
        (part("key: lstq(A, rhs)"), 9, "`lstsq`"),
        (part("key: random_vector(2)"), 9, "only `let` may do"),
        (part("key: inv(A @ A.T)"), 9, "draws will do"),
        (part("key: [1, 2] @ A.T"), 9, "quotes around an expression"),
        (part("ask: Find it."), 8, "just one of `key`, `formula` and `written: true`"),
        (part("key: A", "hint: Look."), 10, "Did you mean `hints`?"),
        (part("key: A", "up_to: scaling"), 10, "Did you mean `scale`?"),
        (part("key: A", "up_to: order"), 9, "does not suit"),
        (part("key: A", "points: many"), 10, "not a number"),
        (part("key: A", "symbols: {B: [n]}"), 10, "`symbols` needs `formula`"),
        (part("key: rhs", "accept: x == 2 * rhs"), 10, "the key does not meet"),
        (part("key: rhs", "accept: rhs != 0"), 10, "nothing of the answer"),
        (part("accept: x != 0"), 8, "needs a `key` too"),
        (part("key: A", "ask: Give {{ AA }}."), 10, "Did you mean `A`?"),
        (part("key: A", "ask: Give {{ first.C }}."), 10, "write `let: {C: first.C}`"),
        (part("key: A", "ask: Give {{ AA.T }}."), 10, "Did you mean `A`?"),
        (part("key: A", "ask: Give {{ x }}."), 10, "`x` is not defined here"),
        (part("key: A", "ask: Give {{ rhs[5] }}."), 10, "no element 5"),
        (part("key: A", "hints: ['{{ A']"), 10, "unexpected end"),
        (part("key: A", "mistakes:", "  m: {value: A @ A, say: No.}"), 11, "do not fit"),
        (part("key: A", "mistakes:", "  m: {value: A}"), 11, "`say` is missing"),
        (part("key: A", "mistakes:", "  m: {value: dot(A, A), say: No.}"), 11, "holds a comma"),
        *(
            (
                part(f"key: {key}", "mistakes:", f"  m: {{value: {value}, say: No.}}"),
                11,
                "ever read",
            )
            for key, value in [
                ("A", "rank(A) == 2"),
                ("A", "None"),
                ("rhs", "\"'cup'\""),
                ("rhs", '"A[:, :1]"'),
                ("norm(rhs)", "inf"),
                ("rank(A) == 2", "1"),
                ("definiteness(A.T @ A)", "\"'positive'\""),
                ("2", "True"),
            ]
        ),
        (part("formula: B @ w", "symbols: {B: [m, n], w: [m]}"), 9, "fit"),
        (part("key: [A, rhs]"), 9, "no vector, no matrix"),
        (part("key: A", "mistakes:", "  m: {value: [A, rhs], say: No.}"), 11, "no vector"),
        (GOOD.replace("random_vector(3)", "{from: {a: 1}}"), 6, "{"),
        (part("key: cup", "options: [bowl, cap]"), 9, "`cup` is not defined"),
        (part("key: norm(w)") + "      w: {key: rhs}\n", 9, "only the parts above it"),
        (GOOD + "      w: {ask: Reflect it, please., key: rhs}\n", 10, "holds a comma"),
        (GOOD + "      X: {key: A}\n", 10, "only in letter case"),
        (GOOD + "      rhs: {key: 2 * rhs}\n", 10, "also under `let`"),
        (GOOD + "    give: [a]\n", 10, "Did you mean `A`?"),
        (
            GOOD + "    require:\n    - rhs[0] > 0\n    - rhs[0] > 99\n",
            12,
            "`rhs[0] > 99` does not",
        ),
        (GOOD + "    require: rhs\n", 10, "where a condition is due"),
        (GOOD.replace("random_vector(3)", "ls.b"), 6, "no problem `ls` above"),
        (GOOD.replace("random_vector(3)", "{file: gone.csv}"), 6, "Cannot read"),
        (GOOD.replace("rhs:", "2x:"), 6, "a letter first"),
        (HEAD, 2, "`parts` is missing"),
        ("problems:\n- id: w\n  type: written\n", 2, "needs a `text`"),
        (
            "problems:\n- id: w\n  type: written\n  text: a\n  solution: '{{ b }}'\n",
            5,
            "`b` is not",
        ),
        ("problems:\n- id: w\n  type: written\n  text: a\n  rubric: {Good: 0}\n", 5, "> 0"),
    ],
    ids=lambda value: "" if isinstance(value, str) and "problems:" in value else None,
)
def test_an_error_gives_the_file_the_line_and_the_cause(text, line, message):
    with pytest.raises(UserError) as error:
        parse_spec(text, "hw.yaml")
    assert str(error.value).startswith(f"hw.yaml, line {line}: ")
    assert str(error.value).count("hw.yaml") == 1
    assert message in str(error.value)


@pytest.mark.parametrize("value", ["A @ A.T", "rhs", "norm(A)", "2 * A if rhs[0] > 99 else None"])
def test_a_mistake_may_have_the_wrong_shape_or_not_arise(value):
    parse_spec(part("key: A.T @ A", "mistakes:", f"  m: {{value: '{value}', say: No.}}"))
