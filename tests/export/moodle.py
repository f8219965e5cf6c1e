"""Reads and marks Moodle XML by Moodle's rules. It imports no part of the product."""

import base64
import html
import re
from dataclasses import dataclass
from urllib.parse import unquote
from xml.etree import ElementTree

OPENING = re.compile(r"\{(\d*):(NUMERICAL|MULTICHOICE|MULTIRESPONSE|SHORTANSWER|NM|MC|SA)\w*:")
DECIMAL = re.compile(r"-?\d+(\.\d*)?")
PROMPT = '<div style="margin-top: 1em">'


@dataclass
class Answer:
    credit: float
    text: str
    feedback: str


@dataclass
class Gap:
    weight: int
    type: str
    answers: list

    @property
    def width(self):
        """A box is as wide as its longest answer, which Moodle stores as PHP prints a float."""
        return max(len(f"{float(one.text.split(':')[0]):.14g}") for one in self.answers)

    def mark(self, response):
        """The credit and the feedback. A box takes text, a dropdown a label, and ticks a list."""
        if self.type == "MULTIRESPONSE":
            whole = sum(answer.credit for answer in self.answers if answer.credit > 0)
            ticked = [answer for answer in self.answers if answer.text in response]
            credit = sum(a.credit / whole if a.credit > 0 else a.credit for a in ticked)
            return min(max(credit, 0), 1), " ".join(answer.feedback for answer in ticked)
        if self.type == "MULTICHOICE":
            (chosen,) = [answer for answer in self.answers if answer.text == response]
            return chosen.credit, chosen.feedback
        for answer in self.answers:
            value, margin = map(float, answer.text.split(":"))
            if abs(float(response) - value) <= margin + 1e-14 * max(1, abs(value)):
                return answer.credit, answer.feedback
        return 0, ""


@dataclass
class Part:
    """What stands under one prompt."""

    lead: Gap | None
    rows: list

    @property
    def gaps(self):
        return [self.lead] * bool(self.lead) + [gap for row in self.rows for gap in row]

    @property
    def weight(self):
        return sum(gap.weight for gap in self.gaps)

    def mark(self, responses):
        marks = [gap.mark(response) for gap, response in zip(self.gaps, responses, strict=True)]
        earned = sum(gap.weight * mark[0] for gap, mark in zip(self.gaps, marks, strict=True))
        return earned / self.weight, " ".join(feedback for _, feedback in marks)


@dataclass
class Question:
    category: str
    name: str
    text: str  # with {#1} and so on in place of the gaps
    gaps: list
    solution: str
    files: dict
    node: ElementTree.Element

    @property
    def parts(self):
        def gaps_in(text):
            return [self.gaps[int(number) - 1] for number in re.findall(r"\{#(\d+)}", text)]

        parts = []
        for text in self.text.split(PROMPT)[1:]:
            lead = [gap for gap in gaps_in(text) if gap.type != "NUMERICAL"]
            rows = [
                [g for g in gaps_in(row) if g.type == "NUMERICAL"] for row in text.split("<tr>")
            ]
            parts.append(Part(lead[0] if lead else None, [row for row in rows if row]))
        return parts


def _split(text, sign, most=0):
    return re.split(rf"(?<!\\){sign}", text, maxsplit=most)


def _shown(text):
    """The import decodes once and drops the backslashes. A browser decodes again."""
    stored = html.unescape(text).replace(r"\}", "}").replace(r"\#", "#")
    assert "<" not in stored, f"markup in a gap: {stored}"
    return html.unescape(stored)


def _answer(text):
    prefix = re.match(r"=|%(-?\d+)%|", text)
    credit = 1 if prefix[0] == "=" else int(prefix[1] or 0) / 100
    answer, *feedback = _split(text[prefix.end() :], "#", 1)
    return Answer(credit, _shown(answer), _shown("".join(feedback)))


def _take_gaps(text):
    gaps = []
    assert "{#" not in text, "Moodle would take this for a gap's place"
    while opening := OPENING.search(text):
        body, rest = _split(text[opening.end() :], "}", 1)
        gap = Gap(int(opening[1] or 1), opening[2], [_answer(one) for one in _split(body, "~")])
        assert any(answer.credit == 1 for answer in gap.answers), "Moodle refuses this gap"
        if gap.type == "NUMERICAL":
            assert all(DECIMAL.fullmatch(n) for one in gap.answers for n in one.text.split(":"))
        else:
            assert len(gap.answers) >= 2, "Moodle refuses this gap"
        gaps.append(gap)
        text = f"{text[: opening.start()]}{{#{len(gaps)}}}{rest}"
    assert 0 < sum(gap.weight for gap in gaps) < 100_000
    return text, gaps


def read(data):
    questions, category = [], None
    for node in ElementTree.fromstring(data).iterfind("question"):
        if node.get("type") == "category":
            category = node.findtext("category/text")
            continue
        assert node.get("type") in ("cloze", "essay")
        files = {}
        for field in (node.find("questiontext"), node.find("generalfeedback")):
            own = {file.get("name"): base64.b64decode(file.text) for file in field.iter("file")}
            assert set(
                map(unquote, re.findall(r'="@@PLUGINFILE@@/(.*?)"', field.findtext("text")))
            ) == set(own)
            files |= own
        text, gaps = node.findtext("questiontext/text"), []
        if node.get("type") == "cloze":
            text, gaps = _take_gaps(text)
        solution = node.findtext("generalfeedback/text")
        questions.append(
            Question(category, node.findtext("name/text"), text, gaps, solution, files, node)
        )
    return questions
