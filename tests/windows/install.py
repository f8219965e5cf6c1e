"""Installs a wheel of this checkout, and what it needs on Windows, into WORK/python."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[2]
WINDOWS = {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt"}


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


def main(work):
    # pip judges markers by the system that it runs on, so those for Windows are applied here.
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    needed = [
        f"{each.name}{each.specifier}"
        for each in map(Requirement, listed)
        if each.name != "deno" and (each.marker is None or each.marker.evaluate(WINDOWS))
    ]
    for name in ("grader", "generators", "templates", "exercises"):
        shutil.copytree(ROOT / name, work / "source" / name)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, work / "source")
    pip("wheel", "--no-deps", "--wheel-dir", work, work / "source")
    install = ["install", "--no-compile", "--target", work / "python" / "Lib" / "site-packages"]
    install += ["--platform", "win_amd64", "--python-version", "3.12", "--only-binary", ":all:"]
    pip(*install, "--constraint", ROOT / "constraints.txt", *needed, "colorama")
    pip(*install, "--no-deps", *work.glob("*.whl"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
