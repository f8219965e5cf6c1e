"""A program that draws each page of a PDF or SVG file as a PNG file beside it."""

import sys
from pathlib import Path

import typst

_MOST_MEMORY = 2 << 30
# Any page fits 800 by 1600 points, whatever size it claims.
_PAGES = """
#set page(width: auto, height: auto, margin: 0pt, fill: white)
#for number in range(1, {count} + 1) {{
  page(context {{
    let size = measure(image("{name}", page: number, width: 800pt))
    image("{name}", page: number, width: 800pt * calc.min(1, 1600pt / size.height))
  }})
}}
"""


def main(file: Path, most_pages: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    count = 1
    if file.suffix == ".pdf":
        from pypdf import PdfReader

        count = len(PdfReader(file).pages)
    if count > most_pages:
        sys.exit(1)
    source = file.with_name("pages.typ")
    source.write_text(_PAGES.format(count=count, name=file.name), encoding="utf-8")
    pages = file.with_name("{0p}.png")
    typst.compile(source, output=pages, format="png", ppi=144, ignore_system_fonts=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
