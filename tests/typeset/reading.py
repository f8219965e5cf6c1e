"""Reads back what was typeset."""

import io
import shutil
import subprocess
import unicodedata
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def pages(pdf):
    """The text of each page, with mathematical letters made plain."""
    texts = (page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)
    return [unicodedata.normalize("NFKC", text) for text in texts]


def squeezed(text):
    return "".join(text.split())


def tree(html):
    return ElementTree.fromstring(f"<div>{html.replace('<wbr>', '').replace('<br>', '')}</div>")


def pdflatex(source, folder):
    """The PDF and the log of a document that must compile."""
    (folder / "doc.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "doc.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = run.stdout.decode(errors="replace")
    assert run.returncode == 0, log[-1500:]
    return (folder / "doc.pdf").read_bytes(), log
