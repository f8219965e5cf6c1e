"""The requests that an answer form makes, in practice and in a graded quiz alike."""

from collections.abc import Mapping

from flask import Response, abort, request

from grader.answers.pictures import media_type
from grader.web.forms.code import uploaded_code
from grader.web.forms.pasting import Paste
from grader.web.forms.problem import ProblemForm
from grader.web.limits import MOST_UPLOADED_BYTES
from grader.web.site import body, download, reply


def paste(form: ProblemForm) -> Response:
    return reply(block=form.place(body(Paste)))


def data_file(files: Mapping[str, bytes], name: str) -> Response:
    if name not in files:
        abort(404)
    return download(name, files[name])


def picture(data: bytes | None) -> Response:
    if data is None:
        abort(404)
    return Response(data, mimetype=media_type(data))


def uploaded() -> bytes:
    request.max_content_length = MOST_UPLOADED_BYTES
    return request.get_data()


def upload() -> Response:
    return reply(text=uploaded_code(request.args.get("name", ""), uploaded()))
