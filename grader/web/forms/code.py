"""A code task's answer: read without being run, from the editor or from a file."""

from pathlib import PurePath

from grader.submission import Submission, read_submission
from grader.submission.notebook import code_cells
from grader.support.errors import UserError
from grader.support.files import decode
from grader.web.forms.inputs import MOST_CHARACTERS, ReadAs, fault


def starter(signature: str) -> str:
    return f"import numpy as np\n\n\n{signature}\n    ...\n"


def submission(source: str) -> Submission:
    return read_submission("answer.py", source.encode())


def read_code(source: str, function: str) -> ReadAs:
    """Code that lacks the function, or does not parse, is unreadable and so costs no attempt."""
    try:
        found = submission(source)
    except UserError as error:
        return fault(str(error))
    for statement in found.program.statements:
        if statement.broken:
            return fault(f"Line {statement.line}: {statement.broken.rstrip('.')}.", unfinished=True)
    if found.find(function) not in found.computed:
        return fault(f"This code does not define `{function}`.", unfinished=True)
    return ReadAs("read", source.strip())


def uploaded_code(name: str, data: bytes) -> str:
    """The text for the editor, so that the student sees exactly what will be run."""
    name = PurePath(name).name[:100]
    suffix = PurePath(name).suffix.lower()
    if suffix not in (".py", ".ipynb", ".txt"):
        raise UserError(f"{name} is neither a Python file (.py) nor a notebook (.ipynb).")
    text = decode(data, name)
    if suffix == ".ipynb":
        text = "\n\n".join(code_cells(name, text).values())
    if not text.strip():
        raise UserError(f"{name} holds no code.")
    if len(text) > MOST_CHARACTERS:
        raise UserError(f"{name} holds more than the limit of {MOST_CHARACTERS:,} characters.")
    return text


def definitions(source: str) -> dict[str, str]:
    """The source of each function and class, by name."""
    try:
        statements = submission(source).program.statements
    except UserError:
        return {}
    defining = (each for each in statements if each.source.startswith(("def ", "class ", "@")))
    return {name: each.source.strip() for each in defining for name in each.binds}
