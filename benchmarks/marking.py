"""The time to save a mark and show the next answer, in a class and in one ten times its size.

The students are invented, and no two have the same variant or the same proof. Both classes are
graded by `grade batch`, and then marked turn about, through the page's own requests.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grader.batch.marking import BatchMarking
from grader.web.address import Address
from grader.web.marking.app import marking_app
from grader.web.marking.dealer import Dealer

SPEC = r"""
problems:
  - id: gram
    type: question
    let: {A: "random_matrix(3, 2)"}
    text: Let $A = {{ A }}$.
    parts:
      why: {ask: 'Why is $A^\top A$ semidefinite?', written: true, rubric: {Norm: 2, End: 1}}
"""
TOKEN = "0" * 32
MOVES = 150  # within the burst that the server allows one person


def graded_class(folder: Path, size: int) -> BatchMarking:
    (folder / "in").mkdir(parents=True)
    (folder / "hw.yaml").write_text(SPEC)
    ids = [f"s{number:05}" for number in range(size)]
    (folder / "roster.csv").write_text("\n".join(["id", *ids]))
    for number, student in enumerate(ids):
        proof = rf"gram_why = $x^\top A^\top A x = \|Ax\|^2 \ge 0$, by fact {number}."
        (folder / "in" / f"{student}.txt").write_text(proof)
    for command in (
        "generate hw.yaml --roster roster.csv --format none --out hw",
        "batch in --release hw --out out",
    ):
        arguments = [sys.executable, "-m", "grader", *command.split(), "--jobs", "1"]
        subprocess.run(arguments, cwd=folder, capture_output=True, check=False)
    return BatchMarking(folder / "hw", folder / "out")


class Page:
    def __init__(self, source: BatchMarking) -> None:
        self.dealer = Dealer(source)
        self.client = marking_app(self.dealer, {"Ana": TOKEN}, Address()).test_client()
        self.client.post("/join", json={"token": TOKEN})
        start = time.process_time()
        token = re.search(r'name="csrf" content="(\w+)"', self.client.get("/").text)
        self.opening = time.process_time() - start
        assert token
        self.headers = {"X-CSRF-Token": token[1]}
        self.times: list[float] = []
        self.move({})

    def move(self, fields: dict[str, object]) -> None:
        move = {"tab": "one", **fields}
        response = self.client.post("/parts/gram_why/move", json=move, headers=self.headers)
        assert response.json, response.text
        self.pile = response.json["pile"]

    def mark(self) -> None:
        start = time.process_time()
        self.move({"pile": self.pile, "decision": {"version": "", "items": ["Norm"]}})
        self.times.append(time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    small = parser.parse_args().students
    with tempfile.TemporaryDirectory() as folder:
        pages = {n: Page(graded_class(Path(folder, str(n)), n)) for n in (small, 10 * small)}
        for _ in range(min(MOVES, small - 1)):
            for page in pages.values():
                page.mark()
        for page in pages.values():
            page.dealer.close()
    medians = {size: statistics.median(page.times) for size, page in pages.items()}
    for size, page in pages.items():
        print(
            f"{size:>6} students: next answer {1000 * medians[size]:.2f} ms of CPU, "
            f"overview {1000 * page.opening:.0f} ms"
        )
    print(f"ratio {medians[10 * small] / medians[small]:.2f}")


if __name__ == "__main__":
    main()
