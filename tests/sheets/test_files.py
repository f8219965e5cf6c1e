import ast
import io
import json
import re
from html import unescape

import numpy as np
import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace
from pypdf import PdfReader

from grader.catalog import Catalog, built_in_types
from grader.model.problems import Problem, ProblemSet
from grader.release.sheets import FORMATS, Style, class_files, missing_glyphs, student_files
from grader.spec.issuer import Issuer
from grader.spec.loader import parse_spec
from grader.submission import read_submission
from grader.support.assets import Assets, read_templates
from grader.support.errors import UserError
from grader.typeset import to_text
from tests.types.helpers import draw_set
from tests.typeset.reading import needs_pdflatex, pages, pdflatex, squeezed

# x = (7919, -6007), which no given spells out.
BOOK = Problem(
    id="book",
    type="least_squares",
    given={"A": [[0, 1], [1, 1], [2, 1]], "b": [-6006, 1910, 9832]},
    ask=("x", "residual"),
)
TASKS = tuple(Problem(id=n, type="code", given={"function": n}) for n in ("rank", "in_span"))
HOMEWORK = ProblemSet(title="Homework 3", student="ada", name="Ada", problems=(BOOK, *TASKS))
AWKWARD = r"<b>Bo</b> #x $y$ 5% \input{a} {{7*7}} [z] *w* // coding: rot13"


def written(problem_set=HOMEWORK, templates=None, **style):
    assets = Assets(templates=read_templates(templates) if templates else {})
    return student_files(problem_set, Catalog(assets=assets), Style(**style))


def run(source):
    names = {}
    exec(compile(source, "submission.py", "exec"), names)
    return names


def issued(problems):
    spec = parse_spec("problems:\n" + "".join(f"  - {problem}\n" for problem in problems))
    return draw_set(Issuer(spec.catalog, spec.conventions, "seed"), spec, "ada", "Ada")


@pytest.fixture(scope="module")
def every_format():
    return written(formats=FORMATS)


def test_without_formats_only_the_submissions_are_written():
    sides, names = ("students", "solutions"), ("submission.py", "problems.json")
    assert set(written(formats=())) == {f"{side}/{name}" for side in sides for name in names}


def test_the_starter_has_the_givens_and_no_answers(every_format):
    starter = every_format["students/submission.py"]
    names = run(starter)
    assert names["book_x"] is names["book_residual"] is ...
    assert names["rank"](np.eye(2)) is None
    assert names["book_given_A"].tolist() == [[0, 1], [1, 1], [2, 1]]
    assert read_submission("submission.py", starter).find("book_x") is None


def test_the_solution_holds_the_answers_and_every_function(every_format):
    names = run(every_format["solutions/submission.py"])
    assert names["book_x"] == [7919, -6007]
    assert names["book_residual"] == [-1, 2, -1]
    assert names["rank"](np.ones((2, 3))) == 1
    assert names["in_span"](np.ones((2, 1)), np.array([3.0, 3.0]))


def test_only_the_solutions_hold_the_key(every_format):
    for path, data in every_format.items():
        if path.endswith(".pdf"):
            text = "".join(pages(data)) + str(PdfReader(io.BytesIO(data)).metadata)
        else:
            text = data.decode()
        if path.startswith("students/"):
            assert "7919" not in text, path
        elif not path.endswith((".svg", ".json")):
            assert "7919" in text, path


def test_a_notebook_states_the_problems_and_ends_with_the_check(every_format):
    cells = json.loads(every_format["students/submission.ipynb"])["cells"]
    sources = ["".join(cell["source"]) for cell in cells]
    assert sources[-1].endswith("check(problems=orthograde_problems)")
    assert any(r"\begin{bmatrix}" in source for source in sources)
    code = [s for s, cell in zip(sources[:-1], cells, strict=False) if cell["cell_type"] == "code"]
    assert run("\n".join(code))["book_x"] is ...


def test_html_loads_nothing(every_format):
    assert not re.search(rb"<script|<link|src=|url\(|@import", every_format["students/sheet.html"])


def test_pdfs_are_the_same_each_time_and_undated(every_format):
    pdf = every_format["students/sheet.pdf"]
    written(replace(HOMEWORK, name="Bo"))  # Typst reuses layouts, which must leave no trace
    assert written(formats=FORMATS)["students/sheet.pdf"] == pdf
    assert b"CreationDate" not in pdf
    assert b"CreateDate" not in pdf


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_paper(paper, size):
    box = PdfReader(io.BytesIO(written(paper=paper)["students/sheet.pdf"])).pages[0].mediabox
    assert (round(box.width), round(box.height)) == size


def with_everywhere(text):
    problems = (replace(BOOK, title=text),)
    return ProblemSet(title=text, course=text, due=text, name=text, student="7", problems=problems)


