import shutil

import pytest

from grader.release.sheets import Style, student_files
from grader.spec.issuer import Issuer
from grader.spec.loader import parse_spec
from tests.types.helpers import draw_set

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

SPEC = """problems:
  - {id: ads, type: regression, story: advertising, difficulty: computer}
  - {id: squares, type: sum_of_squares}
  - {id: span, type: membership}
"""
FAULTS = """() => {
  const all = query => [...document.querySelectorAll(query)];
  const box = element => element.getBoundingClientRect();
  const isCut = number => box(number).width
    < 0.45 * parseFloat(getComputedStyle(number).fontSize) * (number.textContent.length - 1);
  const pairs = all('mtable.matrix mtd + mtd').map(cell => [cell.previousElementSibling, cell]);
  return {
    checked: pairs.length > 50,
    sideways: document.documentElement.scrollWidth > innerWidth,
    cutNumbers: all('mn').filter(isCut).length,
    touchingEntries: pairs.filter(
      ([one, next]) => box(next.firstChild).left - box(one.lastChild).right < 8).length,
    raggedEntries: all('mtable[columnalign=right] mtd').filter(
      cell => box(cell).right - box(cell.lastChild).right > 12).length,
  };
}"""


def test_matrices_are_legible_on_a_phone_and_a_desktop():
    from playwright.sync_api import sync_playwright

    spec = parse_spec(SPEC)
    problem_set = draw_set(Issuer(spec.catalog, spec.conventions, "seed"), spec, "ada", "A" * 80)
    files = student_files(problem_set, spec.catalog, Style(formats=("html",)))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_content(files["solutions/solution.html"].decode())
        for width in (360, 1200):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(FAULTS) == {
                "checked": True,
                "sideways": False,
                "cutNumbers": 0,
                "touchingEntries": 0,
                "raggedEntries": 0,
            }
        exam = student_files(problem_set, spec.catalog, Style(formats=("html",), exam=True))
        page.set_content(exam["students/sheet.html"].decode())
        page.set_viewport_size({"width": 360, "height": 800})
        assert min(note.bounding_box()["width"] for note in page.locator(".room .note").all()) > 100
