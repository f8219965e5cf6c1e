"""A class with a page, and its students' browsers. Everyone here is invented."""

from contextlib import nullcontext
from pathlib import Path

from playwright.sync_api import expect

from grader.classpage.writing import write_class_page
from grader.platforms.roster import Student
from grader.release import Release
from grader.release.issuing import issue_release
from grader.spec.loader import load_spec
from tests.web.course import png
from tests.web.tabs import PHONE

LONG = "zoë.with-an-address-longer-than-one-block-of-the-digest@department.example.edu"
ROSTER = [
    Student("ada1815", "Ada Example", {"id": "ada1815", "email": "ada@example.edu"}),
    Student("zoe1900", "Zoë Sample", {"id": "zoe1900", "email": LONG}),
    Student("twin1", "One Twin", {"id": "twin1", "email": "twins@example.edu"}),
    Student("twin2", "Other Twin", {"id": "twin2", "email": "twins@example.edu"}),
]


def issue_with_page(folder, problems, top=""):
    (folder / "plane.png").write_bytes(png(400, 300))
    (folder / "weights.csv").write_text("1\n")
    (folder / "hw.yaml").write_text(f"title: HW </script> 3\n{top}\nproblems:\n{problems}")
    out = folder / "hw"
    issue_release(load_spec(str(folder / "hw.yaml")), ROSTER, out, seed="a secret", formats=[])
    return write_class_page(Release.load(out), out, 1, lambda *_: nullcontext(lambda: None))


class Laptop:
    """A browser of its own, on which every request for something outside the page fails."""

    def __init__(self, browser, viewport=PHONE):
        self.context, self.faults = browser.new_context(viewport=viewport), []
        self.context.set_default_timeout(60_000)
        self.context.on("weberror", lambda error: self.faults.append(error.error))
        self.context.route("http*://**", self._refuse)

    def _refuse(self, route):
        self.faults.append(route.request.url)
        route.abort()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()
        assert self.faults == []

    def open(self, path, identifier):
        self.page = self.context.new_page()
        self.page.goto(path.as_uri())
        self.enter(identifier)
        return self.page

    def enter(self, identifier):
        self.page.get_by_label("Your id or email address").fill(identifier)
        self.page.get_by_role("button", name="Open").click()

    def part(self, variable):
        return self.page.locator(f'[data-variable="{variable}"]')

    def fill(self, variable, *entries):
        boxes = self.part(variable).locator(".grid input:visible, [data-text]:visible")
        for place, entry in enumerate(entries):
            boxes.nth(place).fill(str(entry))

    def check(self, problem):
        form = self.page.locator(f'[data-problem="{problem}"]')
        form.get_by_role("button", name="Check").click()
        expect(form).not_to_have_attribute("aria-busy", "true", timeout=120_000)
        return form

    def download(self, name, role="button"):
        button = self.page.get_by_role(role, name=name).first
        if not (folder := getattr(self.context.browser, "downloads", None)):
            with self.page.expect_download() as started:
                button.click()
            return started.value.suggested_filename, Path(started.value.path()).read_bytes()
        button.click()
        for _ in range(600):
            self.page.wait_for_timeout(100)
            match list(folder.iterdir()):
                case [file] if file.suffix != ".part" and (data := file.read_bytes()):
                    file.unlink()
                    return file.name, data
        raise AssertionError("nothing was downloaded")

    def load(self, data):
        file = {"name": "saved.ipynb", "mimeType": "application/json", "buffer": data}
        self.page.get_by_label("Load saved answers").set_input_files(file)