def test_names_and_titles_stay_text():
    out = written(with_everywhere(AWKWARD), formats=FORMATS)
    html = out["students/sheet.html"].decode()
    assert "<b>" not in html
    assert unescape(html.partition("<body>")[2]).count(AWKWARD) == 5
    assert to_text(out["students/sheet.md"].decode(), 999).count(AWKWARD) == 5
    assert squeezed(pages(out["students/sheet.pdf"])[0]).count(squeezed(AWKWARD)) == 5 + 2  # footer


@needs_pdflatex
def test_names_and_titles_stay_text_in_latex(tmp_path):
    source = written(with_everywhere(AWKWARD), formats=("tex",))["students/sheet.tex"]
    pdf, log = pdflatex(source.decode(), tmp_path)
    assert "Overfull" not in log
    assert squeezed(pages(pdf)[0]).count(squeezed(AWKWARD)) >= 5


def test_other_markdown_readers_print_html_images_and_prices_as_text():
    instructions = "<b>x</b> ![a](b.png) `<i>$` for $5 or $6, if $a<b$"
    out = written(replace(HOMEWORK, name="$y$", instructions=instructions), formats=("md", "ipynb"))
    markdown = out["students/sheet.md"].decode()
    assert not re.search("<b>|<img", MarkdownIt().render(markdown))
    assert r"`<i>$` for \$5 or \$6, if $a<b$" in markdown
    cell = "".join(json.loads(out["students/submission.ipynb"])["cells"][0]["source"])
    assert MarkdownIt().render(cell).count("<span>$</span>") == 4


def test_a_starter_wraps_a_long_list_of_choices():
    problem = Problem(id="q", type="definiteness", given={"Q": [[1, 2], [2, 1]]}, ask=("class",))
    starter = written(ProblemSet(problems=(problem,)), formats=())[
        "students/submission.py"
    ].decode()
    assert '"negative_semidefinite"' in starter
    assert max(map(len, starter.splitlines())) < 100


@pytest.mark.parametrize(
    ("A", "v", "many"),
    [([[1], [2]], [2, 4], False), ([[1], [2]], [2, 5], True), ([[1, 2], [2, 4]], [2, 4], True)],
)
def test_a_solution_says_when_other_answers_are_right(A, v, many):
    problem = Problem(id="p", type="membership", given={"A": A, "v": v})
    solution = written(ProblemSet(problems=(problem,)), formats=("md",))["solutions/solution.md"]
    assert solution.count(b" (other answers can be right too)\n\n") == many


def test_a_key_that_is_a_root_comes_with_its_decimals():
    given = {"A": [[1], [1]], "b": [2, 0]}
    problem = Problem(id="p", type="projection", given=given, ask=("distance",))
    key = class_files([ProblemSet(problems=(problem,))], Catalog(), Style(exam=True))["key.pdf"]
    assert "≈1.4142" in squeezed(pages(key)[0])


@pytest.mark.parametrize(
    "text", [AWKWARD, "a\nraise X", "a\rraise X", "a\x0c\x00\u2028raise X", '"""', "a\\"]
)
def test_no_name_changes_what_a_starter_does(text):
    def code(name):
        out = written(with_everywhere(name), formats=())
        return [ast.dump(ast.parse(source)) for path, source in out.items() if ".py" in path]

    assert code(text) == code("plain")


def test_names_in_other_alphabets_print():
    name = "Zoë Nguyễn Łukasz Παπαδοπούλου Жукова"
    assert name in pages(written(replace(HOMEWORK, name=name))["students/sheet.pdf"])[0]
    assert missing_glyphs([name, "plain"]) == ""


def test_characters_that_no_font_has_are_reported():
    unassigned = "\u0378\U0003fff0"
    assert missing_glyphs(["Zoë " + unassigned[1], "Жукова " + unassigned[0]]) == unassigned


def test_a_given_never_takes_the_name_of_an_answer():
    clash = replace(BOOK, id="p_given", ask=("x",))
    point = Problem(id="p", type="optimality", given=BOOK.given | {"x": [1, 2]})
    names = run(written(ProblemSet(problems=(clash, point)), formats=())["solutions/submission.py"])
    assert names["p_given_x"] == [7919, -6007]
    assert names["p_given_x_"].tolist() == [1, 2]


def test_large_givens_are_loaded_from_files(tmp_path, monkeypatch):
    given = {"A": [[1, n] for n in range(40)], "b": [f"{n * n}/4" for n in range(40)]}
    out = written(ProblemSet(problems=(replace(BOOK, given=given),)), formats=())
    for path, data in out.items():
        if path.startswith("students/"):
            (tmp_path / path.removeprefix("students/")).write_bytes(data)
    monkeypatch.chdir(tmp_path)
    names = run(out["students/submission.py"])
    assert names["book_given_A"].tolist() == given["A"]
    assert names["book_given_b"].tolist() == [n * n / 4 for n in range(40)]


