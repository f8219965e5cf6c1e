"""Whose file is whose, in each platform's layout."""

import io
import itertools
import stat
import tarfile
import zipfile
from types import SimpleNamespace

import pytest

from grader.batch.decisions import read_decisions
from grader.batch.intake import take_in
from grader.batch.work import gather
from grader.model.problems import Problem, ProblemSet
from grader.platforms import downloads
from grader.platforms.registry import directory_of
from grader.platforms.roster_file import read_roster
from grader.support.errors import UserError
from tests.batch.downloads import write_files, zipped

PLAIN = "id,name\nada,Ada Lovelace\nbo,Bo Li\n0123,José Núñez\n"
TWINS = "id,name,email\n1,Ann Roe,ann1@x.edu\n2,Ann Roe,ann2@x.edu\n3,Bo Li,bo@x.edu\n"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section
"Roe, Ann",41,907,aroe,S1
"Roe, Ann",42,41,aroe2,S1
"Li, Bo",43,555,bli,S1
"""
WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Last modified (submission),Last modified (grade)
Participant 2,Ann Roe,ann1@x.edu,Submitted,,"Monday, 1 March 2027, 2:05 PM",-
Participant 1,Ann Roe,ann2@x.edu,Submitted,,"Tuesday, 2 March 2027, 9:00 AM",-
Participant 9,Bo Li,bo@x.edu,No submission,,-,-
"""


@pytest.fixture(params=["zip", "folder", "wrapped", "zip in a folder"])
def form(request):
    return request.param


@pytest.fixture
def take(tmp_path):
    numbers = itertools.count()

    def take(roster, files, form="zip", assign="", worksheet=None, same_problems=True):
        home = write_files(
            tmp_path / str(next(numbers)),
            {"roster.csv": roster, "out/assign.csv": f"file,student\n{assign}"},
        )
        if form == "folder":
            download = write_files(home / "in", files)
        elif form == "zip in a folder":
            download = write_files(home / "in", {"download.zip": zipped(files)})
        else:
            wrapped = {f"hw_3_2027_spring/all/{k}": v for k, v in dict(files).items()}
            download = home / "in.zip"
            download.write_bytes(zipped(wrapped if form == "wrapped" else files))
        if worksheet:
            worksheet = write_files(home, {"sheet.csv": worksheet}) / "sheet.csv"
        students = read_roster(home / "roster.csv")
        sets = {
            s.id: ProblemSet(
                problems=(Problem(id="p", type="t", given={"b": same_problems or s.id}),)
            )
            for s in students
        }
        release = SimpleNamespace(students=sets, problems=())
        decisions = read_decisions(home / "out", release)
        with take_in(download, directory_of(students), release, decisions, worksheet) as intake:
            works = {
                student: [gather(attempt, decisions.ignores)[0] for attempt in attempts]
                for student, attempts in intake.uploads.items()
            }
        return SimpleNamespace(
            **vars(intake),
            works=works,
            files={student: [list(work.files) for work in each] for student, each in works.items()},
            listed={concern.subject: concern.message for concern in intake.concerns}
            | {upload.source: match.doubt for upload, match in intake.unmatched},
            doubtful={each for _, match in intake.unmatched for each in match.suspects},
        )

    return take


def test_a_plain_folder(take, form):
    got = take(
        PLAIN,
        {
            "ADA.PY": "1",
            "bo/work/my hw (1).py": "2",
            "bo/.ipynb_checkpoints/old.py": "3",
            "__MACOSX/bo/._x.py": "4",
            "0123.zip": zipped({"inner.zip": zipped({"hw.ipynb.txt": "5", ".DS_Store": ""})}),
            "123.py": "6",
            "stranger/ada.py": "7",
        },
        form,
    )
    assert got.files == {
        "ada": [["ADA.PY"]],
        "bo": [["work/my hw (1).py"]],
        "0123": [["0123.zip/inner.zip/hw.ipynb"]],
    }
    assert set(got.listed) == {"123.py", "stranger"}


