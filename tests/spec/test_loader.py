import jsonschema
import pytest
import yaml

from grader.catalog import Catalog
from grader.spec.issuer import Issuer
from grader.spec.loader import built_in_sets, load_spec, parse_spec
from grader.spec.reference import json_schema
from grader.support.errors import UserError
from tests.types.helpers import draw_set

HEAD = "problems:\n  - id: ls\n    type: least_squares\n"
RANK = "{id: %s, type: code, function: rank}"


def test_text_is_read_as_its_key_expects():
    spec = parse_spec(
        "title: 0123\ntolerance: {rtol: 1e-3, atol: .5}\nexam: yes\nnotation: XW\n"
        "problems:\n  - {id: no, type: least_squares, ask: x,"
        " given: {A: [[0.1], [−1/3]], b: [1e2, 010]}}\n"
    )
    problem = spec.entries[0].problem
    assert (spec.conventions.title, spec.conventions.notation, spec.exam) == ("0123", "xw", True)
    assert (spec.conventions.tolerance.rtol, spec.conventions.tolerance.atol) == (0.001, 0.5)
    assert (problem.id, problem.ask) == ("no", ("x",))
    assert problem.given == {"A": [["0.1"], ["-1/3"]], "b": [100, 10]}


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("titel: x\n" + HEAD, 1, "Did you mean `title`?"),
        (HEAD + "    row: 4\n", 4, "Did you mean `rows`?"),
        (HEAD + "    rows: 4\n    rows: 5\n", 5, "repeated; it is also on line 4"),
        (HEAD + "    rows: four\n", 4, "`four` is not a number"),
        (HEAD + "    rows: 4.5\n", 4, "expected a whole number"),
        (HEAD + "    ask:\n      - x\n      - residuals\n", 6, "Did you mean `residual`?"),
        (HEAD + "    ask: [x, x]\n", 4, "asked twice"),
        (HEAD + "    difficulty: hrad\n", 4, "Did you mean `hard`?"),
        (HEAD + "    tolerance: {rtoll: 1}\n", 4, "Did you mean `rtol`?"),
        (HEAD + "    points: -1\n", 4, ">= 0"),
        (HEAD + "    cols: 2\n    rank: 3\n", 2, "cannot exceed"),
        (
            HEAD + "    given:\n      A:\n        - [1, 2]\n        - [3]\n",
            7,
            "row 2 has 1 entries",
        ),
        (HEAD + "    given: {A: [[1], [2]], b: [1]}\n", 4, "`b` has 1 entries"),
        (HEAD + "    given: {A: [[1], [2]]}\n", 4, "`b` is missing"),
        (HEAD + "    given: {A: [[1e999999999]], b: [1]}\n", 4, "not a number"),
        (HEAD + "    rows: 3\n    given: {A: [[1]], b: [1]}\n", 4, "no effect with `given`"),
        (HEAD + "  - {id: LS, type: least_squares}\n", 4, "used twice"),
        (HEAD + "  - {id: ls_x, type: code, function: rank}\n", 4, "also has an answer named"),
        (HEAD + "\trows: 3\n", 4, "Indent with spaces"),
        (HEAD + '    text: "\\hat x"\n', 4, "single quotes"),
        ("problems:\n  - id: a b\n    type: code\n", 2, "letters, digits"),
        ("problems:\n  - id: a\n    tpye: code\n", 3, "Did you mean `type`?"),
        ("problems:\n  - id: a\n    type: least_square\n", 3, "Did you mean `least_squares`?"),
        ("problems:\n  - id: a\n    type: code\n    function: inspan\n", 4, "`in_span`?"),
        ("problems:\n  - pick: 3\n    pool: [{id: a, type: projection}]\n", 2, "the pool holds 1"),
        (HEAD + '    text: "Find $\\frac12 x$"\n', 4, "`\\frac` is not read as TeX"),
        (HEAD + '    text: "A $2 \\times 2$ case"\n', 4, "`\\times` is not read as TeX"),
        ("title: Homework #3\n" + HEAD, 1, "`#3` would start a comment"),
        ("title:\xa0One\n" + HEAD, 2, "non-breaking"),
        (HEAD + "    A: [[1]]\n", 4, "`A` belongs under `given:`"),
        (HEAD + "    tolerance: 0.01\n", 4, "Keys: rtol, atol"),
        ("problems: [{id: a, type: in_span}]", 1, "`function: in_span`"),
        (f"problems:\n- {RANK % 'a'}\n- {RANK % 'b'}\n", 3, "`a` also asks for `rank`"),
        ("problems: []\n", 1, "length >= 1"),
        ("", 1, "needs a `problems:` list"),
        ("a: " + "[" * 100, 1, "nest past the limit"),
        pytest.param("a: " + "[" * 500_000, 1, "nest", id="deep"),
    ],
)
def test_an_error_gives_the_file_the_line_and_the_cause(text, line, message):
    with pytest.raises(UserError) as error:
        parse_spec(text, "hw.yaml")
    assert str(error.value).startswith(f"hw.yaml, line {line}: ")
    assert message in str(error.value)


