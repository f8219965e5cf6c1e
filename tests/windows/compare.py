"""Runs the same commands on Linux and on WORK/python under Wine, and compares what they give."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pypdf import PdfReader

HOMEWORK = Path(__file__).resolve().parents[2] / "examples" / "homework"
ROSTER = "id,name\nada,Ada Çelik\nben,Ben Novák\ncy,Cy 李\n"  # invented
SPEC = """\
title: Wine é
problems:
  - {id: ls, type: least_squares}
  - {id: fit, type: code, function: least_squares}
"""
ENDLESS = "\ndef least_squares(A, b):\n    while True:\n        pass\n"


def contents(path):
    """Line endings count, but not the time at which a PDF was made."""
    if path.suffix == ".pdf":
        return [page.extract_text() for page in PdfReader(path).pages]
    return re.sub(rb'\.pdf":"\w+"', b"", path.read_bytes())  # a release lists each file's digest


def results(python, folder, sandbox):
    """What each command gave, by a name for it."""
    environment = os.environ | {"ORTHOGRADE_SANDBOX": sandbox}

    def grade(*arguments):
        command = [*python, "-m", "grader", *arguments]
        done = subprocess.run(
            command, cwd=folder, input=b"", env=environment, capture_output=True, timeout=120
        )
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command))}:\n{done.stderr.decode(errors='replace')}")
        return done.stdout

    shutil.copytree(HOMEWORK, folder)
    (folder / "roster.csv").write_text(ROSTER, encoding="utf-8")
    (folder / "set.yaml").write_text(SPEC, encoding="utf-8")
    found = {"grade FILE": json.loads(grade("submission.py", "--json"))}
    options = "--roster roster.csv --seed 1 --format pdf,html,ipynb,txt --out hw"
    grade("generate", "set.yaml", *options.split())
    for path in sorted((folder / "hw").rglob("?*.*")):
        found[path.relative_to(folder).as_posix()] = contents(path)

    (folder / "class").mkdir()
    solutions = {path.parent.name: path for path in (folder / "hw" / "solutions").rglob("*.py")}
    for student, added in (("ada", ""), ("ben", ENDLESS), ("cy", "\nls_x = [2020**3, 0]\n")):
        source = solutions[student].read_text(encoding="utf-8") + added
        (folder / "class" / f"{student}.py").write_text(source, encoding="utf-8")
    grade("batch", "class", "--release", "hw", "--out", "grades", "--trust")
    with (folder / "grades" / "grades.csv").open(encoding="utf-8-sig") as file:
        found["batch"] = list(csv.DictReader(file))
    return found


def main(work):
    # Deno does not start under Wine, which lacks the way in which V8 reserves memory.
    with ThreadPoolExecutor() as pool:
        linux = pool.submit(results, [sys.executable], work / "linux", "kernel")
        windows = results(["wine", work / "python" / "python.exe"], work / "windows", "unconfined")
    expected = linux.result()
    differing = [name for name in expected | windows if expected.get(name) != windows.get(name)]
    for name in differing:
        texts = repr(expected.get(name)), repr(windows.get(name))
        start = max(0, len(os.path.commonprefix(texts)) - 80)  # noqa: RUF071
        print(name, *(f"  {text[start : start + 240]}" for text in texts), sep="\n")
    if differing or {row["status"] for row in windows["batch"]} != {"graded"}:
        sys.exit(f"Windows differs from Linux, or left work ungraded: {windows['batch']}")
    print(f"Windows agrees with Linux on {len(expected)} results.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
