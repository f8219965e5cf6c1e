import io
from random import Random

import pytest
from pypdf import PdfReader

from grader.release.sheets.markup import render
from grader.release.sheets.pdf import compile_pdf
from grader.support.assets import NO_ASSETS
from grader.support.errors import UserError
from grader.typeset import escape_markdown, symbols, to_html, to_latex, to_text, to_typst
from tests.typeset.reading import needs_pdflatex, pages, pdflatex, squeezed, tree

AWKWARD = r"<b>#1</b> $x$ 5% \input{a} {{7*7}} *a* _b_ `c` [d](e) @f // g & ~h #eval"
WIDE = r"$$\begin{bmatrix}" + " & ".join(map(str, range(1001, 1026))) + r"\end{bmatrix}$$"
LONG = "$$f = " + " + ".join(f"({n}x_1 - 3x_2)^2" for n in range(2, 14)) + "$$"
LONG_LIST = r"It is $\left(" + ", ".join([r"\frac12", *["-1234.5678"] * 20]) + r"\right)$."
WIDE_KEY = f"It is {WIDE[1:-1]}."
LONG_STEP = r"$$\begin{aligned} f &= 1 \\ &" + LONG[4:-2] + r"\end{aligned}$$"
TOO_LONG = [WIDE, WIDE_KEY, LONG, LONG_LIST, LONG_STEP]


def latex_document(body):
    preamble = render("preamble.tex", NO_ASSETS)
    return f"\\documentclass[11pt]{{article}}{preamble}\\begin{{document}}{body}\\end{{document}}"


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        (r"$A^\top A\hat x = A^\top b$", "AᵀAx̂ = Aᵀb"),
        (r"$\lVert -x-b\rVert^2$, $\|-x\|-|-y|$", "‖−x − b‖², ‖−x‖ − |−y|"),
        (r"$\frac12 x - \frac{a+b}{2c}$", "(1/2)x − (a + b)/(2c)"),
        (
            r"$\frac{1}{\frac{2}{3}}$, $\sqrt{x+1}$, $\frac{2\sqrt{3}}{3}$",
            "1/(2/3), √(x + 1), 2√3/3",
        ),
        (r"$\frac{1}{2\sqrt3}$, $\sqrt{3}x$, $1 \div \frac12$", "1/(2√3), (√3)x, 1 ÷ (1/2)"),
        (r"$x^23$, $x_{10}$, $x^{q+1}$, $(A^\top A)^{-1}$", "x²3, x₁₀, x^(q+1), (AᵀA)⁻¹"),
        (r"$\{x \in \mathbb{R}^3 \mid x_1 \not= 1{,}5\}$", "{x ∈ ℝ³ ∣ x₁ ≠ 1,5}"),
        (r"$\operatorname{rank}(A) = \det Q \text{ if } y$", "rank(A) = det Q if y"),
        (r"$5 or $6, \$7 and $x$", "$5 or $6, $7 and x"),
        ("`$x$` and $a_1 * b_1 * c$", "$x$ and a₁ ∗ b₁ ∗ c"),
        ("$$a\n- b$$", "    a − b"),
        ("| $|t|$ | y |\n|--:|:--|\n| 1000 | 2 |", " |t|  y\n────  ─\n1000  2"),
        ("3. a\n4. b", "3. a\n4. b"),
        (r"$g = \begin{cases}1 & a \\ 22 & b\end{cases}$", "g = ⎧ 1   a\n    ⎩ 22  b"),
    ],
)
def test_text(markdown, text):
    assert to_text(markdown) == text


def test_matrices_line_up_in_text():
    markdown = r"$$A = \begin{bmatrix} 1 & -\tfrac12 \\ -30 & 4 \\ 5 & \end{bmatrix}$$"
    assert to_text(markdown).splitlines() == [
        "        ⎡   1  −1/2 ⎤",
        "    A = ⎢ −30     4 ⎥",
        "        ⎣   5       ⎦",
    ]


def test_long_text_is_wrapped_and_loses_nothing():
    narrow = to_text(LONG, 40)
    assert max(map(len, narrow.splitlines())) <= 40
    assert squeezed(narrow) == squeezed(to_text(LONG, 1000))


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        (r"\alhpa", r"Did you mean `\alpha`"),
        (r"\input{/etc/passwd}", r"`\input` is not a supported"),
        (r"\text{\input{a}}", r"`\input` cannot stand inside"),
        (r"\frac{1}{2", "`}` is missing"),
        (r"\frac{1}", "lacks its argument"),
        ("a}", "never opened"),
        ("x^^5c", "lacks its argument"),
        ("x^a^b", "need braces"),
        (r"\left( x", r"`\right` is missing"),
        (r"\begin{bmatrix} 1 \end{pmatrix}", r"`\end{bmatrix}` is missing"),
        (r"\begin{tikzcd} 1 \end{tikzcd}", "is not among"),
        (r"\begin{array}{r} 1 & 2 \end{array}", "for each of its columns"),
        ("5%", "cannot stand alone"),
        ("{" * 5000, "nested more than"),
    ],
    ids=lambda text: text[:30],
)
@pytest.mark.parametrize("write", [to_text, to_html, to_typst, to_latex])
def test_bad_tex_is_refused_with_its_reason(write, formula, reason):
    with pytest.raises(UserError) as refusal:
        write(f"Let ${formula}$.")
    assert reason in str(refusal.value)


