"""A student's text is untrusted, and its TeX is often broken."""

from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.typeset.students import to_safe_html

PIECES = [
    *("$", "$$", "\\(", "\\)", "\\[", "\\]", "{", "}", "^", "_", "&", "\\\\", "\n", " ", "x", "'"),
    *("\\text{", "\\operatorname{", "\\frac", "\\left(", "\\right)", "\\not", "\\sqrt[", "\\quad"),
    *("\\begin{align}", "\\end{align}", "\\begin{array}{", "\\end{array}", "\\hat", "=", '"'),
    *("<script>", "<img src=x onerror=y>", "[a](javascript:b)", "![a](figure:0)"),
]


def read(text):
    parser, texts, tags, attributes = HTMLParser(), [], [], set()
    parser.handle_data = texts.append
    parser.handle_starttag = lambda tag, found: (tags.append(tag), attributes.update(dict(found)))
    parser.feed(to_safe_html(text))
    return "".join(texts), tags, attributes


@pytest.mark.parametrize(
    "typed", ["$x^2$", "$$x^2$$", r"\(x^2\)", r"\[x^2\]", "\\begin{align*}x^2&=1\\end{align*}"]
)
def test_formulas_are_typeset(typed):
    assert "msup" in read(f"So {typed}.")[1]


@pytest.mark.parametrize(
    "typed",
    [
        "A*x + B*y, and x_1 y_1\n  1. then <b>this</b>",
        r"$\fraq{1}{2}$ or $\frac{1}{$ or $$x",
        r"$\phantom{wrong}$",
        r"Costs $5. $\fraq{1}{2}$",
        "$" + "{" * 999 + "x" + "}" * 999 + "$",
        "$$" + "&" * 900 + "\\\\" * 900 + "$$",
        "\\(" * 50_000 + "\\[" * 50_000 + "\\begin{align}" * 10_000,
    ],
    ids=range(7),
)
def test_all_else_shows_as_typed(typed):
    text, tags, _ = read(typed)
    assert text == typed and set(tags) <= {"div", "code"}


def test_one_bad_formula_spoils_no_other():
    text, tags, _ = read(r"$\oops$ but $x^2$")
    assert text.startswith(r"$\oops$ but ") and "msup" in tags


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["", "$", "$$"]))
def test_no_text_becomes_markup(pieces, sign):
    _, tags, attributes = read(sign + "".join(pieces) + sign)
    assert all(tag.startswith("m") or tag in ("div", "span", "code", "wbr") for tag in tags)
    assert not attributes & {"href", "src", "style", "onerror"}
