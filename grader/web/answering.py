"""The requests that an answer form makes, in practice and in a graded quiz alike."""

from flask import Response, abort, request

from grader.web.code import uploaded_code
from grader.web.entries import Answers
from grader.web.limits import MOST_UPLOADED_BYTES
from grader.web.pages import fragment
from grader.web.question import Question
from grader.web.site import download, reply


def previews(question: Question, answers: Answers) -> dict[str, object]:
    """How each answer is read, which says nothing of whether it is right."""
    readings = question.read(answers)
    return {
        field.name: {
            "status": reading.status,
            "cell": reading.cell,
            "html": fragment("reading_of", field, reading),
        }
        for field in question.fields
        for reading in [readings[field.name]]
    }


def data_file(question: Question, name: str) -> Response:
    if name not in question.wording.data:
        abort(404)
    return download(name, question.wording.data[name])


def upload() -> Response:
    request.max_content_length = MOST_UPLOADED_BYTES
    return reply(text=uploaded_code(request.args.get("name", ""), request.get_data()))
