"""An author's figures, data files and written parts, in every format."""

import base64
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

from grader.model.stamp import stamps_in
from grader.release import Release
from tests.typeset.reading import needs_pdflatex, pages, pdflatex, squeezed

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60"><circle r="40"/></svg>'
SPEC = r"""
instructions: See ![a dot](dot.svg)
files: [faces.csv]
problems:
  - id: big
    type: least_squares
    ask: [x]
    given: {A: ROWS, b: ENTRIES}
    text: "Fit ![the *red* plot](<my plots/red.png>) with `![not](one.png)`."
  - id: q
    type: question
    let: {n: "random_integer(2, 9)"}
    text: Let $n = {{ n }}$.
    parts:
      double: {ask: Give $2n$., key: 2 * n}
      why:
        ask: Why is (a) even?
        written: true
        solution: It is twice {{ n }}, a whole number.
        rubric: {Names the factor: 2, Concludes: 1}
""".replace("ROWS", str([[1, n] for n in range(40)])).replace("ENTRIES", str(list(range(40))))
ALL = "pdf,html,tex,md,ipynb,txt"


@pytest.fixture
def generate(grade):
    Path("my plots").mkdir()
    Image.new("RGB", (2400, 1200), "red").save("my plots/red.png")
    Path("dot.svg").write_text(SVG)
    Path("faces.csv").write_text("1,2\n")

    def run(formats, *options, spec=SPEC, status=0):
        Path("spec.yaml").write_text(spec)
        arguments = ["spec.yaml", "--count", 2, "--format", formats, "--out", "hw", *options]
        return grade("generate", *arguments, status=status).output

    return run


def own(name, side="students"):
    return Path("hw", side, "s001", name)


def cells(side="students"):
    found = json.loads(own("submission.ipynb", side).read_text(encoding="utf-8"))["cells"]
    return [cell | {"source": "".join(cell["source"])} for cell in found]


def test_a_figure_reaches_every_format(generate):
    generate(ALL)
    red = Path("my plots/red.png").read_bytes()
    address = f"data:image/png;base64,{base64.b64encode(red).decode()}"
    html = own("sheet.html").read_text(encoding="utf-8")
    assert f'src="{address}" alt="the red plot"' in html and "data:image/svg+xml" in html
    assert "![not](one.png)" in html
    assert any(f"]({address})" in cell["source"] for cell in cells())
    images = [image for page in PdfReader(own("sheet.pdf")).pages for image in page.images]
    assert [image.image.size for image in images] == [(2400, 1200)]
    for name, link in (("sheet.md", r"[^`]!\[.*?\]\((.*?)\)"), ("sheet.tex", r"graphics\{(.*?)\}")):
        linked = re.findall(link, own(name).read_text(encoding="utf-8"))
        assert len(linked) == 2 and own(linked[1]).read_bytes() == red and own(linked[0]).exists()
    assert "[Figure: the red plot]" in own("submission.py").read_text(encoding="utf-8")


@needs_pdflatex
@pytest.mark.parametrize(("side", "name"), [("students", "sheet"), ("solutions", "solution")])
def test_latex_finds_its_figures_and_keeps_them_within_the_margins(generate, side, name):
    generate("tex")
    source = own(f"{name}.tex", side)
    _, log = pdflatex(source.read_text(encoding="utf-8"), source.parent)
    assert "Overfull" not in log


@pytest.mark.parametrize("kind", ["JPEG", "GIF"])
def test_a_figure_is_known_by_its_content(generate, kind):
    Image.new("RGB", (30, 20), "red").save("my plots/red.png", kind)
    generate("pdf,tex")
    linked = re.findall(r"graphics\{(.*?)\}", own("sheet.tex").read_text(encoding="utf-8"))
    assert Image.open(own(linked[1])).format == {"GIF": "PNG"}.get(kind, kind)


@pytest.mark.parametrize("name", ["my plots/red.png", "dot.svg"])
def test_a_damaged_figure_is_refused_by_name(generate, name):
    Path(name).write_bytes(Path(name).read_bytes()[:-20] if "svg" in name else b"\x89PNG cut")
    assert f"{name} is damaged" in generate("html", status=2)


def test_a_changed_figure_or_file_is_a_correction(generate):
    generate("html")
    Path("faces.csv").write_text("3,4\n")
    Path("dot.svg").write_text(SVG.replace("40", "20"))
    refusal = generate("html", status=2)
    assert "the figure dot.svg changed" in refusal and "the file faces.csv changed" in refusal
    assert own("faces.csv").read_text() == "1,2\n"
    generate("html", "--amend")
    assert own("faces.csv").read_text() == own("faces.csv", "solutions").read_text() == "3,4\n"


