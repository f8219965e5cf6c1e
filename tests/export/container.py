"""A copy of Gradescope's folder layout, in which the two scripts really run."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from importlib.metadata import distribution
from pathlib import Path

MEMORY = 768 * 2**20
# Runs a command within the container's memory, on a kernel that lacks one system call.
LAUNCH = """\
import ctypes, os, resource, struct, sys
memory, lacking, *command = sys.argv[1:]
resource.setrlimit(resource.RLIMIT_AS, (int(memory),) * 2)
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, int(lacking)), (6, 0, 0, 0x50026), (6, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
program = struct.pack("HP", len(steps), ctypes.addressof(code))
libc = ctypes.CDLL(None)
assert libc.prctl(38, 1, 0, 0, 0) == libc.prctl(22, 2, program, 0, 0) == 0
os.execv(command[0], command)
"""
LANDLOCK, NO_CALL = 444, 9999


class Container:
    """`folder` is open to every user, so that only the autograder's own care shuts them out."""

    def __init__(self, folder):
        self.root, self.tmp = folder / "autograder", folder / "tmp"
        for path, mode in [(folder, 0o755), (self.root, 0o755), (self.tmp, 0o1777)]:
            path.mkdir(exist_ok=True)
            path.chmod(mode)
        self.environment = {
            "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
            "AUTOGRADER_ROOT": str(self.root),
            "TMPDIR": str(self.tmp),
            "PIP_NO_INDEX": "1",
            "PIP_CONFIG_FILE": os.devnull,
        }

    def upload(self, archive):
        shutil.rmtree(self.root / "source", ignore_errors=True)
        shutil.copy(archive, self.tmp / "autograder.zip")
        with zipfile.ZipFile(archive) as opened:
            for member in opened.infolist():
                path = Path(opened.extract(member, self.root / "source"))
                path.chmod(member.external_attr >> 16)
        shutil.copy(self.root / "source/run_autograder", self.root)

    def stock(self):
        """Put the listed packages, and no others, where pip finds them with no download."""
        target = Path(sysconfig.get_path("purelib", "venv", {"base": self.root / "python"}))
        listed = (self.root / "source/requirements.txt").read_text().split()
        for requirement in listed:
            package = distribution(re.match(r"[\w.-]+", requirement)[0])
            listed += [other for other in package.requires or () if "extra" not in other]
            for file in package.files:
                if file.parts[0] != ".." and "tests" not in file.parts and file.locate().exists():
                    (target / file).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(file.locate(), target / file)

    def set_up(self, **variables):
        return subprocess.run(
            [shutil.which("bash"), self.root / "source/setup.sh"],
            env=self.environment | variables,
            cwd=self.tmp,
            capture_output=True,
            text=True,
        )

    def hand_in(self, files, users=({"email": "ada@example.edu"},), lacking=NO_CALL, **variables):
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
            (self.root / name).mkdir()
        for name, text in files.items():
            (self.root / "submission" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / "submission" / name).write_text(text, encoding="utf-8")
        metadata = {"id": 1, "users": users, "previous_submissions": []}
        (self.root / "submission_metadata.json").write_text(json.dumps(metadata))
        for path in [*self.root.iterdir(), self.tmp / "autograder.zip"]:
            path.chmod(0o755)
        done = subprocess.run(
            [sys.executable, "-c", LAUNCH, str(MEMORY), str(lacking), self.root / "run_autograder"],
            env=self.environment | variables,
            cwd=self.root,
            capture_output=True,
            text=True,
        )
        results = self.root / "results/results.json"
        assert results.exists(), done.stderr
        self.log = done.stderr
        return json.loads(results.read_text(encoding="utf-8"))