def test_a_name_that_only_resembles_an_id_is_not_matched(take):
    got = take(PLAIN, {"ada (1).py": "", "Bo Li.py": ""})
    assert not got.files
    assert set(got.doubtful) == {"ada", "bo"}


def test_a_stray_name_is_not_taken_for_a_canvas_upload(take):
    assert set(take(TWINS, {"1.py": "", "hw_3_2027_final.py": ""}).files) == {"1"}


def test_canvas_is_matched_on_its_own_user_id(take, form):
    got = take(
        CANVAS,
        {
            "roeann_41_907_hw.py": "",
            "roeann_41_908_2_helper.py": "",
            "_LATE_42_909_hw-1.py": "",
            "libo_43_text.html": "<head><title>x = 9</title></head><p>x = &lt;1, 2&gt;</p>",
            "libo_555_910_hw.py": "another Bo Li, or Bo's number from the registry",
            "LATE_anon_aB3xZ_911_hw.py": "",
        },
        form,
    )
    assert got.files == {
        "41": [["2_helper.py", "hw.py"]],
        "42": [["hw-1.py"]],
        "43": [["text.html.txt"]],
    }
    assert got.works["43"][0].files["text.html.txt"].strip() == b"x = <1, 2>"
    assert [got.uploads[student][0].late for student in ("41", "42")] == [False, True]
    assert set(got.listed) == {"libo_555_910_hw.py", "LATE_anon_aB3xZ_911_hw.py"}
    assert (got.origin, got.accounts) == ("canvas", {"41": "41", "42": "42", "43": "43"})


def test_two_canvas_downloads_in_one_folder_are_two_attempts(take):
    got = take(CANVAS, {"libo_43_99_hw.py": "", "libo_43_100_hw-1.py": "", "libo_43_101_a.csv": ""})
    assert got.files == {"43": [["hw.py"], ["a.csv", "hw-1.py"]]}


def test_canvas_numbers_that_fit_a_plain_roster_by_chance(take):
    got = take(TWINS, {"libo_1_10_hw.py": "", "roeann_3_11_hw.py": ""})
    assert got.files == {"3": [["hw.py"]]}
    assert got.accounts == {"3": "1"}
    assert set(got.doubtful) == {"1", "2"}
    assert "Matched by name" in got.listed


def test_moodle_numbers_are_participants_and_not_ids(take, form):
    files = {
        "Ann Roe_2_assignsubmission_file/sub/hw.py": "first",
        "Ann Roe_1_assignsubmission_file_hw.py": "second",
        "Ann Roe_1_assignsubmission_onlinetext_/onlinetext.html": "x = 1",
    }
    got = take(TWINS, files | {"Grades-HW3.csv": WORKSHEET}, form)
    assert got.files == {"1": [["sub/hw.py"]], "2": [["hw.py", "onlinetext.html.txt"]]}
    assert got.uploads["1"][0].time == "Monday, 1 March 2027, 2:05 PM"
    assert got.worksheet_students == {
        "Participant 2": "1",
        "Participant 1": "2",
        "Participant 9": "3",
    }
    assert not got.listed

    without = take(TWINS, files, form)
    assert (without.files, set(without.doubtful)) == ({}, {"1", "2"})
    assert take(WORKSHEET, files, form).files["ann1@x.edu"] == [["sub/hw.py"]]


def test_moodle_without_a_worksheet_needs_a_name_that_is_unique_on_both_sides(take):
    folder = "{}_assignsubmission_file/hw.py".format
    got = take(PLAIN, dict.fromkeys(map(folder, ["Jose Nunez_5", "Bo Li_6", "Bo Li_7"]), ""))
    assert (set(got.files), set(got.doubtful)) == ({"0123"}, {"bo"})


def test_the_worksheet_of_another_assignment_matches_nobody(take):
    got = take(TWINS, {"Bo Li_2_assignsubmission_file/hw.py": ""}, worksheet=WORKSHEET)
    assert (got.files, set(got.doubtful)) == ({}, {"3"})
    with pytest.raises(UserError, match="not a Moodle grading worksheet"):
        take(TWINS, {"1.py": ""}, worksheet=TWINS)