def test_what_only_looks_like_a_slip_is_taken():
    spec = parse_spec(
        'title: "Homework #3"  #4 is next\ncourse: Algebra  # 101\n'
        'instructions: "Give $\\\\beta$,\\nand then $x$."\n'
        f"problems:\n- {{pick: 1, pool: [{RANK % 'a'}, {RANK % 'b'}]}}"
    )
    assert (spec.conventions.title, spec.conventions.course) == ("Homework #3", "Algebra")
    assert spec.conventions.instructions == "Give $\\beta$,\nand then $x$."


def test_an_alias_bomb_is_refused():
    levels = [f"k{i}: &k{i} [{', '.join([f'*k{i - 1}'] * 9)}]" for i in range(1, 20)]
    with pytest.raises(UserError, match="aliases expanded"):
        parse_spec("\n".join(["k0: &k0 [1]", *levels]))


def test_anchors_share_keys():
    spec = parse_spec("problems:\n- &a {id: a, type: least_squares, rows: 5}\n- {<<: *a, id: b}")
    assert [(entry.problem.id, entry.options.rows) for entry in spec.entries] == [
        ("a", 5),
        ("b", 5),
    ]


def test_copies_differ_and_pools_pick():
    spec = parse_spec(
        HEAD + "    count: 3\n  - pick: 1\n    points: 2\n    pool:\n"
        "      - {id: a, type: least_squares}\n      - {id: b, type: code, function: rank}\n"
    )
    issuer = Issuer(spec.catalog, spec.conventions, "seed")
    sets = [draw_set(issuer, spec, f"s{index}").problems for index in range(12)]
    assert {tuple(p.id for p in problems) for problems in sets} == {
        ("ls1", "ls2", "ls3", "a"),
        ("ls1", "ls2", "ls3", "b"),
    }
    assert len({str(problem.given) for problem in sets[0][:3]}) == 3
    assert {problems[-1].points for problems in sets} == {2}


@pytest.mark.parametrize(
    "table",
    [
        "size,age,price\n1.5,2,1000\n2,3,1200.25\n",
        "Houses\n\nSize;Age;Price\r\n1,5;2;1.000\r\n;;\r\n2;3;1.200,25\r\n",
        "size,age,price\nm²,years,€\n1.5,2,1000\n2,3,1200.25\n",
        ",size,age,price\n0,1.5,2,1000\n1,2,3,1200.25\n",
        'size\tage\tprice\n1.5\t2\t"1,000"\n2\t3\t"1,200.25"\n',
    ],
)
def test_data_comes_from_a_table_as_it_was_saved(tmp_path, table):
    (tmp_path / "houses.csv").write_text(table)
    given = "{A: {file: houses.csv, columns: [size, 2]}, b: {file: houses.csv, columns: price}}"
    spec = parse_spec(f"{HEAD}    given: {given}", folder=tmp_path)
    assert spec.entries[0].problem.given == {"A": [["1.5", 2], [2, 3]], "b": [1000, "1200.25"]}


@pytest.mark.parametrize(
    ("table", "message"),
    [('b\n"1,000"\n2\n', "could be 1000 or 1.000"), ("b\n1\nn/a\n", "row 3, column 1")],
)
def test_a_doubtful_cell_is_named(tmp_path, table, message):
    (tmp_path / "b.csv").write_text(table)
    with pytest.raises(UserError, match=message):
        parse_spec(HEAD + "    given: {A: [[1], [2]], b: b.csv}", folder=tmp_path)


def test_hidden_ratings_are_empty_cells(tmp_path):
    (tmp_path / "x.csv").write_text("a,b,c\n1,2,\n2,?,6\n3,6,9\n")
    spec = parse_spec("problems: [{id: r, type: low_rank, given: {X: x.csv}}]", folder=tmp_path)
    assert spec.entries[0].problem.given["X"] == [[1, 2, None], [2, None, 6], [3, 6, 9]]


def test_an_unknown_set_gets_the_nearest_name():
    with pytest.raises(UserError, match="Did you mean `least-squares`"):
        load_spec("least_squares")


@pytest.mark.parametrize("path", ["hw", "hw/release.json", "hw/students/s001/problems.json"])
def test_what_was_issued_is_told_from_a_spec(grade, path):
    grade("generate", "projections", "--count", "1", "--format", "none", "--out", "hw")
    assert "was issued from a spec" in grade("check", path, status=2).output


def test_the_schema_takes_every_built_in_set_and_catches_a_typo():
    validator = jsonschema.Draft7Validator(json_schema(Catalog()))
    for path in built_in_sets().values():
        validator.validate(yaml.safe_load(path.read_text(encoding="utf-8")))
    assert not validator.is_valid(yaml.safe_load(HEAD + "    row: 4"))
    assert not validator.is_valid(yaml.safe_load(HEAD + "    ask: [y]"))
