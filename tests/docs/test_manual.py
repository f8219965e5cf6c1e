"""The manual is run: each page's `sh` blocks, in order, after its titled files are written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grader.cli import grade as grade_command

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


@pytest.mark.skipif(not shutil.which("bash"), reason="the manual's commands need bash")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(language == "sh" for language, _, _ in blocks(page))],
    ids=lambda page: page.name,
)
def test_the_commands_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "HOME": str(tmp_path), "XDG_CONFIG_HOME": ""}
    for language, title, body in blocks(page):
        if title:
            (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title).write_text(body, encoding="utf-8")
        elif language == "sh":
            done = subprocess.run(
                ["bash", "-euo", "pipefail", "-c", body],
                cwd=tmp_path,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, f"{body}\n{done.stdout}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", text):
        assert (page.parent / target).exists(), target


def test_the_reference_is_up_to_date(grade):
    stored = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert grade("list", "--markdown").stdout == stored, "run `make reference`"


def test_the_readme_shows_real_output(grade):
    (shown,) = [body for language, _, body in blocks(ROOT / "README.md") if language == "text"]
    output = grade(ROOT / "examples/homework/submission.py").stdout
    assert shown.split() == output.split()


@pytest.mark.parametrize("name", ["", *grade_command.list_commands(None)])
def test_every_help_has_an_example(grade, name):
    assert re.search(r"Examples?:\n +grade ", grade(*name.split(), "--help").stdout)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("grade gen", "plain,generate"),
        ("grade sub", "file,sub"),
        ("grade check least", "plain,least-squares"),
        ("grade list pd_pa", "plain,pd_parameter"),
        ("grade generate hw.yaml --format pdf,ip", "plain,pdf,ipynb"),
        ("grade serve --spec least", "plain,least-squares"),
        ("grade hw.py --fa", "plain,--fail-under"),
    ],
)
def test_shell_completion(typed, offered):
    words = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    done = subprocess.run(
        [sys.executable, "-m", "grader"],
        env=os.environ | words | {"_GRADE_COMPLETE": "bash_complete"},
        capture_output=True,
        text=True,
    )
    assert offered in done.stdout.splitlines()