def test_an_unclosed_display_is_refused():
    with pytest.raises(UserError, match="no closing"):
        to_html("$$x + 1")


def test_html_holds_no_markup_of_the_writer():
    html = to_html("<script>a</script> [x](javascript:b) ![y](https://example.org/y.png) $a<b$")
    assert {node.tag for node in tree(html).iter()} == {"div", "p", "a", "math", "mi", "mo"}
    assert 'href="javascript' not in html
    assert "style=" not in to_html("| a |\n|--:|\n| 1 |")


def test_mathml_scripts_take_a_whole_matrix():
    power = tree(to_html(r"$\begin{bmatrix}1&2\\3&4\end{bmatrix}^{-1}$")).find(".//msup")
    base, exponent = power
    assert [[cell[0].text for cell in row] for row in base.iter("mtr")] == [["1", "2"], ["3", "4"]]
    assert "".join(exponent.itertext()) == "−1"


@pytest.mark.parametrize("text", [AWKWARD, "= a", "- a", "+ a", "1. a", "/ a: b", "a--b"])
def test_escaped_text_prints_unchanged(text):
    markdown = escape_markdown(text)
    assert to_text(markdown, 200) == text
    assert "".join(tree(to_html(markdown)).itertext()) == text
    assert squeezed(pages(compile_pdf(to_typst(markdown), NO_ASSETS))[0]) == squeezed(text)


@pytest.mark.parametrize("markdown", TOO_LONG, ids=range(len(TOO_LONG)))
def test_no_formula_runs_off_a_pdf_page(markdown):
    page = PdfReader(io.BytesIO(compile_pdf(to_typst(markdown), NO_ASSETS))).pages[0]
    starts = []

    def note(text, matrix, text_matrix, *_):
        starts.extend([matrix[4] + matrix[0] * text_matrix[4]] * bool(text.strip()))

    page.extract_text(visitor_text=note)
    assert 70 < min(starts) < max(starts) < page.mediabox.width - 70


def test_a_formula_keeps_its_punctuation_in_html():
    page = tree(to_html("So $x$, and $y$ too."))
    assert ["".join(span.itertext()) for span in page.iter("span")] == ["x,"]
    assert "".join(page.itertext()) == "So x, and y too."


def test_a_long_sum_breaks_between_terms_and_keeps_its_result():
    terms = " + ".join([r"12 \cdot 34"] * 6)
    pieces = ["".join(math.itertext()) for math in tree(to_html(f"${terms} = 0$")).iter("math")]
    assert pieces == ["12⋅34", *["+12⋅34"] * 4, "+12⋅34=0"]


@needs_pdflatex
def test_no_formula_runs_off_a_latex_page(tmp_path):
    body = to_latex("\n\n".join([*TOO_LONG, escape_markdown(AWKWARD)]))
    pdf, log = pdflatex(latex_document(body), tmp_path)
    assert "Overfull" not in log
    assert "1025" in pages(pdf)[0]
    assert squeezed(AWKWARD) in squeezed(pages(pdf)[0])


@pytest.fixture(scope="module")
def accepted():
    """Every symbol, and whatever the reader accepts of seeded random TeX."""
    tokens = r"""x A 1 4.5 . + - = < : , ; / | \| ( ) [ ] \{ { } { } ^ _ ' " ` @ * & \\ ~ \quad
    \frac \tfrac \sqrt \hat \vec \overline \underbrace \boxed \phantom \left( \right) \right.
    \text{a\%b"} \text{} \textbf{x} \operatorname{f} \mathbb \mathbf \bm \not \in \sum \min \binom
    \overset \top \dots \# \$ é Ж α ² ≤ 中 \hline \big""".split()  # noqa: SIM905
    random = Random(1)
    formulas = [f"a {command} b" for command in symbols.COMMANDS]
    while len(formulas) < 600:
        formula = " ".join(random.choices(tokens, k=random.randint(1, 7)))
        if name := random.choice(["", "", "", "bmatrix", "aligned", "cases", "gathered"]):
            formula = rf"\begin{{{name}}} {formula} \end{{{name}}}"
        try:
            to_text(f"${formula}$")
        except UserError:
            continue
        formulas.append(formula)
    return "\n\n".join(f"p ${formula}$ q $${formula}$$" for formula in formulas) + "\n\nFinished"


def test_whatever_is_accepted_prints_as_html_and_pdf(accepted):
    assert len(tree(to_html(accepted)).findall("div")) > 590  # a few formulas are empty
    last = PdfReader(io.BytesIO(compile_pdf(to_typst(accepted), NO_ASSETS))).pages[-1]
    assert "Finished" in last.extract_text()


@needs_pdflatex
def test_whatever_is_accepted_compiles_in_pdflatex(accepted, tmp_path):
    alphabet = " ".join(map(chr, [*range(0xA0, 0x530), *range(0x1E00, 0x2300)]))
    pdf, _ = pdflatex(latex_document(to_latex(f"{alphabet}\n\n{accepted}")), tmp_path)
    assert "Finished" in PdfReader(io.BytesIO(pdf)).pages[-1].extract_text()
