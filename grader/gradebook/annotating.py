"""A student's own script, notebook or text, with the feedback written in beside each answer."""

import json
import re
import textwrap
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from typing import Any

from grader.catalog import Catalog
from grader.gradebook.pages import VERDICTS
from grader.gradebook.records import StudentRecord
from grader.model.problems import ProblemSet
from grader.model.result import PartResult, format_points
from grader.submission import SUFFIXES
from grader.support.archive import zipped
from grader.support.errors import UserError
from grader.support.files import decode
from grader.typeset import escape_markdown, to_text
from grader.typeset.markdown import printable
from grader.wording import word

_WIDTH = 92
_COMMENT = "#> "
_TAG = "feedback"


class Annotator:
    def __init__(
        self,
        record: StudentRecord,
        problem_set: ProblemSet,
        catalog: Catalog,
        solved: Container[str],
    ) -> None:
        """The problems whose ids are in `solved` get their solutions."""
        outline = (part for problem in problem_set.problems for part in catalog.outline(problem))
        names = {part.id: part.answer for part in outline}
        parts = record.result.parts if record.result else ()
        self._remarks = {names.get(part.id, part.id): _remark(part) for part in parts}
        score = f"{format_points(record.score or 0)} / {format_points(record.max_score)}"
        self._heading = [
            f"Feedback on {problem_set.title}: {score}",
            *(each.description for each in record.adjustments),
            *(record.result.notes if record.result else ()),
        ]
        self._solutions = list(_solutions(problem_set, catalog, solved))

    def returned(self, name: str, files: Mapping[str, bytes], page: str) -> bytes | None:
        """The file that was handed in as `name`, which an archive's `files` lie under."""
        if name.lower().endswith(".zip"):
            inside = {p[len(name) + 1 :]: d for p, d in files.items() if p.startswith(f"{name}/")}
            return zipped(inside | {"feedback.html": page.encode()})
        if not name.lower().endswith(SUFFIXES) or name not in files:
            return None
        try:
            text = decode(files[name], name)
        except UserError:
            return None
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return self._notebook(json.loads(text)).encode(errors="replace")
        return self._script(text).encode(errors="replace")

    def _places(self, *layers: list[str]) -> dict[int | None, list[str]]:
        """The answers' names, by the last text that gives each in the first layer that does."""
        places: dict[int | None, list[str]] = {}
        for name in self._remarks:
            gives = rf"(?:def +{re.escape(name)}\b|\**{re.escape(name)}\** *[=:])"
            found = (
                number
                for texts in layers
                for indent in ("", r"[ \t]+")
                for number in reversed(range(len(texts)))
                if re.search(f"(?im)^{indent}{gives}", texts[number])
            )
            places.setdefault(next(found, None), []).append(name)
        return places

    def _script(self, text: str) -> str:
        """A comment above a line is safe, however many lines its statement takes."""
        lines = [line for line in text.split("\n") if not line.startswith(_COMMENT.strip())]
        places = self._places(_without_prose("\n".join(lines)).split("\n"))

        def remarks(place: int | None) -> list[str]:
            return _comments(
                [line for name in places.get(place, ()) for line in self._remarks[name]]
            )

        written = [*_comments(self._heading), *remarks(None), ""]
        for number, line in enumerate(lines):
            written += [*remarks(number), line]
        for solution in self._solutions:
            written += ["", *_comments([to_text(solution, _WIDTH)], width=10 * _WIDTH)]
        return "\n".join(written).rstrip("\n") + "\n"

    def _notebook(self, notebook: dict[str, Any]) -> str:
        cells = [c for c in notebook["cells"] if _TAG not in c.get("metadata", {}).get("tags", ())]
        texts = ["".join(cell.get("source", "")) for cell in cells]
        code = (t if c["cell_type"] == "code" else "" for c, t in zip(cells, texts, strict=True))
        places = self._places(list(map(_without_prose, code)), texts)
        has_ids = notebook.get("nbformat_minor", 0) >= 5

        def remarks(place: int | None) -> list[str]:
            return [_quoted(self._remarks[name]) for name in places.get(place, ())]

        added: list[Any] = ["\n\n".join([_quoted(self._heading), *remarks(None)])]
        for number, cell in enumerate(cells):
            added += [cell, "\n\n".join(remarks(number))] if number in places else [cell]
        notebook["cells"] = []
        for number, cell in enumerate(added + self._solutions):
            if isinstance(cell, str):
                cell = {"cell_type": "markdown", "metadata": {"tags": [_TAG]}, "source": cell}
                if has_ids:
                    cell["id"] = f"{_TAG}-{number}"
            notebook["cells"].append(cell)
        return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _without_prose(code: str) -> str:
    """With as many lines, and nothing of what stands in triple quotes."""
    return re.sub(r"(?s)(\"{3}|'{3}).*?\1", lambda text: "\n" * text[0].count("\n"), code)


def _remark(part: PartResult) -> list[str]:
    score = f"{format_points(part.score or 0)} / {format_points(part.max_score)}"
    is_plain_blank = part.status == "missing" and not part.lesson
    lines = [
        f"{VERDICTS[part.status]}, {score} ({part.id})",
        "" if is_plain_blank else part.feedback,
    ]
    return list(filter(None, [*lines, *part.details, part.hint and f"Hint: {part.hint}"]))


def _solutions(problem_set: ProblemSet, catalog: Catalog, solved: Container[str]) -> Iterator[str]:
    for number, problem in enumerate(problem_set.problems, 1):
        if problem.id not in solved:
            continue
        with suppress(Exception):  # faulty wording must not cost a student their marks
            wording = word(problem, problem_set, catalog)
            title = escape_markdown(wording.title)
            yield f"**Solution to {number}. {title}**\n\n{wording.solution}"


def _comments(texts: list[str], width: int = _WIDTH) -> list[str]:
    lines = (line for text in texts for line in printable(text).splitlines() or [""])
    wrapped = (textwrap.wrap(line, width) or [""] for line in lines)
    return [(_COMMENT + piece).rstrip() for pieces in wrapped for piece in pieces]


def _quoted(texts: list[str]) -> str:
    """As Markdown in which a message stays text, but for the names in its backticks."""

    def escaped(line: str) -> str:
        pieces = re.split(r"(`[^`]+`)", line)
        return "".join(p if n % 2 else _escaped(p) for n, p in enumerate(pieces))

    first, *rest = (escaped(line) for text in texts for line in text.splitlines())
    return "  \n".join(f"> {line}" for line in [f"**{first}**", *rest])


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&$#|~]", lambda sign: f"&#{ord(sign[0])};", text)
