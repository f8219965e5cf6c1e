"""Wording as Unicode text, for terminals and the comments of a starter."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from grader.typeset.formula import (
    Row,
)
from grader.typeset.markdown import Element, parse
from grader.typeset.text_boxes import Box, box_of, display_lines, pad, width_of

_NO_BREAK = "\ue000"  # stands for a space within a short formula while a paragraph is wrapped


@lru_cache(maxsize=512)
def to_text(markdown: str, width: int = 80) -> str:
    """Paragraphs and formulas are wrapped at `width`; matrices, tables and code never are."""
    return "\n".join(line.rstrip() for line in _blocks(parse(markdown), width))


@lru_cache(maxsize=4096)
def _boxed(element: Element) -> Box:
    return box_of(element.formula)


def _spans(line: Iterable[Element]) -> Iterator[str | Row]:
    """The text of a paragraph, and between it the formulas that take several lines."""
    for element in line:
        if element.kind == "math":
            box = _boxed(element)
            if len(box.lines) > 1:
                yield element.formula
            else:
                text = box.lines[0].strip()
                yield text.replace(" ", _NO_BREAK) if box.width < 30 else text
        elif element.kind == "figure":
            yield f"[Figure: {element.words}]" if element.words else "[Figure]"
        elif element.kind == "hardbreak":
            yield []
        elif element.kind in ("text", "code_inline"):
            yield element.text
        else:
            yield from _spans(element.children)
            if element.kind == "link" and [c.text for c in element.children] != [element.text]:
                yield f" ({element.text})"


@lru_cache(maxsize=1024)
def _wrap(text: str, width: int) -> list[str]:
    lines: list[str] = []
    used = 0
    for word in text.split():
        size = width_of(word)
        if lines and used + 1 + size <= width:
            lines[-1] += " " + word
            used += 1 + size
        else:
            lines.append(word)
            used = size
    return [line.replace(_NO_BREAK, " ") for line in lines]


def _paragraph(line: list[Element], width: int) -> list[str]:
    lines: list[str] = []
    text = ""
    for span in _spans(line):
        if isinstance(span, str):
            text += span if text or not lines else span.lstrip(".,; ")
        else:
            lines += _wrap(text, width) + (display_lines(span, width) if span else [])
            text = ""
    return lines + _wrap(text, width)


def _grid(table: Element) -> list[str]:
    rows = [
        [" ".join(_paragraph(c.children, 1000)) for c in row.children] for row in table.children
    ]
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    aligns = [cell.text for cell in table.children[0].children]
    rows.insert(1, ["─" * width for width in widths])
    return ["  ".join(map(pad, row, widths, aligns)) for row in rows]


def _blocks(blocks: list[Element], width: int) -> list[str]:
    lines: list[str] = []
    for block in blocks:
        lines += [""] if lines else []
        match block.kind:
            case "display":
                lines += ["    " + line for line in display_lines(block.formula, width - 4)]
            case "fence":
                lines += ["    " + line for line in block.text.split("\n")]
            case "blockquote":
                lines += ["│ " + line for line in _blocks(block.children, width - 2)]
            case "bullet_list" | "ordered_list":
                for place, item in enumerate(block.children):
                    mark = "• " if block.kind == "bullet_list" else f"{int(block.text) + place}. "
                    for line in _blocks(item.children, width - len(mark)):
                        lines.append(mark + line)
                        mark = " " * len(mark)
            case "table":
                lines += _grid(block)
            case "figure":
                lines += _paragraph([block], width)
            case "hr":
                lines.append("─" * min(width, 40))
            case _:
                lines += _paragraph(block.children, width)
    return lines
