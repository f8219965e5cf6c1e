"""Feedback goes back to Canvas inside the student's own file."""

import ast
import io
import json
import zipfile

import pytest

from tests.batch.course import LINE, RIGHT, Course
from tests.batch.downloads import zipped

ROSTER = 'Student,ID,SIS Login ID,Section\n"Li, Bo",41,bo@x.test,S\n"Roe, Ann",42,ann@x.test,S\n'
SCRIPT = "# my work\nline_x = [\n    -3,\n    -5,\n]\n\nmean_x = [3]\n"


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path, ROSTER)


@pytest.mark.parametrize("name", ["hw.py", "hw.txt", "my_link.py", "hw.py.txt", "hw.py-1.txt"])
@pytest.mark.parametrize("options", [(), ("--solutions",)])
def test_a_script_gets_comments_beside_each_answer_and_means_the_same(course, name, options):
    course.decide(overrides='41,mean_x,5,TA,"one line\nmean_x = [9]"')
    score = course.grade({f"libo_LATE_41_907_{name}": SCRIPT.encode("utf-16")}, *options)["41"]
    ((address, data),) = course.zipped("feedback-canvas.zip").items()
    assert address == f"libo_41_907_feedback.{name.rpartition('.')[2]}"
    text = data.decode()
    assert ast.dump(ast.parse(text)) == ast.dump(ast.parse(SCRIPT))
    order = ["Feedback on Homework", "# my work", "wrong sign", "\nline_x", "5 / 6", "\nmean_x"]
    assert [text.index(each) for each in order] == sorted(text.index(each) for each in order)
    assert ("Solution to 1." in text) == bool(options)
    assert course.grade({f"libo_41_908_{name}": data})["41"] == score
    assert next(iter(course.zipped("feedback-canvas.zip").values())).count(b"Feedback on") == 1


def test_a_notebook_keeps_its_cells_and_gains_one_after_each_answer(course):
    def code(id, source):
        return {"cell_type": "code", "id": id, "metadata": {}, "source": [source], "outputs": []}

    cells = [code("a", "line_x = [-3, -5]"), code("b", "1 + 1"), code("c", "mean_x = [3]")]
    course.decide(overrides="41,mean_x,6,TA,<img src=x> costs $5 or $6")
    course.grade(
        {"libo_41_7_hw.ipynb": json.dumps({"cells": cells, "nbformat": 4, "nbformat_minor": 5})}
    )
    returned = json.loads(course.zipped("feedback-canvas.zip")["libo_41_7_feedback.ipynb"])["cells"]
    assert [cell if cell in cells else None for cell in returned] == [
        None,
        cells[0],
        None,
        *cells[1:],
        None,
    ]
    assert "wrong sign" in returned[2]["source"]
    assert not set("<$") & set(returned[-1]["source"])
    assert len({cell["id"] for cell in returned}) == len(returned)


def test_an_archive_gains_the_page_and_other_files_stay_away(course):
    course.grade({"libo_41_7_hw.zip": zipped({"a/hw.py": RIGHT}), "libo_41_8_data.csv": "1"})
    (data,) = course.zipped("feedback-canvas.zip").values()
    assert zipfile.ZipFile(io.BytesIO(data)).namelist() == ["a/hw.py", "feedback.html"]


def test_whoever_uploaded_no_file_is_in_the_mail_merge(course):
    course.grade({"libo_41_7_hw.txt": LINE, "roeann_42_text.html": f"<p>{LINE}</p>"})
    (row,) = course.rows("feedback-mail.csv")
    assert (row["email"], row["score"]) == ("ann@x.test", "4")
    assert row["attachment"] == str(course.out.resolve() / "feedback" / "42.html")


def test_an_anonymous_download_leaves_nobody_missing(course):
    assert set(course.grade({"anon_aB3xZ_911_hw.txt": RIGHT}).values()) == {"review"}


def test_prose_that_looks_like_an_answer_draws_no_feedback_to_it(course):
    prose = "So we have\nline_x = 3"
    cells = [
        {"cell_type": kind, "metadata": {}, "source": source}
        for kind, source in [("code", RIGHT), ("markdown", prose)]
    ]
    script = f'{RIGHT}note = """{prose}"""\n'
    notebook = json.dumps({"cells": cells, "nbformat": 4})
    course.grade({"libo_41_7_hw.ipynb": notebook, "roeann_42_8_hw.py": script})
    first, second = course.zipped("feedback-canvas.zip").values()
    assert json.loads(first)["cells"][-1] == cells[1]
    assert ast.dump(ast.parse(second)) == ast.dump(ast.parse(script))


TEAMS = (
    'Student,ID,SIS Login ID,Section{}\n"Li, Bo",41,bo,S{}\n"Roe, Ann",42,ann,S{}\n'
    '"Ng, Di",43,di,S{}\n'
)


def test_a_groups_file_counts_for_each_member_whom_the_roster_gives(tmp_path):
    course = Course(tmp_path, TEAMS.format(",Group", ",Team A", ",Team A", ",Team B"))
    assert course.grade({"teama_42_7_hw.txt": LINE}) == {"41": 4, "42": 4, "43": "missing"}
    with zipfile.ZipFile(course.out / "feedback-canvas.zip") as archive:
        assert archive.namelist() == ["teama_42_7_feedback.txt"]
    course.decide(overrides="41,,9,TA,In hospital")
    course.grade()
    assert b"hospital" not in course.zipped("feedback-canvas.zip")["teama_42_7_feedback.txt"]


def test_nobody_is_missing_while_a_groups_members_are_unknown(tmp_path):
    course = Course(tmp_path, TEAMS.format(*[""] * 4))
    assert course.grade({"teama_42_7_hw.txt": LINE}) == {"41": "review", "42": 4, "43": "review"}
    assert "`group` column" in course.last.stderr
    course.decide(assign="teama_42_7_hw.txt,41\nteama_42_7_hw.txt,42")
    assert course.grade() == {"41": 4, "42": 4, "43": "missing"}


@pytest.mark.parametrize(
    ("addresses", "advice"),
    [(("", ""), "gives them no address"), (("a@x.test", ""), "gives none: 1 row")],
)
def test_a_mail_merge_is_advised_only_with_addresses(tmp_path, addresses, advice):
    course = Course(tmp_path, "id,name,email\nada,Ada,{}\nbo,Bo,{}\n".format(*addresses))
    course.grade({"ada.txt": LINE})
    report = (course.out / "report.html").read_text("utf-8")
    assert advice in report
    assert ("mail merge" in report) == any(addresses)
