"""What a marker sees of one student's work, with or without their name."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from markupsafe import Markup

from grader.answers.pictures import media_type
from grader.gradebook.marks import MarkingSource
from grader.gradebook.records import StudentRecord
from grader.model.result import PartResult
from grader.submission import MAX_BYTES, true_name
from grader.submission.notebook import read_cells
from grader.support.errors import UserError
from grader.support.files import decode
from grader.typeset import svg
from grader.typeset.students import to_safe_html
from grader.web.marking.piles import PartAnswer
from grader.wording import PartWording, word

_MOST_CHARACTERS, _MOST_FILES = 100_000, 30
_LONG_DATA = re.compile(r"[\w+/=]{400,}+")


@dataclass(frozen=True)
class ShownFile:
    name: str
    text: str
    is_picture: bool


class ShownWork:
    """One student's files."""

    def __init__(self, source: MarkingSource, record: StudentRecord, named: bool) -> None:
        self.source, self.record, self.named = source, record, named

    def masked(self, text: str) -> str:
        return text if self.named else self._identity.sub("▒▒▒", text)

    @cached_property
    def _identity(self) -> re.Pattern[str]:
        """A short id, or one word of a name, may as well be mathematics: `Max`, `12`."""
        record = self.record
        words = re.findall(r"\w+", record.name)
        orders = (words, words[1:] + words[:1], words[-1:] + words[:-1]) if len(words) > 1 else ()
        patterns = [r"[\W_]{0,2}".join(map(re.escape, order)) for order in orders]
        addresses = [value for value in record.columns.values() if "@" in value]
        patterns += [re.escape(each) for each in (*addresses, record.id) if len(each) > 4]
        patterns.append(r"(?<=^# For ).*")  # as a starter has it
        return re.compile(rf"(?<![^\W_])(?:{'|'.join(patterns)})(?![^\W_])", re.I | re.M)

    @cached_property
    def files(self) -> list[tuple[str, bytes]]:
        files = sorted(self.source.files(self.record.id).items())
        return [(self._name(number, *file), file[1]) for number, file in enumerate(files, 1)]

    def _name(self, number: int, path: str, data: bytes) -> str:
        suffix = PurePosixPath(true_name(path)).suffix
        return path if self.named else f"file-{number}{suffix[:10]}"

    def shown_files(self) -> list[ShownFile]:
        return [
            ShownFile(name, self._text(name, data) if index < _MOST_FILES else "", is_picture)
            for index, (name, data) in enumerate(self.files)
            for is_picture in [index < _MOST_FILES and bool(media_type(data))]
        ]

    def _text(self, name: str, data: bytes) -> str:
        if media_type(data) or len(data) > MAX_BYTES:
            return ""
        try:
            text = decode(data, name)
        except UserError:
            return ""
        if name.lower().endswith(".ipynb"):
            with suppress(UserError):
                cells = read_cells(name, text)
                text = "\n\n".join(f"── Cell {cell.number} ──\n{cell.prose}" for cell in cells)
        text = _LONG_DATA.sub("…", text)
        rest = "\n… The rest is in the download." if len(text) > _MOST_CHARACTERS else ""
        return self.masked(text[:_MOST_CHARACTERS]) + rest


class ShownAnswer(ShownWork):
    """An answer beside the student's own variant."""

    def __init__(self, source: MarkingSource, answer: PartAnswer, named: bool) -> None:
        super().__init__(source, answer.record, named)
        self.result = answer.result
        problem_set, catalog = source.release.students[answer.record.id], source.release.catalog
        problem = next(each for each in problem_set.problems if answer.part in catalog.points(each))
        self.wording = word(problem, problem_set, catalog)
        self.part = next(part for part in self.wording.parts if part.id == answer.part)
        self._part = self.wording.rubric.part(self.part.name)

    @property
    def model(self) -> str:
        """As Markdown. A code task's is `wording.model`."""
        return self.part.model_answer if self._part.kind.by_hand else self.part.key

    @property
    def figures(self) -> list[Markup]:
        return [Markup(svg(picture)) for picture in self.wording.pictures]

    @property
    def is_writing(self) -> bool:
        return bool(self.result and self.result.status == "unmarked")

    @property
    def typed(self) -> str:
        return self.masked((self.result.typed or self.result.answer or "") if self.result else "")

    @property
    def writing(self) -> Markup:
        text = self.masked(self.result.answer or "") if self.result else ""
        return Markup(to_safe_html(text)) if text else Markup()

    @property
    def reason(self) -> str:
        """Why the judge gave no mark."""
        return self.masked(self.result.feedback if self.result else self.record.reason)

    def letter(self, part: PartWording) -> str:
        return chr(ord("a") + self.wording.parts.index(part) % 26)

    @property
    def other_parts(self) -> list[tuple[PartWording, PartResult]]:
        results = {part.id: part for part in self.record.result.parts} if self.record.result else {}
        others = (part for part in self.wording.parts if part is not self.part)
        return [(part, results[part.id]) for part in others if part.id in results]
