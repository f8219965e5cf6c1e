"""Nothing that a student hands in can act in a marker's browser, and only markers come in."""

import io

import pytest
import typst
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, TextStringObject

from grader.support.errors import UserError
from grader.web.marking.app import issue_links
from grader.web.marking.pictures import Darkroom, turned
from tests.handmarking.course import G, Marker, picture

SVG = b"""<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40" onload="alert(1)">
<script>alert(2)</script><rect width="80" height="40" fill="#f00"/></svg>"""


def opened(data):
    return Image.open(io.BytesIO(data))


def test_only_a_marker_from_this_site_comes_in(course):
    hw = course({"ada": "One."}).open()
    ana, stranger = Marker(hw), hw.app.test_client()
    work, move = f"/work/gram_why/{ana.move()['pile']}", "/parts/gram_why/move"
    paths = ["/", "/parts/gram_why", "/parts/gram_why/all", f"{work}/files", f"{work}/file/0"]
    assert {stranger.get(path).status_code for path in paths} == {401}
    assert {ana.client.get(path).status_code for path in paths} == {200}
    assert stranger.post("/join", json={"token": "c" * 32}).status_code == 401
    assert ana.client.post(move, json={"tab": "t"}).status_code == 403
    forged = {"X-CSRF-Token": ana.csrf, "Sec-Fetch-Site": "cross-site"}
    assert ana.client.post(move, json={"tab": "t"}, headers=forged).status_code == 403
    assert ana.client.get("/", headers={"Host": "other.example"}).status_code == 421
    assert "script-src 'self';" in ana.client.get("/").headers["Content-Security-Policy"]


def test_links_outlast_a_restart_unless_their_marker_is_left_out(tmp_path):
    path = tmp_path / "links.csv"
    first = issue_links(path, ["Ana", "Ben"], "http://127.0.0.1:1")
    assert issue_links(path, ["Ana"], "http://127.0.0.1:2") == {"Ana": first["Ana"]}
    assert issue_links(path, ["Ben"], "http://127.0.0.1:2")["Ben"] != first["Ben"]
    assert path.stat().st_mode & 0o077 == 0


def test_a_students_text_and_files_stay_inert(course):
    text = r"<img src=x onerror=alert(1)> $\fraq{1}{2}$ $x^2$"
    files = {"hw.txt": f"{G}gram_why = {text}", "a.html": "<script>1</script>", "plot.svg": SVG}
    ana = Marker(course({"ada": files}).open())
    html = ana.move()["html"]
    assert "&lt;img src=x" in html
    assert r"$\fraq{1}{2}$" in html
    assert "<msup>" in html.partition("data-writing")[2]
    work = f"/work/gram_why/{ana.shown['pile']}"
    assert "<script" not in ana.client.get(f"{work}/files").json["html"]
    for path in ("file/0", "file/2", "picture/0"):
        headers = ana.client.get(f"{work}/{path}").headers
        assert headers["Content-Type"] == "application/octet-stream"
        assert headers["Content-Disposition"].startswith("attachment")
    drawn = opened(ana.client.get(f"{work}/picture/0/0").data)
    assert (drawn.format, drawn.convert("RGB").getpixel((9, 9))) == ("PNG", (255, 0, 0))


def test_each_page_of_a_pdf_is_drawn_whatever_its_size_and_scripts():
    pages = b"#page(fill: black)[] #page(width: 10pt, height: 9000pt, margin: 0pt)[]"
    writer = PdfWriter(clone_from=io.BytesIO(typst.compile(pages, ignore_system_fonts=True)))
    script = {"/S": NameObject("/JavaScript"), "/JS": TextStringObject("app.alert(1)")}
    action = DictionaryObject({NameObject(key): value for key, value in script.items()})
    writer.root_object[NameObject("/OpenAction")] = action
    writer.write(file := io.BytesIO())
    black, tall = map(opened, Darkroom().pages(file.getvalue()))
    assert (black.width, black.convert("L").getpixel((800, 800))) == (1600, 0)
    assert tall.height == 3200


def test_a_photograph_is_upright_and_names_nobody():
    notes = Image.Exif()
    notes.update({0x0112: 6, 0x013B: "Ada Example"})
    (page,) = Darkroom().pages(picture((4000, 3000), "JPEG", exif=notes))
    assert (opened(page).size, b"Ada" in page) == ((1500, 2000), False)
    assert opened(turned(page, 1)).size == (2000, 1500)


def many_pages():
    writer = PdfWriter()
    for _ in range(41):
        writer.add_blank_page(10, 10)
    writer.write(file := io.BytesIO())
    return file.getvalue()


def many_pixels():
    Image.new("1", (9000, 7000)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (many_pixels, "60 megapixels"),
        (many_pages, "40 pages"),
        (lambda: picture() + bytes(25 * 2**20), "25 MB"),
        (lambda: picture()[:60], "damaged"),
        (lambda: b"%PDF-1.7 and no more", "damaged"),
        (lambda: b"\0\0\0\x18ftypheic and no more", "damaged"),
    ],
)
def test_a_picture_that_cannot_be_shown_says_why(make, cause):
    with pytest.raises(UserError, match=cause):
        Darkroom().pages(make())
