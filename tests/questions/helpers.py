import json
from pathlib import Path

import yaml

from grader.answers import Typed
from grader.marking.marks import mark_answers
from grader.spec.issuer import Issuer
from grader.spec.loader import parse_spec
from grader.wording import word

# AᵀA = [[5, 3], [3, 3]] and Aᵀb = (0, 6), so the least-squares solution is (−3, 5).
BOOK = {"A": [[0, 1], [1, 1], [2, 1]], "b": [6, 0, 0]}


def spec_of(*problems, folder=Path(), **keys):
    problems = [{"id": "q", "type": "question"} | problem for problem in problems]
    return parse_spec(yaml.safe_dump(keys | {"problems": problems}, sort_keys=False), folder=folder)


def variants(spec, count, index=-1):
    issuer = Issuer(spec.catalog, spec.conventions, "seed")
    problems = (issuer.variant(spec.entries[index], f"s{n}") for n in range(count))
    return [word(problem, spec.conventions, spec.catalog) for problem in problems]


def question(parts, let=BOOK, **keys):
    """The wording of one variant, with every name handed to the student."""
    keys = {"give": list(let)} | keys
    return variants(spec_of({"let": let, "parts": parts, **keys}), 1)[0]


def marks(wording, **typed):
    answers = {name: Typed(text) for name, text in typed.items()}
    found = mark_answers(wording.rubric, answers)
    return {name: found[name] for name in typed}


def statuses(wording, **typed):
    return [mark.status for mark in marks(wording, **typed).values()]


def read_json(path):
    return json.loads(Path(path).read_bytes())
