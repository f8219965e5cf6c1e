from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

import pytest


@pytest.fixture
def export(grade):
    def run(platform, name, edit, status=0):
        Path("look/export").mkdir(parents=True)
        built_in = files("grader.templates").joinpath("export", name).read_text("utf-8")
        Path("look/export", name).write_text(edit(built_in), "utf-8")
        Path("spec.yaml").write_text("templates: look\nproblems: [{id: p, type: projection}]")
        out = {"moodle": "q.xml", "canvas": "q.zip"}[platform]
        options = ["--to", platform, "--variants", "2", "--out", out]
        return grade("export", "spec.yaml", *options, status=status).output

    return run


def test_a_comment_may_stand_above_the_declaration(export):
    export("moodle", "moodle.xml.j2", lambda text: "{# mine #}\n\n" + text)
    assert ElementTree.parse("q.xml").getroot().tag == "quiz"


@pytest.mark.parametrize(
    ("platform", "name"), [("moodle", "moodle.xml.j2"), ("canvas", "canvas_meta.xml.j2")]
)
def test_a_template_that_gives_faulty_xml_is_named(export, platform, name):
    assert f"export/{name} gives faulty XML" in export(platform, name, lambda t: t + "<a>", 2)
    assert not list(Path().glob("q.*"))
