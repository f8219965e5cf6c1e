"""Compiles Typst to PDF."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path

import typst

from grader.support.errors import UserError
from grader.typeset.markdown import one_line
from grader.typeset.typst import typst_string


@cache
def _compiler(overrides: Path | None) -> typst.Compiler:
    """A template can read only the files in its own folder, such as a logo or a font."""
    root = overrides or Path(str(files("grader.templates")))
    return typst.Compiler(root=root, font_paths=typst.Fonts(font_paths=[root]))


def compile_pdf(source: str, overrides: Path | None, *, tagged: bool = True) -> bytes:
    # Typst reuses the layout of text that it has met before at the same place in a source. All of
    # an `eval` is one place, which saves a third of the time. Only the plain source locates errors.
    for form in (f'#eval({typst_string(source)}, mode: "markup")', source):
        try:
            pdf = _compiler(overrides).compile(form.encode(), format="pdf", pdf_tags=tagged)
        except typst.TypstError as error:
            diagnostic = error.diagnostic
        else:
            assert isinstance(pdf, bytes)
            return pdf
    raise UserError(f"The PDF could not be typeset.\n{diagnostic}".strip())


def missing_glyphs(texts: Iterable[str], templates: Path | None = None) -> str:
    """The characters that no font has, which a PDF would show as empty boxes."""

    def missing(characters: list[str]) -> str:
        if not characters:
            return ""
        source = f"#set document(date: auto)\n#{typst_string(' '.join(characters))}"
        try:  # PDF/A forbids the empty box, so Typst reports it
            _compiler(templates).compile(source.encode(), format="pdf", pdf_standards="a-2b")
        except typst.TypstError:
            half = len(characters) // 2
            return (
                missing(characters[:half]) + missing(characters[half:]) if half else characters[0]
            )
        return ""

    used = {character for text in texts for character in one_line(text) if not character.isascii()}
    return missing(sorted(c for c in used if unicodedata.category(c) != "Cf"))