def test_blackboard_usernames_and_titles_may_hold_underscores(take, form):
    stem = "HW_3_{}_attempt_2027-03-0{}-14-05-09".format
    got = take(
        "Last Name,First Name,Username,Student ID\nRoe,Ann,a_roe,1\nRoe,Al,roe,2\nLi,Bo,bo,3\n",
        {
            stem("a_roe", 1) + "_hw.py": "",
            stem("a_roe", 1) + ".txt": "Name: Ann Roe",
            stem("a_roe", 2) + "_new_hw.py": "",
            stem("x_roe", 1) + "_hw.py": "",
            stem("bo", 1) + ".txt": "Name: Bo Li",
        },
        form,
    )
    assert got.files == {"a_roe": [["hw.py"], ["new_hw.py"]], "bo": [[]]}
    assert got.uploads["a_roe"][1].time == "2027-03-02 14:05:09"
    assert set(got.listed) == {stem("x_roe", 1)}


def test_brightspace(take, form):
    got = take(
        TWINS,
        {
            "311-72 - Bo Li - Mar 1, 2027 205 PM/hw.py": "",
            "311-72 - Bo Li - Mar 1, 2027 1105 AM - hw - final.py": "",
            "1-72 - Ann Roe - Mar 1, 2027 205 PM/hw.py": "",
            "313-72 - ann2@x.edu - Ann Roe - Mar 1, 2027 205 PM/hw.py": "",
            "index.html": "",
        },
        form,
    )
    assert got.files == {"2": [["hw.py"]], "3": [["hw - final.py"], ["hw.py"]]}
    morning, afternoon = got.uploads["3"]
    assert afternoon.order - morning.order == 3 * 3600
    assert set(got.listed) == {"Matched by name", "1-72 - Ann Roe - Mar 1, 2027 205 PM"}


GRADESCOPE = {
    "export/submission_metadata.yml": """\
submission_1:
  :submitters:
  - {":name": Someone Else, ":sid": 0123, ":email": j@x.edu}
  :created_at: 2027-03-01 14:05:09.123456000 -08:00
submission_2:
  :submitters:
  - {":name": Ada Lovelace, ":sid": ada}
  - {":name": Bo Li, ":sid": bo}
submission_3:
  :submitters:
  - {":name": Bo Li, ":sid": '77'}
""",
    **{f"export/submission_{number}/hw.py": "" for number in (1, 2, 3)},
}


def test_gradescope(take, form):
    got = take(PLAIN, GRADESCOPE, form)
    sources = {student: attempts[0].source for student, attempts in got.uploads.items()}
    assert sources == {"0123": "submission_1", "ada": "submission_2", "bo": "submission_2"}
    assert set(got.listed) == {"submission_3"}


def test_a_group_with_different_variants_is_left_to_a_person(take):
    got = take(PLAIN, GRADESCOPE, same_problems=False)
    assert (set(got.files), set(got.doubtful)) == ({"0123"}, {"ada", "bo"})


def test_assigning_and_ignoring(take):
    got = take(
        PLAIN,
        {
            "mail/one.py": "",
            "mail/two/a.py": "",
            "ada.zip": zipped({"a.py": "", "old/b.py": ""}),
            "x.py": "",
        },
        assign="mail/one.py,BO\nmail\\two,0123\nada.zip/old,ignore\nx.py,Ignore",
    )
    assert got.files == {"bo": [["one.py"]], "0123": [["a.py"]], "ada": [["ada.zip/a.py"]]}
    assert not got.listed


def test_links_and_entries_that_lead_outside_are_listed_and_never_read(take):
    link = zipfile.ZipInfo("bo.py")
    link.external_attr = stat.S_IFLNK << 16
    inner = zipped({"../up.py": "", "hw.py": ""})
    got = take(
        PLAIN,
        [
            ("../ada.py", ""),
            ("/ada.py", ""),
            ("ada/..\\..\\x.py", ""),
            (link, "ada.py"),
            ("0123.zip", inner),
        ],
    )
    assert got.files == {"bo": [[]], "0123": [["0123.zip/hw.py"]]}
    assert set(got.listed) == {"../ada.py", "/ada.py", "ada/../../x.py"}
    assert "is a link" in got.works["bo"][0].faults[0]
    assert "leads outside" in got.works["0123"][0].faults[0]


