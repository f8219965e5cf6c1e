"""Reads a QTI 1.2 package, and marks by its response rules. It imports no part of the product."""

import io
import re
import zipfile
from dataclasses import dataclass
from decimal import Decimal
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np


@dataclass
class Item:
    node: ElementTree.Element

    @property
    def type(self):
        fields = self.node.iterfind("itemmetadata/qtimetadata/qtimetadatafield")
        return {f.findtext("fieldlabel"): f.findtext("fieldentry") for f in fields}["question_type"]

    @property
    def part(self):
        return self.node.get("title").split()[0]

    @property
    def text(self):
        return self.node.findtext("presentation/material/mattext")

    @property
    def options(self):
        labels = self.node.iterfind("presentation/response_lid/render_choice/response_label")
        return {label.findtext("material/mattext"): label.get("ident") for label in labels}

    def number_for(self, answer):
        """What a student with this answer types, by the question's own words."""
        entries = np.array(answer, dtype=object)
        if total := re.search(r"type the sum</strong> \\\((.*?)\\\)", self.text):
            terms = re.findall(r"(\d*)e_\{([\d,]+)\}", total[1])
        elif one := re.search(r"Type only \D+(\d+)(?:, column (\d+))?", self.text):
            terms = [("", ",".join(filter(None, one.groups())))]
        else:
            return entries.item()
        return sum(
            int(weight or 1) * entries[tuple(int(index) - 1 for index in place.split(","))]
            for weight, place in terms
        )

    def mark(self, response):
        """Whether it earns full marks, and the feedback. Canvas rounds a typed number."""
        if self.type == "numerical_question":
            response = Decimal(f"{float(response):.4f}")
        else:
            labels = [response] if isinstance(response, str) else response
            response = {self.options[label] for label in labels}
        score, shown = 0, []
        for rule in self.node.iterfind("resprocessing/respcondition"):
            if _holds(rule.find("conditionvar"), response):
                score += float(rule.findtext("setvar", "0"))
                for link in rule.iterfind("displayfeedback"):
                    path = f"itemfeedback[@ident='{link.get('linkrefid')}']//mattext"
                    shown.append(self.node.findtext(path))
                if rule.get("continue") != "Yes":
                    break
        return score == 100, "\n".join(shown)


def _holds(test, response):
    match test.tag:
        case "conditionvar" | "and":
            return all(_holds(inner, response) for inner in test)
        case "not":
            return not _holds(test[0], response)
        case "varequal":
            return test.text in response
        case "vargte":
            return response >= Decimal(repr(float(test.text)))
        case "varlte":
            return response <= Decimal(repr(float(test.text)))
    assert test.tag == "other"
    return True


@dataclass
class Group:
    points: float
    items: list


@dataclass
class Quiz:
    settings: dict
    groups: list
    files: dict

    @property
    def items(self):
        return [item for group in self.groups for item in group.items]


def _parsed(data):
    root = ElementTree.fromstring(data)
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
    return root


def read(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    manifest = _parsed(archive.read("imsmanifest.xml"))
    listed = {file.get("href"): archive.read(file.get("href")) for file in manifest.iter("file")}
    path = manifest.find("resources/resource[@type='imsqti_xmlv1p2']/file").get("href")
    assessment = _parsed(listed[path]).find("assessment")
    # Canvas looks for the settings in a folder named after the assessment.
    settings = _parsed(listed[f"{assessment.get('ident')}/assessment_meta.xml"])
    idents = [n.get("ident") for tag in ("item", "section") for n in assessment.iter(tag)]
    assert len(set(idents)) == len(idents)
    groups = []
    for section in assessment.iterfind("section/section"):
        selection = section.find("selection_ordering/selection")
        assert selection.findtext("selection_number") == "1"
        points = float(selection.findtext("selection_extension/points_per_item"))
        groups.append(Group(points, [Item(node) for node in section.iterfind("item")]))
    quiz = Quiz({node.tag: node.text for node in settings}, groups, listed)
    for item in quiz.items:
        assert len(item.text) <= 16_384, "Canvas discards this text"
        for material in item.node.iter("mattext"):
            assert set(
                map(unquote, re.findall(r'="%24IMS-CC-FILEBASE%24/(.*?)"', material.text))
            ) <= set(listed)
        if item.type == "multiple_dropdowns_question":
            blank = item.node.find("presentation/response_lid").get("ident")
            assert item.text.count(f"[{blank.removeprefix('response_')}]") == 1
            assert {node.get("action") for node in item.node.iter("setvar")} == {"Add"}
    return quiz