def test_a_problem_is_not_split_across_pages():
    problems = tuple(replace(BOOK, id=f"p{n}", title=f"Number{n}") for n in range(7))
    sheet = pages(written(ProblemSet(problems=problems))["students/sheet.pdf"])
    assert len(sheet) > 1
    for n in range(7):
        assert [f"Number{n}" in page for page in sheet] == [f"p{n}_residual" in p for p in sheet]


@pytest.mark.parametrize("row", ["7", r"\dfrac{1}{7}"])
def test_a_tall_problem_stays_clear_of_the_footer(row):
    def table(rows):
        return replace(BOOK, id=f"p{rows}", text="| t |\n|-|\n" + f"| ${row}$ |\n" * rows)

    problems = tuple(map(table, range(14, 50, 3)))
    pdf = written(ProblemSet(problems=problems), formats=("pdf",), paper="letter")
    heights = []

    def note(text, matrix, text_matrix, *_):
        heights.extend([matrix[5] + matrix[3] * text_matrix[5]] * ("_residual" in text))

    for page in PdfReader(io.BytesIO(pdf["students/sheet.pdf"])).pages:
        page.extract_text(visitor_text=note)
    assert len(heights) == len(problems)
    assert min(heights) > 64  # the bottom margin is 2.3 cm


def test_an_instructor_overrides_one_template(tmp_path):
    (tmp_path / "sheets").mkdir()
    (tmp_path / "unit.typ").write_text('#let unit = "Faculty"')
    heading = '#import "unit.typ": unit\n#unit of {{ sheet.student }}\n\n'
    (tmp_path / "sheets/heading.typ.j2").write_text(heading)
    out = written(replace(HOMEWORK, name="#Ada"), templates=tmp_path)
    assert pages(out["students/sheet.pdf"])[0].startswith("Faculty of #Ada (ada)")


@pytest.mark.parametrize("fault", ["{{ sheet.nothing }}", "{% if %}", "#nothing"])
def test_a_faulty_template_is_explained(tmp_path, fault):
    (tmp_path / "sheets").mkdir()
    (tmp_path / "sheets/heading.typ.j2").write_text(fault)
    with pytest.raises(UserError, match=r"heading\.typ\.j2|unknown variable: nothing"):
        written(templates=tmp_path)


def test_each_exam_paper_starts_a_leaf_in_roster_order():
    lengths = {"zed": 1, "amy": 4, "kim": 6, "bob": 1, "eve": 1}
    sets = [
        ProblemSet(student=id, problems=tuple(replace(BOOK, id=f"p{n}") for n in range(count)))
        for id, count in lengths.items()
    ]
    out = class_files(sets, Catalog(), Style(exam=True))
    exam, key = pages(out["exam.pdf"]), "".join(pages(out["key.pdf"]))
    firsts = [next(n for n, page in enumerate(exam) if id in page) for id in lengths]
    assert firsts == sorted(firsts)
    assert all(first % 2 == 0 and "Page 1 of" in exam[first] for first in firsts)
    assert len(exam) % 2 == 0
    assert "7919" not in "".join(exam)
    assert key.count("7919") == sum(lengths.values())


def test_an_exam_looks_the_same_whatever_the_verdict():
    def parts(A):
        problem = replace(
            BOOK, given={"A": A, "b": [1, 2, 4]}, ask=("gram_inverse", "left_inverse")
        )
        out = written(ProblemSet(problems=(problem,)), formats=("html",), exam=True)
        return out["students/sheet.html"].partition(b'<ol class="parts">')[2]

    assert b"box" in parts([[1, 2], [2, 4], [3, 6]])
    assert parts([[1, 2], [2, 4], [3, 6]]) == parts([[1, 0], [0, 1], [1, 1]])


def test_a_picture_of_the_answer_is_only_in_the_solution():
    problem = Problem(id="q", type="definiteness", given={"Q": [[1, 2], [2, 1]]})
    out = written(ProblemSet(problems=(problem,)), formats=("html", "tex", "md"))
    pictured = {path for path, data in out.items() if re.search(rb"<svg|tikzpicture", data)}
    assert pictured == {
        f"solutions/{name}" for name in ("solution.html", "solution.tex", "figure-1-1.svg")
    }


@needs_pdflatex
@pytest.mark.parametrize("exam", [False, True])
def test_every_type_compiles_and_stays_within_the_margins(tmp_path, exam):
    types = [name for name in built_in_types() if name != "choice"]
    problem_set = issued(f"{{id: {name}, type: {name}}}" for name in types)
    out = written(problem_set, formats=("pdf", "tex"), exam=exam)
    stem = "students/sheet" if exam else "solutions/solution"
    pdf, log = pdflatex(out[f"{stem}.tex"].decode(), tmp_path)
    assert "Overfull" not in log
    assert PdfReader(io.BytesIO(pdf)).pages