def test_a_link_in_a_folder_is_not_followed(tmp_path):
    write_files(tmp_path, {"key.py": "secret", "in/bo/hw.py": ""})
    (tmp_path / "in/ada.py").symlink_to(tmp_path / "key.py")
    (tmp_path / "in/bo/up").symlink_to(tmp_path)
    with downloads.open_download(tmp_path / "in") as found:
        assert [(entry.path, bool(entry.fault)) for entry in found] == [
            ("ada.py", True),
            ("bo/hw.py", False),
            ("bo/up", True),
        ]


def tarred(name, data, method="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{method}") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["hw.tar-1.gz", "hw.tar (2).gz", "hw-1.tar.gz"])
def test_a_tar_that_was_renamed_as_a_second_copy(take, name):
    got = take(CANVAS, {f"libo_43_9_{name}": tarred("hw.py", b"1")})
    assert got.works["43"][0].files == {f"{name}/hw.py": b"1"}


@pytest.mark.parametrize("method", ["", "gz", "bz2", "xz"])
def test_a_tar_of_any_compression_is_an_attempt_or_a_whole_download(course, method):
    ending = f"tar.{method}".rstrip(".")
    assert course.grade({f"ada.{ending}": tarred("hw.txt", b"mean_x = [3]", method)})["ada"] == 6
    whole = tarred("class/bo.txt", b"mean_x = [3]", method)
    assert course.grade({f"all.{ending}": whole})["bo"] == 6
    assert course.grade({f"cy.{ending}": whole[:30] + b"?" * 40})["cy"] == "unreadable"
    course.download /= f"cy.{ending}"
    assert f"cy.{ending}" in course.refusal()


def test_a_tar_is_opened_and_a_repeated_name_is_kept(take):
    twice = zipped([("hw.py", "1"), ("hw.py", "2")])
    got = take(PLAIN, {"ada.tar.gz": tarred("./hw.py", b"1"), "bo.zip": twice})
    assert got.works["ada"][0].files == {"ada.tar.gz/hw.py": b"1"}
    assert sorted(got.works["bo"][0].files.values()) == [b"1", b"2"]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("ada.zip", lambda: zipped({"a.py": "x" * 2**21}), "limit of 1 MB"),
        ("ada.txz", lambda: tarred("a.py", b"x" * 2**21, "xz"), "limit of 1 MB"),
        ("ada.tgz", lambda: tarred("a.py", b"x" * 2**21), "limit of 1 MB"),
        ("ada.zip", lambda: zipped({f"{n}.py": "" for n in range(2001)}), "limit of 2,000 files"),
        (
            "ada.zip",
            lambda: zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({})})})}),
            "limit of 3 archives",
        ),
        ("ada.zip", lambda: zipped({"a.py": "x = 1"})[:-30], "cut off"),
        (
            "ada.zip",
            lambda: zipped({"a.py": "x = 1"}, zipfile.ZIP_STORED).replace(b"x = 1", b"x = 2"),
            "damaged",
        ),
        ("ada.zip", lambda: zipped({"a.py": "x = 1"}, zipfile.ZIP_BZIP2), "other than Deflate"),
    ],
)
def test_a_bad_archive_costs_only_its_owner(take, monkeypatch, name, make, cause):
    monkeypatch.setattr(downloads, "MAX_ATTEMPT_BYTES", 2**20)
    got = take(PLAIN, {name: make(), "bo.py": "1"})
    assert got.files == {"ada": [[]], "bo": [["bo.py"]]}
    assert cause in got.works["ada"][0].faults[0]


def test_a_download_that_was_cut_off_is_refused(tmp_path):
    (tmp_path / "in.zip").write_bytes(zipped({"ada.py": "x = 1"})[:-10])
    with (
        pytest.raises(UserError, match="download it again"),
        downloads.open_download(tmp_path / "in.zip"),
    ):
        pass
