import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.support.errors import UserError
from grader.tutor.learner import LearnerUpdate, Observation, record
from grader.tutor.progress_file import ProgressFile, load


def answered(skill):
    update = LearnerUpdate(begins="turn", observations=(Observation(skill=skill, right=True),))
    return lambda learner: record(learner, update)


def test_quizzes_at_once_lose_nothing(tmp_path):
    path = tmp_path / "new" / "progress.json"
    stores = [ProgressFile(path) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda store: [store.update(answered("x")) for _ in range(15)], stores))
    assert load(path).skills["x"].tries == 45


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b'{"format": 1, "clock": 4, "ski', "cannot be read"),
        (b'{"format": 1, "clock": -1}', "cannot be read"),
        (b'{"format": 1, "student": "ada", "problems": []}', "cannot be read"),
        (b"\0\1\2", "cannot be read"),
        (b'{"format": 2, "clock": "soon"}', "newer"),
    ],
)
def test_a_damaged_or_newer_file_is_never_overwritten(tmp_path, contents, cause):
    path = tmp_path / "progress.json"
    running = ProgressFile(path)
    path.write_bytes(contents)
    with pytest.raises(UserError, match=cause):
        ProgressFile(path)
    running.update(answered("x"))
    assert cause in running.trouble
    assert path.read_bytes() == contents


def test_answers_wait_in_memory_until_they_can_be_saved(tmp_path):
    obstacle = tmp_path / "folder"
    store = ProgressFile(obstacle / "progress.json")
    obstacle.write_text("in the way")
    store.update(answered("x"))
    assert "Cannot write" in store.trouble and store.learner.clock == 1
    obstacle.unlink()
    store.update(answered("y"))
    assert store.trouble is None
    assert {name: skill.tries for name, skill in load(store.path).skills.items()} == {
        "x": 1,
        "y": 1,
    }


def test_an_empty_file_is_a_fresh_start_and_a_link_stays_a_link(tmp_path):
    (tmp_path / "real.json").touch()
    (tmp_path / "link.json").symlink_to("real.json")
    ProgressFile(tmp_path / "link.json").update(answered("x"))
    assert load(tmp_path / "real.json").clock == 1


def test_only_an_ordinary_file_is_used(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(UserError, match="not an ordinary file"):
        ProgressFile(tmp_path / "pipe")
