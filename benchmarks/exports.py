"""`grade export` and `grade generate`, against another installation and at ten times the size."""

import argparse
import shutil
import tempfile
from pathlib import Path

from classes import GRADE, Cost, measure

JOBS = {
    "export to Moodle": (50, "export {set} --to moodle --variants {size} --out out/q.xml"),
    "export to Canvas": (50, "export {set} --to canvas --variants {size} --out out/q.zip"),
    "generate, no sheets": (300, "generate {set} --count {size} --format none --out out"),
    "generate, PDF and HTML": (300, "generate {set} --count {size} --out out"),
}


def cost_of(grade: Path, command: str, spec: str, size: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        words = [word.format(set=spec, size=size) for word in command.split()]
        return measure([grade, *words, "--seed", "benchmark"], Path(folder), memory=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=shutil.which, help="another installation's `grade`")
    parser.add_argument("--set", default="least-squares", help="a built-in set, or a whole path")
    parser.add_argument("--tenfold", action="store_true", help="also at ten times the size")
    arguments = parser.parse_args()
    for name, (size, command) in JOBS.items():
        ours = cost_of(GRADE, command, arguments.set, size)
        said = [f"{ours.wall:.1f} s, {ours.cpu:.1f} s of CPU, {ours.megabytes:.0f} MB"]
        if arguments.against:
            other = cost_of(Path(arguments.against).absolute(), command, arguments.set, size)
            said.append(
                f"{other.wall / ours.wall:.1f}× as fast, {other.cpu / ours.cpu:.1f}× by CPU"
            )
        if arguments.tenfold:
            large = cost_of(GRADE, command, arguments.set, 10 * size)
            said.append(f"tenfold: {large.cpu / ours.cpu:.1f}× the CPU, {large.megabytes:.0f} MB")
        print(f"{name} ({size}): {'; '.join(said)}", flush=True)


if __name__ == "__main__":
    main()