def test_a_large_file_takes_room_once(generate):
    Path("faces.csv").write_text("1,2\n" * 2_200_000)
    generate("ipynb")
    assert "Put faces.csv beside this notebook" in cells()[0]["source"]
    assert own("faces.csv").samefile("hw/students/s002/faces.csv")


def test_a_written_part_has_room_and_only_the_solution_has_its_answer(generate):
    generate(ALL)
    for name in ("pdf", "html", "tex", "md"):
        sheet, solution = (
            squeezed("".join(pages(data)) if name == "pdf" else data.decode())
            for data in (
                own(f"sheet.{name}").read_bytes(),
                own(f"solution.{name}", "solutions").read_bytes(),
            )
        )
        for said in ("a whole number", "Names the factor (2)", "Concludes (1)"):
            assert squeezed(said) in solution and squeezed(said) not in sheet, (name, said)
        assert "Handin" in sheet and "photograph" in sheet
    assert 'class="box wide"' in own("sheet.html").read_text(encoding="utf-8")
    (place,) = [cell for cell in cells() if cell["metadata"].get("tags") == ["answer:q_why"]]
    assert place["cell_type"] == "markdown"


@pytest.mark.parametrize("suffix", ["py", "txt", "ipynb"])
def test_each_starter_is_blank_and_each_solution_is_whole(generate, grade, suffix):
    generate(ALL)
    stamp = Release.load(Path("hw")).stamp("s001")
    for side, statuses in [
        ("students", ["missing"] * 3),
        ("solutions", ["correct", "correct", "unmarked"]),
    ]:
        path = own(f"submission.{suffix}", side)
        assert stamps_in(path.read_text(encoding="utf-8")) == (stamp,)
        result = json.loads(grade(path, "--json").stdout)
        assert [part["status"] for part in result["parts"]] == statuses


def run_alone(sources, folder, blocked):
    """As IPython runs cells, in an empty folder."""
    script = f"""
import json, sys
from IPython import InteractiveShell
shell = InteractiveShell.instance()
shell.register_magic_function(lambda line: print("pip", line), magic_name="pip")
sys.modules.update(dict.fromkeys({blocked}))
for cell in json.load(sys.stdin):
    shell.run_cell(cell, store_history=True)
"""
    folder.mkdir()
    environment = os.environ | {"IPYTHONDIR": str(folder / ".ipython")}
    options = {"cwd": folder, "env": environment, "capture_output": True, "text": True}
    return subprocess.run(
        [sys.executable, "-c", script], input=json.dumps(sources), **options
    ).stdout


def code(side="students"):
    return [cell["source"] for cell in cells(side) if cell["cell_type"] == "code"]


def test_a_notebook_runs_alone_and_says_what_to_do_without_us(generate, tmp_path):
    generate("ipynb")
    peek = "print(big_given_A.shape, open('faces.csv').read())"
    said = run_alone([*code(), peek], tmp_path / "colab", ["grader"])
    assert "(40, 2) 1,2" in said and "not installed here" in said and "Error" not in said


def test_a_notebook_checks_itself_with_nothing_beside_it(generate, tmp_path):
    generate("ipynb")
    said = run_alone(code("solutions"), tmp_path / "hub", [])
    assert re.search(r"big_x\s+1 ?/ ?1", said) and "Error" not in said, said


def test_a_notebook_installs_from_the_source_that_the_spec_names(generate, tmp_path):
    source = "https://example.edu/orthograde-0.1.0-py3-none-any.whl"
    generate("ipynb", spec=f"install: {source}{SPEC}")
    assert f'pip install --quiet "{source}"' in run_alone(code(), tmp_path / "colab", ["grader"])


def test_a_moodle_worksheet_gets_the_zip_that_hands_out_each_folder(generate, grade):
    def issued(*rows):
        header = "Identifier,Full name,Email address,Status,Grade,Last modified (grade)\n"
        Path("sheet.csv").write_text(header + "".join(f"{row},No submission,,-\n" for row in rows))
        grade("generate", "projections", "--roster", "sheet.csv", "--format", "md", "--out", "hw")
        return zipfile.ZipFile(io.BytesIO(Path("hw/handout-moodle.zip").read_bytes()))

    ada, bo = "Participant 6,Ada Byron,ada@example.edu", "Participant 9,Bo_Li,bo@example.edu"
    issued(ada)
    archive = issued(ada, bo)
    assert {name: archive.read(name) for name in archive.namelist()} == {
        f"{folder}_assignfeedback_file/{path.name}": path.read_bytes()
        for folder, id in (("Ada Byron_6", "ada"), ("Bo Li_9", "bo"))
        for path in Path(f"hw/students/{id}@example.edu").iterdir()
    }
