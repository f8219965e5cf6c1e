"""The requests that an answer form makes, in practice and in a graded quiz alike."""

from flask import Response, abort, request

from grader.web.forms.code import uploaded_code
from grader.web.forms.pasting import Paste
from grader.web.forms.problem import ProblemForm
from grader.web.limits import MOST_UPLOADED_BYTES
from grader.web.site import body, download, reply


def paste(form: ProblemForm) -> Response:
    return reply(block=form.place(body(Paste)))


def data_file(form: ProblemForm, name: str) -> Response:
    if name not in form.wording.data:
        abort(404)
    return download(name, form.wording.data[name])


def upload() -> Response:
    request.max_content_length = MOST_UPLOADED_BYTES
    return reply(text=uploaded_code(request.args.get("name", ""), request.get_data()))
