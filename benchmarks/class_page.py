"""class.html for an invented class: its size, and its verdicts against a cold `grade FILE`.

The first verdict is timed from opening the file, with the id and an answer entered at once.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

SPEC = """
problems:
  - {id: ls, type: least_squares}
  - {id: projection, type: projection}
  - {id: basis, type: basis}
  - {id: form, type: definiteness}
  - {id: fit, type: regression}
  - id: ridge
    type: question
    let: {A: "random_matrix(3, 2, rank=2)", b: random_vector(3)}
    text: Fit a ridge regression to $A = {{ A }}$ and $b = {{ b }}$.
    parts:
      x: {ask: Find the minimiser., key: "solve(A.T @ A + eye(2), A.T @ b)"}
      gradient:
        ask: Give the gradient of $\\lVert Bw - y \\rVert^2$.
        formula: 2 * B.T @ (B @ w - y)
        symbols: {B: [m, n], w: [n], y: [m]}
  - {id: why, type: written, text: Why is the minimiser unique?, points: 2}
  - {id: code, type: code, function: least_squares}
"""
SOLVER = "import numpy as np\ndef least_squares(A, b):\n    return np.linalg.lstsq(A, b)[0]"
GRADE = str(Path(sys.executable).with_name("grade"))


def seconds(*command: str | Path) -> float:
    # An installed package has its bytecode compiled, so a checkout may keep its own too.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    started = time.perf_counter()
    subprocess.run([GRADE, *command], check=True, stdout=subprocess.DEVNULL, env=environment)
    return time.perf_counter() - started


def check(page: Page, problem: str) -> float:
    """From the click until the verdict stands in the page, by the page's own clock."""
    script = """form => new Promise((resolve) => {
        const started = performance.now();
        const done = () => resolve((performance.now() - started) / 1000);
        const verdict = form.querySelector("[data-verdict]");
        new MutationObserver(done).observe(verdict, { childList: true });
        form.requestSubmit();
    })"""
    return float(page.locator(f'[data-problem="{problem}"]').evaluate(script))


def visit(browser: Browser, html: Path) -> dict[str, float]:
    page = browser.new_page()
    started, times = time.perf_counter(), {}
    page.goto(html.as_uri(), wait_until="commit")
    page.get_by_label("Your id").fill("s001")
    page.get_by_role("button", name="Open").click()
    page.locator("[data-variable=ls_x] input").first.wait_for()
    times["problems shown"] = time.perf_counter() - started
    page.locator("[data-variable=ls_x] .grid input").evaluate_all(
        "boxes => boxes.forEach((box) => (box.value = 1))"
    )
    check(page, "ls")
    times["first verdict"] = time.perf_counter() - started
    page.locator("[data-variable=ls_x] input").first.fill("2")
    times["a later one"] = check(page, "ls")
    page.locator("[data-variable=ridge_gradient] input").fill("2B^T(Bw - y)")
    times["a formula"] = check(page, "ridge")
    page.get_by_label("Your Python code").fill(SOLVER)
    page.wait_for_timeout(3000)  # no student writes it faster, and its worker starts meanwhile
    times["code"] = check(page, "code")
    page.context.close()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, sync_playwright() as driver:
        spec, out = Path(name, "hw.yaml"), Path(name, "hw")
        spec.write_text(SPEC, encoding="utf-8")
        seconds("generate", spec, f"--count={options.students}", "--format=page", "--out", out)
        html, answers = out / "class.html", out / "students" / "s001" / "answers.txt"
        print(f"{options.students} students with 8 problems: {html.stat().st_size / 1e6:.1f} MB")
        answers.write_text("ls_x = [1, 1]\n", encoding="utf-8")
        for program in filter(shutil.which, ("chromium", "firefox-esr")):
            path = shutil.which(program)
            if program == "chromium":
                browser = driver.chromium.launch(executable_path=path)
            else:
                browser = driver.firefox.launch(executable_path=path, channel="moz-firefox")
            rounds = [(seconds(answers), visit(browser, html)) for _ in range(options.rounds)]
            browser.close()
            native = statistics.median(cold for cold, _ in rounds)
            print(f"{program}, against a cold `grade FILE` of {native:.2f} s:")
            for step in rounds[0][1]:
                took = statistics.median(times[step] for _, times in rounds)
                print(f"  {step:<15}{took:6.2f} s {took / native:6.2f}×")


if __name__ == "__main__":
    main()
