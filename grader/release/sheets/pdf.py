"""Compiles Typst to PDF."""

import shutil
import tempfile
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from multiprocessing.util import Finalize
from pathlib import Path
from typing import TYPE_CHECKING

from grader.support.assets import NO_ASSETS, Assets
from grader.support.errors import UserError
from grader.typeset.figures import Figure, placed
from grader.typeset.markdown import one_line
from grader.typeset.typst import literal, typst_string

if TYPE_CHECKING:
    import typst


@cache
def _compiler(assets: Assets) -> "typst.Compiler":
    """A template can read only the files that came with it, such as a logo or a font."""
    import typst

    readable = assets.templates | {Figure(data).file: data for data in assets.figures.values()}
    if not readable:
        root = Path(str(files("grader.templates")))
    else:
        root = Path(tempfile.mkdtemp(prefix="orthograde-"))
        Finalize(None, shutil.rmtree, (root, True), exitpriority=0)  # a fork skips `atexit`
        for name, data in readable.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(data)
    return typst.Compiler(root=root, font_paths=typst.Fonts(font_paths=[root]))


def compile_pdf(source: str, assets: Assets, *, tagged: bool = True) -> bytes:
    import typst

    source = placed(source, lambda figure: figure.file)
    # Typst reuses the layout of text that it has met before at the same place in a source. All of
    # an `eval` is one place, which saves a third of the time. Only the plain source locates errors.
    for form in (f'#eval({literal(source)}, mode: "markup")', source):
        try:
            pdf = _compiler(assets).compile(form.encode(), format="pdf", pdf_tags=tagged)
        except typst.TypstError as error:
            diagnostic = error.diagnostic
        else:
            assert isinstance(pdf, bytes)
            return pdf
    raise UserError(f"The PDF could not be typeset.\n{diagnostic}".strip())


def missing_glyphs(texts: Iterable[str], assets: Assets = NO_ASSETS) -> str:
    """The characters that no font has, which a PDF would show as empty boxes."""
    import typst

    def missing(characters: list[str]) -> str:
        if not characters:
            return ""
        source = f"#set document(date: auto)\n#{typst_string(' '.join(characters))}"
        try:  # PDF/A forbids the empty box, so Typst reports it
            _compiler(assets).compile(source.encode(), format="pdf", pdf_standards="a-2b")
        except typst.TypstError:
            half = len(characters) // 2
            return (
                missing(characters[:half]) + missing(characters[half:]) if half else characters[0]
            )
        return ""

    used = {character for text in texts for character in one_line(text) if not character.isascii()}
    return missing(sorted(c for c in used if unicodedata.category(c) != "Cf"))
