"""Joins PDFs one at a time. pypdf's own writer holds them all: 0.8 GB for 3,000 exam papers."""

import io
from collections.abc import Iterable
from typing import Any

from pypdf import PdfReader
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    IndirectObject,
    NameObject,
    NumberObject,
    PdfObject,
)


class _Output:
    def __init__(self) -> None:
        self.file = io.BytesIO()
        self.file.write(b"%PDF-1.7\n%\x80\x80\x80\x80\n")
        self.places: list[int] = []  # where each object starts; they are numbered from 1

    def reserve(self) -> IndirectObject:
        self.places.append(0)
        return IndirectObject(len(self.places), 0, None)

    def write(self, reference: IndirectObject, value: PdfObject) -> IndirectObject:
        self.places[reference.idnum - 1] = self.file.tell()
        self.file.write(b"%d 0 obj\n" % reference.idnum)
        value.write_to_stream(self.file)
        self.file.write(b"\nendobj\n")
        return reference

    def copy(self, value: Any, copied: dict[int, IndirectObject]) -> Any:
        """Write all that a value refers to, and return it with the references renumbered."""
        if isinstance(value, IndirectObject):
            if value.idnum not in copied:
                copied[value.idnum] = self.reserve()
                self.write(copied[value.idnum], self.copy(value.get_object(), copied))
            return copied[value.idnum]
        if isinstance(value, ArrayObject | DictionaryObject):
            for key, inner in list(value.items()):
                value[key] = self.copy(inner, copied)
        return value

    def finish(self, catalog: IndirectObject) -> bytes:
        start, size = self.file.tell(), len(self.places) + 1
        self.file.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        self.file.writelines(b"%010d 00000 n \n" % place for place in self.places)
        trailer = b"trailer\n<< /Size %d /Root %d 0 R >>\nstartxref\n%d\n%%%%EOF\n"
        self.file.write(trailer % (size, catalog.idnum, start))
        return self.file.getvalue()


def _dictionary(kind: str, **entries: PdfObject) -> DictionaryObject:
    entries["Type"] = NameObject(f"/{kind}")
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def join(pdfs: Iterable[bytes], *, double_sided: bool) -> bytes:
    """The pages of PDFs that Typst wrote. If `double_sided`, each PDF starts on a new leaf."""
    output = _Output()
    tree, pages = output.reserve(), ArrayObject()
    for pdf in pdfs:
        reader = PdfReader(io.BytesIO(pdf))
        copied = {reader.root_object.raw_get("/Pages").idnum: tree}
        pages.extend(output.copy(page.indirect_reference, copied) for page in reader.pages)
        if double_sided and len(pages) % 2:
            size = reader.pages[-1].mediabox
            blank = _dictionary("Page", Parent=tree, MediaBox=size, Resources=DictionaryObject())
            pages.append(output.write(output.reserve(), blank))
    output.write(tree, _dictionary("Pages", Kids=pages, Count=NumberObject(len(pages))))
    return output.finish(output.write(output.reserve(), _dictionary("Catalog", Pages=tree)))
