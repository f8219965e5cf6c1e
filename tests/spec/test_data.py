"""The files that a spec names."""

import numpy as np
import pytest
from openpyxl import Workbook
from PIL import Image
from scipy.io import savemat
from scipy.sparse import csc_matrix

from grader.spec.issuer import Issuer
from grader.spec.loader import parse_spec
from grader.support.errors import UserError
from tests.types.helpers import draw_set


@pytest.fixture
def read(tmp_path):
    def data(source, top=""):
        problem = f"id: w, type: written, text: a, give: v, let: {{v: {source}}}"
        text = f"{top}\nproblems: [{{{problem}}}]"
        return parse_spec(text, folder=tmp_path).entries[0].problem.given["v"]

    return data


@pytest.fixture
def column(read, tmp_path):
    def data(table, top="", name=1):
        (tmp_path / "d.csv").write_text(table, encoding="utf-8")
        return read(f"{{file: d.csv, columns: {name}}}", top)

    return data


@pytest.mark.parametrize(
    ("table", "top", "expected"),
    [
        ("1.250;3,5\n980;2,25\n", "", [1250, 980]),
        ("1.250\t3,5\n980\t2,25\n", "decimal: point", [1250, 980]),
        ("1.250;3.5\n980;2\n", "", ["5/4", 980]),
        ("1.250;1.000.000\n980;2\n", "", [1250, 980]),
        ("1.250;3\n980;2\n", "decimal: comma", [1250, 980]),
        ("1.250,3\n980,2\n", "decimal: comma", ["5/4", 980]),
        ("1.125\n2.250\n", "", ["9/8", "9/4"]),
        ("1\xa0000,5;1\n12 500;2\n1'000;3\n", "", ["2001/2", 12500, 1000]),
        ("1,good\n2,average\n", "", [1, 2]),
        ("1,\n2,outlier\n", "", [1, 2]),
    ],
)
def test_the_whole_table_shows_its_decimal_mark(column, table, top, expected):
    assert column(table, top) == expected


@pytest.mark.parametrize(
    ("table", "name", "message"),
    [
        ("1.250;3\n980;2\n", 1, "could be 1250 or 1.250"),
        ("1.250\n980\n", 1, "could be 1250 or 1.250"),
        ("name,x,y\nAda,3,4\nBo,4,5\nTotal,7,9\n", "x", "row 4: `Total`"),
        ("name;x;y\nAda;3;4\nBo;4;5\nSumme:;7;9\nMittelwert;3,5;4,5\n", "x", "row 4: `Summe:`"),
        ("t,x,y\n1,3,4\n2,4,5\nRazem,7,9\n", "x", "row 4: `Razem`"),
        (",x,y\n,3,4\n,4,5\nAll,7,9\n", "x", "row 4: `All`"),
        ("x\n3,5\n2,25\n", "x", "more columns than names"),
    ],
)
def test_a_doubtful_table_is_refused(column, table, name, message):
    with pytest.raises(UserError, match=message):
        column(table, name=name)


def test_a_workbooks_numbers_are_numbers_whatever_the_decimal_mark(read, tmp_path):
    book = Workbook()
    book.active.append([1.125, 980])
    book.save(tmp_path / "d.xlsx")
    assert read("d.xlsx", "decimal: comma") == ["9/8", 980]


def test_arrays_come_from_numpy_and_matlab(read, tmp_path):
    X, expected = np.array([[0.1, 2], [3, -4]]), [["1/10", 2], [3, -4]]
    np.save(tmp_path / "X.npy", X.astype(np.float32))
    np.savez_compressed(tmp_path / "d.npz", X=X, y=np.array([True, False]))
    savemat(tmp_path / "d.mat", {"X": X, "y": np.array([5, 6]), "S": csc_matrix(X)})
    for source in ("X.npy", "{file: d.npz, name: X}", "{file: d.mat, name: X}"):
        assert read(source) == expected
    assert read("{file: d.mat, name: S}") == expected
    assert read("{file: d.mat, name: y}") == [5, 6]
    assert read("{file: d.npz, name: y}") == [1, 0]
    assert read("{file: X.npy, columns: 2}") == [2, -4]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("d.npz", "holds X, gap, cube. Choose one"),
        ("{file: d.npz, name: x}", "Did you mean `X`"),
        ("{file: d.npz, name: X, columns: 3}", "columns 1 to 2"),
        ("{file: d.npz, name: gap}", "row 2, column 1"),
        ("{file: d.npz, name: cube}", "vector or a matrix"),
        ("objects.npy", "not a readable"),
        ("text.mat", "not a readable"),
    ],
)
def test_an_array_that_cannot_be_used_is_refused(read, tmp_path, source, message):
    np.savez(tmp_path / "d.npz", X=np.eye(2), gap=[1, np.nan], cube=np.ones((2, 2, 2)))
    np.save(tmp_path / "objects.npy", np.array([{}], dtype=object))
    (tmp_path / "text.mat").write_text("1 2 3")
    with pytest.raises(UserError, match=message):
        read(source)


def test_figures_and_files_are_loaded_or_named_with_their_line(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/d.csv").write_text("1")
    (tmp_path / "problems.json").write_text("1")
    Image.new("RGB", (2, 2)).save(tmp_path / "a.png")
    text = "files: [data/d.csv]\nproblems:\n- id: w\n  type: written\n  text: See ![this](a.png)."
    assets = parse_spec(text, folder=tmp_path).catalog.assets
    assert (assets.files, list(assets.figures)) == ({"d.csv": b"1"}, ["a.png"])
    for old, new, message in (
        ("a.png", "b.png", "line 5: Cannot read"),
        ("a.png", "data/d.csv", "line 5: data/d.csv is .* PNG"),
        ("data/d.csv", "problems.json", "line 1: students get another file"),
    ):
        with pytest.raises(UserError, match=message):
            parse_spec(text.replace(old, new), folder=tmp_path)


def test_two_sets_get_different_secrets_from_one_seed():
    first, second = (f"title: Week {n}\nproblems: [{{id: a, type: projection}}]" for n in "12")
    other = first.replace("}]", "}, {id: b, type: basis}]")
    secrets = [parse_spec(text).salted("1") for text in (first, second, other, first)]
    assert len(set(secrets)) == 3 and secrets[0] == secrets[3]


def test_fixed_data_is_worked_out_once_for_a_class():
    spec = parse_spec("problems: [{id: a, type: projection, given: {A: [[1], [2]], b: [3, 1]}}]")
    issuer = Issuer(spec.catalog, spec.conventions, "seed")
    sets = [draw_set(issuer, spec, student) for student in ("ada", "bo")]
    first, second = (spec.catalog.rubric(each.problems[0], each) for each in sets)
    assert first is second
