"""Work that was made from another starter than the student's own."""

import json
import re

import pytest

from tests.batch.course import LINE, MEAN, RIGHT, ROSTER, SPEC, WRONG, Course

VARIED = "problems: [{id: ls, type: least_squares, ask: [x, residual], points: 4}]"


@pytest.fixture
def varied(tmp_path):
    return Course(tmp_path, ROSTER, VARIED)


def solution(course, student):
    return (course.release / "solutions" / student / "submission.py").read_text("utf-8")


def admit(course):
    course.decide(assign="*,,," + re.search(r"admit-\w+", course.last.stderr)[0])


def test_a_neighbours_starter_waits_for_a_person_and_decides_no_identity(varied):
    files = {"ada.py": solution(varied, "bo"), "cy.py": solution(varied, "cy")}
    assert varied.grade(files) == {"ada": "review", "bo": "missing", "cy": 4}
    assert "the variant of bo, by a mistyped id" in varied.last.stderr
    varied.decide(assign="ada.py,,,bo")
    assert varied.grade() == {"ada": 4, "bo": "missing", "cy": 4}
    varied.decide(assign="ada.py,,,ada")
    assert varied.grade()["ada"] < 2


@pytest.mark.parametrize("form", ["utf-8", "utf-16", "notebook"])
def test_it_never_replaces_a_grade(varied, form):
    varied.grade({"ada.py": solution(varied, "ada")})
    text = solution(varied, "bo")
    cells = [{"cell_type": "code", "source": text.splitlines(keepends=True), "metadata": {}}]
    later = json.dumps({"cells": cells, "nbformat": 4}) if form == "notebook" else text.encode(form)
    assert varied.grade({"ada.ipynb" if form == "notebook" else "ada.py": later})["ada"] == 4


def test_a_neighbours_starter_is_harmless_where_the_problems_are_the_same(course):
    assert course.grade({"ada.py": course.stamp("bo") + RIGHT})["ada"] == 10


def test_an_id_that_nobody_has_is_noticed(varied):
    stamp = varied.stamp("ada")
    variant = stamp.split("-")[2][:12]
    assert (
        varied.grade({"ada.py": solution(varied, "ada").replace(variant, "0" * 12)})["ada"]
        == "review"
    )
    assert "a variant that nobody was given" in varied.last.stderr


def test_a_stamp_only_suggests_whose_a_stray_file_is(varied):
    assert varied.grade({"hw.py": solution(varied, "bo")})["bo"] == "review"
    assert "It may belong to bo" in varied.last.stderr


def test_last_weeks_script_as_a_helper_is_no_objection(course, tmp_path):
    old = Course(tmp_path / "old", spec=VARIED)
    assert course.grade({"ada/hw.py": RIGHT, "ada/old.py": solution(old, "ada")})["ada"] == 10


def test_one_students_wrong_file_holds_back_nobody_else(course, tmp_path):
    other = Course(tmp_path / "next", spec=SPEC.replace("Homework", "Next"))
    files = {"ada.py": other.stamp("ada") + LINE, "bo.py": MEAN}
    assert course.grade(files) == {"ada": "review", "bo": 6, "cy": "missing"}
    assert course.grade({"bo.py": MEAN})["ada"] == "review"
    assert course.grade({"ada.py": LINE})["ada"] == 4


def test_a_download_in_which_nobody_names_an_answer_gives_no_zero(course):
    found = course.grade({f"{student}.txt": "other_x = [1]" for student in ("ada", "bo", "cy")})
    assert set(found.values()) == {"review"}
    assert "another assignment's download" in course.last.stderr
    assert course.grade({"ada.txt": LINE}) == {"ada": 4, "bo": "missing", "cy": "missing"}


def test_a_release_that_was_issued_anew_can_take_the_old_ones_work(course, tmp_path):
    lost = Course(tmp_path / "lost", spec=SPEC.replace("Homework", "First try"))
    files = {f"{student}.py": lost.stamp(student) + LINE for student in ("ada", "bo")}
    assert course.grade(files)["ada"] == "review"
    admit(course)
    assert course.grade() == {"ada": 4, "bo": 4, "cy": "missing"}
    assert course.grade(files | {"cy.py": lost.stamp("cy") + MEAN})["cy"] == 6


@pytest.mark.parametrize("is_stamped", [True, False])
def test_to_admit_one_download_admits_no_other(tmp_path, is_stamped):
    everyone = "ada", "bo", "cy", "di"
    course = Course(tmp_path, ROSTER + "di,Di Ng\n")
    other = Course(tmp_path / "next", ROSTER + "di,Di Ng\n", SPEC.replace("Homework", "Next"))
    wrong = {f"{who}.txt": other.stamp(who) * is_stamped + WRONG for who in everyone}
    course.grade({f"{who}.txt": RIGHT for who in everyone})
    assert set(course.grade(wrong).values()) == {10}
    assert set(course.grade({f"{who}.txt": LINE for who in everyone[:3]}).values()) == {10}
    admit(course)
    assert course.grade() == {"ada": 4, "bo": 4, "cy": 4, "di": 10}
    assert course.grade(wrong) == {"ada": 4, "bo": 4, "cy": 4, "di": 10}


@pytest.mark.parametrize("name", ["{}.txt", "HW_{}_attempt_2027-03-0{}-10-00-00_hw.txt"])
def test_another_weeks_unstamped_answers_replace_no_grade(tmp_path, name):
    course = Course(tmp_path, ROSTER + "di,Di Ng\nel,El Oz\n")

    def download(week, **texts):
        return course.grade({name.format(who, week): text for who, text in texts.items()})

    before = download(1, ada=RIGHT, bo=LINE, cy=MEAN, di=WRONG)
    assert before == {"ada": 10, "bo": 4, "cy": 6, "di": 0, "el": "missing"}
    other = "line_x = [8, 9]\nmean_x = [7]\n"
    for _ in range(2):
        found = download(8, ada=other + MEAN, bo=other, cy=other, di=other, el=other)
        assert found == before | {"el": "review"}
        assert "gets wrong what the same students had right" in course.last.stderr
    assert download(8, bo=other)["bo"] == 4
    assert download(2, ada=RIGHT, bo=RIGHT, cy=MEAN, di=WRONG) == before | {"bo": 10}


def test_worse_attempts_count_if_they_are_few_or_stamped_or_vouched_for(course):
    def everyone(text):
        return {f"{who}.txt": text(who) for who in ("ada", "bo", "cy")}

    course.grade(everyone(lambda _: RIGHT))
    assert course.grade({"ada.txt": MEAN, "bo.txt": MEAN}) == {"ada": 6, "bo": 6, "cy": 10}
    assert set(course.grade(everyone(lambda who: course.stamp(who) + LINE)).values()) == {4}
    assert set(course.grade(everyone(lambda _: WRONG)).values()) == {4}
    admit(course)
    assert set(course.grade().values()) == {0}
