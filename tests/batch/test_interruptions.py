"""Real kills and a really full disk. The next run must end as a clean one does."""

import itertools
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.batch.course import COMMAND, COMPUTED, LINE, RIGHT, SPEC, Course, invoke
from tests.processes import is_running, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and /proc")

ROOT = Path(__file__).parents[2]
SLEEPY = "import time\ntime.sleep(0.1)\n"


def descendants(pid):
    listed = (path.read_text().split() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    try:
        return [int(c) for c in itertools.chain(*listed) for c in (c, *descendants(c))]
    except OSError:
        return []


def coding_class(home, size):
    """Every student's code must be run. The odd ones are right, and the even ones earn 4."""
    course = Course(home, "id\n" + "\n".join(f"s{n}" for n in range(size)))
    wrong = COMPUTED.replace("1, 2, 6", "70")
    course.hand_in({f"s{n}.py": SLEEPY + (COMPUTED if n % 2 else wrong) for n in range(size)})
    return course, {f"s{n}": 10 if n % 2 else 4 for n in range(size)}


def finished(course):
    return len(list(course.out.glob("results/*.json")))


def test_a_killed_run_leaves_no_lock_or_process_and_is_resumed(tmp_path, confined):
    course, expected = coding_class(tmp_path, 12)
    with subprocess.Popen([*COMMAND, *map(str, course.arguments("--jobs", 2))]) as run:
        try:
            wait_until(lambda: finished(course) >= 3)
            run.send_signal(signal.SIGSTOP)
            assert "Another run is under way" in course.refusal()
            helpers, done = descendants(run.pid), finished(course)
        finally:
            run.kill()
    assert helpers
    assert course.grade() == expected
    assert int(course.last.stdout.split("in this run: ")[1].split(".")[0]) <= 12 - done
    wait_until(lambda: not any(map(is_running, helpers)))

    assert invoke(*course.arguments("--jobs", 1, out=tmp_path / "clean")).exit_code == 0
    assert course.outputs() == course.outputs(tmp_path / "clean")


def test_a_worker_that_dies_costs_nobody_a_grade(tmp_path, confined):
    course, expected = coding_class(tmp_path, 12)
    with subprocess.Popen([*COMMAND, *map(str, course.arguments("--jobs", 2))]) as run:
        wait_until(lambda: finished(course) >= 1)
        children = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()
        os.kill(int(children[-1]), signal.SIGKILL)
    assert run.returncode == 0
    assert course.standings() == expected


def die_at(moment, arguments):
    """Run the command in a child that is killed just before its nth commit or file change."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    moments = itertools.count()

    def pass_moment():
        if next(moments) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        from grader.batch.store import Store

        commit = Store.commit
        Store.commit = lambda store: (pass_moment(), commit(store))
        sys.addaudithook(lambda event, _: event == "os.rename" and pass_moment())
        os._exit(invoke(*arguments).exit_code)
    finally:
        os._exit(99)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_regrade_killed_at_each_of_its_writes(course, tmp_path):
    course.grade({"ada.py": LINE, "bo.py": RIGHT})
    shutil.copytree(course.out, tmp_path / "before")
    assert course.grade({"ada.py": RIGHT}) == {"ada": 10, "bo": 10, "cy": "missing"}
    clean, changes = course.outputs(), course.rows("changes.csv")
    for moment in itertools.count():
        shutil.rmtree(course.out)
        shutil.copytree(tmp_path / "before", course.out)
        status = die_at(moment, course.arguments("--jobs", 1))
        assert course.standings()["ada"] in (4, 10)
        course.grade()
        assert (course.outputs(), course.rows("changes.csv")) == (clean, changes)
        assert not [*course.out.rglob("*.part"), *course.out.glob("*edited*")]
        if status != -signal.SIGKILL:
            break
    assert status == 0
    assert moment > 8


def fill_and_resume(home):
    """Runs in a mount namespace of its own, on a disk that grows after each refusal."""
    course = Course(Path(home), spec=SPEC)
    course.grade({"ada.py": LINE, "bo.py": RIGHT + "#" * 20_000})
    disk = Path(home, "disk")
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4k", "tmpfs", disk], check=True)
    for refusals in itertools.count():
        ran = invoke(*course.arguments("--jobs", 1, out=disk / "out"))
        if ran.exit_code == 0:
            break
        assert ran.exit_code == 2
        assert "Nothing is lost" in ran.stderr, ran.stderr
        # The old options name an owner that an ordinary user's namespace does not know.
        larger = f"remount,size={8 * refusals + 12}k"
        subprocess.run(["mount", "--options-mode", "ignore", "-o", larger, disk], check=True)
    assert refusals > 10
    assert course.outputs(disk / "out") == course.outputs()


def test_a_full_disk_at_any_moment(tmp_path):
    alone = ["unshare", "--map-root-user", "--mount"]
    trial = [*alone, "mount", "-t", "tmpfs", "tmpfs", tmp_path]
    if not shutil.which("unshare") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("cannot mount a small disk here")
    program = "import sys, tests.batch.test_interruptions as t; t.fill_and_resume(sys.argv[1])"
    environment = os.environ | {"ORTHOGRADE_SANDBOX": "unconfined"}
    subprocess.run(
        [*alone, sys.executable, "-c", program, tmp_path], cwd=ROOT, env=environment, check=True
    )


def test_a_newer_or_damaged_store_is_refused(course):
    course.grade({"ada.py": RIGHT})
    path = course.out / ".orthograde/state.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    assert "newer Orthograde" in course.refusal()
    path.write_bytes(b"not a database" * 100)
    assert "is damaged" in course.refusal()
    path.unlink()
    assert course.grade()["ada"] == 10
